//! A box along the axes.

use glam::Vec3;

use super::keys::{Entry, Subtable, keys};

keys! {
    /// A box along the axes.
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Region in KEYS {
        /// Its middle.
        @no_setter center: Vec3 = Vec3::ZERO;
        /// Half its sides.
        @no_setter half_size: Vec3 = Vec3::ONE, required(), not_negative(20.0);
    }
}

impl Subtable for Region {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Region {
    /// The box that reaches `half_size` each way from `center`.
    pub fn new(center: Vec3, half_size: Vec3) -> Self {
        Self { center, half_size }
    }

    /// Whether `point` lies in it.
    pub fn contains(&self, point: Vec3) -> bool {
        (point - self.center).abs().cmple(self.half_size).all()
    }
}
