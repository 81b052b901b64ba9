//! The inspector: the scene's parts as a list, and every key of the selected one.
//!
//! It is drawn from the format's table of keys and edits plain values, which the document then
//! carries into the file's text. So a new key needs no code here.

mod curve;
mod drivers;
mod leaves;
mod links;
mod parameters;
mod parts;
mod rows;
mod selection;

use std::path::Path;

use egui::Ui;
use motes::Scene;
use motes::scene::Camera;
use motes::scene::format::{self, Entry, Kind};
use serde_json::{Map, Value as Json, json};

use self::rows::Rows;
pub use self::selection::{List, Selection};
use super::document::Culprit;
use crate::args::has_extension;

/// The files that an emitter takes, by the key that they go to.
pub const FILES: [(&str, &[&str]); 3] =
    [("sprite", format::IMAGES), ("points", format::POINTS), ("position", format::MESHES)];

pub struct Inspector {
    pub selection: Selection,
}

/// A key that waits for the user to choose a file.
pub struct FileRequest {
    pub extensions: &'static [&'static str],
    part: (List, usize),
    /// The keys that lead to it from the part.
    path: Vec<&'static str>,
}

impl FileRequest {
    pub fn answer(&self, scene: &mut Json, name: String) {
        let before = scene.clone();
        let (list, index) = self.part;
        let Some((&key, tables)) = self.path.split_last() else { return };
        let pointer =
            tables.iter().fold(format!("/{}/{index}", list.key()), |own, key| own + "/" + key);
        let Some(table) = scene.pointer_mut(&pointer).and_then(Json::as_object_mut) else { return };
        let value =
            if key == "position" { json!({ "shape": "mesh", "file": name }) } else { name.into() };
        table.insert(key.into(), value);
        links::follow(&before, scene, Selection::Part(list, index));
    }
}

impl Default for Inspector {
    fn default() -> Self {
        Self { selection: Selection::Part(List::Emitter, 0) }
    }
}

impl Inspector {
    /// Gives a mesh at `path` to the selected prop, and any other file to the selected emitter, or else
    /// the first, if emitters take its kind.
    pub fn take_dropped(&self, scene: &mut Json, path: &Path, name: String) -> bool {
        let (part, keys) = match self.selection {
            Selection::Part(List::Prop, index) if has_extension(path, format::MESHES) => {
                ((List::Prop, index), &[("mesh", format::MESHES)][..])
            }
            Selection::Part(List::Emitter, index) => ((List::Emitter, index), &FILES[..]),
            _ => ((List::Emitter, 0), &FILES[..]),
        };
        let found = keys.iter().find(|(_, extensions)| has_extension(path, extensions));
        found
            .map(|&(key, extensions)| {
                FileRequest { extensions, part, path: vec![key] }.answer(scene, name)
            })
            .is_some()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &mut Json,
        culprits: &[Culprit],
    ) -> Option<FileRequest> {
        let faults = || culprits.iter().map(Selection::showing);
        let faulty: Vec<Selection> = faults().map(|(part, _)| part).collect();
        let change = parts::show(ui, scene.as_object_mut()?, &mut self.selection, &faulty);
        if change.is_some() {
            // What is being typed goes to the part that it was typed for, before the list changes.
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.ctx().request_repaint();
        }
        ui.separator();
        let own = faults().filter(|(part, _)| *part == self.selection);
        let request = self.keys(ui, scene, own.filter_map(|(_, key)| Some(key?.into())).collect());
        let Some(change) = change else { return request };
        let extensions = match &change {
            parts::Change::Add(_, part) if part["kind"] == "heightfield" => Some(format::IMAGES),
            parts::Change::Add(_, part) if part["kind"] == "grid" => Some(format::GRIDS),
            _ => None,
        };
        parts::apply(change, scene.as_object_mut()?, &mut self.selection);
        match (self.selection, extensions) {
            (Selection::Part(list, index), Some(extensions)) => {
                Some(FileRequest { extensions, part: (list, index), path: vec!["file"] })
            }
            _ => request,
        }
    }

    fn keys(&self, ui: &mut Ui, scene: &mut Json, faulty: Vec<String>) -> Option<FileRequest> {
        let before = scene.clone();
        let mut names = links::names(scene, List::Emitter);
        if let Selection::Part(List::Emitter, index) = self.selection {
            names.retain(|name| scene["emitter"][index]["name"] != **name);
        }
        let mut rows = Rows::new(names, parameters::all(scene), faulty);
        let area = egui::ScrollArea::vertical().id_salt(self.selection).auto_shrink(false);
        area.show(ui, |ui| {
            let can_edit = self.selection == Selection::Scene;
            if can_edit || scene.get("parameters").is_some() {
                egui::CollapsingHeader::new(egui::RichText::new("Parameters").strong())
                    .default_open(true)
                    .show_unindented(ui, |ui| parameters::show(ui, scene, can_edit));
                ui.separator();
            }
            if let Some(root) = scene.as_object_mut() {
                ui.push_id(self.selection, |ui| keys(ui, &mut rows, root, self.selection));
            }
        });
        links::follow(&before, scene, self.selection);
        let Selection::Part(list, index) = self.selection else { return None };
        rows.wanted_file.map(|(path, extensions)| FileRequest {
            extensions,
            part: (list, index),
            path,
        })
    }
}

fn keys(ui: &mut Ui, rows: &mut Rows, root: &mut Map<String, Json>, selection: Selection) {
    match selection {
        Selection::Scene => {
            rows.strays(ui, root, format::ROOT);
            section(ui, rows, root, "world", format::WORLD);
            let is_own = |entry: &&Entry| {
                !matches!(entry.kind, Kind::List { .. } | Kind::Parameters)
                    && !["format", "camera", "world"].contains(&entry.name)
            };
            format::ROOT.iter().filter(is_own).for_each(|entry| rows.entry(ui, root, entry));
        }
        Selection::Camera => section(ui, rows, root, "camera", format::CAMERA),
        Selection::Part(list, index) => {
            let part = root.get_mut(list.key()).and_then(|parts| parts.get_mut(index));
            let Some(part) = part.and_then(Json::as_object_mut) else { return };
            match list {
                List::Emitter => emitter(ui, rows, part),
                List::Field => rows.tagged(ui, part, &format::FIELD),
                List::Collider => rows.tagged(ui, part, &format::COLLIDER),
                List::Light => rows.tagged(ui, part, &format::LIGHT),
                List::Prop => {
                    rows.strays(ui, part, format::PROP);
                    format::PROP
                        .iter()
                        .filter(rows::has_row)
                        .for_each(|entry| rows.entry(ui, part, entry));
                }
            }
        }
    }
}

/// A table that means the same empty as left out.
fn section(
    ui: &mut Ui,
    rows: &mut Rows,
    root: &mut Map<String, Json>,
    key: &str,
    entries: &'static [Entry],
) {
    let before = root.get(key).and_then(Json::as_object).cloned().unwrap_or_default();
    let mut table = before.clone();
    rows.strays(ui, &mut table, entries);
    entries.iter().for_each(|entry| rows.entry(ui, &mut table, entry));
    if table != before {
        root.insert(key.into(), table.into());
    }
}

fn emitter(ui: &mut Ui, rows: &mut Rows, emitter: &mut Map<String, Json>) {
    rows.strays(ui, emitter, format::EMITTER);
    for (heading, entries) in format::emitter_groups() {
        let is_used = entries.iter().any(|entry| emitter.contains_key(entry.name));
        let is_faulty = entries.iter().any(|entry| rows.is_faulty(entry));
        egui::CollapsingHeader::new(rows::marked(ui, heading, is_faulty).strong())
            .id_salt(heading)
            .default_open(is_used)
            .show_unindented(ui, |ui| {
                entries
                    .iter()
                    .filter(rows::has_row)
                    .for_each(|entry| emitter_key(ui, rows, emitter, entry));
            });
    }
}

fn emitter_key(ui: &mut Ui, rows: &mut Rows, emitter: &mut Map<String, Json>, entry: &Entry) {
    let chooses = |key, name: &str| emitter.get(key).is_some_and(|own| links::is(own, name));
    let unit = match entry.name {
        "size" if !links::is_world_sized(emitter) => "px",
        "fade" | "fade_in" if !chooses("fade_unit", "life") => "s",
        _ => entry.unit,
    };
    let lack = match entry.name {
        name if emitter.contains_key(name) => None,
        "parent" if rows.emitters.is_empty() => Some("It needs another emitter with a name"),
        "on" | "max_events" | "inherit_color" | "inherit_normal"
            if !emitter.contains_key("parent") =>
        {
            Some("It needs a parent")
        }
        "texture" if !emitter.contains_key("mesh") => Some("It needs a mesh"),
        _ => None,
    };
    let row =
        ui.add_enabled_ui(lack.is_none(), |ui| rows.entry(ui, emitter, &Entry { unit, ..*entry }));
    if let Some(lack) = lack {
        ui.interact(row.response.rect, ui.scope_id().with(entry.name), egui::Sense::hover())
            .on_hover_text(lack);
    }
}

/// Writes what a steered `camera` has changed of the one in `scene`, whose `values` these are.
pub fn set_camera(values: &mut Json, camera: &Camera, scene: &Scene) {
    let Some(root) = values.as_object_mut() else { return };
    let Some(table) = root.entry("camera").or_insert(json!({})).as_object_mut() else { return };
    let (own, keys) = (&scene.camera, &scene.camera_keys);
    let number = |value: f32| leaves::number(value.into());
    for (key, point) in [("eye", camera.eye), ("target", camera.target)] {
        table.insert(key.into(), json!(point.to_array().map(number)));
    }
    for (key, value, differs) in [
        ("fov", camera.fov, !keys.fov.is_empty()),
        ("height", camera.height, camera.height != own.height || !keys.height.is_empty()),
        ("far", camera.far, camera.far != own.far),
    ] {
        if differs {
            table.insert(key.into(), number(value));
        }
    }
}
