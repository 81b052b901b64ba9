//! What a drag on the stage does, and what is drawn over the picture.

use egui::Modifiers;

use super::gizmo::Tool;

pub struct Tools {
    pub tool: Tool,
    pub snaps: bool,
    pub shows_outlines: bool,
    /// It goes with the outlines too.
    pub shows_grid: bool,
}

impl Default for Tools {
    fn default() -> Self {
        Self { tool: Tool::Move, snaps: false, shows_outlines: true, shows_grid: true }
    }
}

impl Tools {
    /// Ctrl turns it round, while it is held.
    pub fn snaps_with(&self, modifiers: Modifiers) -> bool {
        self.snaps != modifiers.command
    }
}
