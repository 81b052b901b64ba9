//! A strip behind each particle.

use super::keys::{Entry, Keys, Subtable, keys};
use crate::bounds::Bounds;

keys! {
    /// A strip along a particle's recent way, which narrows and fades toward its end.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Trail in KEYS {
        /// How far back in time it reaches.
        @no_setter length: f32 = 0.5, required(), unit("s"),
            within(Bounds(1e-6, 100.0, "a length above 0, up to 100 seconds"), 2.0);
        /// The most straight segments in it, up to 64. Each is a whole number of ticks, and costs a
        /// quad and 16 bytes.
        segments: u32 = 8, within(Bounds(1.0, 64.0, "a whole number from 1 to 64"), 64.0);
        /// Its width at the particle, as a share of the particle's size.
        width: f32 = 1.0, not_negative(4.0);
        /// With `order = "depth"`, its segments are sorted among the sprites, and are shaded as its particle is.
        sorted: bool = false;
        /// It stays when its particle dies, until its end has caught up. It then leaves out the particle's `fade`.
        drain: bool = false;
    }
}

impl Subtable for Trail {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Trail {
    /// A trail of `length` seconds in 8 segments, as wide as its particle.
    pub fn new(length: f32) -> Self {
        Self { length, ..Self::defaults() }
    }

    /// The ticks from one stored point to the next, and the number of points.
    pub(crate) fn spacing(&self, tick_rate: u32) -> (u32, u32) {
        let ticks = (self.length * tick_rate as f32).ceil().max(1.0) as u32;
        let apart = ticks.div_ceil(self.segments);
        (apart, ticks.div_ceil(apart) + 1)
    }
}
