//! A drag toward one velocity.

use glam::{DVec3, Vec3};

use super::force::{Force, Numbers, Shader, Site};
use crate::layout::fields;
use crate::scene::keys::keys;
use crate::scene::wire::{Wire, across};

keys! {
    private struct Wind in KEYS {
        /// The wind's velocity.
        velocity: Vec3 = Vec3::X, required(), unit("/s");
    }
}

impl Force for Wind {
    fn shader(&self) -> Shader<'_> {
        Shader::Own(fields::WIND)
    }

    fn numbers(&self) -> Numbers {
        Numbers { salt: 2, axis: self.velocity, ..Numbers::default() }
    }

    fn reference(&self, _: &Site) -> Option<DVec3> {
        Some(self.velocity.as_dvec3())
    }

    fn strongest(&self) -> f32 {
        self.velocity.length()
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, _: f32) {
        let way = self.velocity.normalize_or_zero() * 5.0 * wire.mark;
        for side in across(way).into_iter().flat_map(|side| [side, -side]) {
            wire.arrow(center + side * wire.mark - way / 2.0, way);
        }
    }

    fn is_drag(&self) -> bool {
        true
    }
}
