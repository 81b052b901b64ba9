//! Spreads a drag over frames. egui sees none whose press, moves and release share a frame, as
//! they do after a slow one.

use egui::{Event, Pos2};

/// In points. Within this a press stays a click, which must not be drawn out.
const CLICK_REACH: f32 = 6.0;

#[derive(Default)]
pub struct Backlog {
    events: Vec<Event>,
    pressed_at: Option<Pos2>,
}

impl Backlog {
    /// Adds `new`, and takes the events that one frame can tell apart.
    pub fn take(&mut self, new: Vec<Event>) -> Vec<Event> {
        self.events.extend(new);
        let (mut has_pressed, mut has_dragged) = (false, false);
        let first_to_wait = self.events.iter().position(|event| match *event {
            Event::PointerButton { pressed: false, .. } if has_dragged => true,
            Event::PointerButton { pos, pressed, .. } => {
                (self.pressed_at, has_pressed) = (pressed.then_some(pos), pressed);
                false
            }
            Event::PointerMoved(to) => {
                has_dragged |= self.pressed_at.is_some_and(|from| from.distance(to) > CLICK_REACH);
                has_dragged && has_pressed
            }
            _ => false,
        });
        self.events.drain(..first_to_wait.unwrap_or(self.events.len())).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }
}
