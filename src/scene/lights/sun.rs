//! Light from far away.

use glam::Vec3;

use super::source::Source;
use crate::scene::keys::keys;
use crate::scene::wire::{Wire, across};

keys! {
    private struct Sun in KEYS {
        /// The way that the light travels.
        direction: Vec3 = Vec3::NEG_Y, direction();
    }
}

impl Source for Sun {
    fn place(&self) -> (Vec3, Option<f32>) {
        (-self.direction.normalize(), None)
    }

    fn outline(&self, wire: &mut Wire) {
        let way = self.direction.normalize_or_zero() * wire.mark;
        wire.circle(-12.0 * way, way, wire.mark);
        for side in across(way).into_iter().flat_map(|side| [side, -side]) {
            wire.arrow(side * wire.mark - 12.0 * way, 4.0 * way);
        }
    }
}
