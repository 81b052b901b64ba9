//! The scene that is being made: its document, the inspector, and the commands on files.

mod chooser;
mod dialog;
mod dialogs;
mod document;
mod handling;
mod inspector;
mod messages;
mod placing;
mod recovery;
#[cfg(test)]
mod tests;
mod timing;
mod values;
mod watch;

use std::path::{Path, PathBuf};

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Ui};
use motes::Scene;
use motes::scene::Preset;
use serde_json::Value as Json;

pub use self::chooser::{Choice, Chooser};
use self::dialog::{Dialog, Leaving};
use self::document::{Document, Origin};
use self::inspector::Inspector;
pub use self::inspector::{Grip, List, Selection, name_for_readers, texture};
pub use self::placing::Placing;
use self::recovery::Recovery;
pub use self::recovery::usual_folder as recovery_folder;
pub use self::timing::{Retiming, timed_keys};
use self::watch::Watch;
use super::typed;
use crate::args::Named;
use crate::failure::Outcome;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    Undo,
    Redo,
    Close,
}

const fn command(shift: bool, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers { shift, ..Modifiers::COMMAND }, key)
}

pub const SHORTCUTS: [(Command, &str, KeyboardShortcut); 8] = [
    (Command::New, "New", command(false, Key::N)),
    (Command::Open, "Open…", command(false, Key::O)),
    (Command::Save, "Save", command(false, Key::S)),
    (Command::SaveAs, "Save as…", command(true, Key::S)),
    (Command::Undo, "Undo", command(false, Key::Z)),
    (Command::Redo, "Redo", command(true, Key::Z)),
    (Command::Redo, "Redo", command(false, Key::Y)),
    (Command::Close, "Quit", command(false, Key::Q)),
];

pub struct Editor {
    document: Document,
    inspector: Inspector,
    /// It waits for the inspector, so that what is being typed goes to the part that it was typed for.
    wanted_selection: Option<(Selection, Option<Grip>)>,
    before_drag: Option<Json>,
    watch: Option<Watch>,
    recovery: Option<Recovery>,
    dialog: Option<Dialog>,
    /// What this frame has asked for. It waits until what is being typed has entered the document.
    pressed: Vec<Command>,
    dropped: Vec<PathBuf>,
    /// This frame brings keys for a field, so what it asks for waits for the next.
    is_typing: bool,
    /// Why the last command failed.
    refusal: Option<String>,
    /// The field that had the keys in the last frame, whose typing is one step of undo.
    typing_in: Option<egui::Id>,
    /// Counts the documents that have been opened.
    pub openings: u64,
    /// Closing would end an export, so it asks first.
    pub is_exporting: bool,
    /// The user wants to go, and no edit would be lost.
    pub may_close: bool,
}

impl Editor {
    /// Opens the preset or the file called `name`.
    pub fn open(name: &Path) -> Outcome<Self> {
        let origin = match Named::find(name)? {
            Named::Preset(preset) => Origin::Preset(preset),
            Named::File(path) => Origin::of_file(path),
        };
        let document = Document::open(origin)?;
        Ok(Self {
            inspector: Inspector::new(&document.culprits),
            document,
            wanted_selection: None,
            before_drag: None,
            is_exporting: false,
            watch: None,
            recovery: None,
            dialog: None,
            pressed: Vec::new(),
            dropped: Vec::new(),
            is_typing: false,
            refusal: None,
            typing_in: None,
            openings: 0,
            may_close: false,
        })
    }

    /// The last valid scene.
    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    /// Changes whenever [`Self::scene`] does.
    pub fn revision(&self) -> [u64; 2] {
        [self.openings, self.document.revision]
    }

    /// Whether [`Self::scene`] is the user's, and no stand-in for a file that has never been valid.
    pub fn has_scene(&self) -> bool {
        self.document.has_been_valid
    }

    /// Why the scene is not what the text says.
    pub fn problem(&self) -> Option<&str> {
        self.document.problem.as_deref()
    }

    /// Those that the scene is made from.
    pub fn files(&self) -> Vec<PathBuf> {
        self.document.files()
    }

    /// For when the device that held them is gone.
    pub fn forget_textures(&mut self) {
        self.inspector.thumbnails = Default::default();
    }

    pub fn open_preset(&mut self, preset: Preset) {
        self.leave(Leaving::Open(Origin::Preset(preset)));
    }

    pub fn name(&self) -> String {
        self.document.origin.name()
    }

    pub fn is_edited(&self) -> bool {
        self.document.is_unsaved()
    }

    /// What a command would name the scene by, as it was last saved.
    pub fn argument(&self) -> Option<PathBuf> {
        match &self.document.origin {
            Origin::Preset(preset) => Some(preset.name().into()),
            origin => origin.path().map(Path::to_owned),
        }
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    /// Sets [`Self::may_close`], after asking about unsaved edits.
    pub fn ask_to_close(&mut self) {
        match self.typing_in {
            Some(_) => self.pressed.push(Command::Close),
            None => self.run(Command::Close),
        }
    }

    /// Takes the shortcuts, dropped files and changes on disk. It comes before the panels, and
    /// [`Self::finish_frame`] after them.
    pub fn start_frame(&mut self, context: &Context) {
        let watch = self.watch.get_or_insert_with(|| Watch::new(context));
        if watch.has_changed(context, self.document.files()) {
            self.document.reload();
        }
        if self.dialog.is_none() {
            let files = context.input(|input| input.raw.dropped_files.clone());
            self.dropped.extend(files.iter().map(|file| file.path().to_owned()));
            let is_pressed = |shortcut| context.input_mut(|input| input.consume_shortcut(shortcut));
            // Those with Shift are asked first, because a shortcut matches with Shift held too.
            let pressed = SHORTCUTS.iter().rev().filter(|(.., shortcut)| is_pressed(shortcut));
            self.pressed.extend(pressed.map(|(command, ..)| command));
        }
        let is_typed = |event: &Event| {
            matches!(event, Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. })
        };
        self.is_typing =
            self.typing_in.is_some() && context.input(|input| input.events.iter().any(is_typed));
        if !self.pressed.is_empty() || !self.dropped.is_empty() {
            if !self.is_typing {
                context.memory_mut(|memory| memory.stop_text_input());
            }
            context.request_repaint();
        }
    }

    pub fn finish_frame(&mut self, context: &Context) {
        if !self.is_typing {
            std::mem::take(&mut self.dropped).iter().for_each(|path| self.take_file(path));
            std::mem::take(&mut self.pressed).into_iter().for_each(|command| self.run(command));
        }
        self.show_dialog(context);
        typed::show_refusal(context);
        if self.wanted_selection.is_some() {
            context.memory_mut(|memory| memory.stop_text_input());
            context.request_repaint();
        }
        let typing_in =
            context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
        let is_typing_on =
            std::mem::replace(&mut self.typing_in, typing_in) == typing_in && typing_in.is_some();
        let is_held = context.input(|input| input.pointer.any_down());
        self.before_drag.take_if(|_| !is_held);
        if !is_typing_on && !is_held {
            self.document.end_step();
        }
        if self.may_close || !is_held {
            self.keep_edits();
        }
    }

    /// Opens a scene or an effect, or gives any other file to the selected emitter.
    fn take_file(&mut self, path: &Path) {
        let mut values = self.document.values.clone().unwrap_or_default();
        if self.inspector.take_dropped(&mut values, path, self.document.name_for(path)) {
            self.document.edit(&values);
        } else {
            self.leave(Leaving::Open(Origin::of_file(path)));
        }
    }

    pub fn run(&mut self, command: Command) {
        self.refusal = None;
        match command {
            Command::New => self.leave(Leaving::Open(Origin::New)),
            Command::Open => self.choose_to_open(),
            Command::Save => self.save(None),
            Command::SaveAs => self.choose_to_save(None),
            Command::Undo => self.document.undo(),
            Command::Redo => self.document.redo(),
            Command::Close => self.leave(Leaving::Close),
        }
    }

    /// The File and Edit menus. `more` ends the first.
    pub fn menus(&mut self, ui: &mut Ui, more: impl FnOnce(&mut Ui)) {
        ui.menu_button("File", |ui| {
            self.menu_item(ui, Command::New, true);
            self.menu_item(ui, Command::Open, true);
            ui.menu_button("Open a preset", |ui| {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for &preset in Preset::ALL {
                        if ui.button(preset.name()).on_hover_text(preset.summary()).clicked() {
                            self.open_preset(preset);
                        }
                    }
                });
            });
            self.menu_item(ui, Command::Save, true);
            self.menu_item(ui, Command::SaveAs, true);
            ui.separator();
            more(ui);
        });
        ui.menu_button("Edit", |ui| {
            self.menu_item(ui, Command::Undo, self.document.can_undo());
            self.menu_item(ui, Command::Redo, self.document.can_redo());
        });
    }

    fn menu_item(&mut self, ui: &mut Ui, command: Command, is_enabled: bool) {
        let Some((_, label, shortcut)) = SHORTCUTS.iter().find(|(own, ..)| *own == command) else {
            return;
        };
        let button = egui::Button::new(*label).shortcut_text(ui.ctx().format_shortcut(shortcut));
        if ui.add_enabled(is_enabled, button).clicked() {
            self.run(command);
        }
    }

    pub fn inspector(&mut self, ui: &mut Ui) {
        let text = egui::Id::unique("scene text");
        match self.document.values.clone().filter(|_| !ui.memory(|memory| memory.has_focus(text))) {
            Some(values) => self.keys(ui, values),
            None => self.text(ui, text),
        }
        if let Some(wanted) = self.wanted_selection.take() {
            (self.inspector.selection, self.inspector.grip) = wanted;
            ui.ctx().request_repaint();
        }
    }

    fn keys(&mut self, ui: &mut Ui, mut values: Json) {
        let Document { culprits, scene, revision, .. } = &self.document;
        self.inspector.thumbnails.follow(ui.ctx(), (scene, *revision), self.inspector.selection);
        let shown = ui.push_id(self.openings, |ui| self.inspector.show(ui, &mut values, culprits));
        if let Some(request) = shown.inner {
            self.choose_for_key(request);
        }
        self.document.edit(&values);
    }

    /// In place of the keys, from when the file is not TOML until it is and the typing has ended.
    fn text(&mut self, ui: &mut Ui, id: egui::Id) {
        ui.label(match self.document.values {
            Some(_) => "It is TOML again. Press Escape to go back to the keys.",
            None => "The file is not TOML. Mend it here, or in your editor.",
        });
        let mut text = self.document.text().to_owned();
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let field = ui.add(
                egui::TextEdit::multiline(&mut text)
                    .id(id)
                    .code_editor()
                    .desired_width(f32::INFINITY),
            );
            name_for_readers(&field, "Scene text");
            if field.changed() {
                self.document.rewrite(text);
            }
        });
    }
}
