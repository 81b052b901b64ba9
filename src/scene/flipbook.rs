//! A sprite that is a sheet of frames.

use super::keys::{Entry, Keys, Pairs, Rules, Subtable, Table, keys};
use crate::bounds::Bounds;

const GRID: Bounds = Bounds(1.0, 32.0, "a whole number from 1 to 32");
const FRAMES: Bounds = Bounds(1.0, 1024.0, "from 1 to columns × rows");

keys! {
    /// A sprite as a grid of frames, which run row by row from the top left.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Flipbook in KEYS {
        /// Frames across, up to 32.
        @no_setter columns: u32 = 1, within(GRID, 16.0);
        /// Frames down, up to 32.
        @no_setter rows: u32 = 1, within(GRID, 16.0);
        /// The frames in use, if not all.
        frames: u32 = 1, optional("1"), within(FRAMES, 64.0), own_rule();
        /// Frames a second, round and round. Without it they play once over the life.
        fps: Option<f32> = None, optional("24"), not_negative(60.0), unit("/s");
        /// Each frame dissolves into the next.
        blend: bool = true;
        /// Each particle starts at a frame of its own. It needs `fps`, which may be 0.
        random_start: bool = false;
    }
}

impl Flipbook {
    /// All frames of the grid, blended, once over the life.
    pub fn new(columns: u32, rows: u32) -> Self {
        Self { columns, rows, frames: columns.saturating_mul(rows), ..Self::defaults() }
    }

    fn cells(&self) -> u32 {
        self.columns.saturating_mul(self.rows)
    }
}

impl Subtable for Flipbook {
    const ENTRIES: &[Entry] = Self::KEYS;

    fn after_reading(&mut self, table: &Table<'_>) {
        if !table.has("frames") {
            self.frames = self.cells();
        }
    }

    fn after_writing(&self, pairs: &mut Pairs<'_>) {
        pairs.set("frames", &Some(self.frames).filter(|&frames| frames < self.cells()));
    }

    fn after_checking(&self, rules: &mut Rules) {
        rules.require(
            (1..=self.cells()).contains(&self.frames),
            &["frames", "columns", "rows"],
            "the grid does not hold these `frames`",
            "use from 1 to columns × rows",
        );
        rules.require(
            self.fps.is_some() || !self.random_start,
            &["random_start"],
            "`random_start` needs frames that go round",
            "add an `fps`; 0 keeps each particle on its frame",
        );
    }
}
