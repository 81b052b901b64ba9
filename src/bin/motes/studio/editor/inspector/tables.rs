//! The rows of the selected part, and an emitter's under their headings.

use egui::Ui;
use motes::scene::format::{self, Entry, Kind};
use serde_json::{Map, Value as Json};

use super::leaves::name_for_readers;
use super::links;
use super::listing::label_of;
use super::rows::{self, Rows};
use super::selection::{List, Selection};

pub fn show(ui: &mut Ui, rows: &mut Rows, scene: &mut Json, selection: Selection) {
    let pointer = if selection == Selection::Camera { String::new() } else { selection.pointer() };
    let Some(table) = scene.pointer_mut(&pointer).and_then(Json::as_object_mut) else { return };
    match (selection, selection.kind()) {
        (Selection::Scene, _) => {
            rows.strays(ui, table, format::ROOT);
            section(ui, rows, table, "world", format::WORLD);
            let is_own = |entry: &&Entry| {
                !matches!(entry.kind, Kind::List { .. } | Kind::Parameters)
                    && !["format", "camera", "world"].contains(&entry.name)
            };
            rows.entries(ui, table, format::ROOT.iter().filter(is_own));
        }
        (Selection::Camera, _) => section(ui, rows, table, "camera", format::CAMERA),
        (Selection::Part(List::Emitter, _), _) => emitter(ui, rows, table),
        (_, Kind::Tagged(tagged)) => rows.tagged(ui, table, tagged),
        (_, Kind::Table(entries)) => {
            rows.strays(ui, table, entries);
            rows.entries(ui, table, entries);
        }
        _ => {}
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
    rows.entries(ui, &mut table, entries);
    if table != before {
        root.insert(key.into(), table.into());
    }
}

fn emitter(ui: &mut Ui, rows: &mut Rows, emitter: &mut Map<String, Json>) {
    rows.strays(ui, emitter, format::EMITTER);
    if rows.listing.is_searching() {
        let found = rows.listing.ordered(format::EMITTER.iter().filter(rows::has_row));
        if found.is_empty() {
            ui.weak("No key of an emitter has these words. The scene, fields and colliders have keys of their own.");
        }
        return found.into_iter().for_each(|entry| emitter_key(ui, rows, emitter, entry));
    }
    let mut groups = Vec::from_iter(format::emitter_groups());
    groups.sort_by_key(|(_, entries)| !entries.iter().any(|entry| rows.listing.was_set(entry)));
    for (heading, entries) in groups {
        let is_used = entries.iter().any(|entry| emitter.contains_key(entry.name));
        let is_faulty = entries.iter().any(|entry| rows.is_faulty(entry));
        egui::CollapsingHeader::new(rows::marked(ui, heading, is_faulty).strong())
            .id_salt(heading)
            .default_open(is_used)
            .show_unindented(ui, |ui| group(ui, rows, emitter, heading, entries));
    }
}

/// The keys that are set, and the others under a fold. If none was set, there is no fold.
fn group(
    ui: &mut Ui,
    rows: &mut Rows,
    emitter: &mut Map<String, Json>,
    heading: &'static str,
    entries: &'static [Entry],
) {
    let entries = Vec::from_iter(entries.iter().filter(rows::has_row));
    let has_fold = entries.iter().any(|entry| rows.listing.was_set(entry));
    let is_folded = has_fold && !rows.listing.unfolded.contains(heading);
    for entry in entries.iter().filter(|_| is_folded) {
        if emitter.contains_key(entry.name) || rows.is_faulty(entry) {
            rows.listing.promote(entry);
        }
    }
    let (leading, others): (Vec<&Entry>, Vec<&Entry>) =
        entries.iter().partition(|entry| rows.listing.leads(entry));
    leading.into_iter().for_each(|entry| emitter_key(ui, rows, emitter, entry));
    if has_fold && !others.is_empty() {
        let text = if is_folded { format!("{} more…", others.len()) } else { "fewer".into() };
        let names = Vec::from_iter(others.iter().map(|entry| label_of(entry.name))).join(", ");
        let fold = ui
            .add(
                egui::Button::new(egui::RichText::new(text).color(ui.visuals().hyperlink_color))
                    .frame_when_inactive(false),
            )
            .on_hover_text(names);
        name_for_readers(&fold, &format!("more of {heading}"));
        if fold.clicked() && !rows.listing.unfolded.remove(heading) {
            rows.listing.unfolded.insert(heading);
        }
    }
    others
        .into_iter()
        .filter(|_| !is_folded)
        .for_each(|entry| emitter_key(ui, rows, emitter, entry));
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
        "color_over_speed"
            if !["matter", "flock", "contact"].iter().any(|&key| emitter.contains_key(key)) =>
        {
            Some("It needs matter, a flock or contact")
        }
        "texture" if !emitter.contains_key("mesh") => Some("It needs a mesh"),
        _ => None,
    };
    // With an id of its own, since its place among the rows may change.
    let mut scope = egui::UiBuilder::new().scope_id(ui.scope_id().with(("row", entry.name)));
    scope.disabled = lack.is_some();
    let row = ui.scope_builder(scope, |ui| rows.entry(ui, emitter, &Entry { unit, ..*entry }));
    if let Some(lack) = lack {
        ui.interact(row.response.rect, ui.scope_id().with(entry.name), egui::Sense::hover())
            .on_hover_text(lack);
    }
}
