//! A strip through an emitter's particles.

use super::keys::{Entry, Keys, Subtable, choices, keys};
use crate::bounds::Bounds;

/// How a sprite lies on a [`Ribbon`]. Its top and its bottom are at the ribbon's edges, and its right is
/// toward the newest particle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RibbonTexture {
    /// Its middle column is drawn out.
    Column,
    /// It is stretched over the whole ribbon.
    Stretch,
    /// It repeats, and stays with the particles.
    Tile,
}

choices!(RibbonTexture: "column" => Column, "stretch" => Stretch, "tile" => Tile);

keys! {
    /// One strip through the living particles of each instance, in order of birth. Children have one
    /// for each parent.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Ribbon in KEYS {
        /// Draws out the sprite's middle column, stretches the sprite from end to end, or repeats it.
        texture: RibbonTexture = RibbonTexture::Column;
        /// The births in which a tiled sprite repeats. With `rate_over_distance`, that is a distance.
        tile: u32 = 8, within(Bounds(1.0, 1e6, "a whole number from 1 to 1e6"), 64.0);
        /// The strip breaks between particles that are farther apart than this, as after a jump.
        longest: Option<f32> = None, optional("1"), positive(10.0);
    }
}

impl Subtable for Ribbon {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Default for Ribbon {
    fn default() -> Self {
        Self::defaults()
    }
}
