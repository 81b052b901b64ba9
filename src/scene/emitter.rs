//! An emitter: when its particles are born, how they move and how they look.

use glam::{Vec3, Vec4};

use super::{Flipbook, Key, Orbit, Parent, Points, Shape, SizeUnit, Sprite, Trail, Varied, Wrap};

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
    /// Whether it has no particles. Its children are born all the same.
    pub mute: bool,
    /// When particles are born.
    pub births: Births,
    /// If set, they are born from another emitter's particles, and `position` is an offset from theirs.
    pub parent: Option<Parent>,
    /// How many collisions of one parent give children. If neither it nor its parent says, 1.
    pub max_events: Option<u32>,
    /// Whether a child's colour is multiplied by its parent's, without the alpha.
    pub inherit_color: bool,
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
    /// The share that a particle starts with of the velocity of its instance and path or, for a
    /// child, of its parent.
    pub inherit_velocity: f32,
    /// Whether every burst repeats the same particles, but for values drawn once a burst.
    pub replay: bool,
    /// The place of birth.
    pub position: Varied<Vec3>,
    /// Spreads the births about `position`.
    pub shape: Option<Shape>,
    /// The emitter's offset over the scene's time, in seconds.
    pub path: Vec<Key<Vec3>>,
    /// Added to `position`; drawn once a burst, it moves whole bursts.
    pub offset: Varied<Vec3>,
    /// A far `offset` as its file has it, if that has more digits.
    pub(crate) written_offset: Option<glam::DVec3>,
    /// The velocity at birth.
    pub velocity: Varied<Vec3>,
    /// If set, `velocity` gives only the direction, and this its length. Below 0 it reverses.
    pub speed: Option<Varied<f32>>,
    /// Then turns the velocity about z: degrees anticlockwise.
    pub angle: Varied<f32>,
    /// A speed that is added along the way out of the shape.
    pub outward: Varied<f32>,
    /// Turns the velocity at random within a cone: degrees from its axis.
    pub spread: f32,
    /// Seconds for which a particle stays where it was born. They are part of its life.
    pub hold: Varied<f32>,
    /// Adds to the hold its dot product with the place of birth, so that the start sweeps across space.
    pub hold_sweep: Vec3,
    /// Per second: dv/dt = force + gravity - drag × v.
    pub drag: Varied<f32>,
    /// How far a particle's centre stays from colliders.
    pub collision_radius: f32,
    /// Carries each particle round the place where it would otherwise be.
    pub orbit: Option<Orbit>,
    /// A box whose particles leave by one face and come back by the opposite one.
    pub wrap: Option<Wrap>,
    /// A constant force on a mass of 1.
    pub force: Varied<Vec3>,
    /// Adds this multiple of the birth velocity to the force.
    pub force_from_velocity: f32,
    /// Seconds from birth to death.
    pub life: Varied<f64>,
    /// How long before death a particle starts to fade.
    pub fade: Varied<f32>,
    /// How long after birth it takes to reach its full opacity.
    pub fade_in: f32,
    /// What `fade` and `fade_in` are measured in.
    pub fade_unit: FadeUnit,
    /// The sprite's side.
    pub size: Varied<f32>,
    /// What `size` is measured in.
    pub size_unit: SizeUnit,
    /// Multiplies `size` over the life. Empty means 1.
    pub size_over_life: Vec<Key<Varied<f32>>>,
    /// Multiplies the sprite: sRGB with straight alpha.
    pub color: Varied<Vec4>,
    /// Multiplies `color` by this gradient, from 0 to 1, at a point that is drawn as often as `color`.
    pub gradient: Vec<Key<Vec4>>,
    /// Multiplies `color` over the life.
    pub color_over_life: Vec<Key<Varied<Vec4>>>,
    /// Multiplies the alpha over the life.
    pub opacity_over_life: Vec<Key<Varied<f32>>>,
    /// Multiplies the light that is drawn. Above 1 it is for HDR targets.
    pub intensity: f32,
    /// The sprite's turn at birth, in degrees anticlockwise.
    pub rotation: Varied<f32>,
    /// Degrees a second.
    pub spin: Varied<f32>,
    /// If set, the turn runs evenly from `rotation` at birth to this at death, and `spin` adds to it.
    pub end_rotation: Option<Varied<f32>>,
    /// Turns the sprite's x axis along the velocity, and lengthens it by so many seconds of travel.
    pub stretch: f32,
    /// The picture of one particle.
    pub sprite: Sprite,
    /// Whether a sprite that is drawn small is averaged. By default only one of world size is.
    pub mipmaps: Option<bool>,
    /// If set, the sprite is a sheet of frames.
    pub flipbook: Option<Flipbook>,
    /// A ribbon behind each particle.
    pub trail: Option<Trail>,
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
            mute: false,
            births,
            parent: None,
            max_events: None,
            inherit_color: false,
            start: 0.0,
            stop: None,
            capacity: None,
            rate_over_distance: 0.0,
            space: Space::World,
            inherit_velocity: 0.0,
            replay: false,
            position: Vec3::ZERO.into(),
            offset: Vec3::ZERO.into(),
            written_offset: None,
            velocity: Vec3::ZERO.into(),
            speed: None,
            angle: 0.0.into(),
            orbit: None,
            shape: None,
            path: Vec::new(),
            outward: 0.0.into(),
            spread: 0.0,
            hold: 0.0.into(),
            hold_sweep: Vec3::ZERO,
            drag: 0.0.into(),
            collision_radius: 0.0,
            wrap: None,
            force: Vec3::ZERO.into(),
            force_from_velocity: 0.0,
            life: 1.0.into(),
            fade: 0.0.into(),
            fade_in: 0.0,
            fade_unit: FadeUnit::Seconds,
            size_unit: SizeUnit::Pixels,
            size: 4.0.into(),
            size_over_life: Vec::new(),
            color: Vec4::ONE.into(),
            gradient: Vec::new(),
            color_over_life: Vec::new(),
            opacity_over_life: Vec::new(),
            intensity: 1.0,
            rotation: 0.0.into(),
            spin: 0.0.into(),
            end_rotation: None,
            stretch: 0.0,
            sprite: Sprite::disc(),
            mipmaps: None,
            flipbook: None,
            trail: None,
            blend: Blend::Alpha,
            order: Order::Birth,
        }
    }

    /// Whether its particles may be painted in any order, which the splat renderer needs.
    #[doc(hidden)]
    pub fn is_order_free(&self) -> bool {
        match self.blend {
            Blend::Add => self.order != Order::Depth,
            blend => (blend, self.order) == (Blend::Alpha, Order::None),
        }
    }

    pub(crate) fn has_mipmaps(&self) -> bool {
        self.mipmaps.unwrap_or(self.size_unit == SizeUnit::World)
    }

    /// Whether its sprites are more than the classic point sprites.
    pub(crate) fn has_cards(&self) -> bool {
        self.size_unit == SizeUnit::World
            || self.is_turned()
            || self.flipbook.is_some()
            || self.has_mipmaps()
    }

    /// Whether its sprites may be anything but upright squares.
    pub(crate) fn is_turned(&self) -> bool {
        self.stretch != 0.0
            || !self.rotation.is(0.0)
            || !self.spin.is(0.0)
            || self.end_rotation.is_some()
    }
}

/// When an emitter's particles are born.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Births {
    /// `count` particles at a time.
    #[non_exhaustive]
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
    /// Oldest first, and then by id.
    Birth,
    /// Far to near along the view axis, together with the scene's other emitters of this order.
    Depth,
    /// Any, which permits an order-free approximation.
    None,
}
