//! The scene that is being made: its document, the inspector, and the commands on files.

mod chooser;
mod dialog;
mod dialogs;
mod document;
mod inspector;
mod recovery;
#[cfg(test)]
mod tests;
mod watch;

use std::path::{Path, PathBuf};

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, Ui};
use motes::Scene;
use motes::scene::{Camera, Preset};

use self::dialog::{Dialog, Leaving};
use self::document::{Document, Origin};
use self::inspector::Inspector;
pub use self::inspector::{List, Selection};
use self::recovery::Recovery;
pub use self::recovery::usual_folder as recovery_folder;
use self::watch::Watch;
use crate::args::Named;
use crate::failure::{Failure, Outcome};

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
        if let Some(problem) = &document.problem {
            let cure = "or mend it in the studio: start `motes`, and open it with Ctrl+O";
            return Err(Failure::input(problem, cure));
        }
        Ok(Self {
            document,
            inspector: Inspector::default(),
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

    pub fn selection(&self) -> Selection {
        self.inspector.selection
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
        let typing_in =
            context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
        let is_typing_on =
            std::mem::replace(&mut self.typing_in, typing_in) == typing_in && typing_in.is_some();
        if !is_typing_on && !context.input(|input| input.pointer.any_down()) {
            self.document.end_step();
        }
        if self.may_close || !context.input(|input| input.pointer.any_down()) {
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

    fn run(&mut self, command: Command) {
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
                            self.leave(Leaving::Open(Origin::Preset(preset)));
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
        let Some(mut values) = self.document.values.clone() else {
            ui.label(
                "The file is not TOML now. Mend it in your editor, or undo its last change here.",
            );
            return;
        };
        let culprits = &self.document.culprits;
        let shown = ui.push_id(self.openings, |ui| self.inspector.show(ui, &mut values, culprits));
        if let Some(request) = shown.inner {
            self.choose_for_key(request);
        }
        self.document.edit(&values);
    }

    /// Makes `camera` the scene's own, in place of any keys that move it.
    pub fn set_camera(&mut self, camera: &Camera) {
        let Some(mut values) = self.document.values.clone() else { return };
        inspector::set_camera(&mut values, camera, self.scene());
        self.document.edit(&values);
    }

    pub fn has_messages(&self) -> bool {
        self.errors().next().is_some()
            || self.document.has_conflict()
            || self.left_edits().is_some()
    }

    fn errors(&self) -> impl Iterator<Item = &String> {
        let watching = self.watch.iter().flat_map(|watch| &watch.problem);
        [&self.refusal, &self.document.loss, &self.document.problem]
            .into_iter()
            .flatten()
            .chain(watching)
    }

    /// What is wrong, and the choices that it leaves.
    pub fn messages(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            self.offer_left_edits(ui);
            if self.document.has_conflict() {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    "The file has changed outside, and there are edits here. Saving will ask.",
                );
                if ui.button("Load the file").on_hover_text("Undo brings the edits back").clicked()
                {
                    self.document.take_outside();
                }
            }
            if self.document.loss.is_some() {
                ui.label("Saving writes the file again.");
            }
            if self.document.problem.is_some() && self.document.has_been_valid {
                ui.label("The last good scene is running.");
            }
            if self.refusal.is_some() && ui.button("Dismiss").clicked() {
                self.refusal = None;
            }
        });
        for error in self.errors() {
            ui.label(egui::RichText::new(error).monospace().color(ui.visuals().error_fg_color));
        }
    }

    /// What an imported effect has lost.
    pub fn warnings(&self) -> &[String] {
        self.document.warnings()
    }
}

impl Editor {
    /// From now on a copy of the unsaved edits lies in `folder`, and one that was left there is offered.
    pub fn keep_edits_in(&mut self, folder: PathBuf) {
        self.recovery = Some(Recovery::new(folder, &self.document.origin));
    }

    pub(super) fn keep_edits(&mut self) {
        let edits = self.document.unsaved_text().filter(|_| !self.may_close);
        let kept = self.recovery.as_mut().map(|own| own.keep(&self.document.origin, edits));
        if let Some(Err(failure)) = kept {
            self.refusal = Some(failure.about("the edits would not outlive a crash").message);
        }
    }

    pub(super) fn left_edits(&self) -> Option<&Path> {
        self.recovery.as_ref()?.left.as_deref()
    }

    pub(super) fn offer_left_edits(&mut self, ui: &mut Ui) {
        let Some(path) = self.left_edits().map(Path::to_owned) else { return };
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "An earlier run has left unsaved edits of this scene.",
        );
        let mut is_settled = false;
        if ui.button("Restore them").on_hover_text("Undo takes them back").clicked() {
            self.refusal = self.document.restore(&path).err().map(|failure| failure.message);
            self.keep_edits();
            is_settled = self.refusal.is_none();
        }
        is_settled |= ui.button("Discard them").clicked();
        if let Some(recovery) = self.recovery.as_mut().filter(|_| is_settled) {
            recovery.remove_left();
        }
    }
}
