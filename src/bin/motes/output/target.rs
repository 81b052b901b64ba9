//! Where an output's name leads, and whether a file may be written there.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::{failure, temporary_in};
use crate::failure::Outcome;

/// `path` without links and `..`. Unlike `canonicalize`, it goes on through what does not exist,
/// since writing makes missing folders.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 64;
    let mut links = 0;
    let (mut real, mut rest) = (PathBuf::new(), std::path::absolute(path)?);
    loop {
        let mut parts = rest.components();
        let Some(part) = parts.next() else { return Ok(real) };
        let mut after = parts.as_path().to_owned();
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            Component::Prefix(_) | Component::RootDir => real.push(part),
            Component::Normal(name) => match real.join(name).read_link() {
                Ok(_) if links == MOST_LINKS => {
                    return Err(io::Error::new(ErrorKind::InvalidFilename, "its links go round"));
                }
                Ok(link) => (after, links) = (link.join(after), links + 1),
                Err(_) => real.push(name),
            },
        }
        rest = after;
    }
}

/// Whether something has the name `path`, if only a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok() || real_path(path).is_ok_and(|real| real.exists())
}

/// The file that writing to `path` makes or replaces, which need not exist.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    let target = real_path(path)?;
    // Renaming needs no right to the file itself, so that is asked for here.
    let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
    let is_barred = || File::options().append(true).open(&target).is_err_and(is_denied);
    match target.metadata() {
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        // Renaming would put a file in the place of a device or a pipe.
        Ok(found) if !found.is_file() => {
            Err(io::Error::new(ErrorKind::InvalidFilename, "it is not a plain file"))
        }
        Ok(found) if found.permissions().readonly() || is_barred() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(target),
    }
}

/// Finds out before the work what would keep its results from being written. It leaves nothing.
pub fn check_writable(paths: impl IntoIterator<Item = PathBuf>) -> Outcome {
    let mut tried = PathBuf::new();
    let mut check = |path: &Path| {
        let target = target_of(path)?;
        let folder = target.ancestors().skip(1).find(|folder| folder.exists());
        if let Some(folder) = folder.filter(|&folder| folder != tried) {
            temporary_in(folder)?;
            tried = folder.into();
        }
        Ok(())
    };
    paths.into_iter().try_for_each(|path| check(&path).map_err(|error| failure(&path, &error)))
}
