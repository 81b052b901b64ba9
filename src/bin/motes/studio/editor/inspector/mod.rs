//! The inspector: the scene's parts as a list, and every key of the selected one.
//!
//! It is drawn from the format's table of keys and edits plain values, which the document then
//! carries into the file's text. So a new key needs no code here.

mod curve;
mod drivers;
mod leaves;
mod links;
mod listing;
mod parameters;
mod parts;
mod rows;
mod selection;
mod tables;
mod thumbnails;

use std::path::Path;

use egui::Ui;
use motes::Scene;
use motes::scene::Camera;
use motes::scene::format;
use serde_json::{Value as Json, json};

pub use self::drivers::parameter_in;
pub use self::leaves::name_for_readers;
use self::listing::Listing;
use self::rows::Rows;
pub use self::rows::set;
pub use self::selection::{Grip, List, Selection};
use self::thumbnails::Thumbnails;
pub use self::thumbnails::texture;
use super::document::Culprit;
use crate::args::has_extension;

/// The files that an emitter takes, by the key that they go to.
pub const FILES: [(&str, &[&str]); 3] =
    [("sprite", format::IMAGES), ("points", format::POINTS), ("position", format::MESHES)];

pub struct Inspector {
    pub selection: Selection,
    /// None until the user has picked something.
    pub grip: Option<Grip>,
    pub listing: Listing,
    pub thumbnails: Thumbnails,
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

impl Inspector {
    /// It starts at the first fault, or else at the first emitter.
    pub fn new(culprits: &[Culprit]) -> Self {
        let selection = culprits
            .first()
            .map_or(Selection::Part(List::Emitter, 0), |own| Selection::showing(own).0);
        Self {
            selection,
            grip: None,
            listing: Listing::default(),
            thumbnails: Thumbnails::default(),
        }
    }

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
        self.listing.search_box(ui);
        let own = faults().filter(|(part, _)| *part == self.selection);
        let request = self.keys(ui, scene, own.filter_map(|(_, key)| Some(key?.into())).collect());
        let Some(change) = change else { return request };
        let extensions = match &change {
            parts::Change::Add(_, part) if part["kind"] == "heightfield" => Some(format::IMAGES),
            parts::Change::Add(_, part) if part["kind"] == "grid" => Some(format::GRIDS),
            _ => None,
        };
        self.grip = (!matches!(change, parts::Change::Remove)).then_some(Grip::Whole);
        if !matches!(change, parts::Change::Select(_)) {
            self.listing.forget_order();
        }
        parts::apply(change, scene.as_object_mut()?, &mut self.selection);
        match (self.selection, extensions) {
            (Selection::Part(list, index), Some(extensions)) => {
                Some(FileRequest { extensions, part: (list, index), path: vec!["file"] })
            }
            _ => request,
        }
    }

    fn keys(&mut self, ui: &mut Ui, scene: &mut Json, faulty: Vec<String>) -> Option<FileRequest> {
        let before = scene.clone();
        let mut names = links::names(scene, List::Emitter);
        if let Selection::Part(List::Emitter, index) = self.selection {
            names.retain(|name| scene["emitter"][index]["name"] != **name);
        }
        self.listing.follow(scene, self.selection);
        let is_searching = self.listing.is_searching();
        let mut rows =
            Rows::new((&mut self.listing, &self.thumbnails), names, parameters::all(scene), faulty);
        let area = egui::ScrollArea::vertical().id_salt(self.selection).auto_shrink(false);
        area.show(ui, |ui| {
            let can_edit = self.selection == Selection::Scene;
            if (can_edit || scene.get("parameters").is_some()) && !is_searching {
                egui::CollapsingHeader::new(egui::RichText::new("Parameters").strong())
                    .default_open(true)
                    .show_unindented(ui, |ui| parameters::show(ui, scene, can_edit));
                ui.separator();
            }
            ui.push_id(self.selection, |ui| tables::show(ui, &mut rows, scene, self.selection));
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
