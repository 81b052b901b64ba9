//! A rod with round ends.

use glam::{Quat, Vec3};

use super::solid::{HOLLOW, Numbers, ROTATION, Solid, Surface};
use crate::layout::colliders;
use crate::scene::keys::keys;
use crate::scene::wire::{Wire, across};

keys! {
    private struct Capsule in KEYS {
        /// Its radius.
        radius: f32 = 1.0, required(), positive(5.0);
        /// From its centre to the middle of each round end.
        half_length: f32 = 1.0, required(), not_negative(5.0);
        /// The way of its axis.
        axis: Vec3 = Vec3::Y, direction();
        + HOLLOW
        + ROTATION
    }
}

impl Solid for Capsule {
    fn numbers(&self, turn: Quat) -> Numbers {
        Numbers {
            shader: colliders::CAPSULE,
            half_size: Vec3::Y * self.half_length,
            radius: self.radius,
            rotation: turn * Quat::from_rotation_arc(Vec3::Y, self.axis.normalize()),
            ..Numbers::default()
        }
    }

    fn surfaces(&self, is_hollow: bool) -> Vec<Surface> {
        let axis = self.axis.as_dvec3().normalize();
        vec![Surface::round(axis, self.half_length.into(), self.radius.into(), is_hollow)]
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        let (axis, radius) = (self.axis.normalize_or_zero(), self.radius);
        wire.tube(center, axis * self.half_length, axis, radius);
        for way in [axis, -axis] {
            for rim in across(axis) {
                wire.arc(center + way * self.half_length, [rim * radius, way * radius], 0.5);
            }
        }
    }
}
