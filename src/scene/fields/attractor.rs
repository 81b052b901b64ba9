//! A pull toward a point.

use glam::{DVec3, Vec3};

use super::force::{Force, Numbers, Shader, Site};
use crate::layout::fields;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Attractor in KEYS {
        /// The pull stops growing at about this distance.
        softening: f32 = 0.01, not_negative(2.0);
    }
}

impl Force for Attractor {
    fn shader(&self) -> Shader<'_> {
        Shader::Own(fields::ATTRACTOR)
    }

    fn numbers(&self) -> Numbers {
        Numbers { salt: 0, size: self.softening, ..Numbers::default() }
    }

    fn reference(&self, site: &Site) -> Option<DVec3> {
        let square = site.offset.length_squared() + f64::from(self.softening).powi(2);
        Some(-site.offset / square.max(1e-20).powf(1.5))
    }

    fn strongest(&self) -> f32 {
        // It peaks at softening / √2 from the centre.
        0.385 / self.softening.powi(2)
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, sign: f32) {
        wire.sphere(center, self.softening);
        wire.rays(center, self.softening + wire.mark, -sign);
    }
}
