//! Consecutive births that came about in one way.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec4;

use super::ancestry::Ancestry;
use super::{Edition, Leg, Schedule};

/// Some of a schedule's births, with their place among an instance's.
#[derive(Debug, Clone)]
pub(crate) struct Span {
    pub schedule: Schedule,
    /// Tells this schedule from the feed's others.
    pub revision: u64,
    /// What its births are drawn from, unless the parameters have their defaults.
    pub edition: Option<Arc<Edition>>,
    /// Its spawn indices as the schedule counts them, and the first as the log does.
    pub own: Range<u64>,
    pub first: u64,
    pub ancestry: Ancestry,
    /// What to add to a pattern's ids and bursts. The sums wrap.
    pub id_shift: u64,
    pub burst_shift: u64,
    /// Where the instance was, as far as births that the GPU has yet to make are concerned.
    pub leg: Leg,
    pub tint: Vec4,
    pub origin: Origin,
    /// Its birth values are kept as spawn data, and not derived again.
    pub has_spawn_data: bool,
    pub last_birth: i64,
    pub last_death: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Scheduled,
    Fired,
    Added,
}

impl Span {
    /// The births `own` of `schedule`, which are not empty, before they have a place in a log.
    pub fn new(schedule: Schedule, own: Range<u64>, leg: Leg, origin: Origin) -> Self {
        Self {
            last_birth: schedule.instant(own.end - 1),
            last_death: schedule.last_death(own.clone()),
            schedule,
            revision: 0,
            edition: None,
            own,
            first: 0,
            ancestry: Ancestry::NONE,
            id_shift: 0,
            burst_shift: 0,
            leg,
            tint: Vec4::ONE,
            origin,
            has_spawn_data: origin != Origin::Scheduled,
        }
    }

    pub fn end(&self) -> u64 {
        self.to_log(self.own.end)
    }

    /// A spawn index of the log as the schedule counts it.
    pub fn to_own(&self, spawn_index: u64) -> u64 {
        (spawn_index - self.first) / self.ancestry.children_per_root + self.own.start
    }

    fn to_log(&self, own: u64) -> u64 {
        (own.clamp(self.own.start, self.own.end) - self.own.start) * self.ancestry.children_per_root
            + self.first
    }

    pub fn born_by(&self, now: i64) -> u64 {
        self.to_log(self.schedule.born_by(now))
    }

    pub fn first_alive(&self, now: i64) -> u64 {
        if now >= self.last_death {
            self.end()
        } else {
            self.to_log(self.schedule.first_alive(now - self.ancestry.afterlife))
        }
    }

    /// The most of the schedule's own births that are alive at `now`.
    pub fn most_alive(&self, now: i64) -> u64 {
        let is_over = now >= self.last_death - self.ancestry.afterlife;
        if is_over {
            0
        } else {
            self.own.end - self.schedule.first_alive(now).clamp(self.own.start, self.own.end)
        }
    }

    /// Whether `next` is more of the same schedule, with nothing left out between.
    pub fn runs_on_into(&self, next: &Self) -> bool {
        let place = |span: &Self| (span.origin, span.revision, span.id_shift, span.burst_shift);
        next.origin == Origin::Scheduled
            && place(self) == place(next)
            && (self.own.end, self.end()) == (next.own.start, next.first)
    }

    /// Whether a shader that makes births is told the same for both.
    pub fn is_born_like(&self, other: &Self) -> bool {
        let edition = |span: &Self| span.edition.as_ref().map(Arc::as_ptr);
        self.leg == other.leg && edition(self) == edition(other)
    }

    /// Whether a shader that counts ids back from `next` finds those of this span.
    pub fn counts_on_into(&self, next: &Self) -> bool {
        let (Some(first), Some(second)) = (self.schedule.pattern(), next.schedule.pattern()) else {
            return false;
        };
        let is_plain = !first.drops.any()
            && !second.drops.any()
            && (first.count, first.cycle) == (second.count, second.cycle);
        is_plain
            && self.id_shift.wrapping_add(self.own.end)
                == next.id_shift.wrapping_add(next.own.start)
    }
}
