//! A scene's `[hdr]` table.

use super::keys::{Keys, Rules, Section, choices, keys};
use crate::bounds::Bounds;
use crate::error::InputError;

keys! {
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
    public struct Hdr in KEYS {
        /// From -20 to 20. Each stop doubles the light, the background's too.
        exposure: f32 = 0.0, within(Bounds(-20.0, 20.0, "stops from -20 to 20"), 5.0), usual(-5.0, 5.0),
            unit("stops");
        /// The share of each pixel's light that is spread around it, from 0 to 1. At 0 it costs nothing.
        bloom: f32 = 0.1, within(Bounds(0.0, 1.0, "a share of the light, from 0 to 1"), 1.0);
        /// How far the glow reaches, as a share of the picture's height, from 0.001 to 1.
        bloom_radius: f32 = 0.2,
            within(Bounds(1e-3, 1.0, "a share of the picture's height, from 0.001 to 1"), 1.0);
        /// How light is fitted between black and white.
        tone_map: ToneMap = ToneMap::Filmic;
    }
}

impl Default for Hdr {
    fn default() -> Self {
        Self::defaults()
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
    /// Checks settings that a host gives without a scene.
    pub(crate) fn check(&self) -> Result<(), InputError> {
        let mut rules = Rules::new(Vec::new());
        rules.enter(Section("hdr", None), Self::KEYS);
        self.check_keys(&mut rules);
        rules.finish()
    }
}
