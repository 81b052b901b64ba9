//! A box that particles go round in.

use glam::Vec3;

use super::keys::{Entry, Subtable, keys};

keys! {
    /// A box along the axes, in which particles go round. A host may move it with
    /// [`Simulation::move_wrap`](crate::Simulation::move_wrap).
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Wrap in KEYS {
        /// The middle of the box.
        @no_setter center: Vec3 = Vec3::ZERO;
        /// Half its sides. An axis with 0 does not wrap.
        @no_setter half_size: Vec3 = Vec3::new(5.0, 0.0, 5.0), required(), not_negative(10.0);
    }
}

impl Subtable for Wrap {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Wrap {
    /// A box about `center`.
    pub fn new(center: Vec3, half_size: Vec3) -> Self {
        Self { center, half_size }
    }
}
