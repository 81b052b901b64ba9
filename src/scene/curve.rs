//! Values that change over a life, or over the scene's time.

use glam::Vec3;

use super::keys::{
    Driven, Entry, Kind, Pairs, Presence, Rules, SavedFiles, Value, Written, choices,
};
use crate::bounds::Bounds;

/// What the shaders hold of one curve.
pub const MOST_CURVE_KEYS: usize = 16;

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

choices!(Ease: "linear" => Linear, "in" => In, "out" => Out, "in-out" => InOut);

/// The keys of a point on a curve. The kind of its value is the curve's.
pub const KEY: &[Entry] = &[
    Entry::new("time", Kind::Number, "0").required().tip("Where on the curve. Times must rise."),
    Entry::new("value", Kind::Number, "1").required().tip(
        "The curve's value there. Over a life it may be a range, which each particle draws for \
         that key.",
    ),
    Entry::new("ease", Ease::KIND, "\"linear\"").presence(Presence::Default).tip(
        "The way to the next key: u, u², 1 - (1 - u)² or 3u² - 2u³, where u is the share of the \
         time.",
    ),
];

/// A curve from birth to death.
pub const fn over_life(of: &'static Kind) -> Kind {
    Kind::Keys { of, times: Bounds::SHARE, most: MOST_CURVE_KEYS }
}

/// So many keys over the scene's time.
pub const fn timed(of: &'static Kind, most: usize) -> Kind {
    Kind::Keys { of, times: Bounds::SECONDS, most }
}

/// A vector, or keys of one over the scene's time.
pub const KEYED_VECTOR: Kind =
    Kind::Either(&Kind::Vector, &timed(&Kind::Vector, 4 * MOST_CURVE_KEYS));

/// `keys` at so many `seconds`, or zero if there are none.
pub(crate) fn vector_at(keys: &[Key<Vec3>], seconds: f64) -> Vec3 {
    bracket(keys, seconds)
        .map_or(Vec3::ZERO, |(from, to, share)| keys[from].value.lerp(keys[to].value, share as f32))
}

impl Pairs<'_> {
    /// Writes keys in place of a constant, if there are any.
    pub fn set_keys<T: Value>(&mut self, name: &str, keys: &Vec<Key<T>>) {
        if !keys.is_empty() {
            self.set(name, keys);
        }
    }

    /// Writes a curve that is a constant as one, unless that is its default of 1.
    pub fn shorten_constant(&mut self, name: &str, curve: &[Key<f32>]) {
        if let [key] = *curve
            && key == Key::new(0.0, key.value)
        {
            self.set(name, &Some(key.value).filter(|&constant| constant != 1.0));
        }
    }
}

/// Where a key may be a constant instead, that is one key at time 0.
impl<T: Value> Value for Vec<Key<T>> {
    const KIND: Kind = over_life(&T::KIND);

    fn read(written: Written<'_>) -> Option<Self> {
        let value = match written.entry.kind {
            Kind::Either(..) if !written.is_keyed() => {
                return Some(vec![Key::new(0.0, T::read(written)?)]);
            }
            Kind::Either(..) => format!("[{{ time = 0, value = {} }}, …]", written.entry.value()),
            _ => written.entry.value(),
        };
        let read_key = |written: Written<'_>| {
            let table = written.table(KEY)?;
            let (time, value, ease) =
                (table.require("time"), table.require("value"), table.get("ease"));
            let key = Key::new(time?, value?);
            Some(Key { ease: ease.unwrap_or(key.ease), ..key })
        };
        let example = format!("{} = {value}", written.entry.name);
        let keys: Vec<Option<Key<T>>> = written.list(&example)?.into_iter().map(read_key).collect();
        keys.into_iter().collect()
    }

    fn write(&self, files: &SavedFiles) -> String {
        let line = |key: &Key<T>| {
            let mut pairs = Pairs::new(KEY, files);
            pairs.set("time", &key.time).set("value", &key.value);
            pairs.write_field("ease", &key.ease, &Ease::Linear);
            format!("    {},\n", pairs.inline())
        };
        let lines: String = self.iter().map(line).collect();
        if lines.is_empty() { lines } else { format!("[\n{lines}]") }
    }

    fn drive(&mut self, path: &[&str], value: Driven, kind: Kind) -> Option<()> {
        match path {
            [] if matches!(kind, Kind::Either(..)) => {
                *self = vec![Key::new(0.0, T::driven(value, kind)?)]
            }
            [index, "value", rest @ ..] => {
                self.get_mut(index.parse::<usize>().ok()?)?.value.drive(rest, value, kind)?
            }
            _ => return None,
        }
        Some(())
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        let entry = &Entry { kind: entry.kind.keys().unwrap_or(entry.kind), ..*entry };
        if let Kind::Keys { times, most, .. } = entry.kind {
            if self.len() > most {
                let cure = format!("use at most {most}; `ease` bends the curve between two");
                rules.refuse(entry.name, &format!("has {} keys", self.len()), &cure);
            }
            self.iter().for_each(|key| rules.within(entry.name, key.time, times));
        }
        if !self.is_sorted_by(|earlier, later| earlier.time < later.time) {
            let problem = format!("the times of `{}` do not rise", rules.path(entry.name));
            let cure = "put the keys in order, each at its own time";
            rules.require(false, &[entry.name], &problem, cure);
        }
        self.iter().for_each(|key| key.value.check(rules, entry));
    }
}
