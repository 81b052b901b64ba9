//! Which keys the inspector lists, and in which order.
//!
//! Those that are set come first. A row must not jump away while it is edited, so the order is taken
//! when a part is selected, and a key joins the first ones later only while its own row is folded away.

use std::collections::BTreeSet;

use egui::Ui;
use motes::scene::format::{Entry, Kind};
use serde_json::Value as Json;

use super::leaves::name_for_readers;
use super::selection::Selection;

#[derive(Default)]
pub struct Listing {
    search: String,
    taken_for: Option<Selection>,
    /// The keys that were set when the part was selected.
    at_first: BTreeSet<String>,
    leading: BTreeSet<String>,
    /// The headings whose other keys show.
    pub unfolded: BTreeSet<&'static str>,
}

/// What a key is called in the window.
pub fn label_of(name: &str) -> String {
    name.replace('_', " ").replace("color", "colour").replace("center", "centre")
}

impl Listing {
    pub fn search_box(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.search)
            .hint_text("Search the keys")
            .desired_width(f32::INFINITY);
        let field = ui.add(field);
        name_for_readers(&field, "Search the keys");
        if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.search.clear();
        }
    }

    pub fn follow(&mut self, scene: &Json, selection: Selection) {
        if self.taken_for.replace(selection) != Some(selection) {
            let world = scene.get("world").filter(|_| selection == Selection::Scene);
            let tables = scene.pointer(&selection.pointer()).into_iter().chain(world);
            self.at_first =
                tables.filter_map(Json::as_object).flat_map(|own| own.keys().cloned()).collect();
            self.leading.clone_from(&self.at_first);
        }
    }

    /// For when another part has taken the selected one's place.
    pub fn forget_order(&mut self) {
        self.taken_for = None;
    }

    pub fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    pub fn was_set(&self, entry: &Entry) -> bool {
        self.at_first.contains(entry.name)
    }

    pub fn leads(&self, entry: &Entry) -> bool {
        self.leading.contains(entry.name)
    }

    pub fn promote(&mut self, entry: &Entry) {
        self.leading.insert(entry.name.into());
    }

    /// 0 if the key's name has every word of the search, and 1 if its help or its inner keys have.
    pub fn rank(&self, entry: &Entry) -> Option<u8> {
        let search = label_of(&self.search.to_lowercase());
        let has_all = |text: &str| {
            let text = label_of(&text.to_lowercase());
            search.split_whitespace().all(|word| text.contains(word))
        };
        let whole = format!("{} {} {}", entry.name, entry.tip, inner_words(entry.kind).join(" "));
        [entry.name, &whole].into_iter().position(has_all).map(|rank| rank as u8)
    }

    /// Those of `entries` that the search finds, with the best or the set ones first.
    pub fn ordered<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
        let mut found =
            Vec::from_iter(entries.into_iter().filter(|entry| self.rank(entry).is_some()));
        found.sort_by_key(|entry| (self.rank(entry), !self.was_set(entry)));
        found
    }
}

fn inner_words(kind: Kind) -> Vec<&'static str> {
    let of_entry = |entry: &Entry| [vec![entry.name], inner_words(entry.kind)].concat();
    match kind {
        Kind::Choice(names) | Kind::Choices(names) => names.into(),
        Kind::Table(entries) => entries.iter().flat_map(of_entry).collect(),
        Kind::Tagged(tagged) => tagged.entries().flat_map(of_entry).collect(),
        Kind::Either(first, second) => [inner_words(*first), inner_words(*second)].concat(),
        _ => Vec::new(),
    }
}
