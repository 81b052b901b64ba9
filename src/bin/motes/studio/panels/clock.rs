//! The studio's clock, which follows real time as far as the frames keep up.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::time::Duration;

use motes::{Scene, Time};

/// A slower frame moves the scene only this far. Catching up would make the next one slower still.
const LONGEST_FRAME: Duration = Duration::from_millis(100);
const FRAMES_KEPT: usize = 180;
const SHORTEST_RANGE_NANOS: i64 = 10_000_000;

pub struct Clock {
    time: Time,
    pub paused: bool,
    pub speed: f64,
    /// The real durations of the latest frames, oldest first.
    pub frames: VecDeque<Duration>,
    last_frame: Option<f64>,
    /// The user's range, and their choice to repeat it. Without them the scene decides.
    range: Option<[Time; 2]>,
    repeats: Option<bool>,
    /// The scene's loop, or else about as long as it takes to show itself.
    length: Time,
    has_loop: bool,
    /// Whether going a whole loop on is the same as going back, which would cost a seek.
    is_seamless: bool,
    /// The nanoseconds of the loops that the simulation is ahead by.
    laps: i64,
}

impl Clock {
    pub fn new(time: Time, paused: bool) -> Self {
        Self {
            time,
            paused,
            speed: 1.0,
            frames: VecDeque::new(),
            last_frame: None,
            range: None,
            repeats: None,
            length: Time::from_seconds(1.0),
            has_loop: false,
            is_seamless: false,
            laps: 0,
        }
    }

    pub fn follow(&mut self, scene: &Scene) {
        let lives = scene.emitters.iter().map(|emitter| emitter.life.max);
        let shown = lives.fold(2.0 * scene.peak().picture_time.seconds(), f64::max).ceil();
        self.length = Time::from_seconds(scene.loop_period.unwrap_or(shown.clamp(2.0, 60.0)));
        self.has_loop = scene.loop_period.is_some();
        self.is_seamless =
            self.has_loop && scene.emitters.iter().all(|emitter| emitter.capacity.is_none());
        self.laps = 0;
    }

    pub fn time(&self) -> Time {
        self.time
    }

    pub fn simulated_time(&self) -> Time {
        Time::from_nanos(self.time.nanos() + self.laps)
    }

    pub fn set_time(&mut self, time: Time) {
        (self.time, self.laps) = (time.clamp(Time::ZERO, Time::MAX), 0);
    }

    pub fn range(&self) -> [Time; 2] {
        self.range.unwrap_or([Time::ZERO, self.length])
    }

    /// Moves the range's start (0) or end (1), which pushes the other ahead of it, and repeats it.
    pub fn set_end(&mut self, which: usize, time: Time) {
        let [start, end] = self.range().map(Time::nanos);
        let at = time.nanos().clamp(0, Time::MAX.nanos() - SHORTEST_RANGE_NANOS);
        let range = match which {
            0 => [at, end.max(at + SHORTEST_RANGE_NANOS)],
            _ => [start.min(at - SHORTEST_RANGE_NANOS).max(0), at.max(SHORTEST_RANGE_NANOS)],
        };
        (self.range, self.repeats) = (Some(range.map(Time::from_nanos)), Some(true));
    }

    pub fn reset_range(&mut self) {
        (self.range, self.repeats) = (None, None);
    }

    pub fn repeats(&self) -> bool {
        self.repeats.unwrap_or(self.has_loop)
    }

    pub fn toggle_repeating(&mut self) {
        self.repeats = Some(!self.repeats());
    }

    pub fn rewind(&mut self) {
        self.set_time(if self.repeats() { self.range()[0] } else { Time::ZERO });
    }

    /// Starts a frame at `now` real seconds. The clock stands while it `waits` for a seek or a drag.
    pub fn start_frame(&mut self, now: f64, waits: bool) {
        let running = !self.paused && !waits;
        let last_frame = std::mem::replace(&mut self.last_frame, running.then_some(now));
        let Some(last) = last_frame.filter(|_| running) else { return };
        let elapsed = Duration::from_secs_f64((now - last).max(0.0));
        self.time = self.time + elapsed.min(LONGEST_FRAME).mul_f64(self.speed);
        self.wrap();
        if self.frames.len() == FRAMES_KEPT {
            self.frames.pop_front();
        }
        self.frames.push_back(elapsed);
    }

    fn wrap(&mut self) {
        let ([start, end], time) = (self.range().map(Time::nanos), self.time.nanos());
        if self.repeats() && time >= end {
            let wrapped = start + (time - start) % (end - start);
            let is_seamless = self.is_seamless && (time - wrapped) % self.length.nanos() == 0;
            self.laps = if is_seamless { self.laps + time - wrapped } else { 0 };
            self.time = Time::from_nanos(wrapped);
        }
    }

    /// Pauses at the next tick, or at the one before.
    pub fn step(&mut self, tick_rate: u32, is_forward: bool) {
        let rate = NonZeroU64::new(tick_rate.into()).unwrap_or(NonZeroU64::MIN);
        let tick = i128::from(self.time.nanos()) * i128::from(tick_rate) / 1_000_000_000;
        let [before, at, after] = [-1, 0, 1].map(|step| Time::from_fraction(tick + step, rate));
        match is_forward {
            true => self.time = after.min(Time::MAX),
            false => self.set_time(if at < self.time { at } else { before }),
        }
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
        let mut clock = Clock::new(Time::ZERO, false);
        for now in [0.0, 0.02, 2.02, 4.02] {
            clock.start_frame(now, false);
        }
        assert_eq!(clock.time, Time::from_seconds(0.22));
        assert_eq!(clock.share_of_real_time(), 0.05);
    }

    #[test]
    fn steps_land_on_ticks_both_ways() {
        let mut clock = Clock::new(Time::from_seconds(0.01), false);
        (0..60).for_each(|_| clock.step(60, true));
        assert!(clock.paused);
        assert_eq!(clock.time, Time::from_seconds(1.0));
        (0..30).for_each(|_| clock.step(60, false));
        assert_eq!(clock.time, Time::from_seconds(0.5));
        (0..31).for_each(|_| clock.step(60, false));
        assert_eq!(clock.time, Time::ZERO);
    }

    #[test]
    fn only_a_scenes_own_loop_wraps_without_a_seek() {
        let mut clock = Clock::new(Time::from_seconds(1.95), false);
        clock.follow(&Scene::parse("loop = 2\n[[emitter]]\nrate = 9\nlife = 1").unwrap());
        let times = |clock: &Clock| [clock.time, clock.simulated_time()].map(Time::seconds);
        [0.0, 1.0].into_iter().for_each(|now| clock.start_frame(now, false));
        assert_eq!(times(&clock), [0.05, 2.05]);
        clock.set_end(1, Time::from_seconds(0.125));
        clock.start_frame(2.0, false);
        assert_eq!(times(&clock), [0.025, 0.025]);
    }
}
