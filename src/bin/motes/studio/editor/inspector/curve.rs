//! The editor of curves and gradients: a picture whose keys can be dragged, and the selected key's rows.

use egui::emath::RectTransform;
use egui::{Color32, Pos2, Rect, Sense, Ui, pos2, vec2};
use motes::scene::format::{self, Bounds, Entry, Kind};
use serde_json::{Map, Value as Json, json};

use super::leaves::{channels, like, name_for_readers, number, rgba};

const HINT: &str =
    "Drag a key to move it. Double-click to add one, and right-click one to remove it.";
const AXES: [Color32; 3] = [Color32::LIGHT_RED, Color32::LIGHT_GREEN, Color32::LIGHT_BLUE];
const STEPS: u16 = 96;
/// A camera that another tool has baked has a key for every frame.
const MOST_HANDLES: usize = 100;

#[derive(Clone, Default)]
struct State {
    selected: usize,
    /// The times and values in sight, while a key is held.
    held: Option<Rect>,
}

fn time(key: &Json) -> f64 {
    key["time"].as_f64().unwrap_or(0.0)
}

/// The low and the high end of a key's value.
fn ends(key: &Json) -> [Vec<f64>; 2] {
    ["min", "max"].map(|end| channels(key["value"].get(end).unwrap_or(&key["value"])))
}

fn first_channel(key: &Json) -> [f64; 2] {
    ends(key).map(|end| end.first().copied().unwrap_or(0.0))
}

fn ends_at(keys: &[Json], now: f64) -> [Vec<f64>; 2] {
    let passed = keys.partition_point(|key| time(key) <= now);
    let [from, to] =
        [passed.saturating_sub(1), passed.min(keys.len() - 1)].map(|index| &keys[index]);
    let share =
        if time(to) > time(from) { (now - time(from)) / (time(to) - time(from)) } else { 0.0 };
    let share = format::eased(from["ease"].as_str().unwrap_or_default(), share);
    let (from, to) = (ends(from), ends(to));
    [0, 1].map(|end| {
        let channel = |own: &Vec<f64>, index: usize| own.get(index).copied().unwrap_or(1.0);
        let mix =
            |index| channel(&from[end], index) * (1.0 - share) + channel(&to[end], index) * share;
        (0..from[end].len().max(to[end].len())).map(mix).collect()
    })
}

/// `entry` has the kind of the keys' values. `show_key` draws the rows of the selected one.
pub fn show(
    ui: &mut Ui,
    entry: &Entry,
    keys: &mut Vec<Json>,
    (times, most): (Bounds, usize),
    show_key: impl FnOnce(&mut Ui, &mut Map<String, Json>, [Entry; 3]),
) {
    if keys.is_empty() || !keys.iter().all(Json::is_object) {
        return;
    }
    let id = ui.scope_id().with("curve");
    let mut state: State = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let (Kind::Varied { of: &leaf, .. } | leaf) = entry.kind;
    let is_color = matches!(leaf, Kind::Color);
    let size = vec2((ui.available_width() - 6.0).max(20.0), if is_color { 36.0 } else { 84.0 });
    let (frame, canvas) = ui.allocate_exact_size(size, Sense::click());
    let seen = state.held.take().unwrap_or_else(|| in_sight(keys, times));
    // Values rise, and the screen's y falls.
    let inner = frame.shrink(7.0);
    let to_screen =
        RectTransform::from_to(seen, Rect { min: inner.left_bottom(), max: inner.right_top() });
    if is_color {
        paint_gradient(ui, keys, to_screen)
    } else {
        paint_curve(ui, keys, frame, to_screen)
    };

    let room = |keys: &[Json], index: usize| {
        let gap = f64::from(seen.width()) / 1000.0;
        let least = index.checked_sub(1).map_or(times.0, |earlier| time(&keys[earlier]) + gap);
        Bounds(
            least,
            keys.get(index + 1).map_or(times.1, |later| time(later) - gap).max(least),
            times.2,
        )
    };
    let lift = |key: &mut Json, to: Pos2| {
        if matches!(leaf, Kind::Number) {
            let [low, high] = first_channel(key);
            let rise = (rounded(to.y, seen.height()) - low.midpoint(high))
                .max(entry.bounds.0 - low.max(entry.bounds.0))
                .min(entry.bounds.1 - high.min(entry.bounds.1));
            raise(&mut key["value"], rise);
        }
    };
    let (mut removed, mut pressed) = (None, None);
    for index in 0..keys.len().min(MOST_HANDLES) {
        let [low, high] = first_channel(&keys[index]);
        let mut at = to_screen * pos2(time(&keys[index]) as f32, low.midpoint(high) as f32);
        if !matches!(leaf, Kind::Number) {
            at.y = inner.bottom();
        }
        let handle = ui.interact(
            Rect::from_center_size(at, vec2(14.0, 14.0)),
            id.with(index),
            Sense::click_and_drag(),
        );
        name_for_readers(&handle, &format!("{} key {index}", entry.name));
        if handle.is_pointer_button_down_on() || handle.clicked() {
            (pressed, state.held) = (Some(index), Some(seen));
        }
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            let (to, Bounds(least, most, _)) = (to_screen.inverse() * pointer, room(keys, index));
            keys[index]["time"] = number(rounded(to.x, seen.width()).clamp(least, most));
            lift(&mut keys[index], to);
        }
        removed = removed.or(Some(index).filter(|_| handle.secondary_clicked() && keys.len() > 1));
        let fill = if index == state.selected {
            ui.visuals().selection.stroke.color
        } else {
            Color32::DARK_GRAY
        };
        ui.painter().circle(
            at,
            if handle.hovered() { 6.0 } else { 4.5 },
            fill,
            (1.0, Color32::WHITE),
        );
    }
    name_for_readers(&canvas, &format!("{} curve", entry.name));
    if let Some(pointer) =
        canvas.interact_pointer_pos().filter(|_| canvas.double_clicked() && keys.len() < most)
    {
        let to = to_screen.inverse() * pointer;
        state.selected = insert(keys, rounded(to.x, seen.width()).clamp(times.0, times.1));
        lift(&mut keys[state.selected], to);
    }
    canvas.on_hover_text(HINT);
    removed.map(|index| keys.remove(index));

    if pressed.is_some_and(|index| index != state.selected) {
        // What is being typed goes to the key that it was typed for, before the selection moves.
        ui.memory_mut(|memory| memory.stop_text_input());
        ui.ctx().request_repaint();
    }
    state.selected = state.selected.min(keys.len() - 1);
    let (bounds, unit) =
        (room(keys, state.selected), if times == Bounds::SECONDS { "s" } else { "" });
    if let Json::Object(key) = &mut keys[state.selected] {
        let [time, value, ease] = [0, 1, 2].map(|index| format::KEY[index]);
        let time = Entry { bounds, unit, usual: [seen.left().into(), seen.right().into()], ..time };
        let value =
            Entry { name: value.name, presence: value.presence, example: value.example, ..*entry };
        show_key(ui, key, [time, value, ease]);
    }
    state.selected = pressed.unwrap_or(state.selected);
    ui.data_mut(|data| data.insert_temp(id, state));
}

/// To about a thousandth of `span`.
fn rounded(value: f32, span: f32) -> f64 {
    let steps = 10_f64.powf(2.0 - f64::from(span).log10().floor());
    (f64::from(value) * steps).round() / steps
}

fn raise(value: &mut Json, rise: f64) {
    match value {
        Json::Object(range) => range.values_mut().for_each(|end| raise(end, rise)),
        _ => {
            *value = value
                .as_f64()
                .map_or(value.clone(), |own| number(((own + rise) * 1e9).round() / 1e9))
        }
    }
}

/// Adds a key that leaves the curve as it is, and gives its index.
fn insert(keys: &mut Vec<Json>, now: f64) -> usize {
    let index = keys.partition_point(|key| time(key) < now);
    if keys.get(index).is_some_and(|key| time(key) == now) {
        return index;
    }
    let mut value = keys[index.saturating_sub(1)]["value"].clone();
    let [low, high] = ends_at(keys, now)
        .map(|end| end.iter().map(|own| (own * 1e4).round() / 1e4).collect::<Vec<_>>());
    match &mut value {
        Json::Object(range) => {
            for (name, end) in [("min", low), ("max", high)] {
                range.entry(name).and_modify(|old| *old = like(old, &end));
            }
        }
        plain => *plain = like(plain, &low),
    }
    keys.insert(index, json!({ "time": number(now), "value": value }));
    index
}

fn in_sight(keys: &[Json], times: Bounds) -> Rect {
    let mut seen = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    for key in keys {
        seen.extend_with_x(time(key) as f32 * if times == Bounds::SECONDS { 1.25 } else { 1.0 });
        ends(key).concat().into_iter().for_each(|value| seen.extend_with_y(value as f32));
    }
    seen
}

fn samples(keys: &[Json], seen: Rect) -> Vec<(f32, [Vec<f64>; 2])> {
    let times =
        (0..=STEPS).map(|step| egui::lerp(seen.x_range(), f32::from(step) / f32::from(STEPS)));
    times.map(|now| (now, ends_at(keys, now.into()))).collect()
}

fn paint_curve(ui: &Ui, keys: &[Json], frame: Rect, to_screen: RectTransform) {
    let (painter, seen) = (ui.painter_at(frame), *to_screen.from());
    painter.rect_filled(frame, 3.0, ui.visuals().extreme_bg_color);
    painter.hline(frame.x_range(), (to_screen * Pos2::ZERO).y, (1.0, Color32::from_gray(60)));
    let (font, ink) = (egui::FontId::proportional(10.0), ui.visuals().weak_text_color());
    painter.text(
        // Below the top, where a curve often runs.
        frame.center_top() + vec2(0.0, 11.0),
        egui::Align2::CENTER_TOP,
        format!("{} to {}", seen.top(), seen.bottom()),
        font,
        ink,
    );
    let samples = samples(keys, seen);
    let count = samples[0].1[0].len().min(AXES.len());
    for (end, channel) in (0..2).flat_map(|end| (0..count).map(move |channel| (end, channel))) {
        let point = |(now, ends): &(f32, [Vec<f64>; 2])| {
            Some(to_screen * pos2(*now, *ends[end].get(channel)? as f32))
        };
        let ink = if count == 1 { ui.visuals().strong_text_color() } else { AXES[channel] };
        painter.line(samples.iter().filter_map(point).collect(), (1.5, ink));
    }
}

/// The high ends run along the top, and the low ones along the bottom.
fn paint_gradient(ui: &Ui, keys: &[Json], to_screen: RectTransform) {
    let bar = Rect::from_two_pos(to_screen.to().min, to_screen.to().max);
    egui::color_picker::show_color_at(ui.painter(), Color32::TRANSPARENT, bar);
    let mut mesh = egui::Mesh::default();
    for (step, (now, ends)) in (0..).zip(samples(keys, *to_screen.from())) {
        for (end, y) in ends.iter().zip([bar.bottom(), bar.top()]) {
            let [r, g, b, a] = rgba(end);
            mesh.colored_vertex(
                pos2((to_screen * pos2(now, 0.0)).x, y),
                Color32::from_rgba_unmultiplied(r, g, b, a),
            );
        }
        if step > 0 {
            mesh.add_triangle(2 * step - 2, 2 * step - 1, 2 * step);
            mesh.add_triangle(2 * step - 1, 2 * step, 2 * step + 1);
        }
    }
    ui.painter().add(mesh);
}
