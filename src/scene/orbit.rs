//! A turn about a centre, which needs no force.

use super::Varied;

/// An offset in the xy plane that goes round and changes its length, each at an even pace. Forces,
/// fields and colliders act on its centre. It waits out a hold, and its plane turns with an instance
/// only in local space.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// Its length at birth. Below 0 it points the other way.
    pub radius: Varied<f32>,
    /// Its length at death. Without it, the radius stays.
    pub end_radius: Option<Varied<f32>>,
    /// Its direction at birth, in degrees anticlockwise from x.
    pub angle: Varied<f32>,
    /// Degrees a second, anticlockwise.
    pub speed: Varied<f32>,
}

impl Orbit {
    /// An orbit that starts at any angle and keeps its radius.
    pub fn new(radius: impl Into<Varied<f32>>, speed: impl Into<Varied<f32>>) -> Self {
        let angle = Varied::between(0.0, 360.0);
        Self { radius: radius.into(), end_radius: None, angle, speed: speed.into() }
    }

    /// The longest that it can be.
    pub(crate) fn reach(self) -> f32 {
        let [start, end] = [self.radius, self.end_radius.unwrap_or(self.radius)];
        [start.min, start.max, end.min, end.max].map(f32::abs).into_iter().fold(0.0, f32::max)
    }
}
