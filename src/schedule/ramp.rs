//! A rate that follows keys. Birth k comes when its integral passes k, so none comes while it is 0.

use super::key_instant;
use crate::scene::{Ease, Key};
use crate::time::{NANOS_PER_SECOND, seconds};

/// The instants at which the fullest interval is sought.
const SAMPLES: i64 = 1024;

#[derive(Debug)]
pub(crate) struct Ramp {
    knots: Vec<Knot>,
    /// The instant from which births are counted, and the integral from the first key to there.
    start: i64,
    before_start: f64,
    /// In a loop: its length, its births, and the integral that each of those takes.
    cycle: Option<(i64, u64, f64)>,
}

#[derive(Debug, Clone, Copy)]
struct Knot {
    instant: i64,
    rate: f64,
    ease: Ease,
    /// From the first key on.
    integral: f64,
}

/// The integral of an ease from 0 to `u`.
fn swept(ease: Ease, u: f64) -> f64 {
    match ease {
        Ease::Linear => u * u / 2.0,
        Ease::In => u * u * u / 3.0,
        Ease::Out => u * u * (1.0 - u / 3.0),
        Ease::InOut => u * u * u * (1.0 - u / 2.0),
    }
}

impl Knot {
    /// The integral over the share `u` of the way to `next`, as if that took a second.
    fn gained(self, next: Self, u: f64) -> f64 {
        self.rate * u + (next.rate - self.rate) * swept(self.ease, u)
    }

    /// The share at which that is `wanted`, by Newton's method within a bracket.
    fn share_at(self, next: Self, wanted: f64) -> f64 {
        let change = next.rate - self.rate;
        let root = (self.rate * self.rate + 2.0 * change * wanted).max(0.0).sqrt();
        let mut u = if wanted > 0.0 { (2.0 * wanted / (self.rate + root)).min(1.0) } else { 0.0 };
        let (mut low, mut high) = (0.0, 1.0);
        for _ in (0..64).take_while(|_| self.ease != Ease::Linear) {
            let excess = self.gained(next, u) - wanted;
            *(if excess > 0.0 { &mut high } else { &mut low }) = u;
            let step = excess / (self.rate + change * self.ease.apply(u));
            if excess == 0.0 || step.abs() < 1e-15 {
                break;
            }
            u = Some(u - step)
                .filter(|next| (low..high).contains(next))
                .unwrap_or(f64::midpoint(low, high));
        }
        u
    }
}

impl Ramp {
    /// `keys` is not empty.
    pub fn new(keys: &[Key<f64>], start: i64) -> Self {
        let mut knots: Vec<Knot> = Vec::new();
        for key in keys {
            let mut own =
                Knot { instant: key_instant(key), rate: key.value, ease: key.ease, integral: 0.0 };
            if let Some(&last) = knots.last() {
                own.integral =
                    last.integral + last.gained(own, 1.0) * seconds(own.instant - last.instant);
            }
            knots.push(own);
        }
        let ramp = Self { knots, start, before_start: 0.0, cycle: None };
        Self { before_start: ramp.integral(start), ..ramp }
    }

    /// The nearest that has a whole number of births in each `period`, from `start`, which is a multiple of it.
    pub fn looping(keys: &[Key<f64>], start: i64, period: i64) -> Self {
        let ramp = Self::new(keys, 0);
        let whole = ramp.integral(period) - ramp.before_start;
        let births = if whole > 0.0 { whole.round().max(1.0) } else { 0.0 };
        Self { start, cycle: Some((period, births as u64, whole / births.max(1.0))), ..ramp }
    }

    /// The births in a loop, or 0.
    pub fn cycle(&self) -> u64 {
        self.cycle.map_or(0, |(_, births, _)| births)
    }

    /// The first and the last instant at which the rate may change.
    pub fn span(&self) -> [i64; 2] {
        let keys = [self.knots[0].instant, self.knots[self.knots.len() - 1].instant];
        self.cycle.map_or(keys.map(|own| own.max(self.start)), |(period, ..)| [0, period])
    }

    /// How many there ever are.
    pub fn births(&self) -> u64 {
        let last = self.knots[self.knots.len() - 1];
        match self.cycle {
            Some((_, 0, _)) => 0,
            None if last.rate == 0.0 => {
                ((last.integral - self.before_start) * (1.0 - 1e-13)).ceil() as u64
            }
            _ => u64::MAX,
        }
    }

    fn integral(&self, now: i64) -> f64 {
        let passed = self.knots.partition_point(|knot| knot.instant <= now);
        let from = self.knots[passed.saturating_sub(1)];
        let elapsed = seconds(now - from.instant);
        match self.knots.get(passed).filter(|_| passed > 0) {
            Some(&next) => {
                let duration = seconds(next.instant - from.instant);
                from.integral + from.gained(next, elapsed / duration) * duration
            }
            None => from.integral + from.rate * elapsed,
        }
    }

    /// The first instant from which the integral exceeds `wanted`.
    fn passing(&self, wanted: f64) -> i64 {
        let passed = self.knots.partition_point(|knot| knot.integral <= wanted);
        let from = self.knots[passed.saturating_sub(1)];
        let elapsed = match self.knots.get(passed).filter(|_| passed > 0) {
            Some(&next) => {
                let duration = seconds(next.instant - from.instant);
                from.share_at(next, (wanted - from.integral) / duration) * duration
            }
            None => (wanted - from.integral) / from.rate,
        };
        // Rounding must not push a birth that falls on a whole nanosecond to the next.
        let nanos = (elapsed * NANOS_PER_SECOND as f64 - 1e-3).ceil();
        from.instant + nanos.clamp(-4e18, 4e18) as i64
    }

    /// That of a birth below [`births`](Self::births).
    pub fn instant(&self, birth: u64) -> i64 {
        match self.cycle {
            Some((period, births, each)) => {
                let within = self.passing(self.before_start + (birth % births) as f64 * each);
                self.start + (birth / births) as i64 * period + within.clamp(0, period)
            }
            None => self.passing(self.before_start + birth as f64).max(self.start),
        }
    }

    /// The births by `now`, with a fraction.
    fn about(&self, now: i64) -> f64 {
        let Some((period, births, each)) = self.cycle else {
            return self.integral(now) - self.before_start;
        };
        let within = (self.integral(now.rem_euclid(period)) - self.before_start) / each;
        (now - self.start).div_euclid(period) as f64 * births as f64 + within
    }

    /// How many of the first `most` come at or before `now`.
    pub fn births_by(&self, now: i64, most: u64) -> u64 {
        let guess = self.about(now).max(0.0);
        let margin = 8.0 + 1e-12 * guess;
        let (mut low, mut high) =
            (((guess - margin) as u64).min(most), ((guess + margin) as u64).min(most));
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if self.instant(middle) <= now { (middle + 1, high) } else { (low, middle) };
        }
        low
    }

    /// No interval of `length` nanoseconds has more.
    pub fn most_in(&self, length: i64) -> u64 {
        let [first, last] = self.span();
        let (first, step) = (first - length, (last - first + length) / SAMPLES + 1);
        let held = |sample: i64| {
            let from = first + sample * step;
            self.about(from + length + step) - self.about(from)
        };
        let highest = self.knots.iter().map(|knot| knot.rate).fold(0.0, f64::max);
        let by_highest = highest * seconds(length) / self.cycle.map_or(1.0, |(.., each)| each);
        (0..=SAMPLES).map(held).fold(0.0, f64::max).min(by_highest) as u64 + 2
    }
}
