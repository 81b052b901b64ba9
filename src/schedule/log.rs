//! The births of one emitter of one instance that may be alive, or have yet to be made.

use std::collections::VecDeque;

use super::span::{Origin, Span};
use crate::time::NANOS_PER_SECOND;

/// Before any birth.
pub const BEFORE_TIME: i64 = -2 * NANOS_PER_SECOND * NANOS_PER_SECOND - 1;

#[derive(Debug, Clone, Default)]
pub(crate) struct Log {
    /// In order of spawn index and of birth. Dead ones are left out.
    spans: VecDeque<Span>,
    /// The number of spawn indices so far, and of those that the GPU has been given or has passed over.
    pub end: u64,
    pub made: u64,
    /// A span may die before an older one.
    has_mixed_lives: bool,
}

impl Log {
    pub fn last(&self) -> Option<&Span> {
        self.spans.back()
    }

    /// Appends `span`, whose first spawn index is [`Self::end`].
    pub fn push(&mut self, span: Span) {
        self.end = span.end();
        self.has_mixed_lives |= span.schedule.pattern().is_none();
        match self.spans.back_mut() {
            // A leg matters only until its births are made, so one span can last through any path.
            // A child's come from its parent.
            Some(last)
                if last.runs_on_into(&span)
                    && last.has_spawn_data == span.has_spawn_data
                    && (last.is_born_like(&span)
                        || last.end() <= self.made
                        || span.ancestry.is_child) =>
            {
                (last.own.end, last.leg, last.last_birth) =
                    (span.own.end, span.leg, span.last_birth);
                (last.last_death, last.edition) =
                    (last.last_death.max(span.last_death), span.edition);
            }
            _ => self.spans.push_back(span),
        }
    }

    /// The spans that end after `spawn_index`.
    fn from(&self, spawn_index: u64) -> impl Iterator<Item = &Span> {
        self.spans.range(self.spans.partition_point(|span| span.end() <= spawn_index)..)
    }

    /// The span of `spawn_index`, which is alive or has yet to be made.
    pub fn span(&self, spawn_index: u64) -> &Span {
        self.from(spawn_index).next().expect("a span is kept until all in it are dead and released")
    }

    pub fn instant(&self, spawn_index: u64) -> i64 {
        let span = self.span(spawn_index);
        span.schedule.instant(span.to_own(spawn_index))
    }

    /// The number of spawn indices born at or before `now`.
    pub fn born_by(&self, now: i64) -> u64 {
        let unfinished = self.spans.partition_point(|span| span.last_birth <= now);
        self.spans.get(unfinished).map_or(self.end, |span| span.born_by(now))
    }

    /// The same for children that come at least `delay` after their first ancestor, if that has its scene's life.
    pub fn due_by(&self, now: i64, delay: i64) -> u64 {
        self.born_by(if self.has_mixed_lives { now } else { now - delay }).max(self.made)
    }

    /// Every spawn index from `spawn_index` up to the result is dead at `now`.
    pub fn first_alive(&self, spawn_index: u64, now: i64) -> u64 {
        let first = |span: &Span| Some(span.first_alive(now)).filter(|&first| first < span.end());
        self.from(spawn_index).find_map(first).unwrap_or(self.end).max(spawn_index)
    }

    /// The most that can be alive at `now`, of those that were not added one by one.
    pub fn most_drawn_alive(&self, now: i64) -> u64 {
        let drawn = self.spans.iter().filter(|span| span.origin != Origin::Added);
        drawn.map(|span| span.most_alive(now)).sum()
    }

    /// Whether all that may be alive at `now` came from one revision of the schedule.
    pub fn has_only(&self, revision: u64, now: i64) -> bool {
        let mut alive = self.spans.iter().filter(|span| span.most_alive(now) > 0);
        alive.all(|span| (span.origin, span.revision) == (Origin::Scheduled, revision))
    }

    /// Forgets the spans that were made and are dead at `now`.
    pub fn prune(&mut self, now: i64) {
        let is_over = |span: &Span| span.last_death <= now && span.end() <= self.made;
        while self.spans.pop_front_if(|span| is_over(span)).is_some() {}
        if self.has_mixed_lives {
            self.spans.retain(|span| !is_over(span));
        }
        self.has_mixed_lives &= !self.spans.is_empty();
    }

    /// Forgets every birth so far, and goes on counting.
    pub fn clear(&mut self) {
        *self = Self { end: self.end, made: self.end, ..Self::default() };
    }
}
