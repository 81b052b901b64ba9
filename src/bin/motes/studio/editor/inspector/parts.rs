//! The list of a scene's parts, and the buttons that change it.

use egui::Ui;
use motes::scene::format::{self, Tagged};
use serde_json::{Map, Value as Json, json};

use super::selection::{List, Selection};
use super::{leaves, links, rows};

/// What a click in the list or on its buttons asks for.
pub enum Change {
    Select(Selection),
    Add(List, Json),
    Copy,
    Remove,
    MoveTo(usize),
}

pub fn show(
    ui: &mut Ui,
    root: &mut Map<String, Json>,
    selection: &mut Selection,
    faulty: &[Selection],
) -> Option<Change> {
    if let Selection::Part(list, index) = *selection {
        // Undo may have taken the part away.
        let last = list.of(root).len().checked_sub(1);
        *selection = last.map_or(Selection::Scene, |last| Selection::Part(list, index.min(last)));
    }
    let has_domain = root.get("domain").is_some_and(Json::is_object);
    if *selection == Selection::Domain && !has_domain {
        *selection = Selection::Scene;
    }
    let (selection, mut clicked) = (*selection, None);
    ui.horizontal(|ui| {
        let wholes = [
            (Selection::Scene, "Scene", "Gravity, background, loop and HDR"),
            (Selection::Camera, "Camera", "Where the scene is seen from"),
            (Selection::Domain, "Domain", "The box in which matter moves"),
        ];
        for (whole, name, tip) in wholes.into_iter().take(2 + usize::from(has_domain)) {
            let name = rows::marked(ui, name, faulty.contains(&whole));
            if ui.selectable_label(selection == whole, name).on_hover_text(tip).clicked() {
                clicked = Some(whole);
            }
        }
    });
    let height = (ui.available_height() / 4.0).max(44.0);
    egui::ScrollArea::vertical()
        .id_salt("parts")
        .max_height(height)
        .auto_shrink([false, true])
        .show(ui, |ui| {
            for list in List::ALL {
                let parts =
                    root.get_mut(list.key()).and_then(Json::as_array_mut).into_iter().flatten();
                for (index, part) in parts.filter_map(Json::as_object_mut).enumerate() {
                    let shown = ui.push_id((list, index), |ui| {
                        row(ui, part, (list, index), selection, faulty)
                    });
                    clicked = clicked.or(shown.inner.then_some(Selection::Part(list, index)));
                }
            }
        });
    let mut change = clicked.map(Change::Select);
    rows::line(ui, |ui| change = buttons(ui, root, selection).or(change.take()));
    change
}

/// Returns whether it was clicked.
fn row(
    ui: &mut Ui,
    part: &mut Map<String, Json>,
    (list, index): (List, usize),
    selection: Selection,
    faulty: &[Selection],
) -> bool {
    let (name, mut is_clicked) = (list.name(index, part), false);
    rows::line(ui, |ui| {
        let mut is_on = part.get("mute") != Some(&Json::Bool(true));
        let switch =
            ui.add(egui::Checkbox::without_text(&mut is_on)).on_hover_text("Untick to mute it");
        leaves::name_for_readers(&switch, &format!("{name} is on"));
        if switch.changed() {
            rows::set(part, "mute", (!is_on).then_some(true.into()));
        }
        let this = Selection::Part(list, index);
        let label = rows::marked(ui, &name, faulty.contains(&this));
        let mut button = egui::Button::selectable(selection == this, label).truncate();
        if selection == this && faulty.contains(&this) {
            // Red is hard to read on the selection's blue.
            button = button.fill(ui.visuals().error_fg_color.gamma_multiply(0.2));
        }
        let button = button.right_text(egui::RichText::new(list.key()).small());
        is_clicked =
            ui.add_sized([ui.available_width(), ui.spacing().interact_size.y], button).clicked();
    });
    is_clicked
}

fn buttons(ui: &mut Ui, root: &Map<String, Json>, selection: Selection) -> Option<Change> {
    let mut change = None;
    ui.menu_button("Add", |ui| {
        if ui.button("Emitter").clicked() {
            change = Some(Change::Add(List::Emitter, new_emitter(root)));
        }
        for (label, list, tagged) in [
            ("Field", List::Field, &format::FIELD),
            ("Collider", List::Collider, &format::COLLIDER),
            ("Light", List::Light, &format::LIGHT),
        ] {
            ui.menu_button(label, |ui| {
                if let Some(part) = choose_kind(ui, tagged) {
                    change = Some(Change::Add(list, placed_in_view(part, root)));
                }
            });
        }
        if ui.button("Prop").clicked() {
            change = Some(Change::Add(
                List::Prop,
                placed_in_view(json!({ "mesh": "cube", "scale": 1 }), root),
            ));
        }
    });
    let part =
        if let Selection::Part(list, index) = selection { Some((list, index)) } else { None };
    let (list, index) = part.unwrap_or((List::Emitter, 0));
    let length = list.of(root).len();
    for (label, tip, is_possible, own) in [
        ("Copy", "Adds a copy of it", true, Change::Copy),
        (
            "Remove",
            "A scene keeps one emitter",
            list != List::Emitter || length > 1,
            Change::Remove,
        ),
        ("Up", "Earlier in the paint order", index > 0, Change::MoveTo(index.saturating_sub(1))),
        ("Down", "Later in the paint order", index + 1 < length, Change::MoveTo(index + 1)),
    ] {
        let button = ui.add_enabled(part.is_some() && is_possible, egui::Button::new(label));
        if button.on_hover_text(tip).clicked() {
            change = Some(own);
        }
    }
    change
}

pub fn apply(change: Change, root: &mut Map<String, Json>, selection: &mut Selection) {
    match (change, *selection) {
        (Change::Select(other), _) => *selection = other,
        (Change::Add(list, part), _) => *selection = insert(root, list, list.of(root).len(), part),
        (Change::Copy, Selection::Part(list, index)) => {
            *selection = insert(root, list, index + 1, list.of(root)[index].clone());
        }
        (Change::MoveTo(other), Selection::Part(list, index)) => {
            list.of_mut(root).swap(index, other);
            *selection = Selection::Part(list, other);
        }
        (Change::Remove, Selection::Part(list, index)) => {
            let removed = list.of_mut(root).remove(index);
            if list.of(root).is_empty() {
                root.shift_remove(list.key());
            }
            if let Some(name) = removed["name"].as_str().filter(|_| list == List::Emitter) {
                links::rename(root, name, None);
            }
        }
        (_, Selection::Scene | Selection::Camera | Selection::Domain) => {}
    }
}

fn insert(root: &mut Map<String, Json>, list: List, index: usize, mut part: Json) -> Selection {
    if let Some(name) = part.get("name").and_then(Json::as_str) {
        part["name"] = unused_name(name, list.of(root)).into();
    }
    list.of_mut(root).insert(index, part);
    Selection::Part(list, index)
}

fn choose_kind(ui: &mut Ui, tagged: &'static Tagged) -> Option<Json> {
    let mut chosen = None;
    for variant in tagged.variants {
        if ui.button(variant.name).on_hover_text(variant.tip).clicked() {
            let mut part = Map::new();
            rows::set_variant(&mut part, tagged, variant);
            chosen = Some(part.into());
        }
    }
    chosen
}

/// The camera's target, and about how many units it sees there.
fn in_view(root: &Map<String, Json>) -> ([f64; 3], f64) {
    let camera = root.get("camera").unwrap_or(&Json::Null);
    let point = |key: &str, z: f64| {
        let written = camera[key].pointer("/0/value").unwrap_or(&camera[key]);
        serde_json::from_value(written.clone()).unwrap_or([0.0, 0.0, z])
    };
    let (eye, target): ([f64; 3], [f64; 3]) = (point("eye", 1.0), point("target", 0.0));
    let distance = motes::glam::DVec3::from(eye).distance(target.into());
    (target, camera["height"].as_f64().unwrap_or(distance))
}

/// To two digits.
fn rough(length: f64) -> Json {
    leaves::number(format!("{length:.1e}").parse().unwrap_or(length))
}

/// A plane stays the floor, and a sun has no place. The others go where the camera looks, and take a part of the picture.
fn placed_in_view(mut part: Json, root: &Map<String, Json>) -> Json {
    let (target, seen) = in_view(root);
    if part["kind"] != "plane" && part["kind"] != "sun" && target != [0.0; 3] {
        part["center"] = json!(target.map(leaves::number));
    }
    for key in ["radius", "half_length", "half_size", "scale"] {
        let length = rough(seen / 12.0);
        match part.get_mut(key) {
            Some(Json::Array(sides)) => sides.fill(length),
            Some(own) => *own = length,
            None => {}
        }
    }
    part
}

/// One that shows at once, at the scale of what the camera sees.
fn new_emitter(root: &Map<String, Json>) -> Json {
    let (target, seen) = in_view(root);
    json!({
        "name": "emitter",
        "rate": 500,
        "life": 2,
        "position": target.map(leaves::number),
        "velocity": [0, rough(seen / 5.0), 0],
        "spread": 30,
        "fade": 1,
        "sprite": "glow",
        "size": rough(seen / 40.0),
        "size_unit": "world",
        "blend": "add",
    })
}

fn unused_name(name: &str, parts: &[Json]) -> String {
    let is_free = |name: &String| parts.iter().all(|part| part["name"] != **name);
    let stem = name
        .rsplit_once(' ')
        .filter(|(_, end)| end.parse::<u32>().is_ok())
        .map_or(name, |(stem, _)| stem);
    let numbered = (2..).map(|number| format!("{stem} {number}"));
    [name.into()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}
