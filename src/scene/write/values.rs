//! Values as TOML, in the shortest form that reads back exactly.

use glam::{Vec3, Vec4};

use crate::scene::format::{self, Choice, Entry, Presence};
use crate::scene::{Key, Varied};

pub(super) trait ToToml {
    fn to_toml(&self) -> String;
}

/// The pairs of a table, in the format's order, without those that say what is the default.
pub(super) struct Pairs {
    entries: Vec<&'static Entry>,
    values: Vec<Option<String>>,
}

impl Pairs {
    pub fn new(entries: impl IntoIterator<Item = &'static Entry>) -> Self {
        let entries: Vec<&Entry> = entries.into_iter().collect();
        Self { values: vec![None; entries.len()], entries }
    }

    pub fn set(&mut self, key: &str, value: &impl ToToml) -> &mut Self {
        let index = self.entries.iter().position(|entry| entry.name == key);
        let index = index.expect("the writer names only keys of the format");
        let (entry, text) = (self.entries[index], value.to_toml());
        let is_default = entry.presence == Presence::Default && entry.value == text;
        self.values[index] = (!is_default && !text.is_empty()).then_some(text);
        self
    }

    fn pairs(&self) -> impl Iterator<Item = String> {
        let pairs = self.entries.iter().zip(&self.values);
        pairs.filter_map(|(entry, value)| Some(format!("{} = {}", entry.name, value.as_ref()?)))
    }

    pub fn lines(&self) -> String {
        self.pairs().map(|pair| pair + "\n").collect()
    }
}

impl ToToml for Pairs {
    fn to_toml(&self) -> String {
        let pairs: Vec<String> = self.pairs().collect();
        if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
    }
}

/// No text leaves the key out.
impl<T: ToToml> ToToml for Option<T> {
    fn to_toml(&self) -> String {
        self.as_ref().map(T::to_toml).unwrap_or_default()
    }
}

impl ToToml for f64 {
    fn to_toml(&self) -> String {
        format!("{self:?}").trim_end_matches(".0").into()
    }
}

impl ToToml for f32 {
    fn to_toml(&self) -> String {
        // The reader rounds twice, by way of f64, which sends a rare decimal to the next number.
        let short = format!("{self:?}").parse().ok().filter(|&wide: &f64| wide as Self == *self);
        short.unwrap_or(f64::from(*self)).to_toml()
    }
}

impl ToToml for glam::DVec3 {
    fn to_toml(&self) -> String {
        format!("[{}]", self.to_array().map(|part| part.to_toml()).join(", "))
    }
}

impl ToToml for u64 {
    fn to_toml(&self) -> String {
        if i64::try_from(*self).is_ok() { self.to_string() } else { format!("\"{self}\"") }
    }
}

impl ToToml for u32 {
    fn to_toml(&self) -> String {
        self.to_string()
    }
}

impl ToToml for bool {
    fn to_toml(&self) -> String {
        self.to_string()
    }
}

impl ToToml for &str {
    fn to_toml(&self) -> String {
        toml_edit::Value::from(*self).to_string()
    }
}

impl ToToml for String {
    fn to_toml(&self) -> String {
        self.as_str().to_toml()
    }
}

impl<T: Choice> ToToml for T {
    fn to_toml(&self) -> String {
        self.name().to_toml()
    }
}

fn list<T: ToToml>(values: &[T]) -> String {
    format!("[{}]", values.iter().map(T::to_toml).collect::<Vec<_>>().join(", "))
}

impl ToToml for Vec<String> {
    fn to_toml(&self) -> String {
        list(self)
    }
}

impl ToToml for Vec3 {
    fn to_toml(&self) -> String {
        list(&self.to_array())
    }
}

impl ToToml for Vec4 {
    fn to_toml(&self) -> String {
        list(&self.to_array())
    }
}

impl<T: ToToml + Copy + PartialEq> ToToml for Varied<T> {
    fn to_toml(&self) -> String {
        if *self == self.min.into() {
            return self.min.to_toml();
        }
        let mut range = Pairs::new(format::RANGE);
        range.set("min", &self.min).set("max", &self.max);
        range.set("per", &self.per).set("clamp", &self.clamp).to_toml()
    }
}

impl<T: ToToml> ToToml for Vec<Key<T>> {
    fn to_toml(&self) -> String {
        let line = |key: &Key<T>| {
            let mut pairs = Pairs::new(format::KEY);
            pairs.set("time", &key.time).set("value", &key.value).set("ease", &key.ease);
            format!("    {},\n", pairs.to_toml())
        };
        let lines: String = self.iter().map(line).collect();
        if lines.is_empty() { lines } else { format!("[\n{lines}]") }
    }
}
