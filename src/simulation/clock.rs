//! An instance's time, as a function of its simulation's.

use crate::time::Time;

/// Readings are taken from the last change and never summed, so frames leave no rounding behind.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    /// The simulation's time and the instance's at the last change.
    anchor: (i64, i64),
    pub speed: f64,
    pub is_paused: bool,
}

impl Clock {
    /// A clock that reads zero at the simulation's instant `now`.
    pub fn new(now: i64) -> Self {
        Self { anchor: (now, 0), speed: 1.0, is_paused: false }
    }

    pub fn read(&self, now: i64) -> i64 {
        let elapsed = match now - self.anchor.0 {
            _ if self.is_paused => 0,
            // A float holds only 104 days of nanoseconds.
            elapsed if self.speed == 1.0 => elapsed,
            elapsed => (elapsed as f64 * self.speed).round() as i64,
        };
        Time::from_nanos(self.anchor.1.saturating_add(elapsed)).nanos()
    }

    /// The simulation's instant at which it has `reading`, at its present pace.
    pub fn when(&self, reading: i64) -> i64 {
        let elapsed = match reading - self.anchor.1 {
            elapsed if self.speed == 1.0 => elapsed,
            elapsed => (elapsed as f64 / self.speed.max(1e-9)) as i64,
        };
        self.anchor.0.saturating_add(elapsed)
    }

    /// Makes it read `reading` at `now`, as it must before its pace changes.
    pub fn set(&mut self, now: i64, reading: i64) {
        self.anchor = (now, reading);
    }
}
