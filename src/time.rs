//! Time as whole nanoseconds.
//!
//! Every instant is rounded up once from its exact value. Rounding up keeps `birth <= T` and
//! `birth + life <= T` exact whenever `T` and `life` have at most nine decimals.

use std::fmt;
use std::time::Duration;

pub(crate) const NANOS_PER_SECOND: i64 = 1_000_000_000;

/// An instant on a scene's clock, in whole nanoseconds, within 10⁹ seconds of zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i64);

impl Time {
    /// The instant at which a scene starts to play.
    pub const ZERO: Self = Self(0);
    /// The last instant, about 31 years in. Later ones are clamped to it.
    pub const MAX: Self = Self(NANOS_PER_SECOND * NANOS_PER_SECOND);

    /// The instant `nanos` nanoseconds after zero.
    pub fn from_nanos(nanos: i64) -> Self {
        Self(nanos.clamp(-Self::MAX.0, Self::MAX.0))
    }

    /// The instant that `seconds` spells as a decimal, so that `0.15` is exactly three times
    /// `0.05`. NaN gives zero.
    ///
    /// ```
    /// assert_eq!(motes::Time::from_seconds(0.15).nanos(), 150_000_000);
    /// ```
    pub fn from_seconds(seconds: f64) -> Self {
        Self(nanos(seconds))
    }

    /// The instant `numerator / denominator` seconds, such as a frame's.
    pub fn from_fraction(numerator: i128, denominator: std::num::NonZeroU64) -> Self {
        let exact = numerator.saturating_mul(NANOS_PER_SECOND.into());
        let limit = i128::from(Self::MAX.0);
        Self(ceil_div(exact, denominator.get().into()).clamp(-limit, limit) as i64)
    }

    /// Nanoseconds since zero.
    pub fn nanos(self) -> i64 {
        self.0
    }

    /// Seconds since zero.
    pub fn seconds(self) -> f64 {
        seconds(self.0)
    }
}

impl std::ops::Add<Duration> for Time {
    type Output = Self;

    fn add(self, elapsed: Duration) -> Self {
        let elapsed = i64::try_from(elapsed.as_nanos()).unwrap_or(i64::MAX);
        Self::from_nanos(self.0.saturating_add(elapsed))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", self.seconds())
    }
}

pub(crate) fn seconds(nanos: i64) -> f64 {
    nanos as f64 / NANOS_PER_SECOND as f64
}

/// `seconds`, read as a decimal, in nanoseconds rounded up.
pub(crate) fn nanos(seconds: f64) -> i64 {
    let seconds = seconds.clamp(-Time::MAX.seconds(), Time::MAX.seconds());
    if seconds.is_nan() || seconds.abs() < 1e-9 {
        return i64::from(seconds > 0.0);
    }
    let (digits, exponent) = decimal(seconds);
    let (numerator, denominator) = scaled(digits, 1, exponent + 9);
    ceil_div(numerator, denominator) as i64
}

/// The shortest decimal that reads back as `value`, as digits and a power of ten.
pub(crate) fn decimal(value: f64) -> (i128, i32) {
    let text = format!("{value:e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or(("0", "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}").parse().unwrap_or(0);
    (digits, exponent.parse().unwrap_or(0) - fraction.len() as i32)
}

/// The fraction `numerator / denominator × 10^exponent`.
pub(crate) fn scaled(numerator: i128, denominator: i128, exponent: i32) -> (i128, i128) {
    let power = 10_i128.pow(exponent.unsigned_abs());
    if exponent >= 0 { (numerator * power, denominator) } else { (numerator, denominator * power) }
}

pub(crate) fn ceil_div(numerator: i128, denominator: i128) -> i128 {
    numerator.div_euclid(denominator) + i128::from(numerator.rem_euclid(denominator) != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_mean_the_decimal_as_written() {
        assert_eq!(nanos(3.2), 3_200_000_000);
        assert_eq!(nanos(-0.05), -50_000_000);
        assert_eq!(nanos(524_288.000_000_001), 524_288_000_000_001);
        assert_eq!(nanos(1.0 / 3.0), 333_333_334);
        assert_eq!(nanos(1e-300), 1);
        assert_eq!(nanos(f64::INFINITY), Time::MAX.nanos());
        assert_eq!(nanos(f64::NAN), 0);
    }
}
