//! A floor or a wall with no end.

use glam::{Quat, Vec3};

use super::solid::{Numbers, ROTATION, Solid, Surface};
use crate::layout::colliders;
use crate::scene::keys::{Rules, keys};
use crate::scene::wire::{Wire, across};

keys! {
    private struct Plane in KEYS {
        /// The way that it faces.
        normal: Vec3 = Vec3::Y, direction();
        + ROTATION
    }
}

impl Solid for Plane {
    fn numbers(&self, turn: Quat) -> Numbers {
        let half_size = turn * self.normal.normalize();
        Numbers { shader: colliders::PLANE, half_size, is_endless: true, ..Numbers::default() }
    }

    fn surfaces(&self, _: bool) -> Vec<Surface> {
        vec![Surface::flat(0, self.normal.as_dvec3().normalize(), 0.0)]
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        let [first, second] = across(self.normal).map(|way| way * 12.0 * wire.mark);
        for share in [-1.0, -0.5, 0.0, 0.5, 1.0] {
            wire.line(center + first * share - second, center + first * share + second);
            wire.line(center + second * share - first, center + second * share + first);
        }
        wire.arrow(center, self.normal.normalize_or_zero() * 3.0 * wire.mark);
    }

    fn after_checking(&self, rules: &mut Rules, is_hollow: bool) {
        let cure = "turn its `normal` round";
        rules.require(!is_hollow, &["hollow", "kind"], "a plane cannot be hollow", cure);
    }
}
