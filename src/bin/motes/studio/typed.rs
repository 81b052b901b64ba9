//! Values that the user types, and a note under the field that says why one was refused.

use std::cell::Cell;

use egui::{Context, Event, Id, Pos2, Ui};
use motes::scene::format::Bounds;

use crate::values;

#[derive(Clone)]
struct Refusal {
    text: String,
    place: Pos2,
    frame: u64,
}

fn slot() -> Id {
    Id::unique("refusal")
}

/// Says, under what `ui` holds so far, that `typed` is not what is `wanted`.
pub fn refuse(ui: &Ui, typed: &str, wanted: &str) {
    let text = format!("\"{:.40}\" is refused: type {wanted}", typed.trim());
    let (place, frame) = (ui.min_rect().left_bottom(), ui.ctx().cumulative_frame_nr());
    ui.data_mut(|data| data.insert_temp(slot(), Refusal { text, place, frame }));
}

/// Shows the latest refusal, until the next key or click.
pub fn show_refusal(context: &Context) {
    let Some(refusal) = context.data(|data| data.get_temp::<Refusal>(slot())) else { return };
    let is_press = |event: &Event| {
        matches!(
            event,
            Event::Key { pressed: true, .. } | Event::PointerButton { pressed: true, .. }
        )
    };
    let has_gone_on = context.input(|input| input.events.iter().any(is_press));
    if has_gone_on && refusal.frame < context.cumulative_frame_nr() {
        return context.data_mut(|data| data.remove::<Refusal>(slot()));
    }
    let area = egui::Area::new(slot()).order(egui::Order::Tooltip).interactable(false);
    area.fixed_pos(refusal.place).default_width(280.0).show(context, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_max_width(280.0);
            ui.colored_label(ui.visuals().error_fg_color, &refusal.text)
        })
    });
}

/// Reads what is typed into a number's field.
pub struct NumberReader {
    bounds: Bounds,
    unit: &'static str,
    /// What the field shows. Text that was only looked at must not round the value.
    shown: String,
    refused: Cell<Option<String>>,
}

impl NumberReader {
    pub fn new(bounds: Bounds, unit: &'static str, shown: String) -> Self {
        Self { bounds, unit, shown, refused: Cell::new(None) }
    }

    pub fn read(&self, text: &str) -> Option<f64> {
        if text == self.shown || text.trim().is_empty() {
            return None;
        }
        let digits = without_commas(text.trim().trim_end_matches(self.unit).trim());
        let count = || values::count(&digits).ok().map(|count| count as f64);
        let number = digits.parse().ok().or_else(count);
        let number = number.filter(|number| (self.bounds.0..=self.bounds.1).contains(number));
        self.refused.set(number.is_none().then(|| text.into()));
        number
    }

    /// It comes after the field.
    pub fn explain(&self, ui: &Ui) {
        self.refused.take().inspect(|typed| refuse(ui, typed, self.bounds.2));
    }
}

/// Commas between threes of digits are the window's own, as in 10,000. Any other is a decimal mark.
fn without_commas(text: &str) -> String {
    let whole = text.trim_start_matches('-').split('.').next().unwrap_or_default();
    let is_grouped =
        !whole.starts_with(['0', ',']) && whole.split(',').skip(1).all(|group| group.len() == 3);
    text.replace(',', if is_grouped { "" } else { "." })
}
