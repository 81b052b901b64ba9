//! Values that differ between particles or change over a life.

use std::ops::RangeInclusive;

/// A value that is drawn uniformly between two ends, each component alone. A constant and a range
/// `min..=max` convert into it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Varied<T> {
    /// The low end.
    pub min: T,
    /// The high end.
    pub max: T,
    /// How often the value is drawn.
    pub per: Per,
    /// Whether the ends may lie beyond what the value can be; a draw out there is moved to the
    /// limit. It is for `life`, `size_over_life` and `color_over_life`.
    pub clamp: bool,
}

impl<T: Copy> Varied<T> {
    /// A value drawn for each particle.
    pub fn between(min: T, max: T) -> Self {
        Self { min, max, per: Per::Particle, clamp: false }
    }

    /// The same range, drawn once for each burst.
    #[must_use]
    pub fn per_burst(self) -> Self {
        Self { per: Per::Burst, ..self }
    }

    /// The same range, with [`clamp`](#structfield.clamp) set.
    #[must_use]
    pub fn clamped(self) -> Self {
        Self { clamp: true, ..self }
    }

    pub(crate) fn is(self, value: T) -> bool
    where
        T: PartialEq,
    {
        self.min == value && self.max == value
    }

    pub(crate) fn map<U>(self, convert: impl Fn(T) -> U) -> Varied<U> {
        Varied { min: convert(self.min), max: convert(self.max), per: self.per, clamp: self.clamp }
    }
}

impl<T: Copy> From<T> for Varied<T> {
    fn from(value: T) -> Self {
        Self::between(value, value)
    }
}

impl<T: Copy> From<RangeInclusive<T>> for Varied<T> {
    fn from(range: RangeInclusive<T>) -> Self {
        Self::between(*range.start(), *range.end())
    }
}

/// How often a [`Varied`] value is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Per {
    /// Each particle has its own.
    Particle,
    /// The particles of a burst share one.
    Burst,
}

/// A point on a curve. A curve holds its end keys.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Key<T> {
    /// Where on the curve: seconds or, over a life, from 0 at birth to 1 at death.
    pub time: f32,
    /// The curve's value there.
    pub value: T,
    /// How the curve runs to the next key.
    pub ease: Ease,
}

impl<T> Key<T> {
    /// A key from which the curve runs straight to the next.
    pub fn new(time: f32, value: T) -> Self {
        Self { time, value, ease: Ease::Linear }
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Key<U> {
        Key { time: self.time, value: convert(self.value), ease: self.ease }
    }

    /// The same key with another way to the next.
    #[must_use]
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }
}

/// The share of the way to the next key's value, when `u` is the share of the time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ease {
    /// `u`
    Linear,
    /// `u²`
    In,
    /// `1 - (1 - u)²`
    Out,
    /// `3u² - 2u³`
    InOut,
}

impl Ease {
    pub(crate) fn apply(self, share: f64) -> f64 {
        match self {
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::InOut => share * share * (3.0 - 2.0 * share),
        }
    }
}

/// The two keys around `time`, which are the same beyond the ends, and the eased share of the way
/// between them.
pub(crate) fn bracket<T>(keys: &[Key<T>], time: f64) -> Option<(usize, usize, f64)> {
    let last = keys.len().checked_sub(1)?;
    let passed = keys.partition_point(|key| f64::from(key.time) <= time);
    let (from, to) = (passed.saturating_sub(1), passed.min(last));
    let [start, end] = [from, to].map(|index| f64::from(keys[index].time));
    let share = if from == to { 0.0 } else { (time - start) / (end - start) };
    Some((from, to, keys[from].ease.apply(share)))
}
