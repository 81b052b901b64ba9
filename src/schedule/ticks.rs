//! The grid of instants at which the simulation steps.

use crate::scene::Key;
use crate::time::{NANOS_PER_SECOND, ceil_div, nanos};

/// Tick `n` falls at `n / rate` seconds, rounded up.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ticks {
    pub rate: u32,
}

impl Ticks {
    pub fn instant(self, tick: i64) -> i64 {
        ceil_div(i128::from(tick) * i128::from(NANOS_PER_SECOND), self.rate.into()) as i64
    }

    /// The last tick at or before `now`.
    pub fn last_by(self, now: i64) -> i64 {
        (i128::from(now) * i128::from(self.rate)).div_euclid(NANOS_PER_SECOND.into()) as i64
    }

    /// By how much `tick` was rounded up, in nanoseconds over the rate.
    pub fn rounding(self, tick: i64) -> u32 {
        (-i128::from(tick) * i128::from(NANOS_PER_SECOND)).rem_euclid(self.rate.into()) as u32
    }
}

/// The time of a key on the scene's clock, as the decimal that was written.
pub(crate) fn key_instant<T>(key: &Key<T>) -> i64 {
    nanos(key.time.to_string().parse().unwrap_or(0.0))
}

/// The keys on either side of an instant of the scene's clock, and the eased share of the way between them.
pub(crate) fn bracket_at<T>(keys: &[Key<T>], time: i64) -> Option<(usize, usize, f64)> {
    let last = keys.len().checked_sub(1)?;
    let passed = keys.partition_point(|key| key_instant(key) <= time);
    let (from, to) = (passed.saturating_sub(1), passed.min(last));
    let [start, end] = [from, to].map(|index| key_instant(&keys[index]));
    let share = if from == to { 0.0 } else { (time - start) as f64 / (end - start) as f64 };
    Some((from, to, keys[from].ease.apply(share)))
}
