//! When an emitter's particles are born, and from whose.

use super::curve::{Key, MOST_CURVE_KEYS, timed};
use super::keys::{Driven, Entry, Kind, Pairs, SavedFiles, Table, Value, Written, choices};
use crate::assets::Points;
use crate::bounds::Bounds;
use crate::time::{decimal, scaled};

/// Keeps ids within 64 bits up to the end of time.
pub const MOST_BIRTHS_A_SECOND: f64 = Bounds::RATE.1;

pub const RATE: Entry = Entry::new("rate", Kind::Either(&Kind::Number, &timed(&Kind::Number, 4 * MOST_CURVE_KEYS)), "1000")
    .within(Bounds(0.0, MOST_BIRTHS_A_SECOND, Bounds::RATE.2), 1e6)
    .unit("/s")
    .tip("A stream: particle k comes at `start + k / rate`. With up to 64 keys in seconds, it comes when their integral from `start` passes k.");
pub const COUNT: Entry =
    Entry::new("count", Kind::Whole, "100").within(Bounds::WHOLE, 1e6).tip("Particles in a burst.");
pub const EVERY: Entry = Entry::new("every", Kind::Number, "1")
    .positive(5.0)
    .unit("s")
    .tip("Burst j comes at `start + j × every`. Without it there is one burst.");
pub const POINTS: Entry = Entry::new("points", Points::KIND, "\"points.csv\"")
    .tip("A CSV, XYZ, PLY or npy file of explicit particles.");
pub const PARENT: Entry = Entry::new("parent", Kind::EmitterName, "\"sparks\"")
    .heading("Children of")
    .tip("Makes this a sub-emitter, whose particles are born from those of the emitter so named.");
pub const ON: Entry = Entry::new("on", Event::KIND, "\"death\"").tip(
    "When a parent has children: a `count` at its death, which is the default, or at a collision; \
     or a `rate` over its life, the first at its birth. A kill is both a collision and a death.",
);

/// When an emitter's particles are born.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Births {
    /// `count` particles at a time.
    #[non_exhaustive]
    Bursts {
        /// Particles in each burst.
        count: u64,
        /// Seconds between bursts; without it there is one burst.
        every: Option<f64>,
    },
    /// This many particles a second, evenly spaced.
    Rate(f64),
    /// Explicit particles from a file.
    Points(Points),
    /// Only what the host program fires or adds.
    Host,
    /// So many particles a second, by keys over the scene's time.
    Keyed(Vec<Key<f64>>),
}

impl Births {
    /// One burst of `count` particles.
    pub fn burst(count: u64) -> Self {
        Self::Bursts { count, every: None }
    }

    /// A burst `every` so many seconds.
    pub fn bursts(count: u64, every: f64) -> Self {
        Self::Bursts { count, every: Some(every) }
    }

    /// `pixels` are those of a shape that gives each of them one particle.
    pub(super) fn read(table: &Table<'_>, has_shape: bool, pixels: Option<u64>) -> Option<Self> {
        let mut kinds =
            ["count", "rate", "points"].into_iter().filter(|key| table.written(key).is_some());
        let first = kinds.next();
        if let (Some(first), Some(second)) = (first, kinds.next()) {
            let problem = format!("an emitter cannot have both `{first}` and `{second}`");
            table.fault(second, problem, "keep one, or make two emitters");
        }
        let (one_each, every) = (pixels.filter(|_| first.is_none()), table.get("every"));
        if table.has("count") || one_each.is_some() {
            return Some(Self::Bursts { count: table.get("count").or(one_each)?, every });
        }
        // A shape that cannot be read may have been meant to give the count.
        let may_count = table.written("position").is_some_and(|own| own.has("each")) && !has_shape;
        if every.is_some() && !may_count {
            let cure = "add a `count` for each burst, or remove `every`";
            table.fault("every", "`every` repeats bursts, and there is no `count`", cure);
        }
        if table.written("points").is_some() {
            return table.get("points").map(Self::Points);
        }
        if table.written("rate").is_some_and(Written::is_keyed) {
            return table.get("rate").map(Self::Keyed);
        }
        table.get("rate").or(table.written("rate_over_distance").map(|_| 0.0)).map(Self::Rate)
    }

    pub(super) fn write(&self, pairs: &mut Pairs<'_>, pixels: Option<u64>) {
        match self {
            Self::Bursts { count, every } => pairs.set("count", count).set("every", every),
            Self::Rate(rate) => pairs.set("rate", rate),
            Self::Keyed(keys) => pairs.set("rate", keys),
            Self::Points(points) => pairs.set("points", points),
            // With no key for its births, it would read as a burst of every pixel.
            Self::Host => pairs.set("rate", &pixels.map(|_| 0.0_f64)),
        };
    }

    pub(super) fn drive(&mut self, path: &[&str], value: Driven) -> Option<()> {
        match (path, self) {
            (["rate"], Self::Rate(rate)) => rate.drive(&[], value, Kind::Number),
            (["rate", key @ ..], Self::Keyed(keys)) => keys.drive(key, value, Kind::Number),
            (["every"], Self::Bursts { every, .. }) => every.drive(&[], value, Kind::Number),
            (["count"], Self::Bursts { count, .. }) => {
                *count = f64::driven(value, Kind::Number)?.round() as u64;
                Some(())
            }
            _ => None,
        }
    }

    /// The most of a stream in a second.
    pub(crate) fn highest_rate(&self) -> f64 {
        match self {
            Self::Rate(rate) => *rate,
            Self::Keyed(keys) => keys.iter().map(|key| key.value).fold(0.0, f64::max),
            _ => 0.0,
        }
    }

    /// The nanoseconds between a stream's births, in fixed point with 32 bits of fraction.
    pub(crate) fn child_period(&self) -> Option<u128> {
        let &Self::Rate(rate) = self else { return None };
        (rate > 0.0).then(|| {
            let (digits, exponent) = decimal(rate);
            let (numerator, denominator) = scaled(1, digits, 9 - exponent);
            (((numerator / denominator) << 32) + ((numerator % denominator) << 32) / denominator)
                as u128
        })
    }
}

/// The emitter whose particles give birth to another's.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parent {
    /// Its name.
    pub name: String,
    /// When its particles do.
    pub on: Event,
}

/// When a particle has children.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A burst when it dies, of age or on a collider.
    Death,
    /// A burst when it hits a collider.
    Collision,
    /// A stream for as long as it lives.
    Life,
}

choices!(Event: "death" => Death, "collision" => Collision, "life" => Life);

/// What happens to a particle that a host can hear of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// It is born.
    Birth,
    /// It hits a collider. Resting and sliding are no collisions.
    Collision,
    /// It dies, of age or on a collider.
    Death,
}

choices!(EventKind: "birth" => Birth, "collision" => Collision, "death" => Death);

impl EventKind {
    /// As a scene file spells it.
    pub fn name(self) -> &'static str {
        Self::CHOICES[self as usize].0
    }
}

/// A list of them, or one alone.
impl Value for Vec<EventKind> {
    const KIND: Kind = Kind::Choices(&["birth", "collision", "death"]);

    fn read(written: Written<'_>) -> Option<Self> {
        written
            .elements()
            .unwrap_or_else(|| vec![written])
            .into_iter()
            .map(EventKind::read)
            .collect()
    }

    fn write(&self, files: &SavedFiles) -> String {
        format!("[{}]", self.iter().map(|kind| kind.write(files)).collect::<Vec<_>>().join(", "))
    }
}

impl Parent {
    pub(super) fn read(table: &Table<'_>, births: &Births) -> Option<Self> {
        if !table.has("parent") && !table.has("on") {
            return None;
        }
        let usual = if matches!(births, Births::Rate(_) | Births::Keyed(_)) {
            Event::Life
        } else {
            Event::Death
        };
        let on = table.get("on").unwrap_or(usual);
        table.require("parent").map(|name| Self { name, on })
    }
}
