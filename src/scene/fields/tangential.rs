//! An even push round an axis.

use glam::{DVec3, Vec3};

use super::force::{Force, Numbers, Shader, Site};
use crate::layout::fields;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Tangential in KEYS {
        /// The way of its axis.
        axis: Vec3 = Vec3::Y, direction();
    }
}

impl Force for Tangential {
    fn shader(&self) -> Shader<'_> {
        Shader::Own(fields::TANGENTIAL)
    }

    fn numbers(&self) -> Numbers {
        Numbers { salt: 4, axis: self.axis.normalize(), ..Numbers::default() }
    }

    fn reference(&self, site: &Site) -> Option<DVec3> {
        Some(self.axis.as_dvec3().normalize().cross(site.offset).normalize_or_zero())
    }

    fn strongest(&self) -> f32 {
        1.0
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, sign: f32) {
        wire.swirl(center, self.axis * sign, 3.0 * wire.mark);
    }
}
