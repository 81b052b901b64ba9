//! Where an instance is, and its way from one frame to the next.

use glam::{Quat, Vec3, Vec4};

use super::Birth;
use crate::bounds::check_vector;
use crate::error::InputError;
use crate::time::seconds;

/// Where an instance is and how it is turned. A position converts into it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// The place of the scene's origin in the world.
    pub position: Vec3,
    /// The turn about that origin.
    pub rotation: Quat,
}

impl Transform {
    /// Turned by `rotation`, then moved to `position`.
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// The same with a rotation of unit length, if its numbers are sound.
    pub(crate) fn checked(self) -> Result<Self, InputError> {
        check_vector("position", self.position)?;
        match Vec4::from(self.rotation).try_normalize() {
            Some(unit) => Ok(Self { rotation: Quat::from_vec4(unit), ..self }),
            None => Err(InputError::new(
                format!("`rotation` cannot be {}", self.rotation),
                "use a quaternion of length 1, such as Quat::IDENTITY",
            )),
        }
    }
}

impl From<Vec3> for Transform {
    fn from(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }
}

/// A steady movement. Rotations are blended as vectors and then normalised, as the shader does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Leg {
    pub from: Transform,
    start: i64,
    /// The changes in a second.
    pub travel: Vec3,
    pub turn: Vec4,
    /// What births along it add to their velocity.
    pub inherited: Vec3,
    pub scale: f32,
}

impl Leg {
    pub fn still(from: Transform) -> Self {
        Self {
            from,
            start: 0,
            travel: Vec3::ZERO,
            turn: Vec4::ZERO,
            inherited: Vec3::ZERO,
            scale: 1.0,
        }
    }

    pub fn new((from, start): (Transform, i64), (to, end): (Transform, i64)) -> Self {
        if from == to {
            return Self::still(from);
        }
        let duration = seconds(end - start) as f32;
        let [first, last] = [from.rotation, to.rotation].map(Vec4::from);
        // Of a rotation's two quaternions, the nearer turns the short way.
        let last = last * first.dot(last).signum();
        Self {
            start,
            travel: (to.position - from.position) / duration,
            turn: (last - first) / duration,
            ..Self::still(from)
        }
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    pub fn is_still(&self) -> bool {
        *self == Self::still(self.from).scaled(self.scale)
    }

    /// The position, and the rotation before it is normalised.
    pub fn at(&self, instant: i64) -> (Vec3, Vec4) {
        let elapsed = seconds(instant - self.start) as f32;
        (
            self.from.position + self.travel * elapsed,
            Vec4::from(self.from.rotation) + self.turn * elapsed,
        )
    }

    pub fn rotation_at(&self, instant: i64) -> Quat {
        Quat::from_vec4(self.at(instant).1).normalize()
    }

    /// Takes an explicit birth along, as the shader takes a drawn one.
    pub fn carry(&self, birth: &Birth, force_from_velocity: f32) -> Birth {
        let (position, rotation) = (self.at(birth.instant).0, self.rotation_at(birth.instant));
        let velocity = rotation * birth.velocity;
        Birth {
            position: rotation * (birth.position * self.scale) + position,
            velocity: velocity * self.scale + self.inherited,
            force: birth.force + force_from_velocity * (velocity - birth.velocity),
            ..*birth
        }
    }
}
