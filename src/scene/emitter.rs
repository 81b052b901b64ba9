//! An emitter: when its particles are born, how they move and how they look.

use glam::{Vec3, Vec4};

use super::{Key, Points, Sprite, Varied};

/// A source of particles. The fields are the keys of `[[emitter]]` in a scene file, and each has
/// a method that sets it.
///
/// ```
/// use motes::glam::Vec3;
/// use motes::scene::{Blend, Emitter, Sprite};
///
/// let sparks = Emitter::stream("sparks", 500.0)
///     .life(0.5..=1.5)
///     .velocity(Vec3::splat(-1.0)..=Vec3::ONE)
///     .sprite(Sprite::glow())
///     .blend(Blend::Add);
/// motes::Scene::new([sparks]).validate()?;
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Keys the random values, so that adding another emitter rerolls nothing. May be empty.
    pub name: String,
    /// When particles are born.
    pub births: Births,
    /// The first birth, in seconds. It may be negative.
    pub start: f64,
    /// No particle is born at or after this time.
    pub stop: Option<f64>,
    /// The most particles alive at once. Births beyond it are dropped and counted.
    pub capacity: Option<u64>,
    /// Births added to a stream's rate for each unit that its instance moves.
    pub rate_over_distance: f64,
    /// Whether particles stay behind when their instance moves, or move with it.
    pub space: Space,
    /// The share of its instance's velocity that a particle in world space starts with.
    pub inherit_velocity: f32,
    /// Whether every burst repeats the same particles, but for values drawn once a burst.
    pub replay: bool,
    /// The place of birth.
    pub position: Varied<Vec3>,
    /// Added to `position`; drawn once a burst, it moves whole bursts.
    pub offset: Varied<Vec3>,
    /// The velocity at birth.
    pub velocity: Varied<Vec3>,
    /// If set, `velocity` gives only the direction, and this its length.
    pub speed: Option<Varied<f32>>,
    /// A constant force on a mass of 1.
    pub force: Varied<Vec3>,
    /// Adds this multiple of the birth velocity to the force.
    pub force_from_velocity: f32,
    /// Seconds from birth to death.
    pub life: Varied<f64>,
    /// How long before death a particle starts to fade.
    pub fade: Varied<f32>,
    /// What `fade` is measured in.
    pub fade_unit: FadeUnit,
    /// The sprite's side in pixels, before the division by clip-space w.
    pub size: Varied<f32>,
    /// Multiplies `size` over the life. Empty means 1.
    pub size_over_life: Vec<Key<f32>>,
    /// Multiplies the sprite: sRGB with straight alpha.
    pub color: Varied<Vec4>,
    /// The picture of one particle.
    pub sprite: Sprite,
    /// How particles combine with what is behind them.
    pub blend: Blend,
    /// The order in which they are painted.
    pub order: Order,
}

impl Emitter {
    /// An emitter with the scene file's defaults and a life of one second.
    pub fn new(name: impl Into<String>, births: Births) -> Self {
        Self {
            name: name.into(),
            births,
            start: 0.0,
            stop: None,
            capacity: None,
            rate_over_distance: 0.0,
            space: Space::World,
            inherit_velocity: 0.0,
            replay: false,
            position: Vec3::ZERO.into(),
            offset: Vec3::ZERO.into(),
            velocity: Vec3::ZERO.into(),
            speed: None,
            force: Vec3::ZERO.into(),
            force_from_velocity: 0.0,
            life: 1.0.into(),
            fade: 0.0.into(),
            fade_unit: FadeUnit::Seconds,
            size: 4.0.into(),
            size_over_life: Vec::new(),
            color: Vec4::ONE.into(),
            sprite: Sprite::disc(),
            blend: Blend::Alpha,
            order: Order::Birth,
        }
    }

    /// Whether its particles may be painted in any order, which the splat renderer needs.
    pub fn is_order_free(&self) -> bool {
        self.blend == Blend::Add || (self.blend, self.order) == (Blend::Alpha, Order::None)
    }
}

/// When an emitter's particles are born.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Births {
    /// `count` particles at a time.
    Bursts {
        /// Particles in each burst.
        count: u64,
        /// Seconds between bursts; without it there is one burst.
        every: Option<f64>,
    },
    /// This many particles a second, evenly spaced.
    Rate(f64),
    /// Explicit particles from a file.
    Points(Points),
    /// Only what the host program fires or adds.
    Host,
}

/// The space in which an emitter's particles move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The instance places and turns each birth. Force and gravity are directions of the world.
    World,
    /// The whole effect moves and turns with the instance, its force and gravity too.
    Local,
}

/// What [`Emitter::fade`] is measured in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FadeUnit {
    /// Seconds.
    Seconds,
    /// A share of the particle's own life.
    Life,
}

/// How a particle combines with what is behind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it: (source alpha, 1 - source alpha).
    Alpha,
    /// Adds light: (source alpha, 1).
    Add,
    /// Covers it with a sprite whose colours are multiplied by its alpha already.
    Premultiplied,
}

/// The order in which an emitter's particles are painted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Oldest first.
    Birth,
    /// Any, which permits an order-free approximation.
    None,
}
