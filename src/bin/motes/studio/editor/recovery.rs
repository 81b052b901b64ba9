//! A copy of the unsaved edits, for the next run if this one ends without asking about them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::document::Origin;
use crate::failure::Outcome;
use crate::output;

pub struct Recovery {
    folder: PathBuf,
    origin: Origin,
    /// This run's copy, and what it holds.
    own: Option<(PathBuf, String)>,
    /// The newest copy that another run has left of this document.
    pub left: Option<PathBuf>,
}

/// Where the system keeps a user's state between runs.
pub fn usual_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("motes").join("recovery"))
}

impl Recovery {
    pub fn new(folder: PathBuf, origin: &Origin) -> Self {
        let prefix = prefix(origin);
        let files = folder.read_dir().into_iter().flatten().flatten();
        let copies = files.filter(|file| file.file_name().to_string_lossy().starts_with(&prefix));
        let left = copies.map(|file| file.path()).max();
        Self { folder, origin: origin.clone(), own: None, left }
    }

    /// Brings the copy up to date with the `edits` of the document from `origin`, if it has any.
    pub fn keep(&mut self, origin: &Origin, edits: Option<&str>) -> Outcome {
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

    pub fn remove_left(&mut self) {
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
