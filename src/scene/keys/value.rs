//! The types that a key can hold. Each is written in the shortest form that reads back exactly.

use glam::{Vec3, Vec4};
use toml_edit::Value as Toml;
use unicode_normalization::UnicodeNormalization;

use super::amount::{Amount, Driven, hex_channels};
use super::entry::{Entry, Kind, Presence};
use super::pairs::{Pairs, SavedFiles};
use super::rules::Rules;
use super::table::{Table, Written};

pub trait Value: Sized + PartialEq {
    const KIND: Kind;

    /// With `None`, a fault has been noted.
    fn read(written: Written<'_>) -> Option<Self>;

    /// As TOML. No text leaves the key out.
    fn write(&self, files: &SavedFiles) -> String;

    /// Holds it to what `entry` declares.
    fn check(&self, _rules: &mut Rules, _entry: &Entry) {}

    /// What a parameter makes of a key of this `kind`, if it suits.
    fn driven(_value: Driven, _kind: Kind) -> Option<Self> {
        None
    }

    /// Overwrites what lies at `path` within it, unless that does not suit.
    fn drive(&mut self, path: &[&str], value: Driven, kind: Kind) -> Option<()> {
        *self = Self::driven(value, kind).filter(|_| path.is_empty())?;
        Some(())
    }
}

impl Table<'_> {
    pub fn get<T: Value>(&self, key: &'static str) -> Option<T> {
        T::read(self.written(key)?)
    }

    pub fn require<T: Value>(&self, key: &'static str) -> Option<T> {
        T::read(self.required(key)?)
    }

    /// The keys of a value that may be a constant instead, or none.
    pub fn keys<T: Value + Default>(&self, key: &'static str) -> T {
        self.written(key).filter(|own| own.is_keyed()).and_then(T::read).unwrap_or_default()
    }

    /// Overwrites `field` if this table takes `key` and has it. A second way to write it, which
    /// fills other fields, is left to the caller.
    pub fn read_field<T: Value>(&self, key: &'static str, field: &mut T) {
        let Some(entry) = self.known.entry(key) else { return };
        let is_required = entry.presence == Presence::Required
            && !entry.unless.is_some_and(|other| self.has(other));
        let written = if is_required { self.required(key) } else { self.written(key) };
        let takes_both = matches!(T::KIND, Kind::Keys { .. });
        let is_own = |own: &Written<'_>| takes_both || !own.is_second_kind() && !own.is_keyed();
        if let Some(value) = written.filter(is_own).and_then(T::read) {
            *field = value;
        }
    }
}

impl Pairs<'_> {
    pub fn set(&mut self, key: &str, value: &impl Value) -> &mut Self {
        self.set_text(key, value.write(self.files))
    }

    /// Writes `field` if this table takes `key`, and leaving it out would say something else.
    pub fn write_field<T: Value>(&mut self, key: &str, field: &T, default: &T) {
        if self.entry(key).is_some_and(|own| own.presence == Presence::Required || field != default)
        {
            self.set(key, field);
        }
    }
}

impl Rules {
    /// Checks `field` if the table takes `key`.
    pub fn check_field(&mut self, key: &str, field: &impl Value) {
        if let Some(entry) = self.entry(key).filter(|entry| !entry.has_own_rule) {
            field.check(self, entry);
        }
    }
}

impl<T: Value> Value for Option<T> {
    const KIND: Kind = T::KIND;

    fn read(written: Written<'_>) -> Option<Self> {
        T::read(written).map(Some)
    }

    fn write(&self, files: &SavedFiles) -> String {
        self.as_ref().map(|value| value.write(files)).unwrap_or_default()
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        self.iter().for_each(|value| value.check(rules, entry));
    }

    fn drive(&mut self, path: &[&str], value: Driven, kind: Kind) -> Option<()> {
        match self {
            Some(own) => own.drive(path, value, kind)?,
            None => *self = Some(T::driven(value, kind).filter(|_| path.is_empty())?),
        }
        Some(())
    }
}

impl Value for f64 {
    const KIND: Kind = Kind::Number;

    fn read(written: Written<'_>) -> Option<Self> {
        match written.value {
            Some(Toml::Float(number)) => Some(*number.value()),
            Some(Toml::Integer(number)) => Some(*number.value() as f64),
            _ => written.expected("a number", "1.5"),
        }
    }

    fn write(&self, _: &SavedFiles) -> String {
        format!("{self:?}").trim_end_matches(".0").into()
    }

    fn driven(value: Driven, _: Kind) -> Option<Self> {
        if let Amount::Number(number) = value.constant()? { Some(number) } else { None }
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        rules.within(entry.name, *self, entry.bounds);
    }
}

impl Value for f32 {
    const KIND: Kind = Kind::Number;

    fn read(written: Written<'_>) -> Option<Self> {
        f64::read(written).map(|number| number as f32)
    }

    fn write(&self, files: &SavedFiles) -> String {
        // The reader rounds twice, by way of f64, which sends a rare decimal to the next number.
        let short = format!("{self:?}").parse().ok().filter(|&wide: &f64| wide as Self == *self);
        short.unwrap_or(f64::from(*self)).write(files)
    }

    fn driven(value: Driven, kind: Kind) -> Option<Self> {
        f64::driven(value, kind).map(|number| number as f32)
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        rules.within(entry.name, *self, entry.bounds);
    }
}

impl Value for u64 {
    const KIND: Kind = Kind::Whole;

    fn read(written: Written<'_>) -> Option<Self> {
        let whole = match written.value {
            Some(Toml::Integer(number)) => Self::try_from(*number.value()).ok(),
            Some(Toml::Float(number)) => {
                Some(*number.value() as Self).filter(|&whole| whole as f64 == *number.value())
            }
            // TOML's integers end at 2⁶³, and a seed may be larger.
            Some(Toml::String(digits)) => {
                digits.value().parse().ok().filter(|&whole| i64::try_from(whole).is_err())
            }
            _ => None,
        };
        whole.or_else(|| written.expected("a whole number, 0 or more,", "100"))
    }

    fn write(&self, _: &SavedFiles) -> String {
        if i64::try_from(*self).is_ok() { self.to_string() } else { format!("\"{self}\"") }
    }
}

impl Value for u32 {
    const KIND: Kind = Kind::Whole;

    /// Numbers too large become the largest, which the check then refuses by name.
    fn read(written: Written<'_>) -> Option<Self> {
        Some(u64::read(written)?.try_into().unwrap_or(Self::MAX))
    }

    fn write(&self, _: &SavedFiles) -> String {
        self.to_string()
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        rules.within(entry.name, *self, entry.bounds);
    }
}

impl Value for bool {
    const KIND: Kind = Kind::Flag;

    fn read(written: Written<'_>) -> Option<Self> {
        written.value.and_then(Toml::as_bool).or_else(|| written.expected("true or false", "true"))
    }

    fn write(&self, _: &SavedFiles) -> String {
        self.to_string()
    }
}

impl Value for String {
    const KIND: Kind = Kind::Text;

    /// Names that look the same are the same, however an editor composes their accents.
    fn read(written: Written<'_>) -> Option<Self> {
        match (written.value.and_then(Toml::as_str), written.entry.kind) {
            (Some(text), Kind::Wgsl | Kind::File { .. }) => Some(text.into()),
            (Some(name), _) => Some(name.nfc().collect()),
            (None, Kind::EmitterNames) => written.expected("names in quotes", "[\"sparks\"]"),
            (None, _) => written.expected("text in quotes", &written.entry.value()),
        }
    }

    fn write(&self, _: &SavedFiles) -> String {
        Toml::from(self).to_string()
    }
}

fn list<T: Value>(values: &[T], files: &SavedFiles) -> String {
    format!("[{}]", values.iter().map(|value| value.write(files)).collect::<Vec<_>>().join(", "))
}

/// A list of names, or one alone.
impl Value for Vec<String> {
    const KIND: Kind = Kind::EmitterNames;

    fn read(written: Written<'_>) -> Option<Self> {
        written.elements().unwrap_or_else(|| vec![written]).into_iter().map(String::read).collect()
    }

    fn write(&self, files: &SavedFiles) -> String {
        list(self, files)
    }
}

fn numbers<T: Value>(written: Written<'_>) -> Option<Vec<T>> {
    // A list of tables or of lists is wrong as a whole, and not in each member.
    let elements = written
        .elements()
        .filter(|elements| elements.iter().all(|own| own.length() == 0) && !written.holds_tables());
    elements.unwrap_or_default().into_iter().map(T::read).collect()
}

/// A vector with all the digits that were written.
impl Value for [f64; 3] {
    const KIND: Kind = Kind::Vector;

    fn read(written: Written<'_>) -> Option<Self> {
        numbers(written)?.try_into().ok().or_else(|| written.expected("three numbers", "[0, 1, 0]"))
    }

    fn write(&self, files: &SavedFiles) -> String {
        list(self, files)
    }
}

/// A vector, or a colour without its alpha.
impl Value for Vec3 {
    const KIND: Kind = Kind::Vector;

    fn read(written: Written<'_>) -> Option<Self> {
        match written.entry.kind {
            Kind::Scale if written.elements().is_none() => f32::read(written).map(Self::splat),
            Kind::Color => Vec4::read(written).map(Vec4::truncate),
            _ => <[f64; 3]>::read(written).map(|parts| parts.map(|part| part as f32).into()),
        }
    }

    fn write(&self, files: &SavedFiles) -> String {
        list(&self.to_array(), files)
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        self.to_array().iter().for_each(|part| part.check(rules, entry));
        if entry.is_direction && self.try_normalize().is_none() {
            let cure = "use one such as [0, 1, 0]";
            rules.refuse(entry.name, "is a direction, and cannot be zero", cure);
        }
    }

    fn driven(value: Driven, kind: Kind) -> Option<Self> {
        let amount = value.constant()?;
        let suits = matches!(
            (amount, kind.plain()),
            (Amount::Vector(_), _)
                | (Amount::Number(_), Kind::Scale)
                | (Amount::Color(_), Kind::Color)
        );
        suits.then(|| amount.channels().truncate().as_vec3())
    }
}

/// A colour: three or four numbers, or hexadecimal digits.
impl Value for Vec4 {
    const KIND: Kind = Kind::Color;

    fn read(written: Written<'_>) -> Option<Self> {
        let channels = match written.value.and_then(Toml::as_str) {
            Some(text) => hex_channels(text).unwrap_or_default(),
            None => numbers(written)?,
        };
        match channels[..] {
            [r, g, b] => Some(Self::new(r, g, b, 1.0)),
            [r, g, b, a] => Some(Self::new(r, g, b, a)),
            _ => written.expected("a colour", "[1, 0.5, 0]` or `\"#ff8000\""),
        }
    }

    fn write(&self, files: &SavedFiles) -> String {
        list(&self.to_array(), files)
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        self.to_array().iter().for_each(|channel| channel.check(rules, entry));
    }

    fn driven(value: Driven, _: Kind) -> Option<Self> {
        let amount = value.constant().filter(|own| !matches!(own, Amount::Number(_)))?;
        Some(amount.channels().as_vec4())
    }
}

/// As TOML.
impl std::fmt::Display for Amount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let files = &SavedFiles::default();
        f.write_str(&match *self {
            Self::Number(number) => number.write(files),
            Self::Vector(vector) => vector.write(files),
            Self::Color(color) => color.write(files),
        })
    }
}
