//! Writing a file whole or not at all.
//!
//! It serves the `motes` binary too, and is no part of the promised interface.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

/// A file under a temporary name, which takes its own only in [`Self::finish`].
#[derive(Debug)]
pub struct Draft {
    target: PathBuf,
    /// Takes its bytes.
    pub writer: BufWriter<File>,
    temporary: TempPath,
}

/// Why a draft did not become its file.
#[derive(Debug)]
pub enum Unfinished {
    /// Nothing is left of it.
    Unwritten(io::Error),
    /// It is whole, and keeps its temporary name.
    Kept(io::Error, PathBuf),
}

impl Draft {
    /// A draft of the file at `path` or, if that is a link, of the one that it leads to.
    pub fn new(path: &Path) -> io::Result<Self> {
        let target = target_of(path)?;
        let (file, temporary) = temporary_in(target.parent().unwrap_or(&target))?.into_parts();
        Ok(Self { target, writer: BufWriter::new(file), temporary })
    }

    /// Where it is until then, for another program to write to.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    /// Puts what is written so far on the disk, so that a lack of room shows now.
    pub fn sync(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        let file = self.writer.get_ref();
        // A file system without permissions may refuse to set any.
        if let Ok(old) = self.target.metadata()
            && old.permissions() != file.metadata()?.permissions()
        {
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()
    }

    /// Gives the file its name.
    pub fn finish(mut self) -> Result<(), Unfinished> {
        self.sync().map_err(Unfinished::Unwritten)?;
        let Self { target, writer, mut temporary } = self;
        drop(writer);
        // On Windows, a viewer or a virus scanner that has the old file open keeps it from being replaced.
        let mut pauses = [20, 100, 400, 1000].map(Duration::from_millis).into_iter();
        loop {
            let Err(refused) = temporary.persist(&target) else { return Ok(()) };
            temporary = refused.path;
            let Some(pause) = pauses.next() else {
                temporary.disable_cleanup(true);
                return Err(Unfinished::Kept(refused.error, temporary.to_path_buf()));
            };
            std::thread::sleep(pause);
        }
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.writer.write_all(bytes)?;
    draft.finish().map_err(|unfinished| match unfinished {
        Unfinished::Unwritten(error) => error,
        Unfinished::Kept(error, kept) => {
            io::Error::new(error.kind(), format!("{error}; it is kept as {}", kept.display()))
        }
    })
}

/// A new file in `folder`, with the usual permissions and not a temporary file's private ones.
pub fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".motes-").make_in(folder, |path| File::create_new(path))
}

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
