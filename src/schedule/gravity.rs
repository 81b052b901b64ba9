//! Gravity over time. A change acts from its instant on.

use glam::Vec3;

#[derive(Debug, Clone)]
pub(crate) struct Gravity {
    /// Each value with the instant from which it holds, in order. The first holds from forever.
    intervals: Vec<(i64, Vec3)>,
    /// What held before this instant is forgotten.
    pub known_from: i64,
}

impl Gravity {
    pub fn new(gravity: Vec3) -> Self {
        Self { intervals: vec![(i64::MIN, gravity)], known_from: i64::MIN }
    }

    pub fn set(&mut self, now: i64, gravity: Vec3) {
        self.intervals.pop_if(|(instant, _)| *instant == now);
        if self.at(now) != gravity {
            self.intervals.push((now, gravity));
        }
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

    pub fn at(&self, now: i64) -> Vec3 {
        self.intervals[self.interval_at(now)].1
    }

    /// The instant of the first change after `now`.
    pub fn next_change(&self, now: i64) -> Option<i64> {
        self.intervals.get(self.interval_at(now) + 1).map(|&(instant, _)| instant)
    }

    /// The changes in `(since, now]`, newest first, each with the gravity before it.
    pub fn changes(&self, since: i64, now: i64) -> impl Iterator<Item = (i64, Vec3)> {
        (self.interval_at(since)..self.interval_at(now))
            .rev()
            .map(|interval| (self.intervals[interval + 1].0, self.intervals[interval].1))
    }

    /// Forgets what held before `instant`.
    pub fn forget_before(&mut self, instant: i64) {
        self.intervals.drain(..self.interval_at(instant));
        self.known_from =
            self.known_from.max(std::mem::replace(&mut self.intervals[0].0, i64::MIN));
    }
}
