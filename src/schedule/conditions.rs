//! What the host has set for an instance's motion, over time. A change acts from its instant on.

use std::sync::Arc;

use glam::Vec3;

use super::Steering;

#[derive(Debug, Clone)]
pub(crate) struct Conditions {
    pub gravity: Vec3,
    pub scale: f32,
    /// Without any, its parameters have their defaults.
    pub steering: Option<Arc<Steering>>,
}

impl PartialEq for Conditions {
    fn eq(&self, other: &Self) -> bool {
        let key = |own: &Self| (own.gravity, own.scale, own.steering.as_ref().map(Arc::as_ptr));
        key(self) == key(other)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Timeline {
    /// Each with the instant from which it holds, in order. The first holds from forever.
    intervals: Vec<(i64, Conditions)>,
    /// What held before this instant is forgotten.
    pub known_from: i64,
}

impl Timeline {
    pub fn new(conditions: Conditions) -> Self {
        Self { intervals: vec![(i64::MIN, conditions)], known_from: i64::MIN }
    }

    pub fn latest(&self) -> &Conditions {
        self.at(i64::MAX)
    }

    /// `now` is not before the last change.
    pub fn change(&mut self, now: i64, change: impl FnOnce(&mut Conditions)) {
        let mut conditions = self.latest().clone();
        change(&mut conditions);
        self.intervals.pop_if(|(instant, _)| *instant == now);
        if *self.at(now) != conditions {
            self.intervals.push((now, conditions));
        }
    }

    /// Makes a change that has always held.
    pub fn rewrite(&mut self, change: impl Fn(&mut Conditions)) {
        self.intervals.iter_mut().for_each(|(_, conditions)| change(conditions));
    }

    pub fn has_changed(&self) -> bool {
        self.intervals.len() > 1
    }

    pub fn is_brief(&self) -> bool {
        self.intervals.len() <= 64
    }

    fn interval_at(&self, now: i64) -> usize {
        self.intervals.partition_point(|&(instant, _)| instant <= now) - 1
    }

    pub fn at(&self, now: i64) -> &Conditions {
        &self.intervals[self.interval_at(now)].1
    }

    /// The instant of the first change after `now`.
    pub fn next_change(&self, now: i64) -> Option<i64> {
        self.intervals.get(self.interval_at(now) + 1).map(|&(instant, _)| instant)
    }

    /// The changes in `(since, now]`, newest first, each with what held before it.
    pub fn changes(&self, since: i64, now: i64) -> impl Iterator<Item = (i64, &Conditions)> {
        (self.interval_at(since)..self.interval_at(now))
            .rev()
            .map(|interval| (self.intervals[interval + 1].0, &self.intervals[interval].1))
    }

    /// Forgets what held before `instant`.
    pub fn forget_before(&mut self, instant: i64) {
        self.intervals.drain(..self.interval_at(instant));
        self.known_from =
            self.known_from.max(std::mem::replace(&mut self.intervals[0].0, i64::MIN));
    }
}
