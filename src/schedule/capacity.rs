//! Keeps to a `capacity` once the host has a say in the births, which the scene's own rule cannot
//! foresee. A birth is dropped if as many may be alive, whatever the frames were.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{Log, Schedule};

/// A full pool stays shut for this part of a life. Taking each place as it falls free would cost
/// the CPU a decision for every particle.
const SHUT_FOR: i64 = 32;

#[derive(Debug, Clone)]
pub(crate) struct Capacity {
    particles: u64,
    /// The deaths to come of the particles that were added one by one.
    added: BinaryHeap<Reverse<i64>>,
    shut_until: i64,
}

impl Capacity {
    pub fn new(particles: u64) -> Self {
        Self { particles, added: BinaryHeap::new(), shut_until: super::log::BEFORE_TIME }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.particles);
    }

    /// How many more fit at `now`, which never goes back.
    pub fn room(&mut self, log: &Log, now: i64) -> u64 {
        while self.added.peek().is_some_and(|death| death.0 <= now) {
            self.added.pop();
        }
        self.particles.saturating_sub(log.most_drawn_alive(now) + self.added.len() as u64)
    }

    pub fn add(&mut self, death: i64) {
        self.added.push(Reverse(death));
    }

    /// The first part of `wanted` that is born. Those before it are dropped.
    pub fn admit(
        &mut self,
        log: &Log,
        (schedule, revision): (&Schedule, u64),
        wanted: Range<u64>,
    ) -> Range<u64> {
        let life = schedule.pattern().map_or(0, |pattern| pattern.longest_life);
        let mut first = wanted.start;
        if let Some(pattern) = schedule.pattern() {
            let fits = pattern.most_spawned(life) <= self.particles;
            let instant = schedule.instant(first);
            self.room(log, instant);
            let is_open = self.shut_until < instant && self.added.is_empty();
            if fits && is_open && log.has_only(revision, instant) {
                return wanted;
            }
            // What a long jump passes over is settled in one piece.
            let passed = schedule.born_by(schedule.instant(wanted.end - 1) - 2 * life - 1);
            if passed > first && fits {
                return first..passed;
            }
            first = first.max(passed);
        }
        loop {
            first = first.max(schedule.born_by(self.shut_until)).min(wanted.end);
            if first == wanted.end {
                return first..first;
            }
            let instant = schedule.instant(first);
            match self.room(log, instant) {
                0 => self.shut_until = instant + life / SHUT_FOR,
                room => return first..wanted.end.min(first + room),
            }
        }
    }
}
