//! Where a document has come from.

use std::path::{Path, PathBuf};

use motes::import::Effect;
use motes::scene::Preset;
use motes::scene::format;

use crate::failure::Outcome;

const BLANK: &str = r##"[camera]
eye = [0, 1, 4]
target = [0, 1, 0]
fov = 50

[world]
gravity = [0, -2, 0]

[[emitter]]
name = "sparks"
rate = 2000
life = { min = 1.5, max = 2.5 }
position = { shape = "disc", radius = 0.05 }
velocity = [0, 2.8, 0]
spread = 15
color = "#ff9030"
fade = 1
blend = "add"
sprite = "glow"
size = 0.05
size_unit = "world"
"##;

#[derive(Clone, PartialEq)]
pub enum Origin {
    New,
    Preset(Preset),
    File(PathBuf),
    /// Another tool's file, which is read and never written.
    Effect(PathBuf),
}

/// What an origin holds now.
#[derive(Default, PartialEq)]
pub struct Contents {
    pub text: String,
    /// Saving keeps these line ends, so that a diff shows only the edits.
    pub has_crlf: bool,
    /// The files that the text names and that are on no disk.
    pub files: Vec<(String, Vec<u8>)>,
    pub warnings: Vec<String>,
}

impl Origin {
    pub fn of_file(path: &Path) -> Self {
        // The current folder is no part of the document.
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        if Effect::has_extension(&path) { Self::Effect(path) } else { Self::File(path) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Effect(path) => Some(path),
            Self::New | Self::Preset(_) => None,
        }
    }

    pub fn name(&self) -> String {
        match (self, self.path().and_then(Path::file_name)) {
            (_, Some(name)) => name.to_string_lossy().into(),
            (Self::Preset(preset), _) => preset.name().into(),
            _ => "untitled".into(),
        }
    }

    pub fn read(&self) -> Outcome<Contents> {
        let own = |&(name, bytes): &(&str, &[u8])| (name.to_owned(), bytes.to_vec());
        let mut contents = Contents::default();
        match self {
            Self::New => contents.text = BLANK.into(),
            Self::Preset(preset) => {
                contents.text = preset.source().into();
                contents.files = preset.files().iter().map(own).collect();
            }
            Self::File(path) => {
                let text = format::read_text(path)?;
                contents.has_crlf = text.contains("\r\n");
                contents.text = text.replace("\r\n", "\n").replace('\r', "\n");
            }
            Self::Effect(path) => {
                let effect = Effect::load(path, &Default::default())?;
                contents.text = effect.source().into();
                contents.files = effect.sprite().iter().map(own).collect();
                contents.warnings = effect.warnings().into();
            }
        }
        Ok(contents)
    }
}
