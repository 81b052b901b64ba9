//! A force of the user's own.

use glam::{DVec3, Quat, Vec3};

use super::force::{Force, Numbers, Shader, Site};

use super::ForceCode;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Wgsl in KEYS {
        /// Defines `force`. A `Probe` has `position`, `velocity`, `age`, `life`, `time`, `random`, `id` and `birth_position`, and `parameters.NAME` is a parameter.
        code: ForceCode = ForceCode::stand_in(), required(),
            example("'fn force(p: Probe) -> vec3<f32> { return -p.position; }'");
    }
}

impl Force for Wgsl {
    fn shader(&self) -> Shader<'_> {
        Shader::Users(&self.code)
    }

    fn numbers(&self) -> Numbers {
        Numbers { salt: 6, ..Numbers::default() }
    }

    fn reference(&self, _: &Site) -> Option<DVec3> {
        None
    }

    fn strongest(&self) -> f32 {
        f32::INFINITY
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, _: f32) {
        wire.cuboid(center, Vec3::splat(wire.mark), Quat::IDENTITY);
    }

    fn cost(&self) -> u64 {
        24
    }
}
