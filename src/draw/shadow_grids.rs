//! The size of the grids in which smoke shades itself; see `shaders/draw/shadow_grid.wesl`.

use super::group::Group;

/// Further instances share those of earlier ones.
const MOST_GRIDS: usize = 4096;
/// In all of a group's grids, so that more instances get coarser ones.
const MOST_CELLS: u32 = 1 << 20;
const SIDES: [u32; 6] = [32, 24, 16, 12, 8, 6];
const HEADER_WORDS: u32 = 8;

#[derive(Clone, Copy)]
pub struct ShadowGrids {
    /// In the marks.
    pub first_word: u32,
    pub grids: u32,
    pub side: u32,
}

impl ShadowGrids {
    /// One for each instance, if `group` has shadows.
    pub fn new(group: &Group<'_>) -> Self {
        let grids =
            if group.has_shadows() { group.first().instances().min(MOST_GRIDS) as u32 } else { 0 };
        let side = SIDES
            .into_iter()
            .find(|side| grids * side.pow(3) <= MOST_CELLS)
            .expect("the last fits");
        Self { first_word: 0, grids, side }
    }

    pub fn words(self) -> u32 {
        self.grids * (HEADER_WORDS + self.side.pow(3))
    }
}
