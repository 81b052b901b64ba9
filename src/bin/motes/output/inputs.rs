//! The files that a scene is made from, which no output may replace.

use std::path::{Path, PathBuf};

use motes::draft::real_path;

use crate::failure::{Failure, Outcome};

#[derive(Default)]
pub struct Inputs(Vec<String>);

impl Inputs {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().map(identity).collect())
    }

    pub fn spare(&self, outputs: impl IntoIterator<Item = PathBuf>) -> Outcome {
        let is_input = |output: &PathBuf| !self.0.is_empty() && self.0.contains(&identity(output));
        match outputs.into_iter().find(is_input) {
            Some(output) => Err(Failure::input(
                format!("the scene reads {}, so it cannot be an output", output.display()),
                "choose another name or folder; another letter case will not do, since many disks ignore it",
            )),
            None => Ok(()),
        }
    }
}

/// In one letter case, since effects and some file systems tell none apart.
fn identity(path: &Path) -> String {
    let real = real_path(path).unwrap_or_else(|_| path.into());
    // Windows has short names for what exists, too.
    real.canonicalize().unwrap_or(real).to_string_lossy().to_lowercase()
}
