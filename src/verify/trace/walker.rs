//! A particle on its way through the reference.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::schedule::{Birth, Distributions};
use crate::verify::motion::Motion;
use crate::verify::rounding::EPSILON;

/// The rules leave its way open: it rests on something round, touches two surfaces, or runs away.
#[derive(Clone, Copy)]
pub struct Lost;

/// Errors of the size of f32's, which show how much a particle's way magnifies them.
#[derive(Clone, Copy)]
pub struct Nudge {
    pub way: DVec3,
    /// Scales the gap that counts as contact.
    pub slack: f64,
}

impl Nudge {
    pub const NONE: Self = Self { way: DVec3::ZERO, slack: 1.0 };
    pub const ALL: [Self; 4] = [
        Self { way: DVec3::new(0.7, 0.5, 0.5), slack: 0.1 },
        Self { way: DVec3::new(-0.5, 0.7, -0.5), slack: 3.0 },
        Self { way: DVec3::new(0.5, -0.5, -0.7), slack: 3.0 },
        Self { way: DVec3::new(-0.6, -0.6, 0.5), slack: 0.1 },
    ];

    /// One rounding of a vector of `length`.
    pub fn of(self, length: f64) -> DVec3 {
        self.way * (EPSILON * length)
    }
}

/// One particle on its way, and its ancestors before it.
pub struct Walker {
    pub motion: Motion,
    pub tint: DVec3,
    pub nudge: Nudge,
    pub anchor: DVec3,
    /// Its farthest from the anchor, and the length of its way.
    pub farthest: f64,
    pub travelled: f64,
    pub ticks: u64,
    /// The triangles that it has been held against, each of which costs as much as a tick.
    pub work: u64,
    /// The colliders that it has come within a tick of.
    pub neared: BTreeSet<usize>,
    /// The normal of the collision that has ended its level, or zero.
    pub contact: DVec3,
}

impl Walker {
    pub fn end_tick(&mut self) -> Result<(), Lost> {
        const RUNAWAY: f64 = 1e15;
        let (distance, speed) =
            (self.motion.position.distance(self.anchor), self.motion.velocity.length());
        self.motion.position += self.nudge.of(0.5 * distance);
        self.motion.velocity += self.nudge.of(speed);
        (self.farthest, self.ticks) = (self.farthest.max(distance), self.ticks + 1);
        if distance + speed < RUNAWAY { Ok(()) } else { Err(Lost) }
    }
}

/// A particle as a field meets it.
pub struct Probe<'a> {
    pub motion: Motion,
    pub birth: &'a Birth,
    pub distributions: &'a Distributions,
    pub now: i64,
}
