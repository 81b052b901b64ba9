//! The mouse on the scene's parts: selecting them, dragging their gizmo, and framing them.

use egui::{Align2, Color32, FontId, Key, PointerButton, Pos2, Response, Ui, vec2};
use motes::glam::{DQuat, DVec3, Vec3};
use motes::scene::Projection;

use super::gizmo::{Drag, Gizmo, Tool};
use super::outlines::Outlines;
use super::pane::Pane;
use super::steering::Steered;
use super::{Panels, grid};
use crate::studio::editor::{Grip, List, Placing, Selection};
use crate::studio::request::{Answer, Question};

impl Panels {
    pub(super) fn outlines(&self) -> Outlines<'_> {
        Outlines {
            scene: self.scene(),
            time: self.clock.time(),
            selection: self.editor.selection(),
        }
    }

    pub(super) fn shows_outlines(&self) -> bool {
        self.tools.shows_outlines && self.start_page.is_none() && self.editor.has_scene()
    }

    pub(super) fn select(&mut self, part: Selection, grip: Grip) {
        self.editor.select(part, Some(grip));
        (self.start_page, self.notice) = (None, None);
    }

    fn gizmo(&self, pane: Pane) -> Option<Gizmo> {
        let grip = self.editor.grip().filter(|_| self.editor.has_scene())?;
        let track = self.outlines().track(self.editor.selection(), grip)?;
        let tool = if matches!(grip, Grip::Key(_)) { Tool::Move } else { self.tools.tool };
        Gizmo::new(tool, pane, track.now, track.turn * self.editor.own_turn())
    }

    /// Why the gizmo that is shown can do nothing, if it cannot.
    pub(super) fn refusal(&self, pane: Pane) -> Option<String> {
        self.editor.refusal(match self.gizmo(pane)?.tool {
            Tool::Move => Placing::Move(DVec3::ONE),
            Tool::Turn => Placing::Turn(DQuat::from_scaled_axis(DVec3::new(0.1, 0.2, 0.4))),
            Tool::Size => Placing::Size(DVec3::splat(2.0)),
        })
    }

    /// Returns whether the gizmo has the drag, which then does not steer.
    pub(super) fn handle_parts(&mut self, ui: &Ui, stage: &Response, pane: Pane) -> bool {
        let (pressed_at, modifiers) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        if stage.is_pointer_button_down_on() {
            // What is being typed enters the document before a drag takes its copy.
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        if stage.drag_started_by(PointerButton::Primary) && !modifiers.shift {
            self.drag =
                self.gizmo(pane).zip(pressed_at).and_then(|(gizmo, start)| Drag::new(gizmo, start));
        }
        let pointer = stage.interact_pointer_pos();
        if let Some(point) = pointer.filter(|&point| stage.clicked() && pane.rect.contains(point)) {
            self.pick(&pane, point);
        }
        let Some(drag) = self.drag else { return false };
        let grid = self.tools.snaps_with(modifiers).then(|| grid::step(&pane.camera));
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.editor.cancel_drag();
        } else if let Some(point) = pointer
            && let Some((placing, words)) = drag.placing(point, grid)
            && self.refusal(pane).is_none()
        {
            self.notice = self.editor.place(placing).err();
            let painter =
                ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, stage.id));
            painter.text(
                point + vec2(14.0, 14.0),
                Align2::LEFT_TOP,
                words,
                FontId::monospace(12.0),
                Color32::WHITE,
            );
        }
        self.drag.take_if(|_| !stage.dragged());
        true
    }

    pub(super) fn paint_gizmo(&self, ui: &Ui, stage: &Response, pane: Pane) {
        if let Some(gizmo) = self.gizmo(pane) {
            let hovered = || gizmo.handle_at(stage.hover_pos().filter(|_| !stage.dragged())?);
            let mut painter = ui.painter_at(pane.rect);
            if self.refusal(pane).is_some() {
                painter.set_opacity(0.25);
                return gizmo.paint(&painter, None);
            }
            gizmo.paint(&painter, self.drag.map(|drag| drag.handle).or_else(hovered));
        }
    }

    /// A knob comes first, then an outline, then particles, and then the prop behind them.
    fn pick(&mut self, pane: &Pane, point: Pos2) {
        let (outlines, selection, grip) =
            (self.outlines(), self.editor.selection(), self.editor.grip());
        let shown = Some(outlines).filter(|_| self.shows_outlines());
        let knob = shown.filter(|_| grip.is_some()).and_then(|own| own.knob_at(pane, point));
        if let Some(knob) = knob.filter(|&knob| Some(knob) != grip) {
            return self.select(selection, knob);
        }
        if let Some(part) = shown.and_then(|own| own.part_at(pane, point)) {
            return self.select(part, Grip::Whole);
        }
        if self.gizmo(*pane).is_some_and(|gizmo| gizmo.handle_at(point).is_some()) {
            return;
        }
        let prop = outlines.prop_at(pane, point);
        let reach = prop.map_or(f32::INFINITY, |(_, distance)| distance);
        self.question =
            Some(Question::EmitterAt { lens: pane.lens, pixel: pane.pixel(point), reach });
        match prop {
            Some((prop, _)) => self.select(prop, Grip::Whole),
            None if grip.is_some() => self.editor.select(selection, None),
            None => {}
        }
    }

    pub fn take_answer(&mut self, answer: Answer) {
        match answer {
            Answer::Emitter(index) => {
                self.select(Selection::Part(List::Emitter, index), Grip::Whole)
            }
            Answer::Extent(corners) => self.frame_selection_with(&corners),
        }
    }

    pub(super) fn frame_selection(&mut self) {
        self.frame_selection_with(&[]);
        if let Selection::Part(List::Emitter, index) = self.editor.selection() {
            self.question = Some(Question::ExtentOf(index));
        }
    }

    /// Fills the picture with the selection's outline and `more`.
    fn frame_selection_with(&mut self, more: &[Vec3]) {
        // The scene's own camera sizes the marks, so that framing twice is framing once.
        let own = self.scene().camera_at(self.clock.time());
        let points = [&self.outlines().extent(&Pane::new(self.stage, own)), more].concat();
        let bounds =
            points.iter().map(|&point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        if let Some([low, high]) = bounds.filter(|_| own.projection != Projection::Clip) {
            let radius = 0.5 * low.distance(high) / self.stage.aspect_ratio().min(1.0);
            self.steered.get_or_insert(Steered::new(own)).frame(low.midpoint(high), radius);
        }
    }
}
