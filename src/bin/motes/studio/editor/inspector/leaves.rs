//! The widgets for values that fit on a line.

use egui::{DragValue, Response, Ui};
use motes::scene::format::{Bounds, Entry, Kind};
use serde_json::Value as Json;
use serde_json::json;

use crate::studio::typed::{self, NumberReader};

const NUMBER_WIDTH: f32 = 62.0;
const SWATCH_WIDTH: f32 = 24.0;

/// The numbers of a number, a vector or a colour.
pub fn channels(value: &Json) -> Vec<f64> {
    match value {
        Json::Array(values) => values.iter().map(|value| value.as_f64().unwrap_or(0.0)).collect(),
        Json::String(text) => {
            let bytes = from_hex(text).unwrap_or_else(|| vec![u8::MAX; 3]);
            bytes.into_iter().map(|byte| f64::from(byte) / 255.0).collect()
        }
        _ => vec![value.as_f64().unwrap_or(0.0)],
    }
}

/// Three or four bytes. egui's own colours are premultiplied, which loses the hue of a faint one.
fn from_hex(text: &str) -> Option<Vec<u8>> {
    let digits = text.trim().trim_start_matches('#').chars();
    let digits: Vec<u8> =
        digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    match digits.len() {
        3 | 4 => Some(digits.iter().map(|digit| 17 * digit).collect()),
        6 | 8 => Some(digits.chunks(2).map(|pair| 16 * pair[0] + pair[1]).collect()),
        _ => None,
    }
}

/// `channels`, spelt as `model` is.
pub fn like(model: &Json, channels: &[f64]) -> Json {
    match model {
        Json::String(_) => {
            let digits =
                channels.iter().map(|channel| format!("{:02x}", (channel * 255.0).round() as u8));
            format!("#{}", digits.collect::<String>()).into()
        }
        Json::Array(_) => channels.iter().copied().map(number).collect(),
        _ => number(channels.first().copied().unwrap_or(0.0)),
    }
}

pub fn rgba(channels: &[f64]) -> [u8; 4] {
    [0, 1, 2, 3].map(|index| (channels.get(index).unwrap_or(&1.0) * 255.0).round() as u8)
}

/// Returns the extensions of a file that the user asks to choose.
pub fn show(
    ui: &mut Ui,
    emitters: &[String],
    kind: Kind,
    entry: &Entry,
    value: &mut Json,
) -> Option<&'static [&'static str]> {
    match kind {
        Kind::Flag => {
            let mut flag = value.as_bool().unwrap_or(false);
            edit(&ui.add(egui::Checkbox::without_text(&mut flag)), entry.name, value, || {
                flag.into()
            });
        }
        Kind::Whole | Kind::Number | Kind::Vector | Kind::Scale | Kind::Color => {
            show_named(ui, entry.name, kind, entry, value)
        }
        Kind::Text => {
            let now = value.as_str().unwrap_or_default();
            if let Some(text) = typed(ui, entry.name, now, ui.available_width()) {
                *value = text.into();
            }
        }
        Kind::Choice(names) => drop(choice(ui, entry, names, None, value)),
        Kind::EmitterName => drop(choice(ui, entry, emitters, None, value)),
        Kind::EmitterNames if emitters.is_empty() => drop(ui.weak("No emitter has a name")),
        Kind::EmitterNames => ticks(ui, emitters, value),
        Kind::Choices(names) => ticks(ui, names, value),
        Kind::File { extensions, built_in } => {
            return choice(ui, entry, built_in, Some("A file…"), value).then_some(extensions);
        }
        _ => {}
    }
    None
}

/// A number, a vector or a colour, which screen readers know by `name`.
pub fn show_named(ui: &mut Ui, name: &str, kind: Kind, entry: &Entry, value: &mut Json) {
    match kind {
        Kind::Vector | Kind::Scale => components(ui, name, entry, &["x", "y", "z"], value),
        Kind::Color if entry.bounds == Bounds::ANY => {
            components(ui, name, entry, &["r", "g", "b", "a"], value)
        }
        Kind::Color => color(ui, name, entry, value),
        _ => slider(ui, name, entry, matches!(kind, Kind::Whole), value),
    }
}

fn edit(response: &Response, name: &str, value: &mut Json, new: impl FnOnce() -> Json) {
    name_for_readers(response, name);
    if response.changed() {
        *value = new();
    }
}

fn number_box(
    ui: &mut Ui,
    width: f32,
    [prefix, suffix]: [&str; 2],
    entry: &Entry,
    number: &mut f64,
) -> Response {
    let Bounds(least, most, _) = entry.bounds;
    let speed = (number.abs() / 200.0).max((entry.usual[1] - entry.usual[0]).min(360.0) / 1000.0);
    let reader = NumberReader::new(entry.bounds, entry.unit, short(*number));
    let field = DragValue::new(number)
        .range(least..=most)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(speed)
        .prefix(prefix)
        .suffix(suffix)
        .clip_text(true)
        .custom_formatter(|value, _| short(value))
        .custom_parser(|text| reader.read(text));
    let response = ui.add_sized([width, ui.spacing().interact_size.y], field);
    reader.explain(ui);
    response
}

/// Four digits, which fit a box.
fn short(value: f64) -> String {
    let rounded = |value: f64| format!("{value:.3e}").parse().unwrap_or(value);
    match value.abs() {
        1e6.. => format!("{}M", rounded(value / 1e6)),
        1e4.. => format!("{}k", rounded(value / 1e3)),
        0.0 | 1e-3.. => rounded(value).to_string(),
        _ => format!("{value:.1e}"),
    }
}

fn slider(ui: &mut Ui, name: &str, entry: &Entry, is_whole: bool, value: &mut Json) {
    let mut now = channels(value).first().copied().unwrap_or(0.0);
    // Its ends take in a scene of any scale, and keep still while it is held.
    let id = ui.scope_id().with("ends");
    let held = ui.data(|data| data.get_temp(id));
    let [low, high]: [f64; 2] =
        held.unwrap_or([entry.usual[0].min(2.0 * now), entry.usual[1].max(2.0 * now)]);
    let [low, high] = [low.max(entry.bounds.0), high.min(entry.bounds.1)];
    let width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    ui.spacing_mut().slider_width = width.max(10.0);
    let slider = egui::Slider::new(&mut now, low..=high)
        .show_value(false)
        .clamping(egui::SliderClamping::Edits)
        .logarithmic(low >= 0.0 && entry.usual[1] > 50.0 && entry.unit != "°")
        .smallest_positive(if is_whole || high > 1e3 { 1.0 } else { 1e-3 });
    let response = ui.add(slider);
    ui.data_mut(|data| match response.is_pointer_button_down_on() {
        true => drop(data.insert_temp(id, [low, high])),
        false => data.remove::<[f64; 2]>(id),
    });
    let written = |now: f64| number(if is_whole { now.round() } else { now });
    edit(&response.on_hover_text(entry.tip), name, value, || written(now));

    let suffix = if entry.unit.starts_with(char::is_alphabetic) {
        format!(" {}", entry.unit)
    } else {
        entry.unit.into()
    };
    let response = number_box(ui, NUMBER_WIDTH, ["", &suffix], entry, &mut now);
    edit(&response, name, value, || written(now));
}

fn components(ui: &mut Ui, name: &str, entry: &Entry, axes: &[&str], value: &mut Json) {
    let mut numbers = channels(value);
    numbers.resize(axes.len(), value.as_f64().unwrap_or(1.0));
    ui.spacing_mut().item_spacing.x = 2.0;
    let width = ui.available_width() / axes.len() as f32 - 2.0;
    ui.spacing_mut().interact_size.x = width;
    for (index, axis) in axes.iter().enumerate() {
        let response = number_box(ui, width, ["", ""], entry, &mut numbers[index]);
        let response = response.on_hover_text(format!("{axis} {}", entry.unit));
        edit(&response, &format!("{name} {axis}"), value, || {
            numbers.iter().copied().map(number).collect()
        });
    }
}

fn color(ui: &mut Ui, name: &str, entry: &Entry, value: &mut Json) {
    let before = channels(value);
    let bytes = rgba(&before);
    ui.spacing_mut().interact_size.x = SWATCH_WIDTH;
    let mut rgb = [bytes[0], bytes[1], bytes[2]];
    let mut response = ui.color_edit_button_srgb(&mut rgb);
    let width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let hex = format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]);
    let typed = typed(ui, &format!("{name} in hex"), &hex, width.max(0.0));
    let has_alpha = !["background", "ambient"].contains(&entry.name);
    let share = |byte: u8| (f64::from(byte) / 0.255).round() / 1000.0;
    let mut after = before.clone();
    after.resize(before.len().max(3), 1.0);
    if let Some(typed) = typed.as_deref().and_then(from_hex) {
        rgb = [typed[0], typed[1], typed[2]];
        if let Some(&alpha) = typed.get(3).filter(|_| has_alpha) {
            after.splice(3.., [share(alpha)]);
        }
        response.mark_changed();
    } else if let Some(text) = typed {
        typed::refuse(ui, &text, "3, 4, 6 or 8 hex digits, such as #ff8800");
    }
    let model = value.clone();
    edit(&response, name, value, || {
        (0..3).for_each(|index| after[index] = share(rgb[index]));
        like(&model, &after)
    });
    if !has_alpha {
        return;
    }
    // A dense effect's alpha is finer than a byte.
    let mut alpha = before.get(3).copied().unwrap_or(1.0);
    ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
    let response =
        number_box(ui, NUMBER_WIDTH, ["α ", ""], entry, &mut alpha).on_hover_text("Opacity");
    edit(&response, &format!("{name} alpha"), value, || {
        after[..3]
            .iter()
            .map(|channel| (channel * 1e3).round() / 1e3)
            .chain([alpha])
            .map(number)
            .collect()
    });
}

/// What has been typed in place of `now`, once typing ends. On the way it may mean anything.
pub fn typed(ui: &mut Ui, name: &str, now: &str, width: f32) -> Option<String> {
    let id = ui.scope_id().with("typed");
    let mut text: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| now.into());
    let size = [width, ui.spacing().interact_size.y];
    let response = ui.add_sized(size, egui::TextEdit::singleline(&mut text));
    name_for_readers(&response, name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    (text != now && !ui.input(|input| input.key_pressed(egui::Key::Escape))).then_some(text)
}

/// Whether the user has chosen `other`, which ends the list.
pub fn choice(
    ui: &mut Ui,
    entry: &Entry,
    names: &[impl AsRef<str>],
    other: Option<&str>,
    value: &mut Json,
) -> bool {
    let now = value.as_str().unwrap_or_default().to_owned();
    let list = egui::ComboBox::from_id_salt("choice")
        .width(ui.available_width())
        .truncate()
        .selected_text(&now);
    let shown = list.show_ui(ui, |ui| {
        for name in names.iter().map(AsRef::as_ref) {
            if ui.selectable_label(name.eq_ignore_ascii_case(&now), name).clicked() {
                *value = name.into();
            }
        }
        other.is_some_and(|other| ui.selectable_label(false, other).clicked())
    });
    name_for_readers(&shown.response, entry.name);
    shown.inner == Some(true)
}

/// A list of some of `names`.
fn ticks(ui: &mut Ui, names: &[impl AsRef<str>], value: &mut Json) {
    let mut listed = value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    ui.vertical(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        for name in names.iter().map(AsRef::as_ref) {
            let mut is_listed = listed.iter().any(|own| own == name);
            if ui.checkbox(&mut is_listed, name).changed() {
                listed.retain(|own| own != name);
                listed.extend(is_listed.then(|| name.into()));
                *value = listed.clone().into();
            }
        }
    });
}

/// Short enough to read in a file, and whole where it can be.
pub fn number(value: f64) -> Json {
    if value.fract() == 0.0 && value.abs() < 9e18 {
        return json!(value as i64);
    }
    json!(format!("{value:.6e}").parse().unwrap_or(value))
}

/// Names a widget that has no text of its own, for screen readers.
pub fn name_for_readers(response: &Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
}
