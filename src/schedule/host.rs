//! Births that the host program asks for at run time.

use glam::{Quat, Vec3, Vec4};

use super::{Birth, Transform};
use crate::bounds::{Bounds, check_color, check_particle, check_vector};
use crate::error::InputError;
use crate::time::nanos;

/// A particle to add with [`Instance::add_particles`](crate::Instance::add_particles).
///
/// ```
/// use motes::glam::Vec3;
///
/// let ember = motes::Particle::at(Vec3::X).velocity(Vec3::Y).life(2.5).fade(0.5);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Particle {
    position: Vec3,
    velocity: Vec3,
    force: Vec3,
    size: f32,
    pub(crate) life: f64,
    fade: f32,
    color: Vec4,
}

impl Particle {
    /// A white particle at rest, of size 4, that lives for a second and does not fade.
    pub fn at(position: Vec3) -> Self {
        let (velocity, force) = (Vec3::ZERO, Vec3::ZERO);
        Self { position, velocity, force, size: 4.0, life: 1.0, fade: 0.0, color: Vec4::ONE }
    }

    /// Sets its velocity at birth.
    #[must_use]
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the constant force on its mass of 1.
    #[must_use]
    pub fn force(self, force: Vec3) -> Self {
        Self { force, ..self }
    }

    /// Sets its side, in its emitter's unit.
    #[must_use]
    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Sets the seconds from its birth to its death.
    #[must_use]
    pub fn life(self, life: f64) -> Self {
        Self { life, ..self }
    }

    /// Sets for how many seconds it fades before its death.
    #[must_use]
    pub fn fade(self, fade: f32) -> Self {
        Self { fade, ..self }
    }

    /// Sets its colour: sRGB with straight alpha.
    #[must_use]
    pub fn color(self, color: Vec4) -> Self {
        Self { color, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), InputError> {
        let scalars = [self.size.into(), self.life, self.fade.into()];
        check_particle([self.position, self.velocity, self.force], scalars, self.color)
    }

    pub(super) fn born(self, id: u64, instant: i64) -> Birth {
        let Self { position, velocity, force, size, life, fade, color } = self;
        Birth {
            id,
            number: id,
            hold: 0.0,
            instant,
            life: nanos(life),
            position,
            velocity,
            force,
            size,
            fade,
            color,
        }
    }
}

/// A burst to fire with [`Instance::fire`](crate::Instance::fire). Its particles are drawn as the
/// emitter's own are.
///
/// ```
/// use motes::glam::{Vec3, Vec4};
///
/// let (hit, normal) = (Vec3::new(1.0, 2.0, 0.0), Vec3::X);
/// let sparks = motes::Burst::of(50).at(hit).toward(normal).tint(Vec4::new(1.0, 0.2, 0.2, 1.0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Burst {
    pub(crate) count: u64,
    place: Option<Vec3>,
    direction: Option<Vec3>,
    pub(super) tint: Vec4,
}

impl Burst {
    /// `count` particles from where the instance is, turned as it is.
    pub fn of(count: u64) -> Self {
        Self { count, place: None, direction: None, tint: Vec4::ONE }
    }

    /// From `place` instead: in the world or, for an emitter in local space, in the instance.
    #[must_use]
    pub fn at(self, place: Vec3) -> Self {
        Self { place: Some(place), ..self }
    }

    /// With the emitter's y axis turned to `direction`, which may have any length but zero.
    #[must_use]
    pub fn toward(self, direction: Vec3) -> Self {
        Self { direction: Some(direction), ..self }
    }

    /// With its colours multiplied by `tint`: sRGB and alpha, from 0 to 1.
    #[must_use]
    pub fn tint(self, tint: Vec4) -> Self {
        Self { tint, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), InputError> {
        Bounds::NOT_NEGATIVE.check("count", self.count as f64)?;
        check_vector("place", self.place.unwrap_or_default())?;
        check_vector("direction", self.direction.unwrap_or_default())?;
        if self.direction.is_some_and(|direction| direction.try_normalize().is_none()) {
            return Err(InputError::new(
                "a burst's direction cannot be zero",
                "leave out `toward`",
            ));
        }
        check_color("tint", self.tint)
    }

    /// Where it comes from, when its emitter is at `emitter`.
    pub(super) fn aim(&self, emitter: Transform) -> Transform {
        let turn = |direction: Vec3| Quat::from_rotation_arc(Vec3::Y, direction.normalize());
        Transform::new(
            self.place.unwrap_or(emitter.position),
            self.direction.map_or(emitter.rotation, turn),
        )
    }
}
