//! The questions that stand between a command and the loss of something.

use std::path::{Path, PathBuf};

use egui::Context;

use super::Editor;
use super::chooser::{Choice, Chooser};
use super::dialog::{Dialog, Leaving};
use super::document::{Document, Origin};
use super::inspector::{FILES, FileRequest, Inspector};

impl Editor {
    pub(super) fn leave(&mut self, leaving: Leaving) {
        if self.document.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        } else {
            self.go(leaving);
        }
    }

    fn go(&mut self, leaving: Leaving) {
        let origin = match leaving {
            Leaving::Open(origin) => origin,
            Leaving::Close if self.is_exporting => return self.dialog = Some(Dialog::Exporting),
            Leaving::Close => return self.may_close = true,
        };
        match Document::open(origin) {
            Ok(document) => {
                (self.inspector, self.refusal) = (Inspector::new(&document.culprits), None);
                (self.document, self.before_drag) = (document, None);
                self.openings += 1;
            }
            Err(failure) => self.refusal = Some(failure.message),
        }
    }

    fn chooser(&self, verb: &'static str, extensions: &[&'static str], name: String) -> Chooser {
        Chooser::new(verb, extensions, self.document.origin.path(), name)
    }

    pub(super) fn choose_to_open(&mut self) {
        let others = FILES.iter().flat_map(|(_, extensions)| *extensions).copied();
        let extensions: Vec<&str> = ["toml", "plist", "pex"].into_iter().chain(others).collect();
        self.dialog = Some(Dialog::Open(self.chooser("Open", &extensions, String::new())));
    }

    pub(super) fn choose_for_key(&mut self, request: FileRequest) {
        let chooser = self.chooser("Choose", request.extensions, String::new());
        self.dialog = Some(Dialog::ForKey(chooser, request));
    }

    pub(super) fn choose_to_save(&mut self, then: Option<Leaving>) {
        let name = Path::new(&self.name()).with_extension("toml").to_string_lossy().into();
        self.dialog = Some(Dialog::SaveAs(self.chooser(Chooser::SAVE, &["toml"], name), then));
    }

    pub(super) fn save(&mut self, then: Option<Leaving>) {
        match self.document.problem {
            Some(_) => self.dialog = Some(Dialog::Invalid(then)),
            None => self.save_as_it_is(then),
        }
    }

    fn save_as_it_is(&mut self, then: Option<Leaving>) {
        match self.document.origin.clone() {
            Origin::File(path) => self.save_with_care(path, then),
            _ => self.choose_to_save(then),
        }
    }

    fn save_with_care(&mut self, path: PathBuf, then: Option<Leaving>) {
        if self.document.would_overwrite(&path) {
            self.dialog = Some(Dialog::Overwrite(path, then));
        } else {
            self.write(&path, then);
        }
    }

    fn write(&mut self, path: &Path, then: Option<Leaving>) {
        self.refusal = self.document.save(path).err().map(|failure| failure.message);
        if let Some(leaving) = then.filter(|_| self.refusal.is_none()) {
            self.go(leaving);
        }
    }

    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let answer = match &mut dialog {
            Dialog::Open(chooser) | Dialog::ForKey(chooser, _) | Dialog::SaveAs(chooser, _) => {
                match chooser.show(context) {
                    Choice::Pending => None,
                    Choice::Cancelled => Some(CANCEL),
                    Choice::File(path) => return self.take_chosen(dialog, path),
                }
            }
            Dialog::Overwrite(path, _) => {
                let is_own = self.document.origin.path() == Some(path);
                let state =
                    if is_own { "has changed outside since it was read" } else { "exists already" };
                ask(context, &format!("{} {state}.", path.display()), &[OVERWRITE, SAVE_AS])
            }
            Dialog::Invalid(_) => {
                ask(context, "The scene has an error, and will not run as it is.", &[SAVE_ANYWAY])
            }
            Dialog::Exporting => ask(context, "An export is still running.", &[QUIT_ANYWAY]),
            Dialog::Unsaved(_) => {
                let question = format!("{} has edits that are not saved.", self.name());
                let is_entered = context.input(|input| input.key_pressed(egui::Key::Enter));
                ask(context, &question, &[SAVE, DISCARD]).or(is_entered.then_some(SAVE))
            }
        };
        match (answer, dialog) {
            (None, dialog) => return self.dialog = Some(dialog),
            (Some(OVERWRITE), Dialog::Overwrite(path, then)) => self.write(&path, then),
            (Some(SAVE_AS), Dialog::Overwrite(_, then)) => self.choose_to_save(then),
            (Some(SAVE_ANYWAY), Dialog::Invalid(then)) => self.save_as_it_is(then),
            (Some(SAVE), Dialog::Unsaved(leaving)) => self.save(Some(leaving)),
            (Some(DISCARD), Dialog::Unsaved(leaving)) => self.go(leaving),
            (Some(QUIT_ANYWAY), _) => self.may_close = true,
            _ => {}
        }
        context.request_repaint();
    }

    fn take_chosen(&mut self, dialog: Dialog, path: PathBuf) {
        match dialog {
            Dialog::SaveAs(_, then) => self.save_with_care(path, then),
            Dialog::ForKey(_, request) => {
                let mut values = self.document.values.clone().unwrap_or_default();
                request.answer(&mut values, self.document.name_for(&path));
                self.document.edit(&values);
            }
            _ => self.take_file(&path),
        }
    }
}

const CANCEL: &str = "Cancel";
const DISCARD: &str = "Discard";
const OVERWRITE: &str = "Overwrite";
const QUIT_ANYWAY: &str = "Quit anyway";
const SAVE: &str = "Save";
const SAVE_ANYWAY: &str = "Save anyway";
const SAVE_AS: &str = "Save as…";

/// The answer, once there is one. Escape cancels.
fn ask(context: &Context, question: &str, answers: &[&'static str]) -> Option<&'static str> {
    let modal = egui::Modal::new(egui::Id::unique("question")).show(context, |ui| {
        ui.set_max_width(380.0);
        ui.label(question);
        ui.add_space(8.0);
        let buttons = ui.horizontal(|ui| {
            let clicked =
                answers.iter().chain(&[CANCEL]).filter(|answer| ui.button(**answer).clicked());
            clicked.copied().reduce(|first, _| first)
        });
        buttons.inner
    });
    modal.inner.or(modal.should_close().then_some(CANCEL))
}
