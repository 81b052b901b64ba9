//! A copy of the unsaved edits, for the next run if this one ends without asking about them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::Ui;

use super::Editor;
use super::document::Origin;
use crate::failure::Outcome;
use crate::output;

pub struct Recovery {
    folder: PathBuf,
    origin: Origin,
    /// This run's copy, and what it holds.
    own: Option<(PathBuf, String)>,
    /// The newest copy that another run has left of this document.
    left: Option<PathBuf>,
}

/// Where the system keeps a user's state between runs.
pub fn usual_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("motes").join("recovery"))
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

impl Recovery {
    fn new(folder: PathBuf, origin: &Origin) -> Self {
        let prefix = prefix(origin);
        let files = folder.read_dir().into_iter().flatten().flatten();
        let copies = files.filter(|file| file.file_name().to_string_lossy().starts_with(&prefix));
        let left = copies.map(|file| file.path()).max();
        Self { folder, origin: origin.clone(), own: None, left }
    }

    /// Brings the copy up to date with the `edits` of the document from `origin`, if it has any.
    fn keep(&mut self, origin: &Origin, edits: Option<&str>) -> Outcome {
        if *origin != self.origin {
            self.remove_own();
            *self = Self::new(self.folder.clone(), origin);
        }
        let Some(text) = edits else {
            self.remove_own();
            return Ok(());
        };
        let (path, kept) = self.own.get_or_insert_with(|| {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
            (self.folder.join(format!("{}{now}.toml", prefix(origin))), String::new())
        });
        if kept == text {
            return Ok(());
        }
        // A failure is told once for each edit, and not in every frame.
        text.clone_into(kept);
        output::write_text(path, text)
    }

    fn remove_left(&mut self) {
        if let Some(path) = self.left.take() {
            remove(&path);
        }
    }

    fn remove_own(&mut self) {
        if let Some((path, _)) = self.own.take() {
            remove(&path);
        }
    }
}

/// One that stays is only offered again.
fn remove(path: &Path) {
    std::fs::remove_file(path).ok();
}

/// How the names of a document's copies start.
fn prefix(origin: &Origin) -> String {
    let (name, mut hasher) = (origin.name(), DefaultHasher::new());
    origin.path().map(|path| output::real_path(path).unwrap_or(path.into())).hash(&mut hasher);
    format!("{}-{:016x}-", &name[..name.floor_char_boundary(100)], hasher.finish())
}
