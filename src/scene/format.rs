//! Every key of the scene file as data, and a reader that keeps files from one reading to the next.
//!
//! It serves the `motes` binary, and is no part of the promised interface.
#![allow(missing_docs)]

pub use super::curve::KEY;
pub use super::driver::DRIVER;
pub use super::keys::{Entry, GRIDS, IMAGES, Kind, MESHES, POINTS, Presence, Tagged, Variant};
pub use super::read::{Reader, read_text};
pub use super::varied::RANGE;
use super::{Camera, Domain, Ease, Emitter, Hdr, Prop, Scene};
pub use super::{colliders::COLLIDER, fields::FIELD, lights::LIGHT};
pub use crate::bounds::Bounds;

pub const ROOT: &[Entry] = Scene::ROOT;
pub const WORLD: &[Entry] = Scene::WORLD;
pub const CAMERA: &[Entry] = Camera::KEYS;
pub const DOMAIN: &[Entry] = Domain::KEYS;
pub const HDR: &[Entry] = Hdr::KEYS;
pub const PROP: &[Entry] = Prop::KEYS;
pub const EMITTER: &[Entry] = Emitter::KEYS;

/// The keys of an emitter under each of their headings.
pub fn emitter_groups() -> impl Iterator<Item = (&'static str, &'static [Entry])> {
    let groups = EMITTER.chunk_by(|_, next| next.heading.is_none());
    groups.map(|entries| (entries[0].heading.unwrap_or_default(), entries))
}

/// The share of the way to the next key at `share` of the time, by the `ease` of this name.
pub fn eased(name: &str, share: f64) -> f64 {
    let found = Ease::CHOICES.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found.map_or(share, |(_, ease)| ease.apply(share))
}
