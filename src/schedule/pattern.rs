//! Births at an exact period, or at a rate that follows keys. A stream is a pattern of bursts of one.

use std::sync::Arc;

use super::drops::Drops;
use super::ramp::Ramp;
use crate::scene::{Births, Emitter, LONGEST_FAMILY_LIFE};
use crate::time::{ceil_div, decimal, nanos, scaled};

/// Bursts a second below which there are none.
const LOWEST_FREQUENCY: f64 = 1e-9;

#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub start: i64,
    /// Ids in a burst, at least 1.
    pub count: u64,
    pub bursts: u64,
    /// The bursts after which the random values repeat, or 0.
    pub cycle: u64,
    /// The period is `numerator / denominator` nanoseconds.
    numerator: i128,
    denominator: i128,
    /// In place of the period.
    pub ramp: Option<Arc<Ramp>>,
    pub longest_life: i64,
    pub drops: Drops,
}

impl Pattern {
    pub fn new(emitter: &Emitter) -> Self {
        let (count, period) = match emitter.births {
            Births::Rate(rate) => {
                return Self::periodic(emitter, 1, rate, nanos(emitter.start)).capped(emitter);
            }
            Births::Keyed(ref keys) => {
                let start = nanos(emitter.start);
                return Self::ramping(emitter, Ramp::new(keys, start), start);
            }
            Births::Bursts { count, every } => {
                let period =
                    every.map(decimal).map(|(digits, exponent)| scaled(digits, 1, exponent + 9));
                (count, period)
            }
            _ => (0, None),
        };
        Self::unending(emitter, count, period, nanos(emitter.start))
            .stopping(emitter)
            .capped(emitter)
    }

    /// The nearest pattern that repeats in `period`. It starts so early that at time 0 it has been
    /// running for a life, and for that of any family, so that its ids do not depend on children.
    pub fn looping(emitter: &Emitter, period: f64) -> Self {
        let (count, bursts) = match emitter.births {
            Births::Rate(rate) if rate > 0.0 => (1, rate * period),
            Births::Bursts { count, every } => (count, period / every.unwrap_or(period)),
            _ => (0, 1.0),
        };
        let (period, cycle) = (nanos(period), bursts.round().max(1.0) as u64);
        let turns = nanos(emitter.life.max.max(LONGEST_FAMILY_LIFE)) / period + 2;
        if let Births::Keyed(keys) = &emitter.births {
            return Self::ramping(
                emitter,
                Ramp::looping(keys, -turns * period, period),
                -turns * period,
            );
        }
        let start = nanos(emitter.start).rem_euclid(period) - turns * period;
        let pattern = Self::unending(emitter, count, Some((period.into(), cycle.into())), start);
        Self { cycle, ..pattern }.capped(emitter)
    }

    /// Bursts of `count`, `frequency` times a second from `start` until the emitter's stop.
    pub fn periodic(emitter: &Emitter, count: u64, frequency: f64, start: i64) -> Self {
        if frequency < LOWEST_FREQUENCY {
            return Self::unending(emitter, 0, None, start);
        }
        let (digits, exponent) = decimal(frequency);
        Self::unending(emitter, count, Some(scaled(1, digits, 9 - exponent)), start)
            .stopping(emitter)
    }

    pub fn one_burst(emitter: &Emitter, count: u64, instant: i64) -> Self {
        Self::unending(emitter, count, None, instant)
    }

    fn ramping(emitter: &Emitter, ramp: Ramp, start: i64) -> Self {
        let bursts = emitter
            .stop
            .map_or(ramp.births(), |stop| ramp.births_by(nanos(stop) - 1, ramp.births()));
        let (cycle, ramp) = (ramp.cycle(), Some(Arc::new(ramp)));
        Self { bursts, cycle, ramp, ..Self::unending(emitter, 1, None, start) }.capped(emitter)
    }

    fn unending(emitter: &Emitter, count: u64, period: Option<(i128, i128)>, start: i64) -> Self {
        let (numerator, denominator) = period.unwrap_or((1, 1));
        Self {
            start,
            count: count.max(1),
            bursts: match (count, period) {
                (0, _) => 0,
                (_, None) => 1,
                (_, Some(_)) => u64::MAX,
            },
            cycle: 0,
            numerator,
            denominator,
            ramp: None,
            longest_life: nanos(emitter.life.max),
            drops: Drops::new(0, None),
        }
    }

    fn stopping(self, emitter: &Emitter) -> Self {
        let before = |stop| self.most_bursts(nanos(stop) - self.start);
        Self { bursts: emitter.stop.map_or(self.bursts, before), ..self }
    }

    fn capped(self, emitter: &Emitter) -> Self {
        let most = self.most_bursts(self.longest_life) * self.count;
        Self { drops: Drops::new(most, emitter.capacity), ..self }
    }

    /// The share of a period from `now` until the next burst, if there are any.
    pub fn wait(&self, now: i64) -> Option<f64> {
        let since = i128::from(now - self.start) * self.denominator;
        let left = if since < 0 { -since } else { self.numerator - since % self.numerator };
        (self.bursts > 0 && self.ramp.is_none()).then(|| left as f64 / self.numerator as f64)
    }

    /// The most bursts in any half-open interval of `length` nanoseconds.
    fn most_bursts(&self, length: i64) -> u64 {
        if let Some(ramp) = self.ramp.as_ref().filter(|_| length > 0) {
            return ramp.most_in(length).min(self.bursts);
        }
        let bursts = ceil_div(i128::from(length) * self.denominator, self.numerator);
        bursts.clamp(0, self.bursts.into()) as u64
    }

    /// The most of any `window` of time that its bursts can cover, in sum, if each covers `length`.
    pub fn most_covered(&self, length: i64, window: i64) -> f64 {
        let by_count = self.most_bursts(length + window) as f64 * length.min(window) as f64;
        let (Some(period), length, window) = (self.period(), length as f64, window as f64) else {
            return by_count;
        };
        // So many always overlap, and one more for the `rest` of each period.
        let (always, rest) = ((length / period).floor(), length % period);
        by_count
            .min(always * window + (window / period).floor() * rest + (window % period).min(rest))
    }

    pub fn most_spawned(&self, length: i64) -> u64 {
        self.drops.born(self.most_bursts(length) * self.count)
    }

    pub fn bursts_by(&self, now: i64) -> u64 {
        if let Some(ramp) = &self.ramp {
            return ramp.births_by(now, self.bursts);
        }
        let periods = (i128::from(now - self.start) * self.denominator).div_euclid(self.numerator);
        (periods + 1).clamp(0, self.bursts.into()) as u64
    }

    pub fn ids_by(&self, now: i64) -> u64 {
        self.bursts_by(now) * self.count
    }

    pub fn born_by(&self, now: i64) -> u64 {
        self.drops.born(self.ids_by(now))
    }

    pub fn id(&self, spawn_index: u64) -> u64 {
        self.drops.id(spawn_index)
    }

    pub fn instant(&self, spawn_index: u64) -> i64 {
        self.burst_instant(self.id(spawn_index) / self.count)
    }

    pub fn burst_instant(&self, burst: u64) -> i64 {
        if let Some(ramp) = &self.ramp {
            return ramp.instant(burst);
        }
        self.start + ceil_div(i128::from(burst) * self.numerator, self.denominator) as i64
    }

    /// The period in nanoseconds, if it has one and more than one burst.
    pub fn period(&self) -> Option<f64> {
        (self.bursts > 1 && self.ramp.is_none())
            .then(|| self.numerator as f64 / self.denominator as f64)
    }

    /// The period's whole nanoseconds, and its fraction.
    pub fn fixed_period(&self) -> (u64, [u32; 3]) {
        ((self.numerator / self.denominator) as u64, self.fraction(self.numerator))
    }

    /// The fraction of a nanosecond by which `burst`'s instant was rounded up.
    pub fn rounding(&self, burst: u64) -> [u32; 3] {
        self.fraction(-(i128::from(burst) * self.numerator))
    }

    /// The fractional part of `numerator / denominator` in 96 bits, low word first, rounded up.
    ///
    /// The denominator is below 2⁶⁴, so a sum of up to 2³² of these errs by less than
    /// 1 / denominator and has the same floor as the exact sum.
    fn fraction(&self, numerator: i128) -> [u32; 3] {
        let remainder = numerator.rem_euclid(self.denominator) << 48;
        let low = ceil_div((remainder % self.denominator) << 48, self.denominator);
        let bits = ((remainder / self.denominator) << 48) + low;
        [bits as u32, (bits >> 32) as u32, (bits >> 64) as u32]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn counts_agree_with_walking_every_id(
            every_ms in 1_i64..500,
            count in 1_u64..9,
            start_ms in -900_i64..900,
            duration_ms in 0_i64..4000,
            life_ms in 1_i64..1500,
            capacity in 1_u64..60,
            now_ms in 0_i64..4000,
        ) {
            let seconds = |ms: i64| ms as f64 / 1000.0;
            let mut emitter = Emitter::new("", Births::Bursts { count, every: Some(seconds(every_ms)) });
            emitter.start = seconds(start_ms);
            emitter.stop = Some(seconds(start_ms + duration_ms));
            emitter.life = seconds(life_ms).into();
            emitter.capacity = Some(capacity);
            let pattern = Pattern::new(&emitter);

            let births: Vec<i64> = (0..)
                .map(|id| start_ms + (id / count) as i64 * every_ms)
                .take_while(|&birth| birth < start_ms + duration_ms)
                .collect();
            let window = births.iter().filter(|&&birth| birth < start_ms + life_ms).count() as u64;
            let born: Vec<u64> = (0..births.len() as u64)
                .filter(|&id| births[id as usize] <= now_ms && id % window < capacity)
                .collect();
            let ids: Vec<u64> = (0..pattern.born_by(now_ms * 1_000_000)).map(|spawn_index| pattern.id(spawn_index)).collect();
            prop_assert_eq!(&ids, &born);
            let alive = born.iter().filter(|&&id| now_ms < births[id as usize] + life_ms).count() as u64;
            prop_assert!(alive <= pattern.most_spawned(pattern.longest_life).min(capacity));
        }
    }
}
