//! A whirl about an axis.

use glam::{DVec3, Vec3};

use super::force::{Force, Numbers, Shader, Site};
use crate::layout::fields;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Vortex in KEYS {
        /// The way of its axis.
        axis: Vec3 = Vec3::Y, direction();
        /// The distance from the axis at which it is strongest.
        radius: f32 = 1.0, positive(5.0);
        /// So many times as much draws toward the axis.
        pull: f32 = 0.0;
    }
}

impl Force for Vortex {
    fn shader(&self) -> Shader<'_> {
        Shader::Own(fields::VORTEX)
    }

    fn numbers(&self) -> Numbers {
        Numbers {
            salt: 1,
            axis: self.axis.normalize(),
            size: self.radius,
            pull: self.pull,
            ..Numbers::default()
        }
    }

    fn reference(&self, site: &Site) -> Option<DVec3> {
        let (axis, radius) = (self.axis.as_dvec3().normalize(), f64::from(self.radius));
        let arm = site.offset.reject_from_normalized(axis);
        let (r, outward) = (arm.length(), arm.normalize_or_zero());
        let swirl = 2.0 * r * radius / (r * r + radius * radius);
        Some(swirl * (axis.cross(outward) - f64::from(self.pull) * outward))
    }

    fn strongest(&self) -> f32 {
        self.pull.hypot(1.0)
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, sign: f32) {
        wire.swirl(center, self.axis * sign, self.radius);
    }
}
