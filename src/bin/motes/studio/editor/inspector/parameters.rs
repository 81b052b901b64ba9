//! A slider for each of a scene's parameters.

use egui::Ui;
use motes::scene::format::{Bounds, DRIVER, Entry, Kind, Presence};
use serde_json::{Map, Value as Json, json};

use super::drivers::kind_of;
use super::leaves::{self, name_for_readers};
use super::rows::{self, BUTTON_WIDTH, LABEL_WIDTH};
use crate::studio::typed::refuse;

/// The names of those in `scene`, each with its default.
pub fn all(scene: &Json) -> Map<String, Json> {
    scene["parameters"].as_object().cloned().unwrap_or_default()
}

/// Visits every value within `value` that names the parameter `name`, until `visit` says to stop.
fn any_use(value: &mut Json, name: &str, visit: &mut impl FnMut(&mut Json) -> bool) -> bool {
    match value {
        _ if value["parameter"] == name => visit(value),
        Json::Object(table) => table.values_mut().any(|own| any_use(own, name, visit)),
        Json::Array(all) => all.iter_mut().any(|own| any_use(own, name, visit)),
        _ => false,
    }
}

/// Their rows. With `can_edit`, they can also be named, added and removed.
pub fn show(ui: &mut Ui, scene: &mut Json, can_edit: bool) {
    let (before, mut after) = (all(scene), Map::new());
    for (index, (name, value)) in before.iter().enumerate() {
        let (mut new_name, mut value) = (Some(name.clone()), value.clone());
        ui.push_id(("parameter", index), |ui| {
            rows::line(ui, |ui| {
                if !can_edit {
                    label(ui, name);
                } else if let Some(typed) =
                    leaves::typed(ui, &format!("name of {name}"), name, LABEL_WIDTH)
                {
                    if typed.is_empty() || before.contains_key(&typed) {
                        refuse(ui, &typed, "a name that no other parameter has");
                    } else {
                        any_use(scene, name, &mut |own| {
                            own["parameter"] = typed.as_str().into();
                            false
                        });
                        new_name = Some(typed);
                    }
                }
                slider(ui, name, &mut value);
                if can_edit {
                    let is_used = any_use(scene, name, &mut |_| true);
                    let remove = ui.add_enabled(!is_used, egui::Button::new("×"));
                    name_for_readers(&remove, &format!("remove {name}"));
                    new_name.take_if(|_| {
                        remove.on_disabled_hover_text("A key takes its value from it").clicked()
                    });
                }
            })
        });
        after.extend(new_name.map(|name| (name, value)));
    }
    if can_edit {
        add(ui, &mut after);
    }
    if let Some(root) = scene.as_object_mut().filter(|_| after != before) {
        rows::set(root, "parameters", (!after.is_empty()).then(|| after.into()));
    }
}

fn label(ui: &mut Ui, name: &str) {
    let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
        ui.set_width(LABEL_WIDTH);
        ui.add(egui::Label::new(name).truncate().selectable(false));
    });
}

fn slider(ui: &mut Ui, name: &str, value: &mut Json) {
    let kind = *kind_of(value);
    let bounds = if matches!(kind, Kind::Color) { Bounds(0.0, 1.0, "") } else { Bounds::ANY };
    let tip = "A parameter's default, which a game or --set can change";
    let entry = Entry {
        name: "parameter",
        presence: Presence::Required,
        bounds,
        usual: [0.0, 2.0],
        tip,
        ..DRIVER[1]
    };
    let width = (ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x).max(0.0);
    ui.allocate_ui_with_layout(
        egui::vec2(width, ui.spacing().interact_size.y),
        *ui.layout(),
        |ui| {
            ui.set_width(width);
            leaves::show_named(ui, name, kind, &entry, value);
        },
    );
}

fn add(ui: &mut Ui, parameters: &mut Map<String, Json>) {
    ui.menu_button("Add a parameter", |ui| {
        for (label, stem, default) in [
            ("A number", "power", json!(1)),
            ("A vector", "direction", json!([0, 1, 0])),
            ("A colour", "tint", json!("#ffffff")),
        ] {
            if ui.button(label).clicked() {
                let mut names =
                    [stem.into()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
                let name = names.find(|name: &String| !parameters.contains_key(name));
                parameters.extend(name.map(|name| (name, default)));
            }
        }
    });
}
