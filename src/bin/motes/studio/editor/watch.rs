//! Tells when files have changed on disk.
//!
//! It watches their folders, because many editors save by renaming a new file over the old one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{EventKind, RecursiveMode, Watcher};

/// A save may be several writes, and the file is read after the last.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Default)]
struct Shared {
    files: BTreeSet<PathBuf>,
    last_change: Option<Instant>,
}

pub struct Watch {
    watcher: notify::Result<notify::RecommendedWatcher>,
    shared: Arc<Mutex<Shared>>,
    asked: Vec<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Why changes may go unnoticed.
    pub problem: Option<String>,
}

impl Watch {
    pub fn new(context: &egui::Context) -> Self {
        let shared = Arc::<Mutex<Shared>>::default();
        let (seen, context) = (Arc::clone(&shared), context.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let (Ok(event), Ok(mut seen)) = (event, seen.lock()) else { return };
            let is_ours = |path: &PathBuf| seen.files.iter().any(|file| file.starts_with(path));
            let is_change = !matches!(event.kind, EventKind::Access(_));
            if is_change && (event.need_rescan() || event.paths.iter().any(is_ours)) {
                seen.last_change = Some(Instant::now());
                context.request_repaint();
            }
        });
        Self { watcher, shared, asked: Vec::new(), folders: BTreeSet::new(), problem: None }
    }

    /// Whether any of `files` has changed since the last time that it said so.
    pub fn has_changed(&mut self, context: &egui::Context, files: Vec<PathBuf>) -> bool {
        let has_changed = self.shared.lock().is_ok_and(|mut shared| {
            shared.last_change.inspect(|_| context.request_repaint_after(QUIET));
            shared.last_change.take_if(|last| last.elapsed() >= QUIET).is_some()
        });
        let are_new = files != self.asked;
        // After a change, a folder may be new, or another of the same name.
        if has_changed || are_new {
            self.follow(files);
            context.request_repaint();
        }
        // They may have changed between their reading and now.
        has_changed || are_new
    }

    fn follow(&mut self, files: Vec<PathBuf>) {
        // A link may be replaced, and so may what it leads to.
        let spellings =
            files.iter().flat_map(|file| [in_real_folder(file), file.canonicalize().ok()]);
        let spellings: BTreeSet<PathBuf> = spellings.flatten().collect();
        let nearest = |file: &PathBuf| {
            file.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned)
        };
        let folders: BTreeSet<PathBuf> = spellings.iter().filter_map(nearest).collect();
        let outcome =
            self.watcher.as_mut().map_err(|error| error.to_string()).and_then(|watcher| {
                self.folders.difference(&folders).for_each(|folder| drop(watcher.unwatch(folder)));
                let mut watched =
                    folders.iter().map(|folder| watcher.watch(folder, RecursiveMode::NonRecursive));
                watched.try_for_each(|outcome| outcome.map_err(|error| error.to_string()))
            });
        let problem = outcome.err().filter(|_| !folders.is_empty());
        self.problem = problem.map(|error| format!("Files will not reload by themselves: {error}"));
        self.shared.lock().iter_mut().for_each(|shared| shared.files.clone_from(&spellings));
        (self.asked, self.folders) = (files, folders);
    }
}

/// The path as the system's events spell it.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let folder = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?))
}
