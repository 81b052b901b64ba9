//! How a key is declared, and how any declared key is read, written and checked. Nothing here knows
//! of a particular key.

mod declare;
mod entry;
mod files;
mod pairs;
mod rules;
mod table;
mod value;

pub(super) use declare::{Keys, Subtable, choices, keys, kinds, setter, text_of, type_of};
pub(super) use entry::Section;
pub use entry::{Entry, Kind, Presence, Tagged, Variant};
pub use files::{IMAGES, MESHES, POINTS};
pub(super) use pairs::{Pairs, SavedFiles};
pub(super) use rules::Rules;
pub(super) use table::{Reading, Table, Written};
pub(super) use value::Value;
