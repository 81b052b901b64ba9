//! A row for each key of a table, and the forms that a value can take.

use egui::{Response, Ui};
use motes::scene::format::{self, Bounds, Entry, Kind, Presence, Tagged, Variant};
use serde_json::{Map, Value as Json, json};

use super::leaves::{self, name_for_readers};
use super::listing::{Listing, label_of};
use super::thumbnails::Thumbnails;
use super::{curve, drivers};
use crate::toml_json;

/// Where the values start, from the inspector's left edge.
pub const LABEL_WIDTH: f32 = 116.0;
pub const BUTTON_WIDTH: f32 = 20.0;

pub struct Rows<'a> {
    pub listing: &'a mut Listing,
    thumbnails: &'a Thumbnails,
    /// The names of the scene's emitters.
    pub emitters: Vec<String>,
    parameters: Map<String, Json>,
    /// The keys that lead to one that waits for a file, and the extensions that it takes.
    pub wanted_file: Option<(Vec<&'static str>, &'static [&'static str])>,
    /// The keys that lead to the table that is being shown.
    path: Vec<&'static str>,
    /// The table's own keys that have a fault.
    faulty: Vec<String>,
}

/// `name`, with a warning if it is of something that has a fault.
pub fn marked(ui: &Ui, name: &str, is_faulty: bool) -> egui::RichText {
    match is_faulty {
        true => egui::RichText::new(format!("(!) {name}")).color(ui.visuals().error_fg_color),
        false => name.into(),
    }
}

pub fn set(table: &mut Map<String, Json>, key: &str, value: Option<Json>) {
    match value {
        Some(value) => table.insert(key.into(), value),
        None => table.shift_remove(key),
    };
}

/// Makes `table` of this variant, with the keys that it shares with the one before.
pub fn set_variant(table: &mut Map<String, Json>, tagged: &Tagged, variant: &Variant) {
    let entries = || tagged.common.iter().chain(variant.own);
    table.retain(|key, _| key != "file" && entries().any(|entry| entry.name == key));
    table.insert(tagged.common[0].name.into(), variant.name.into());
    for entry in entries().filter(|entry| entry.presence == Presence::Required) {
        table.entry(entry.name).or_insert_with(|| toml_json::parse(&entry.value()));
    }
}

/// The list of parts has the switch for `mute`.
pub fn has_row(entry: &&Entry) -> bool {
    entry.name != "mute"
}

fn is_second(kind: &Kind, value: &Json) -> bool {
    match kind {
        Kind::Table(entries) => value.get(entries[0].name).is_some(),
        Kind::Tagged(tagged) => value.get(tagged.common[0].name).is_some(),
        _ => value[0].is_object(),
    }
}

/// The form that `value` has now.
fn form(kind: Kind, value: &Json) -> Kind {
    match kind {
        _ if drivers::is_driven(value) => Kind::Table(format::DRIVER),
        Kind::Either(_, second) if is_second(second, value) => *second,
        Kind::Varied { .. } if value.is_object() => kind,
        Kind::Either(first, _) | Kind::Varied { of: first, .. } => form(*first, value),
        _ => kind,
    }
}

/// Each form that a value of `kind` can take, with its name and `plain` in that form.
fn forms(kind: Kind, plain: &Json) -> Vec<(&'static str, Json)> {
    match kind {
        Kind::Either(first, second) => [forms(*first, plain), forms(*second, plain)].concat(),
        Kind::Varied { .. } => vec![
            ("One value", plain.clone()),
            ("A random range", json!({ "min": plain, "max": plain })),
        ],
        Kind::Keys { .. } => vec![(
            "Keys over time",
            json!([{ "time": 0, "value": plain }, { "time": 2, "value": plain }]),
        )],
        Kind::Tagged(_) => {
            vec![("A shape", json!({ "shape": "sphere", "center": plain, "radius": 0.5 }))]
        }
        Kind::Table(entries) => {
            vec![("A gradient", json!({ entries[0].name: toml_json::parse(&entries[0].value()) }))]
        }
        _ => vec![("One value", plain.clone())],
    }
}

/// One value that stands for `value`, whatever its form.
fn plain(value: &Json) -> Option<&Json> {
    let inner = ["/max", "/center", "/0/value", "/gradient"]
        .into_iter()
        .find_map(|path| value.pointer(path));
    inner.map_or(Some(value).filter(|value| !value.is_object()), plain)
}

impl<'a> Rows<'a> {
    pub fn new(
        (listing, thumbnails): (&'a mut Listing, &'a Thumbnails),
        emitters: Vec<String>,
        parameters: Map<String, Json>,
        faulty: Vec<String>,
    ) -> Self {
        Self {
            listing,
            thumbnails,
            emitters,
            parameters,
            wanted_file: None,
            path: Vec::new(),
            faulty,
        }
    }

    fn want_file(&mut self, key: &'static str, extensions: &'static [&'static str]) {
        self.wanted_file = Some(([&self.path[..], &[key]].concat(), extensions));
    }

    pub fn is_faulty(&self, entry: &Entry) -> bool {
        self.path.is_empty() && self.faulty.iter().any(|key| key == entry.name)
    }

    /// Shows the keys of `table` that are not `known`, such as a misspelt one, to remove them.
    pub fn strays<'b>(
        &self,
        ui: &mut Ui,
        table: &mut Map<String, Json>,
        known: impl IntoIterator<Item = &'b Entry> + Clone,
    ) {
        table.retain(|key, _| {
            let mut stays = true;
            if known.clone().into_iter().all(|entry| entry.name != key) {
                line(ui, |ui| {
                    ui.add_space(10.0 * self.path.len() as f32);
                    let remove = ui.button("Remove");
                    name_for_readers(&remove, &format!("remove {key}"));
                    stays = !remove.clicked();
                    let text = marked(ui, &format!("unknown key {key}"), true);
                    ui.add(egui::Label::new(text).truncate());
                });
            }
            stays
        });
    }

    /// Shows several keys of `table`. A part's own are searched and ordered.
    pub fn entries(
        &mut self,
        ui: &mut Ui,
        table: &mut Map<String, Json>,
        entries: impl IntoIterator<Item = &'static Entry>,
    ) {
        let entries = entries.into_iter().filter(has_row);
        let listed =
            if self.path.is_empty() { self.listing.ordered(entries) } else { entries.collect() };
        listed.into_iter().for_each(|entry| self.entry(ui, table, entry));
    }

    /// Shows a key of `table`, and writes it there if the user changes it.
    pub fn entry(&mut self, ui: &mut Ui, table: &mut Map<String, Json>, entry: &Entry) {
        let written = table.get(entry.name);
        let unwritten =
            (entry.presence != Presence::Optional).then(|| toml_json::parse(&entry.value()));
        let before = written.cloned().or(unwritten);
        let mut value = before.clone();
        ui.push_id(entry.name, |ui| self.row(ui, entry, &mut value, written.is_some()));
        if value != before {
            set(table, entry.name, value);
        }
    }

    fn row(&mut self, ui: &mut Ui, entry: &Entry, value: &mut Option<Json>, is_written: bool) {
        let mut reset = false;
        line(ui, |ui| {
            let label = self.label(ui, entry, value, is_written);
            if entry.presence == Presence::Default && is_written {
                label.context_menu(|ui| {
                    reset = ui.button(format!("Reset to {}", entry.value())).clicked()
                });
            }
            let Some(value) = value else { return };
            let width =
                (ui.available_width() - BUTTON_WIDTH - ui.spacing().item_spacing.x).max(0.0);
            ui.allocate_ui_with_layout(
                egui::vec2(width, ui.spacing().interact_size.y),
                *ui.layout(),
                |ui| {
                    ui.set_width(width);
                    match form(entry.kind, value) {
                        Kind::Varied { .. } => drop(ui.weak("a random range")),
                        _ if drivers::is_driven(value) => {
                            let names = Vec::from_iter(self.parameters.keys());
                            leaves::choice(ui, entry, &names, None, &mut value["parameter"]);
                        }
                        kind => {
                            if let Some(extensions) =
                                leaves::show(ui, &self.emitters, kind, entry, value)
                            {
                                self.want_file(entry.name, extensions);
                            }
                        }
                    }
                },
            );
            let has_parameters = entry.can_be_driven() && !self.parameters.is_empty();
            if has_parameters || matches!(entry.kind, Kind::Varied { .. } | Kind::Either(..)) {
                choose_form(ui, entry, value, &self.parameters);
            }
        });
        if let Some(value) = value {
            self.path.push(entry.name);
            self.thumbnails.show(ui, &self.path, LABEL_WIDTH + 4.0);
            self.within(ui, entry, value);
            self.path.pop();
        }
        value.take_if(|_| reset);
    }

    fn label(
        &mut self,
        ui: &mut Ui,
        entry: &Entry,
        value: &mut Option<Json>,
        is_written: bool,
    ) -> Response {
        let text = marked(ui, &label_of(entry.name), self.is_faulty(entry));
        let text = if is_written { text.strong() } else { text };
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            ui.add_space(10.0 * self.path.len() as f32);
            if entry.presence != Presence::Optional {
                return ui.add(egui::Label::new(text).selectable(false).sense(egui::Sense::CLICK));
            }
            // Turned off and on again, it has its last value.
            let last = ui.scope_id().with("last");
            if let Some(value) = value {
                ui.data_mut(|data| data.insert_temp(last, value.clone()));
            }
            let mut is_on = value.is_some();
            let switch = ui.checkbox(&mut is_on, text);
            match entry.kind {
                _ if !switch.changed() => {}
                _ if !is_on => *value = None,
                Kind::File { extensions, .. } if entry.name != "mesh" => {
                    self.want_file(entry.name, extensions)
                }
                Kind::EmitterNames => *value = Some(self.emitters.clone().into()),
                _ => {
                    *value = ui
                        .data(|data| data.get_temp(last))
                        .or(Some(toml_json::parse(&entry.value())))
                }
            }
            switch
        });
        label.inner.on_hover_ui(|ui| {
            ui.label(entry.tip);
            ui.weak(format!("In the file: {}", entry.name));
        })
    }

    /// The rows of a value that has parts.
    fn within(&mut self, ui: &mut Ui, entry: &Entry, value: &mut Json) {
        let is_driven = drivers::is_driven(value);
        match (form(entry.kind, value), value) {
            (_, Json::Object(driver)) if is_driven => {
                let of = drivers::kind_of(driver.get("times").unwrap_or(&Json::Null));
                let kind = Kind::Varied { of, per_burst: true, clamp: false };
                self.entry(ui, driver, &Entry { kind, usual: entry.usual, ..format::DRIVER[1] });
                self.strays(ui, driver, format::DRIVER);
            }
            (Kind::Varied { of, per_burst, clamp }, Json::Object(range)) => {
                let before = range.clone();
                let overshoots = range.get("clamp") == Some(&Json::Bool(true));
                let bounds = if overshoots { Bounds::ANY } else { entry.bounds };
                for own in format::RANGE {
                    let end = Entry {
                        name: own.name,
                        tip: own.tip,
                        presence: own.presence,
                        kind: *of,
                        bounds,
                        ..*entry
                    };
                    match own.name {
                        "min" | "max" => self.entry(ui, range, &end),
                        name if name == "per" && per_burst || name == "clamp" && clamp => {
                            self.entry(ui, range, own)
                        }
                        _ => {}
                    }
                }
                self.strays(ui, range, format::RANGE);
                keep_in_order(&before, range);
            }
            (Kind::Keys { of, times, most }, Json::Array(keys)) => {
                curve::show(
                    ui,
                    &Entry { kind: *of, ..*entry },
                    keys,
                    (times, most),
                    |ui, key, entries| {
                        entries.iter().for_each(|entry| self.entry(ui, key, entry));
                        self.strays(ui, key, &entries);
                    },
                );
            }
            (Kind::Table(entries), Json::Object(table)) => {
                self.strays(ui, table, entries);
                entries.iter().for_each(|entry| self.entry(ui, table, entry));
            }
            (Kind::Tagged(tagged), Json::Object(table)) => self.tagged(ui, table, tagged),
            (Kind::Wgsl, Json::String(code)) => {
                let field = ui.add(
                    egui::TextEdit::multiline(code).code_editor().desired_width(f32::INFINITY),
                );
                name_for_readers(&field, entry.name);
            }
            _ => {}
        }
    }

    pub fn tagged(&mut self, ui: &mut Ui, table: &mut Map<String, Json>, tagged: &'static Tagged) {
        let tag = &tagged.common[0];
        let chosen = |table: &Map<String, Json>| {
            let name = table.get(tag.name)?.as_str()?;
            tagged.variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(name))
        };
        let before = chosen(table);
        self.entry(
            ui,
            table,
            &Entry { tip: before.map_or(tag.tip, |variant| variant.tip), ..*tag },
        );
        let Some(variant) = chosen(table) else { return };
        if before.is_none_or(|before| before.name != variant.name) {
            set_variant(table, tagged, variant);
            for entry in variant.own.iter().filter(|entry| entry.presence == Presence::Required) {
                if let Kind::File { extensions, .. } = entry.kind {
                    self.want_file(entry.name, extensions);
                }
            }
        }
        self.strays(ui, table, tagged.common.iter().chain(variant.own));
        self.entries(ui, table, variant.own.iter().chain(&tagged.common[1..]));
    }
}

/// Like `Ui::horizontal`, but what is too wide does not widen the rows after it, and so the panel.
pub fn line(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = egui::vec2(ui.available_width(), ui.spacing().interact_size.y);
    let builder = egui::UiBuilder::new().max_rect(egui::Rect::from_min_size(ui.cursor().min, size));
    let mut line = ui.new_child(builder.layout(egui::Layout::left_to_right(egui::Align::Center)));
    line.spacing_mut().item_spacing.x = 4.0;
    line.spacing_mut().button_padding.x = 4.0;
    contents(&mut line);
    ui.allocate_space(egui::vec2(size.x, line.min_rect().height()));
}

fn choose_form(ui: &mut Ui, entry: &Entry, value: &mut Json, parameters: &Map<String, Json>) {
    let default = toml_json::parse(&entry.value());
    let menu = ui.menu_button("±", |ui| {
        let plain = plain(value).or(plain(&default)).cloned().unwrap_or_default();
        let driver = drivers::driver(parameters, &plain).filter(|_| entry.can_be_driven());
        for (name, other) in
            forms(entry.kind, &plain).into_iter().chain(driver.map(|own| ("A parameter", own)))
        {
            let [now, then] = [&*value, &other].map(|value| {
                (std::mem::discriminant(&form(entry.kind, value)), drivers::is_driven(value))
            });
            if ui.selectable_label(now == then, name).clicked() && now != then {
                *value = other;
            }
        }
    });
    name_for_readers(&menu.response, &format!("form of {}", entry.name));
    let names = forms(entry.kind, &default).into_iter().map(|(name, _)| name.to_lowercase());
    menu.response.on_hover_text(format!("It may be {}", names.collect::<Vec<_>>().join(", or ")));
}

/// The end that moves pushes the other along.
fn keep_in_order(before: &Map<String, Json>, range: &mut Map<String, Json>) {
    for (moved, other, pick) in
        [("min", "max", f64::max as fn(f64, f64) -> f64), ("max", "min", f64::min)]
    {
        let written = |key: &str| range.get(key).filter(|end| !drivers::is_driven(end));
        let (Some(new), Some(end)) = (written(moved), written(other)) else { return };
        let (limits, old) = (leaves::channels(new), leaves::channels(end));
        let mut pushed = old.clone();
        pushed.resize(limits.len().max(old.len()), 1.0);
        pushed.iter_mut().zip(limits).for_each(|(own, limit)| *own = pick(*own, limit));
        let is_same = pushed.iter().zip(old.iter().chain(&[1.0])).all(|(new, old)| new == old);
        if before.get(moved) != Some(new) && !is_same {
            range[other] = leaves::like(end, &pushed);
        }
    }
}
