//! The files that a scene is made from, which no output may replace.

use std::path::{Path, PathBuf};

use super::folder_of;
use crate::failure::{Failure, Outcome};

#[derive(Default)]
pub struct Inputs(Vec<String>);

impl Inputs {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().map(identity).collect())
    }

    pub fn spare(&self, mut outputs: impl Iterator<Item = PathBuf>) -> Outcome {
        match outputs.find(|output| !self.0.is_empty() && self.0.contains(&identity(output))) {
            Some(output) => Err(Failure::input(
                format!("the scene reads {}, so it cannot be an output", output.display()),
                "choose another name or folder",
            )),
            None => Ok(()),
        }
    }
}

/// In one letter case, since effects and some file systems tell none apart.
fn identity(path: &Path) -> String {
    let in_real_folder = |_| -> std::io::Result<PathBuf> {
        Ok(folder_of(path).canonicalize()?.join(path.file_name().unwrap_or_default()))
    };
    let real = path.canonicalize().or_else(in_real_folder);
    real.as_deref().unwrap_or(path).to_string_lossy().to_lowercase()
}
