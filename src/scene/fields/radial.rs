//! An even push away from a point.

use glam::{DVec3, Vec3};

use super::force::{Force, Numbers, Shader, Site};
use crate::layout::fields;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Radial in KEYS {}
}

impl Force for Radial {
    fn shader(&self) -> Shader<'_> {
        Shader::Own(fields::RADIAL)
    }

    fn numbers(&self) -> Numbers {
        Numbers { salt: 3, ..Numbers::default() }
    }

    fn reference(&self, site: &Site) -> Option<DVec3> {
        Some(site.offset.normalize_or_zero())
    }

    fn strongest(&self) -> f32 {
        1.0
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, sign: f32) {
        wire.rays(center, wire.mark, sign);
    }
}
