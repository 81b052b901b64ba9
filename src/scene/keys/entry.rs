//! A key as data, from which the schema, the inspector and the reference are made.
#![allow(missing_docs, reason = "no part of the promised interface")]

use crate::bounds::Bounds;

/// A key of a table.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    pub presence: Presence,
    /// What each number in it may be.
    pub bounds: Bounds,
    /// The numbers that most scenes stay between, for a slider.
    pub usual: [f64; 2],
    pub unit: &'static str,
    /// Its help, in Markdown.
    pub tip: &'static str,
    /// The heading of the keys from this one on.
    pub heading: Option<&'static str>,
    /// The key that lets a required one be left out.
    pub unless: Option<&'static str>,
    /// In TOML; see [`value`](Self::value).
    pub example: Option<&'static str>,
    pub default: fn() -> String,
    pub is_direction: bool,
    /// Its bounds are for editors alone, since a rule holds it to narrower ones.
    pub has_own_rule: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    /// Leaving it out means the same as writing [`Entry::value`].
    Default,
    /// Leaving it out means something of its own.
    Optional,
}

/// How a value is written.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Flag,
    Whole,
    Number,
    Vector,
    /// A vector, or one number for all three axes.
    Scale,
    Color,
    Text,
    Wgsl,
    EmitterName,
    EmitterNames,
    /// A list of some of these names.
    Choices(&'static [&'static str]),
    /// A table of the user's own names, each with a number, a vector or a colour.
    Parameters,
    /// A path, or one of the built-in names.
    File {
        extensions: &'static [&'static str],
        built_in: &'static [&'static str],
    },
    Choice(&'static [&'static str]),
    /// A value, or a table of `min` and `max`.
    Varied {
        of: &'static Kind,
        per_burst: bool,
        clamp: bool,
    },
    /// A list of tables of `time` and `value`.
    Keys {
        of: &'static Kind,
        times: Bounds,
        most: usize,
    },
    Table(&'static [Entry]),
    Tagged(&'static Tagged),
    /// The first, unless the value is a list of tables or has the second's first key.
    Either(&'static Kind, &'static Kind),
    /// `[[tables]]`
    List {
        of: &'static Kind,
        most: usize,
    },
}

/// A table whose keys depend on the choice that the first of `common` makes.
#[derive(Debug)]
pub struct Tagged {
    pub common: &'static [Entry],
    pub variants: &'static [Variant],
}

#[derive(Debug)]
pub struct Variant {
    pub name: &'static str,
    pub tip: &'static str,
    pub own: &'static [Entry],
}

impl Entry {
    /// A key that is no field of a struct. It is optional, and `example` is TOML.
    pub(crate) const fn new(name: &'static str, kind: Kind, example: &'static str) -> Self {
        Self::of_field(name, kind, String::new).optional(example)
    }

    pub(crate) const fn of_field(name: &'static str, kind: Kind, default: fn() -> String) -> Self {
        Self {
            name,
            kind,
            presence: Presence::Default,
            bounds: Bounds::ANY,
            usual: [-5.0, 5.0],
            unit: "",
            tip: "",
            heading: None,
            unless: None,
            example: None,
            default,
            is_direction: false,
            has_own_rule: false,
        }
    }

    /// In TOML: its default or, with none, an example.
    pub fn value(&self) -> String {
        self.example.map_or_else(self.default, String::from)
    }

    pub(crate) const fn tip(self, tip: &'static str) -> Self {
        Self { tip: tip.trim_ascii(), ..self }
    }

    pub(crate) const fn heading(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// For a key that is written in another way than its type suggests.
    pub(crate) const fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) const fn presence(self, presence: Presence) -> Self {
        Self { presence, ..self }
    }

    pub(crate) const fn required(self) -> Self {
        self.presence(Presence::Required)
    }

    pub(crate) const fn required_unless(self, key: &'static str) -> Self {
        Self { unless: Some(key), ..self.required() }
    }

    pub(crate) const fn optional(self, example: &'static str) -> Self {
        self.presence(Presence::Optional).example(example)
    }

    pub(crate) const fn example(self, example: &'static str) -> Self {
        Self { example: Some(example), ..self }
    }

    pub(crate) const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(crate) const fn usual(self, least: f64, most: f64) -> Self {
        Self { usual: [least, most], ..self }
    }

    /// Sets the bounds, and a slider from the least of them to `usual`.
    pub(crate) const fn within(self, bounds: Bounds, usual: f64) -> Self {
        Self { bounds, usual: [bounds.0, usual], ..self }
    }

    pub(crate) const fn not_negative(self, usual: f64) -> Self {
        self.within(Bounds::NOT_NEGATIVE, usual)
    }

    pub(crate) const fn positive(self, usual: f64) -> Self {
        self.within(Bounds::POSITIVE, usual)
    }

    /// A vector of any length but 0.
    pub(crate) const fn direction(self) -> Self {
        Self { is_direction: true, ..self.usual(-1.0, 1.0) }
    }

    /// Whether a parameter may take the place of a plain value of it. Whole numbers size something for good.
    pub fn can_be_driven(&self) -> bool {
        let is_real =
            matches!(self.kind.plain(), Kind::Number | Kind::Vector | Kind::Scale | Kind::Color);
        (is_real || self.name == "count") && !["time", "times", "loop"].contains(&self.name)
    }

    pub(crate) const fn own_rule(self) -> Self {
        Self { has_own_rule: true, ..self }
    }
}

impl Tagged {
    /// The keys of every variant.
    pub fn entries(&'static self) -> impl Iterator<Item = &'static Entry> + Clone {
        self.common.iter().chain(self.variants.iter().flat_map(|variant| variant.own))
    }

    pub(crate) fn known(&self, variant: &Variant) -> Known {
        Known([self.common, variant.own])
    }
}

impl Kind {
    /// The first of its ways to be written.
    pub fn first(self) -> Self {
        if let Self::Either(first, _) = self { first.first() } else { self }
    }

    /// Its way to be written as keys, if it has one.
    pub fn keys(self) -> Option<Self> {
        match self {
            Self::Keys { .. } => Some(self),
            Self::Either(first, second) => first.keys().or(second.keys()),
            _ => None,
        }
    }

    /// The kind of one value of it.
    pub fn plain(self) -> Self {
        match self.first() {
            Self::Varied { of, .. } | Self::Keys { of, .. } => of.plain(),
            plain => plain,
        }
    }

    /// The key of a table of this kind; of the first variant that has it.
    pub fn entry(self, name: &str) -> Option<&'static Entry> {
        match self {
            Self::Table(entries) => entries.iter().find(|entry| entry.name == name),
            Self::Tagged(tagged) => tagged.entries().find(|entry| entry.name == name),
            Self::Either(_, table) | Self::List { of: table, .. } => table.entry(name),
            _ => None,
        }
    }
}

/// The keys that one table takes: those of any variant, and those of its own.
#[derive(Clone, Copy)]
pub struct Known([&'static [Entry]; 2]);

impl From<&'static [Entry]> for Known {
    fn from(entries: &'static [Entry]) -> Self {
        Self([entries, &[]])
    }
}

impl Known {
    pub fn iter(self) -> impl Iterator<Item = &'static Entry> {
        self.0.into_iter().flatten()
    }

    pub fn entry(self, name: &str) -> Option<&'static Entry> {
        self.iter().find(|entry| entry.name == name)
    }
}

/// A table of the scene file, by its heading and its place among those with that heading.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Section(pub &'static str, pub Option<usize>);

impl Section {
    pub const ROOT: Self = Self("", None);
}
