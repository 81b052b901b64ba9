//! The parts of an emitter's look that are more than a number.

/// What [`Emitter::size`](super::Emitter::size) is measured in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SizeUnit {
    /// Pixels, divided by clip-space w, and never less than one.
    Pixels,
    /// World units. A sprite smaller than a pixel grows fainter instead, and so keeps its light.
    World,
}

/// A sprite as a grid of frames, which run row by row from the top left.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// Frames across.
    pub columns: u32,
    /// Frames down.
    pub rows: u32,
    /// The frames in use.
    pub frames: u32,
    /// Frames a second, round and round. Without it, they play once over the life.
    pub fps: Option<f32>,
    /// Whether each frame dissolves into the next.
    pub blend: bool,
    /// Whether each particle starts at a frame of its own. It needs `fps`, which may be 0.
    pub random_start: bool,
}

impl Flipbook {
    /// All frames of the grid, blended, once over the life.
    pub fn new(columns: u32, rows: u32) -> Self {
        let frames = columns.saturating_mul(rows);
        Self { columns, rows, frames, fps: None, blend: true, random_start: false }
    }
}

/// A ribbon along a particle's recent way, which narrows and fades toward its end.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// The seconds that it reaches back.
    pub length: f32,
    /// The most straight pieces in it. Each is a whole number of ticks, and takes 16 bytes a slot.
    pub segments: u32,
    /// Its width at the particle, as a share of the particle's size.
    pub width: f32,
}

impl Trail {
    /// A trail of `length` seconds in 8 segments, as wide as its particle.
    pub fn new(length: f32) -> Self {
        Self { length, segments: 8, width: 1.0 }
    }

    /// The ticks from one stored point to the next, and the number of points.
    pub(crate) fn spacing(&self, tick_rate: u32) -> (u32, u32) {
        let ticks = (self.length * tick_rate as f32).ceil().max(1.0) as u32;
        let apart = ticks.div_ceil(self.segments);
        (apart, ticks.div_ceil(apart) + 1)
    }
}
