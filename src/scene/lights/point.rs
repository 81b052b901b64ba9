//! Light from one place.

use glam::Vec3;

use super::source::Source;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Point in KEYS {
        /// Where it is.
        center: Vec3 = Vec3::ZERO;
        /// Its size, which keeps what is very near from being very bright.
        radius: f32 = 0.0, not_negative(2.0);
    }
}

impl Source for Point {
    fn place(&self) -> (Vec3, Option<f32>) {
        (self.center, Some(self.radius))
    }

    fn outline(&self, wire: &mut Wire) {
        wire.sphere(self.center, self.radius.max(0.3 * wire.mark));
        wire.rays(self.center, self.radius.max(0.6 * wire.mark), 1.0);
    }
}
