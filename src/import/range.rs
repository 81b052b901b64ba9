//! A value of an effect, with its variance.

use super::entries::Entries;

/// A value that is drawn evenly within `variance` of `base`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Range {
    pub base: f64,
    /// Never negative.
    pub variance: f64,
}

impl Range {
    pub fn read(entries: &mut Entries, base: &str, variance: &str) -> Self {
        Self { base: entries.number(base), variance: entries.number(variance).abs() }
    }

    /// The range of a key whose variance is named after it.
    pub fn of(entries: &mut Entries, key: &str) -> Self {
        Self::read(entries, key, &format!("{key}Variance"))
    }

    pub fn at(self, share: f64) -> f64 {
        self.base + self.variance * (2.0 * share - 1.0)
    }

    pub fn min(self) -> f64 {
        self.at(0.0)
    }

    pub fn max(self) -> f64 {
        self.at(1.0)
    }

    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { base: self.base * factor, variance: self.variance * factor.abs() }
    }
}
