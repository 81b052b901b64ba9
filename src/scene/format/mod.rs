//! Every key of the scene file, as data.
//!
//! The reader takes its known keys from here, validation its bounds and the writer its defaults.
//! The JSON Schema and the studio's inspector are made from it too, so a new key needs one entry.
//! It serves the `motes` binary, and is no part of the promised interface.
#![allow(missing_docs)]

mod bounds;
mod choices;
mod emitter;
mod root;
mod world;

pub use bounds::Bounds;
pub(super) use choices::Choice;
pub use emitter::{EMITTER, FLIPBOOK, GRADIENT, GROUPS, ORBIT, SHAPE, TRAIL, WRAP};
pub use root::{CAMERA, HDR, ROOT, VERSION, WORLD};
pub use world::{COLLIDER, FIELD};

pub use super::read::{Reader, read_text};
use super::{Ease, Per};

/// A key of a table.
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    pub presence: Presence,
    /// In TOML: the default or, with none, an example.
    pub value: &'static str,
    /// What each number in it may be.
    pub bounds: Bounds,
    /// The numbers that most scenes stay between, for a slider.
    pub usual: [f64; 2],
    pub unit: &'static str,
    pub tip: &'static str,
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
    Color,
    Text,
    Wgsl,
    EmitterName,
    EmitterNames,
    /// A path, or one of the built-in names.
    File {
        extensions: &'static [&'static str],
        built_in: &'static [&'static str],
    },
    Choice(&'static [&'static str]),
    /// A value, or a table of [`RANGE`].
    Varied {
        of: &'static Kind,
        per_burst: bool,
        clamp: bool,
    },
    /// A list of tables of [`KEY`].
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

/// The keys of a range. The kind of its ends is that of the value.
pub const RANGE: &[Entry] = &[
    required("min", Kind::Number, "0").tip("The low end."),
    required("max", Kind::Number, "1").tip("The high end."),
    default("per", Kind::Choice(Per::NAMES), "\"particle\"").tip("How often it is drawn."),
    default("clamp", Kind::Flag, "false")
        .tip("Lets the ends overshoot; a draw beyond what the value can be is moved to the limit."),
];

/// The keys of a point on a curve. The kind of its value is the curve's.
pub const KEY: &[Entry] = &[
    required("time", Kind::Number, "0").tip("Where on the curve. Times must rise."),
    required("value", Kind::Number, "1").tip("The curve's value there."),
    default("ease", Kind::Choice(Ease::NAMES), "\"linear\"").tip("The way to the next key."),
];

const fn required(name: &'static str, kind: Kind, value: &'static str) -> Entry {
    let (presence, bounds) = (Presence::Required, Bounds::ANY);
    Entry { name, kind, presence, value, bounds, usual: [-5.0, 5.0], unit: "", tip: "" }
}

const fn default(name: &'static str, kind: Kind, value: &'static str) -> Entry {
    Entry { presence: Presence::Default, ..required(name, kind, value) }
}

const fn optional(name: &'static str, kind: Kind, example: &'static str) -> Entry {
    Entry { presence: Presence::Optional, ..required(name, kind, example) }
}

impl Entry {
    const fn tip(self, tip: &'static str) -> Self {
        Self { tip, ..self }
    }

    const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    const fn usual(self, least: f64, most: f64) -> Self {
        Self { usual: [least, most], ..self }
    }

    /// Sets the bounds, and a slider from the least of them to `usual`.
    const fn within(self, bounds: Bounds, usual: f64) -> Self {
        Self { bounds, usual: [bounds.0, usual], ..self }
    }
}

impl Tagged {
    /// The keys of every variant.
    pub fn entries(&'static self) -> impl Iterator<Item = &'static Entry> + Clone {
        self.common.iter().chain(self.variants.iter().flat_map(|variant| variant.own))
    }
}

impl Kind {
    /// The key of a table of this kind. Variants that share a key give it the same bounds.
    pub fn entry(self, name: &str) -> Option<&'static Entry> {
        match self {
            Self::Table(entries) => entries.iter().find(|entry| entry.name == name),
            Self::Tagged(tagged) => tagged.entries().find(|entry| entry.name == name),
            Self::Either(_, table) | Self::List { of: table, .. } => table.entry(name),
            _ => None,
        }
    }
}

/// The share of the way to the next key at `share` of the time, by the `ease` of this name.
pub fn eased(name: &str, share: f64) -> f64 {
    let found = Ease::VALUES.iter().find(|ease| ease.name().eq_ignore_ascii_case(name));
    found.map_or(share, |ease| ease.apply(share))
}

const MUTE: Entry = default("mute", Kind::Flag, "false").tip("Turns it off, and keeps its keys.");

/// The extensions of images.
pub const IMAGES: &[&str] =
    &["png", "jpg", "jpeg", "tif", "tiff", "bmp", "dds", "exr", "gif", "tga", "webp"];
/// The extensions of points files.
pub const POINTS: &[&str] = &["csv", "ply", "npy", "xyz"];
/// The extensions of meshes.
pub const MESHES: &[&str] = &["obj"];

/// So many keys over the scene's time.
const fn timed(of: &'static Kind, most: usize) -> Kind {
    Kind::Keys { of, times: Bounds::SECONDS, most }
}

/// What the shaders hold of one curve.
const MOST_CURVE_KEYS: usize = 16;
