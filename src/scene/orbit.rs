//! A turn about a centre, which needs no force.

use super::keys::{Entry, Keys, Subtable, keys};
use super::varied::{OWN_NUMBERS, Varied};

keys! {
    /// An offset in the xy plane that goes round and changes its length, each at an even pace. Forces,
    /// fields and colliders act on its centre. It waits out a hold, and its plane turns with an instance
    /// only in local space.
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Orbit in KEYS {
        /// The distance at birth. Below 0 it points the other way.
        @no_setter radius: Varied<f32> = 0.5.into(), required(), kind(OWN_NUMBERS), usual(0.0, 5.0);
        /// The distance runs evenly to this at death.
        end_radius: Option<Varied<f32>> = None, optional("0"), kind(OWN_NUMBERS), usual(0.0, 5.0);
        /// Where it starts, anticlockwise from x.
        angle: Varied<f32> = Varied::between(0.0, 360.0), kind(OWN_NUMBERS), usual(0.0, 360.0), unit("°");
        /// How fast it goes round, anticlockwise.
        @no_setter speed: Varied<f32> = 0.0.into(), kind(OWN_NUMBERS), usual(-360.0, 360.0), unit("°/s");
    }
}

impl Subtable for Orbit {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Orbit {
    /// An orbit that starts at any angle and keeps its radius.
    pub fn new(radius: impl Into<Varied<f32>>, speed: impl Into<Varied<f32>>) -> Self {
        Self { radius: radius.into(), speed: speed.into(), ..Self::defaults() }
    }

    /// The longest that it can be.
    pub(crate) fn reach(self) -> f32 {
        let [start, end] = [self.radius, self.end_radius.unwrap_or(self.radius)];
        [start.min, start.max, end.min, end.max].map(f32::abs).into_iter().fold(0.0, f32::max)
    }
}
