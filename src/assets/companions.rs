//! The files that another file names: finding them, and what a model may name.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::text;
use crate::error::InputError;

const LARGEST_FILE: u64 = 256 << 20;

/// macOS stores accents apart from their letters, and a file keeps that name when it is copied.
pub fn find(folder: &Path, name: &str) -> PathBuf {
    Path::new(&name.replace('\\', "/")).components().fold(folder.into(), |folder: PathBuf, part| {
        let part = part.as_os_str().to_string_lossy();
        let spellings: [String; 3] = [part.to_string(), part.nfc().collect(), part.nfd().collect()];
        let found = spellings.iter().map(|part| folder.join(part)).find(|path| path.exists());
        found.unwrap_or_else(|| folder.join(&*part))
    })
}

/// A model comes from anywhere, so it names only files by their way from its own folder.
pub fn check_name(name: &str) -> Result<(), InputError> {
    if !name.contains(':') && !name.starts_with(['/', '\\']) {
        return Ok(());
    }
    let problem = format!(
        "the model names `{name}`, and nothing is loaded from the network or by an absolute path"
    );
    Err(InputError::new(problem, "put that file beside the model, or export one GLB file"))
}

pub fn missing(path: &Path) -> InputError {
    let problem = format!("the model needs the file `{}`, which is not there", path.display());
    InputError::new(problem, "copy it along with the model, or export one GLB file")
}

pub fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    // A pipe or a device might never end.
    if path.is_file() { text::read_bytes(path, LARGEST_FILE) } else { Err(missing(path)) }
}
