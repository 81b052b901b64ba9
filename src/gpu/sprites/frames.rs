//! Which texels along a side of a sheet are which frame's. `shaders/draw/sprite.wesl` agrees.

use std::ops::Range;

/// A side of one level.
#[derive(Clone, Copy)]
pub struct Side {
    pub texels: u32,
    pub frames: u32,
}

impl Side {
    /// The frame that holds the middle of `texel`.
    pub fn frame_of(self, texel: u32) -> u32 {
        (2 * texel + 1) * self.frames / (2 * self.texels)
    }

    /// Those of `frame`, or all if the level is too small to give each frame one.
    pub fn texels_of(self, frame: u32) -> Range<u32> {
        let first = |frame: u32| (2 * frame * self.texels + self.frames - 1) / (2 * self.frames);
        if self.texels < self.frames { 0..self.texels } else { first(frame)..first(frame + 1) }
    }
}
