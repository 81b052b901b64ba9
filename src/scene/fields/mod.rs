//! Accelerations that depend on where a particle is. Each kind has a file here, and one in
//! `shaders/fields`.
//!
//! They stand in the world, and all instances share them. An emitter in local space meets them in
//! its instance's space.

mod attractor;
mod force;
mod force_code;
mod grid;
mod noise;
mod radial;
mod tangential;
mod vortex;
mod wgsl;
mod wind;

use glam::Vec3;

pub use self::force::{Force, Shader, Site};
pub use self::force_code::ForceCode;
use super::curve::{KEYED_VECTOR, MOST_CURVE_KEYS, timed};
use super::keys::{
    Driven, Entry, Keys, Kind, Pairs, Rules, SavedFiles, Table, Tagged, Value, keys, kinds,
};
use super::{Driver, Key};
use crate::assets::VectorGrid;
use crate::bounds::Bounds;

kinds! {
    /// A field's acceleration for a strength of 1, where `d` runs from the particle to the centre.
    pub enum FieldKind: dyn Force {
        /// Pulls toward the centre, by the inverse square of the distance: `d / (|d|² + softening²)^1.5`.
        "attractor" => attractor::Attractor by attractor { softening: f32 },
        /// Whirls anticlockwise about an axis, with `2 r radius / (r² + radius²)` at `r` from it.
        "vortex" => vortex::Vortex by vortex { axis: Vec3, radius: f32, pull: f32 },
        /// Drags particles toward its own velocity: `velocity - v`. Its strength is never below 0.
        "wind" => wind::Wind by wind { velocity: Vec3 },
        /// Pushes with 1 away from the centre.
        "radial" => radial::Radial by radial,
        /// Pushes with 1 anticlockwise round an axis.
        "tangential" => tangential::Tangential by tangential { axis: Vec3 },
        /// Turbulence: curl noise of about 1, whose eddies have no sources or sinks.
        "noise" => noise::Noise by noise { size: f32, octaves: u32, speed: f32 },
        /// Vectors from a file, blended between the eight nearest.
        "grid" => grid::Grid by grid { vectors: VectorGrid, scale: Vec3; tile: bool },
    } besides {
        /// Your own function.
        "wgsl" => wgsl::Wgsl(code: ForceCode),
    }
}

impl FieldKind {
    /// Sets whether a grid repeats. Other kinds stay as they are.
    #[must_use]
    pub fn tile(mut self, repeats: bool) -> Self {
        if let Self::Grid { tile, .. } = &mut self {
            *tile = repeats;
        }
        self
    }
}

const KIND: Entry =
    Entry::new("kind", FieldKind::CHOICE, "\"attractor\"").required().tip("What the field does.");

/// The keys of `[[field]]`.
pub const FIELD: Tagged = Tagged { common: Field::KEYS, variants: FieldKind::VARIANTS };

keys! {
    /// An acceleration that depends on where a particle is. The fields are the keys of `[[field]]`.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Field in KEYS {
        + KIND
        /// For a host program that moves it. It also keys the noise.
        name: String = String::new(), optional("\"main\"");
        /// Turns it off, and keeps its keys. A host can still move it.
        mute: bool = false;
        /// Where it is: a constant, or up to 64 keys whose `time` is in seconds.
        center: Vec3 = Vec3::ZERO, kind(KEYED_VECTOR);
        /// Its turn about x, then y, then z: a constant, or up to 64 keys.
        rotation: Vec3 = Vec3::ZERO, kind(KEYED_VECTOR), usual(-180.0, 180.0), unit("°");
        /// Scales its acceleration: a constant, or up to 16 keys whose `time` is in seconds.
        strength: Vec<Key<f32>> = vec![Key::new(0.0, 1.0)], example("1"), usual(-10.0, 10.0),
            kind(Kind::Either(&Kind::Number, &timed(&Kind::Number, MOST_CURVE_KEYS)));
        /// Each particle feels a strength that is up to this much more or less.
        variation: f32 = 0.0, not_negative(5.0);
        /// The names of the emitters that it acts on, if not all.
        only: Option<Vec<String>> = None, optional("[]");
    } besides {
        /// What it does.
        @no_setter pub kind: FieldKind = FieldKind::Radial;
        /// Offsets from `center` over the scene's time. A file has their sums.
        pub center_keys: Vec<Key<Vec3>> = Vec::new();
        /// In place of `rotation`: degrees over the scene's time.
        pub rotation_keys: Vec<Key<Vec3>> = Vec::new();
        /// The keys that parameters drive.
        pub drivers: Vec<Driver> = Vec::new();
    }
}

impl Field {
    /// A field of constant `strength` at the origin, for every emitter.
    pub fn new(kind: FieldKind, strength: f32) -> Self {
        Self { kind, strength: vec![Key::new(0.0, strength)], ..Self::defaults() }
    }

    pub(super) fn read(table: &Table<'_>) -> Self {
        let field = Self::from_keys(table);
        let (center_keys, rotation_keys) = (table.keys("center"), table.keys("rotation"));
        Self {
            kind: FieldKind::read(table).unwrap_or(field.kind),
            center_keys,
            rotation_keys,
            ..field
        }
    }

    /// A constant needs none.
    pub(crate) fn strength_keys(&self) -> &[Key<f32>] {
        if self.strength.len() > 1 { &self.strength } else { &[] }
    }

    /// Whether it is taken in axes of its own.
    pub(crate) fn is_turned(&self) -> bool {
        self.rotation != Vec3::ZERO
            || !self.rotation_keys.is_empty()
            || matches!(self.kind, FieldKind::Grid { .. })
    }

    pub(super) fn drive(&mut self, path: &[&str], value: Driven) -> Option<()> {
        match path {
            ["center", key @ ..] if !self.center_keys.is_empty() => {
                self.center_keys.drive(key, value, Kind::Vector)
            }
            ["rotation", key @ ..] if !self.rotation_keys.is_empty() => {
                self.rotation_keys.drive(key, value, Kind::Vector)
            }
            _ => self.drive_key(path, value).or_else(|| self.kind.drive_key(path, value)),
        }
    }

    pub(super) fn pairs<'a>(&self, files: &'a SavedFiles) -> Pairs<'a> {
        let mut pairs = Pairs::of_variant(&FIELD, self.kind.variant(), files);
        self.write_keys(&mut pairs);
        self.kind.behaviour().write_keys(&mut pairs);
        pairs.set_keys(
            "center",
            &Vec::from_iter(self.center_keys.iter().map(|key| key.map(|own| own + self.center))),
        );
        pairs.set_keys("rotation", &self.rotation_keys);
        pairs.shorten_constant("strength", &self.strength);
        pairs
    }

    pub(super) fn check(&self, rules: &mut Rules) {
        let force = self.kind.behaviour();
        self.check_keys(rules);
        force.check_keys(rules);
        rules.check_field("center", &self.center_keys);
        rules.check_field("rotation", &self.rotation_keys);
        rules.require(
            !self.strength.is_empty(),
            &["strength"],
            "`strength` has no key",
            "write a number",
        );
        for key in self.strength.iter().filter(|_| force.is_drag()) {
            rules.within("strength", key.value, Bounds::NOT_NEGATIVE);
        }
    }
}
