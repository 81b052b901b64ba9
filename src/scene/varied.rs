//! Values that differ between particles.

use std::ops::RangeInclusive;

use glam::{Vec3, Vec4};

use super::keys::{
    Driven, Entry, Kind, Pairs, Presence, Rules, SavedFiles, Value, Written, choices,
};
use crate::bounds::Bounds;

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

impl Varied<f32> {
    /// The greater magnitude of its ends.
    pub(crate) fn largest(self) -> f32 {
        self.min.abs().max(self.max.abs())
    }
}

impl Varied<Vec3> {
    /// The length of its farthest corner.
    pub(crate) fn farthest(self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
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

choices!(Per: "particle" => Particle, "burst" => Burst);

/// Numbers that are drawn again in every frame, and so with no way to know the burst.
pub const OWN_NUMBERS: Kind = Kind::Varied { of: &Kind::Number, per_burst: false, clamp: false };

pub const OWN_VECTORS: Kind = Kind::Varied { of: &Kind::Vector, per_burst: false, clamp: false };

/// The keys of a range. The kind of its ends is that of the value.
pub const RANGE: &[Entry] = &[
    Entry::new("min", Kind::Number, "0").required().tip("The low end."),
    Entry::new("max", Kind::Number, "1").required().tip("The high end."),
    Entry::new("per", Per::KIND, "\"particle\"").presence(Presence::Default).tip(
        "With `\"burst\"`, the particles of a burst share one draw. It is not for `drag`, the \
         rotations, `orbit` and curves.",
    ),
    Entry::new("clamp", Kind::Flag, "false").presence(Presence::Default).tip(
        "Lets the ends overshoot: a draw below 0 is 0, and a channel above 1 is 1. It is for \
         `life`, `size_over_life` and `color_over_life`.",
    ),
];

/// What a range can run between.
trait End: Value + Copy {
    fn is_anywhere_above(self, other: Self) -> bool;
}

macro_rules! ends {
    ($($type:ty: $is_above:expr;)+) => {$(
        impl End for $type {
            fn is_anywhere_above(self, other: Self) -> bool {
                $is_above(self, other)
            }
        }
    )+};
}

ends! {
    f32: |own, other| own > other;
    f64: |own, other| own > other;
    Vec3: |own: Vec3, other| own.cmpgt(other).any();
    Vec4: |own: Vec4, other| own.cmpgt(other).any();
}

impl<T: End> Value for Varied<T> {
    const KIND: Kind = Kind::Varied { of: &T::KIND, per_burst: true, clamp: false };

    fn read(written: Written<'_>) -> Option<Self> {
        if written.table_like().is_none() {
            return T::read(written).map(Self::from);
        }
        let table = written.table(RANGE)?;
        let (min, max) = (table.require("min"), table.require("max"));
        let (per, clamp) = (table.get("per"), table.get("clamp"));
        let varied = Self::between(min?, max?);
        Some(Self { per: per.unwrap_or(varied.per), clamp: clamp.unwrap_or(false), ..varied })
    }

    fn write(&self, files: &SavedFiles) -> String {
        if *self == self.min.into() {
            return self.min.write(files);
        }
        let mut range = Pairs::new(RANGE, files);
        range.set("min", &self.min).set("max", &self.max);
        range.write_field("per", &self.per, &Per::Particle);
        range.write_field("clamp", &self.clamp, &false);
        range.inline()
    }

    fn driven(value: Driven, kind: Kind) -> Option<Self> {
        let [min, max] = value.ends.map(|end| T::driven(Driven::of(end), kind));
        let per = if value.is_per_burst { Per::Burst } else { Per::Particle };
        Some(Self { min: min?, max: max?, per, clamp: value.clamp })
    }

    fn drive(&mut self, path: &[&str], value: Driven, kind: Kind) -> Option<()> {
        match path {
            [] => *self = Self::driven(value, kind)?,
            ["min"] => self.min = T::driven(value, kind)?,
            ["max"] => self.max = T::driven(value, kind)?,
            _ => return None,
        }
        Some(())
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        let key = entry.name;
        let (Kind::Keys { of: &kind, .. } | kind) = entry.kind.first();
        if self.clamp && !matches!(kind, Kind::Varied { clamp: true, .. }) {
            let cure = "remove it; it is for `life`, `size_over_life` and `color_over_life`";
            rules.refuse(key, "takes no `clamp`", cure);
        }
        let bounds = if self.clamp { Bounds::ANY } else { entry.bounds };
        [self.min, self.max].iter().for_each(|end| end.check(rules, &Entry { bounds, ..*entry }));
        if self.min.is_anywhere_above(self.max) {
            rules.refuse(key, "has a `min` above its `max`", "swap them");
        }
        if self.per == Per::Burst && !matches!(kind, Kind::Varied { per_burst: true, .. }) {
            rules.refuse(key, "is drawn for each particle", "remove `per`");
        }
        if self.per == Per::Burst && !rules.has_bursts {
            let problem = format!("`{key}` is drawn once a burst, and this emitter has no bursts");
            let cure = "use `count` and `every`, or remove `per`";
            rules.require(false, &[key, "count", "parent"], &problem, cure);
        }
    }
}
