//! The export dialog's fields.

use egui::Ui;
use motes::Shot;
use motes::scene::format::Bounds;

use super::order::{Order, Product};
use crate::studio::editor::name_for_readers;
use crate::studio::typed::NumberReader;

const SIDES: Bounds = Bounds(1.0, 16_384.0, "pixels from 1 to 16384");
const CELLS: Bounds = Bounds(1.0, 32.0, "a whole number from 1 to 32");
const RATES: Bounds = Bounds(1.0, 1000.0, "frames a second from 1 to 1000");
const TIMES: Bounds = Bounds(0.0, 1e9, "seconds from 0 to 1e9");
const SAMPLES: Bounds = Bounds(1.0, Shot::MOST_SUPERSAMPLE as f64, "a whole number from 1 to 16");
const INSTANTS: Bounds = Bounds(1.0, Shot::MOST_INSTANTS as f64, "a whole number from 1 to 1024");

/// Returns whether the user wants to choose the file from a list.
pub fn show(ui: &mut Ui, order: &mut Order) -> bool {
    ui.horizontal_wrapped(|ui| {
        for (product, name, formats) in Product::ALL {
            if ui.selectable_value(&mut order.product, product, name).changed() {
                order.format = formats[0];
                order.is_transparent |= product == Product::Flipbook;
            }
        }
    });
    ui.separator();
    let mut wants_list = false;
    egui::Grid::new("export").num_columns(2).min_col_width(70.0).show(ui, |ui| {
        row(ui, "Format", |ui| {
            for &format in order.product.formats() {
                ui.selectable_value(&mut order.format, format, format.to_uppercase());
            }
        });
        row(ui, "File", |ui| {
            name_for_readers(
                &ui.add(egui::TextEdit::singleline(&mut order.name).desired_width(230.0)),
                "File",
            );
            ui.label(order.ending());
            wants_list = ui.button("Choose…").clicked();
        });
        row(ui, "Time", |ui| times(ui, order));
        if order.product.is_drawn() {
            picture(ui, order);
        }
    });
    wants_list
}

fn times(ui: &mut Ui, order: &mut Order) {
    if order.product.is_instant() {
        return number(ui, "At", &mut order.time, TIMES, " s");
    }
    number(ui, "From", &mut order.range[0], TIMES, " s");
    ui.label("to");
    number(ui, "To", &mut order.range[1], TIMES, " s");
    if order.product.has_rate() {
        number(ui, "Frames a second", &mut order.fps, RATES, " fps");
    }
}

fn picture(ui: &mut Ui, order: &mut Order) {
    let pair = |ui: &mut Ui, names: [&str; 2], [first, second]: &mut [u32; 2], bounds| {
        number(ui, names[0], first, bounds, "");
        ui.label("×");
        number(ui, names[1], second, bounds, "");
    };
    if order.product == Product::Flipbook {
        row(ui, "Cell", |ui| pair(ui, ["Width", "Height"], &mut order.cell, SIDES));
        row(ui, "Cells", |ui| {
            pair(ui, ["Columns", "Rows"], &mut order.grid, CELLS);
            ui.weak(format!(
                "a sheet of {} × {}",
                order.cell[0] * order.grid[0],
                order.cell[1] * order.grid[1]
            ));
        });
    } else {
        row(ui, "Pixels", |ui| pair(ui, ["Width", "Height"], &mut order.size, SIDES));
    }
    row(ui, "Quality", |ui| {
        number(ui, "Supersample", &mut order.supersample, SAMPLES, "× supersampled");
        number(ui, "Motion blur", &mut order.motion_blur, INSTANTS, "× motion blur");
    });
    row(ui, "", |ui| {
        let [transparent, premultiplied] =
            [order.can_be_transparent(), order.can_be_premultiplied()];
        // One that does not apply shows no tick, and has it again when it does.
        let mut tick = |can_be: bool, is: &mut bool, label: &str| {
            let mut never = false;
            ui.add_enabled(can_be, egui::Checkbox::new(if can_be { is } else { &mut never }, label))
        };
        tick(transparent, &mut order.is_transparent, "Transparent")
            .on_disabled_hover_text("An MP4 cannot be, and a WebM can");
        tick(premultiplied, &mut order.is_premultiplied, "Premultiplied")
            .on_hover_text("Added light stays added in a game")
            .on_disabled_hover_text("It is for a transparent PNG. An EXR always is");
        if order.product == Product::Flipbook {
            ui.checkbox(&mut order.has_motion_vectors, "Motion vectors").on_hover_text(
                "A second sheet, with which a shader blends smoothly between few frames",
            );
        }
    });
}

fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(contents);
    ui.end_row();
}

fn number<T: egui::emath::Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    bounds: Bounds,
    suffix: &'static str,
) {
    let reader = NumberReader::new(bounds, suffix.trim(), String::new());
    let field = egui::DragValue::new(value)
        .range(bounds.0..=bounds.1)
        .speed(if T::INTEGRAL { (bounds.1 / 4000.0).max(0.05) } else { 0.01 })
        .suffix(suffix)
        .update_while_editing(false)
        .custom_parser(|text| reader.read(text));
    name_for_readers(&ui.add(field), name);
    reader.explain(ui);
}
