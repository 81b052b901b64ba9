//! A scene file that is open: its text, which is the one truth, and the last good scene made of it.

mod blame;
mod comments;
mod history;
mod merge;
mod origin;
mod save;

use std::path::{Path, PathBuf};

use motes::scene::Emitter;
use motes::scene::format::{self, Reader};
use motes::{Error, Scene};
use serde_json::Value as Json;
use toml_edit::DocumentMut;

pub use self::blame::Culprit;
use self::history::History;
use self::origin::Contents;
pub use self::origin::Origin;
use crate::args::has_extension;
use crate::failure::Outcome;
use crate::toml_json::to_json;

pub struct Document {
    pub origin: Origin,
    history: History,
    /// What the origin held when it was last read or written.
    stored: Contents,
    /// What it holds now, if that differs and there are edits that it would replace.
    outside: Option<Contents>,
    reader: Reader<'static>,
    /// The text's values, unless it is not TOML.
    pub values: Option<Json>,
    pub scene: Scene,
    pub has_been_valid: bool,
    /// Counts the changes of `scene`.
    pub revision: u64,
    /// Why `scene` is not what the text says.
    pub problem: Option<String>,
    /// Where that problem is, as far as it is in this text.
    pub culprits: Vec<Culprit>,
    /// Why the origin cannot be read now.
    pub loss: Option<String>,
}

impl Document {
    /// Fails unless the origin holds TOML or is named so. If it is no valid scene, an empty one stands in.
    pub fn open(origin: Origin) -> Outcome<Self> {
        let stored = origin.read()?;
        let mut reader = Reader::new(origin.path(), stored.files.clone());
        let (history, values) = (History::new(stored.text.clone()), values(&stored.text));
        let is_named_toml = origin.path().is_some_and(|path| has_extension(path, &["toml"]));
        let (scene, error) = match reader.scene(&stored.text) {
            Ok(scene) => (scene, None),
            Err(error) if values.is_none() && !is_named_toml => return Err(error.into()),
            Err(error) => (Scene::new([Emitter::fired("")]), Some(error)),
        };
        Ok(Self {
            culprits: culprits(&origin, &stored.text, error.as_ref()),
            origin,
            history,
            stored,
            outside: None,
            reader,
            values,
            scene,
            has_been_valid: error.is_none(),
            revision: 0,
            problem: error.map(|error| error.to_string()),
            loss: None,
        })
    }

    /// Whether closing would lose something: edits, or the only copy of a file that is gone.
    pub fn is_unsaved(&self) -> bool {
        self.is_edited() || self.loss.is_some()
    }

    pub fn unsaved_text(&self) -> Option<&str> {
        self.is_unsaved().then(|| self.history.now())
    }

    /// Makes the text of the file at `path` this one's, as one step of undo.
    pub fn restore(&mut self, path: &Path) -> Outcome {
        self.history.end_step();
        self.history.change(format::read_text(path)?);
        self.history.end_step();
        self.read();
        Ok(())
    }

    fn is_edited(&self) -> bool {
        self.history.now() != self.stored.text
    }

    pub fn warnings(&self) -> &[String] {
        &self.stored.warnings
    }

    /// The files on which the scene depends, present or not.
    pub fn files(&self) -> Vec<PathBuf> {
        self.origin.path().map(Path::to_owned).into_iter().chain(self.reader.sought()).collect()
    }

    fn read(&mut self) {
        self.values = values(self.history.now());
        let read = self.reader.scene(self.history.now());
        self.culprits = culprits(&self.origin, self.history.now(), read.as_ref().err());
        match read {
            Ok(scene) => {
                self.revision += u64::from(scene != self.scene);
                (self.scene, self.problem, self.has_been_valid) = (scene, None, true);
            }
            // The user has just made it in the inspector, and no file has those lines.
            Err(Error::Input(error)) if self.is_edited() && self.has_been_valid => {
                self.problem = Some(blame::describe(self.history.now(), &error));
            }
            Err(error) => self.problem = Some(error.to_string()),
        }
    }

    /// Makes `new` the text's values. Changes are one step of undo until [`Self::end_step`].
    pub fn edit(&mut self, new: &Json) {
        if self.values.as_ref().is_some_and(|old| old != new) {
            self.rewrite(with_values(self.text(), new));
        }
    }

    pub fn text(&self) -> &str {
        self.history.now()
    }

    pub fn rewrite(&mut self, text: String) {
        self.history.change(text);
        self.read();
    }

    /// Takes back the changes since the last step ended, with nothing to redo.
    pub fn abandon_step(&mut self) {
        self.history.abandon_step();
        self.read();
    }

    pub fn end_step(&mut self) {
        self.history.end_step();
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.read();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.read();
    }

    /// Takes up what has changed on disk, unless that would replace edits.
    pub fn reload(&mut self) {
        self.look_outside();
        if self.outside.is_some() && !self.is_edited() {
            self.take_outside();
        } else {
            self.read();
        }
    }

    fn look_outside(&mut self) {
        match self.origin.read() {
            Ok(now) if now.text == self.history.now() && now.files == self.stored.files => {
                (self.stored, self.outside, self.loss) = (now, None, None);
            }
            Ok(now) => {
                (self.outside, self.loss) = (Some(now).filter(|now| *now != self.stored), None)
            }
            Err(failure) => self.loss = Some(failure.message),
        }
    }

    pub fn has_conflict(&self) -> bool {
        self.outside.is_some()
    }

    /// Replaces the edits with what is on disk. Undo brings them back.
    pub fn take_outside(&mut self) {
        let Some(outside) = self.outside.take() else { return };
        self.history.end_step();
        self.history.change(outside.text.clone());
        self.history.end_step();
        if outside.files != self.stored.files {
            self.reader = Reader::new(self.origin.path(), outside.files.clone());
        }
        self.stored = outside;
        self.read();
    }
}

fn culprits(origin: &Origin, text: &str, error: Option<&Error>) -> Vec<Culprit> {
    let Some(Error::Input(error)) = error else { return Vec::new() };
    // A fault in a points file has a line of that file.
    let own = error.faults().filter(|fault| fault.file() == origin.path());
    own.filter_map(|fault| blame::culprit(text, &fault)).collect()
}

fn values(text: &str) -> Option<Json> {
    text.parse::<DocumentMut>().ok().map(|document| to_json(document.as_item()))
}

fn with_values(text: &str, new: &Json) -> String {
    let (Ok(mut document), Some(new)) = (text.parse(), new.as_object()) else { return text.into() };
    merge::apply(&mut document, new);
    document.to_string()
}
