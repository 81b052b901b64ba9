//! A ball.

use glam::{DVec3, Quat, Vec3};

use super::solid::{HOLLOW, Numbers, ROTATION, Solid, Surface};
use crate::layout::colliders;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Sphere in KEYS {
        /// Its radius.
        radius: f32 = 1.0, required(), positive(5.0);
        + HOLLOW
        + ROTATION
    }
}

impl Solid for Sphere {
    fn numbers(&self, _: Quat) -> Numbers {
        Numbers { shader: colliders::SPHERE, radius: self.radius, ..Numbers::default() }
    }

    fn surfaces(&self, is_hollow: bool) -> Vec<Surface> {
        vec![Surface::round(DVec3::Y, 0.0, self.radius.into(), is_hollow)]
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.sphere(center, self.radius);
    }
}
