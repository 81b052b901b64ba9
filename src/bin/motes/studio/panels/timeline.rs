//! The transport's buttons, over the ruler and the bars.

use egui::{Rect, Role, Shape, Stroke, Ui, vec2};
use motes::Time;
use motes::scene::format::Bounds;

use super::Panels;
use super::actions::Action;
use super::bars::{Click, NAMES_WIDTH, Sheet};
use super::ruler::name;
use crate::studio::editor::Grip;
use crate::studio::typed::NumberReader;

const SPEEDS: Bounds = Bounds(0.01, 10.0, "a speed from 0.01 to 10");
const TIMES: Bounds = Bounds(0.0, 1e9, "seconds from 0 to 1e9");

impl Panels {
    /// The bars scroll if they take more than `most_height`.
    pub(super) fn timeline(&mut self, ui: &mut Ui, most_height: f32) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for action in [Action::Rewind, Action::StepBack, Action::Play, Action::StepForward] {
                if transport_button(ui, action, self.clock.paused) {
                    self.run(action);
                }
            }
            let (typed, is_editing) = seconds_field(ui, self.clock.time(), 3, "Time");
            typed.into_iter().for_each(|time| self.clock.set_time(time));
            self.clock.paused |= is_editing;
            let speed = 0.01 * self.clock.speed.max(0.2);
            let reader = NumberReader::new(SPEEDS, "×", String::new());
            let speed = egui::DragValue::new(&mut self.clock.speed)
                .range(SPEEDS.0..=SPEEDS.1)
                .update_while_editing(false)
                .custom_parser(|text| reader.read(text))
                .speed(speed)
                .max_decimals(2)
                .suffix("×");
            ui.add(speed).on_hover_text("Speed");
            reader.explain(ui);
            ui.separator();
            if ui
                .selectable_label(self.clock.repeats(), "Loop")
                .on_hover_text(Action::Repeat.tip())
                .clicked()
            {
                self.run(Action::Repeat);
            }
            for (which, tip) in ["Loop from", "Loop to"].into_iter().enumerate() {
                let (typed, _) = seconds_field(ui, self.clock.range()[which], 2, tip);
                typed.into_iter().for_each(|time| self.clock.set_end(which, time));
            }
        });
        let ruler = ui.horizontal(|ui| {
            ui.add_space(NAMES_WIDTH);
            self.ruler.show(ui, &mut self.clock, self.bars.is_dragged())
        });
        if !self.editor.has_scene() {
            return;
        }
        let sheet = Sheet {
            scene: self.facts.overridden.as_ref().unwrap_or(self.editor.scene()),
            spans: &self.facts.spans,
            values: self.editor.values(),
            selection: self.editor.selection(),
            solo: self.choices.solo,
            scale: ruler.inner,
            now: self.clock.time().seconds(),
            snaps: self.tools.snaps_with(ui.input(|input| input.modifiers)),
        };
        for click in self.bars.show(ui, &sheet, most_height) {
            match click {
                Click::Select(part) => self.select(part, Grip::Whole),
                Click::Mute(part, is_muted) => self.editor.set_mute(part, is_muted),
                Click::Solo(index) => self.choices.solo.toggle(index),
                Click::Retime(part, retiming) => {
                    self.notice = self.editor.retime(part, &retiming).err()
                }
                Click::Cancel => self.editor.cancel_drag(),
            }
        }
    }
}

/// Its sign is painted, so that all of them match. Returns whether it was clicked.
fn transport_button(ui: &mut Ui, action: Action, is_paused: bool) -> bool {
    let width = if action == Action::Play { 36.0 } else { 24.0 };
    let button = ui.add(egui::Button::new("").min_size(vec2(width, 0.0)));
    name(&button, Role::Button, action.label());
    // The x of each bar, and of each triangle's base and tip.
    let (bars, triangles): (&[f32], &[[f32; 2]]) = match action {
        Action::Rewind => (&[-6.0], &[[1.0, -5.0], [7.0, 1.0]]),
        Action::StepBack => (&[4.0], &[[1.0, -5.0]]),
        Action::StepForward => (&[-4.0], &[[-1.0, 5.0]]),
        _ if is_paused => (&[], &[[-4.0, 6.0]]),
        _ => (&[-3.0, 3.0], &[]),
    };
    let (middle, color) = (button.rect.center(), ui.style().interact(&button).text_color());
    for &x in bars {
        ui.painter().rect_filled(
            Rect::from_center_size(middle + vec2(x, 0.0), vec2(2.0, 10.0)),
            0.0,
            color,
        );
    }
    for &[base, tip] in triangles {
        let rise = 5f32.copysign(tip - base);
        let corners =
            [vec2(base, -rise), vec2(tip, 0.0), vec2(base, rise)].map(|corner| middle + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    }
    button.on_hover_text(action.tip()).clicked()
}

/// Returns any new time, and whether the user is at work on it.
fn seconds_field(ui: &mut Ui, time: Time, decimals: usize, label: &str) -> (Option<Time>, bool) {
    let mut seconds = time.seconds();
    let reader = NumberReader::new(TIMES, "s", format!("{seconds:.decimals$}"));
    let field = egui::DragValue::new(&mut seconds)
        .range(TIMES.0..=TIMES.1)
        .custom_parser(|text| reader.read(text))
        .speed(0.01)
        .update_while_editing(false)
        .custom_formatter(move |seconds, _| format!("{seconds:.decimals$}"))
        .suffix(" s");
    let response = ui
        .add_sized([36.0 + 10.0 * decimals as f32, ui.spacing().interact_size.y], field)
        .on_hover_text(label);
    reader.explain(ui);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
    (
        response.changed().then(|| Time::from_seconds(seconds)),
        response.has_focus() || response.dragged(),
    )
}
