//! What shines on all that is `lit`. Lights stand in the world, and all instances share them.

mod point;
mod source;
mod sun;

use glam::Vec3;

use self::source::Source;
use super::curve::{MOST_CURVE_KEYS, bracket, timed};
use super::keys::{Entry, Keys, Kind, Pairs, Rules, SavedFiles, Table, Tagged, keys, kinds};
use super::{Driver, Key};
use crate::bounds::Bounds;

kinds! {
    /// Where a light comes from.
    pub enum LightKind: dyn Source {
        /// Shines everywhere alike. At an intensity of 1, a surface that faces it shows in its own colour.
        "sun" => sun::Sun by sun { direction: Vec3 },
        /// Shines from its centre, with `intensity / (distance² + radius²)`.
        "point" => point::Point by point { center: Vec3, radius: f32 },
    }
}

const KIND: Entry =
    Entry::new("kind", LightKind::CHOICE, "\"sun\"").required().tip("Where the light comes from.");

/// The keys of `[[light]]`.
pub const LIGHT: Tagged = Tagged { common: Light::KEYS, variants: LightKind::VARIANTS };

keys! {
    /// A light. The fields are the keys of `[[light]]`.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Light in KEYS {
        + KIND
        /// Tells it from the others in the studio.
        name: String = String::new(), optional("\"main\"");
        /// Turns it off, and keeps its keys.
        mute: bool = false;
        /// Its colour, in sRGB.
        color: Vec3 = Vec3::ONE, kind(Kind::Color), within(Bounds::COLOR, 1.0);
        /// Multiplies its light: a constant, or up to 16 keys whose `time` is in seconds.
        intensity: Vec<Key<f32>> = vec![Key::new(0.0, 1.0)], example("1"), not_negative(10.0),
            kind(Kind::Either(&Kind::Number, &timed(&Kind::Number, MOST_CURVE_KEYS)));
    } besides {
        /// Where it comes from.
        @no_setter pub kind: LightKind = LightKind::sun(Vec3::NEG_Y);
        /// The keys that parameters drive.
        pub drivers: Vec<Driver> = Vec::new();
    }
}

impl Light {
    /// A white light of constant `intensity`.
    pub fn new(kind: LightKind, intensity: f32) -> Self {
        Self { kind, intensity: vec![Key::new(0.0, intensity)], ..Self::defaults() }
    }

    pub(crate) fn intensity_at(&self, seconds: f64) -> f32 {
        let value = |index: usize| self.intensity[index].value;
        bracket(&self.intensity, seconds)
            .map_or(0.0, |(from, to, share)| value(from) + (value(to) - value(from)) * share as f32)
    }

    pub(super) fn read(table: &Table<'_>) -> Self {
        let light = Self::from_keys(table);
        Self { kind: LightKind::read(table).unwrap_or(light.kind), ..light }
    }

    pub(super) fn pairs<'a>(&self, files: &'a SavedFiles) -> Pairs<'a> {
        let mut pairs = Pairs::of_variant(&LIGHT, self.kind.variant(), files);
        self.write_keys(&mut pairs);
        self.kind.behaviour().write_keys(&mut pairs);
        pairs.shorten_constant("intensity", &self.intensity);
        pairs
    }

    pub(super) fn check(&self, rules: &mut Rules) {
        self.check_keys(rules);
        self.kind.behaviour().check_keys(rules);
        rules.require(
            !self.intensity.is_empty(),
            &["intensity"],
            "`intensity` has no key",
            "write a number",
        );
    }
}
