//! Reading a scene whose files a host fetches for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Scene, read};
use crate::assets::{Library, text};
use crate::error::{InputError, Result};

/// A scene file on its way through an engine's asset system, or over a network. It says which further files it
/// wants, and never touches the disk.
///
/// ```
/// # fn fetch(name: &str) -> Option<Vec<u8>> { (name == "dots.csv").then(|| b"x,y,z\n0,0,0".into()) }
/// let mut loading = motes::scene::Loading::new("dots.toml", b"[[emitter]]\npoints = 'dots.csv'\nlife = 1")?;
/// while let Some(name) = loading.next_wanted() {
///     if let Some(bytes) = fetch(&name) {
///         loading.give(name, bytes);
///     }
/// }
/// assert_eq!(loading.finish()?.peak().alive, 1);
/// # Ok::<(), motes::Error>(())
/// ```
pub struct Loading {
    path: PathBuf,
    source: String,
    /// Those that were asked for, with the bytes of the ones that came.
    files: BTreeMap<String, Option<Vec<u8>>>,
    wanted: Vec<String>,
    /// That of the last reading, unless a file has come since.
    outcome: Option<Result<Scene, InputError>>,
}

impl Loading {
    /// Starts with the `bytes` of a scene file, which errors call `path`.
    pub fn new(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let source = text::check_length(bytes.len() as u64, read::LARGEST_FILE)
            .and_then(|()| text::decode(bytes))
            .map_err(|error| error.in_file(&path))?;
        Ok(Self { path, source, files: BTreeMap::new(), wanted: Vec::new(), outcome: None })
    }

    /// A file that the scene or one of its models names, by its path from the scene's folder. Each is asked for
    /// once, and one may lead to more.
    pub fn next_wanted(&mut self) -> Option<String> {
        if self.wanted.is_empty() && self.outcome.is_none() {
            self.outcome = Some(self.read());
        }
        self.wanted.pop()
    }

    /// Hands over the file that the scene calls `name`.
    pub fn give(&mut self, name: impl Into<String>, bytes: Vec<u8>) {
        self.files.insert(name.into(), Some(bytes));
        self.outcome = None;
    }

    /// The scene, or all its faults. A file that it needs and was not given is one.
    pub fn finish(mut self) -> Result<Scene> {
        Ok(self.outcome.take().unwrap_or_else(|| self.read())?)
    }

    fn read(&mut self) -> Result<Scene, InputError> {
        let given = self.files.iter().filter_map(|(name, own)| Some((&**name, own.as_deref()?)));
        let library = Library::fetched(&Vec::from_iter(given));
        let outcome = read::scene(&self.source, &library);
        let lacking = library.lacking();
        for name in lacking {
            self.files.entry(name).or_insert_with_key(|name| {
                self.wanted.push(name.clone());
                None
            });
        }
        outcome.map_err(|error| error.in_file(&self.path))
    }
}

impl std::fmt::Debug for Loading {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Loading").field("path", &self.path).finish_non_exhaustive()
    }
}
