//! What is wrong with the document, and the copy of its edits that outlives a crash.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::Editor;
use super::recovery::Recovery;

impl Editor {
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
