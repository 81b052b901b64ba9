//! A scene's `[hdr]` table.

use super::validate::{self, Rules};
use crate::error::InputError;

/// How linear light, which may be far brighter than white, becomes a picture.
///
/// ```
/// use motes::scene::{Emitter, Hdr, Scene};
///
/// let scene = Scene::new([Emitter::stream("sparks", 1e4)]).hdr(Hdr::default().exposure(1.5));
/// assert_eq!(scene.hdr.unwrap().bloom, 0.1);
/// ```
#[derive(Debug, Clone, PartialEq)]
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

impl Hdr {
    /// Checks settings that a host gives without a scene.
    pub(crate) fn check(&self) -> Result<(), InputError> {
        let mut rules = Rules::new(Vec::new());
        validate::hdr(&mut rules, self);
        rules.finish()
    }
}
