//! The viewer's clock, which follows real time as far as the frames keep up.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use motes::Time;

/// A slower frame moves the scene only this far. Catching up would make the next one slower still.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
const FRAMES_KEPT: usize = 180;

pub struct Clock {
    pub time: Time,
    pub paused: bool,
    pub speed: f64,
    /// The real durations of the latest frames, oldest first.
    pub frames: VecDeque<Duration>,
    last_frame: Option<Instant>,
}

impl Clock {
    pub fn new(time: Time, paused: bool) -> Self {
        Self { time, paused, speed: 1.0, frames: VecDeque::new(), last_frame: None }
    }

    /// Starts a frame at the real instant `now`. The clock waits for a seek that is under way.
    pub fn start_frame(&mut self, now: Instant, seeking: bool) {
        let running = !self.paused && !seeking;
        let last_frame = std::mem::replace(&mut self.last_frame, running.then_some(now));
        let Some(elapsed) = last_frame.filter(|_| running).map(|last| now - last) else { return };
        self.time = self.time + elapsed.min(LONGEST_FRAME).mul_f64(self.speed);
        if self.frames.len() == FRAMES_KEPT {
            self.frames.pop_front();
        }
        self.frames.push_back(elapsed);
    }

    /// Pauses at the next tick.
    pub fn step(&mut self, tick_rate: u32) {
        let tick = i128::from(self.time.nanos()) * i128::from(tick_rate) / 1_000_000_000;
        self.time = Time::from_fraction(
            tick + 1,
            NonZeroU64::new(tick_rate.into()).unwrap_or(NonZeroU64::MIN),
        );
        self.paused = true;
    }

    /// The median of the last few frames.
    pub fn frame_time(&self) -> Option<Duration> {
        let mut latest: Vec<Duration> = self.frames.iter().rev().take(9).copied().collect();
        latest.sort();
        latest.get(latest.len() / 2).copied()
    }

    /// The share of the chosen speed that the scene runs at.
    pub fn share_of_real_time(&self) -> f64 {
        self.frame_time().map_or(1.0, |frame| LONGEST_FRAME.div_duration_f64(frame).min(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_frames_slow_the_clock() {
        let (mut clock, start) = (Clock::new(Time::ZERO, false), Instant::now());
        for real_ms in [0, 20, 2020, 4020] {
            clock.start_frame(start + Duration::from_millis(real_ms), false);
        }
        assert_eq!(clock.time, Time::from_seconds(0.22));
        assert_eq!(clock.share_of_real_time(), 0.05);
    }

    #[test]
    fn steps_land_on_ticks() {
        let mut clock = Clock::new(Time::from_seconds(0.01), false);
        (0..60).for_each(|_| clock.step(60));
        assert!(clock.paused);
        assert_eq!(clock.time, Time::from_seconds(1.0));
    }
}
