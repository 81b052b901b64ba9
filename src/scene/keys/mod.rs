//! How a key is declared, and how any declared key is read, written and checked. Nothing here knows
//! of a particular key.

mod amount;
mod declare;
mod entry;
mod files;
mod pairs;
mod reading;
mod rules;
mod table;
mod value;

pub use amount::Amount;
pub(super) use amount::{Driven, find_parameter, list_parameters};
pub(super) use declare::{Keys, Subtable, choices, keys, kinds, setter, text_of, type_of};
pub(crate) use entry::Section;
pub use entry::{Entry, Kind, Presence, Tagged, Variant};
pub use files::{GRIDS, IMAGES, MESHES, POINTS};
pub(super) use pairs::{Pairs, SavedFiles};
pub(super) use reading::{Reading, Substitute};
pub(super) use rules::Rules;
pub(super) use table::{Table, Written};
pub(super) use value::Value;
