//! What the stage and the timeline do to the document: selecting, and edits by dragging.

use motes::glam::Quat;
use motes::scene::Camera;
use serde_json::Value as Json;

use super::Editor;
use super::inspector::{self, Grip, Selection};
use super::placing::{self, Placing};
use super::timing::{self, Retiming};

impl Editor {
    pub fn selection(&self) -> Selection {
        self.inspector.selection
    }

    pub fn grip(&self) -> Option<Grip> {
        self.inspector.grip
    }

    pub fn select(&mut self, selection: Selection, grip: Option<Grip>) {
        self.wanted_selection = Some((selection, grip));
    }

    /// Null while the text is not TOML.
    pub fn values(&self) -> &Json {
        self.document.values.as_ref().unwrap_or(&Json::Null)
    }

    fn held(&self) -> (Selection, Grip) {
        (self.selection(), self.grip().unwrap_or(Grip::Whole))
    }

    pub fn own_turn(&self) -> Quat {
        placing::own_turn(self.values(), self.held())
    }

    pub fn refusal(&self, placing: Placing) -> Option<String> {
        placing::refusal(self.values(), self.held(), placing)
    }

    /// `placing` is the whole way since the button went down. An error says why it cannot be done.
    pub fn place(&mut self, placing: Placing) -> Result<(), String> {
        let held = self.held();
        self.drag(|values| placing::apply(values, held, placing))
    }

    pub fn retime(&mut self, part: Selection, retiming: &Retiming) -> Result<(), String> {
        self.drag(|values| timing::apply(values, part, retiming))
    }

    /// It starts from the values before the drag each time, so that rounding does not add up.
    fn drag(&mut self, change: impl FnOnce(&mut Json) -> Result<(), String>) -> Result<(), String> {
        let now = self.values().clone();
        let mut values = self.before_drag.get_or_insert(now).clone();
        change(&mut values).map(|()| self.document.edit(&values))
    }

    pub fn cancel_drag(&mut self) {
        if self.before_drag.take().is_some() {
            self.document.abandon_step();
        }
    }

    pub fn set_mute(&mut self, part: Selection, is_muted: bool) {
        let mut values = self.values().clone();
        if let Some(part) = values.pointer_mut(&part.pointer()).and_then(Json::as_object_mut) {
            inspector::set(part, "mute", is_muted.then_some(true.into()));
            self.document.edit(&values);
        }
    }

    /// Makes `camera` the scene's own, in place of any keys that move it.
    pub fn set_camera(&mut self, camera: &Camera) {
        let mut values = self.values().clone();
        inspector::set_camera(&mut values, camera, self.scene());
        if self.has_scene() {
            self.document.edit(&values);
        }
    }
}
