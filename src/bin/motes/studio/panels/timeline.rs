//! The transport's buttons, and a ruler with the playhead and the loop range.

use egui::{Rect, Role, Shape, Stroke, Ui, vec2};
use motes::Time;

use super::Panels;
use super::actions::Action;
use super::ruler::name;

impl Panels {
    pub(super) fn timeline(&mut self, ui: &mut Ui) {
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
            let speed = egui::DragValue::new(&mut self.clock.speed)
                .range(0.01..=10.0)
                .speed(speed)
                .max_decimals(2)
                .suffix("×");
            ui.add(speed).on_hover_text("Speed");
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
        self.ruler.show(ui, &mut self.clock);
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
    let field = egui::DragValue::new(&mut seconds)
        .range(0.0..=Time::MAX.seconds())
        .speed(0.01)
        .update_while_editing(false)
        .custom_formatter(move |seconds, _| format!("{seconds:.decimals$}"))
        .suffix(" s");
    let response = ui
        .add_sized([36.0 + 10.0 * decimals as f32, ui.spacing().interact_size.y], field)
        .on_hover_text(label);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
    (
        response.changed().then(|| Time::from_seconds(seconds)),
        response.has_focus() || response.dragged(),
    )
}
