//! A scene's `[hdr]` table: its data, its reading and its rules.

use super::table::{Field, FromField, Table, choices};
use super::validate::{Bounds, Fault, Section};
use crate::error::InputError;

pub(super) const KEYS: &[&str] = &["exposure", "bloom", "bloom_radius", "tone_map"];

const EXPOSURE: Bounds = Bounds(-20.0, 20.0, "stops from -20 to 20");
const BLOOM: Bounds = Bounds(0.0, 1.0, "a share of the light, from 0 to 1");
const BLOOM_RADIUS: Bounds = Bounds(1e-3, 1.0, "a share of the picture's height, from 0.001 to 1");

/// How linear light, which may be far brighter than white, becomes a picture.
///
/// ```
/// use motes::scene::{Emitter, Hdr, Scene};
///
/// let scene = Scene::new([Emitter::stream("sparks", 1e4)]).hdr(Hdr::default().exposure(1.5));
/// assert_eq!(scene.hdr.unwrap().bloom, 0.1);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hdr {
    /// In stops: each one doubles the light.
    pub exposure: f32,
    /// The share of each pixel's light that is spread around it. At 0, bloom costs nothing.
    pub bloom: f32,
    /// How far the bloom reaches, as a share of the picture's height.
    pub bloom_radius: f32,
    /// How the light is fitted between black and white.
    pub tone_map: ToneMap,
}

impl Default for Hdr {
    fn default() -> Self {
        Self { exposure: 0.0, bloom: 0.1, bloom_radius: 0.2, tone_map: ToneMap::Filmic }
    }
}

/// How a channel's light `x` is fitted between 0 and 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ToneMap {
    /// Dim colours stay as they are, and bright ones burn out to white, orange by way of yellow:
    /// `y / √(1 + y²)`, where `y = x + p² / (25 (p + 3))` and `p` is the brightest channel.
    Filmic,
    /// `x / (1 + x)`
    Reinhard,
    /// `min(x, 1)`
    None,
}

choices!(ToneMap: "filmic" => Filmic, "reinhard" => Reinhard, "none" => None);

impl Hdr {
    pub(super) fn read(table: &Table<'_>) -> Result<Self, InputError> {
        let mut hdr = Self::default();
        table.set("exposure", &mut hdr.exposure)?;
        table.set("bloom", &mut hdr.bloom)?;
        table.set("bloom_radius", &mut hdr.bloom_radius)?;
        table.set("tone_map", &mut hdr.tone_map)?;
        Ok(hdr)
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        Section::Hdr.numbers("exposure", [self.exposure], EXPOSURE)?;
        Section::Hdr.numbers("bloom", [self.bloom], BLOOM)?;
        Section::Hdr.numbers("bloom_radius", [self.bloom_radius], BLOOM_RADIUS)
    }

    /// Checks settings that a host gives without a scene.
    pub(crate) fn check(&self) -> Result<(), InputError> {
        Ok(self.validate()?)
    }
}
