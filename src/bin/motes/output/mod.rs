//! Writing files whole or not at all.

mod inputs;
pub mod interrupt;
mod target;

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::{ExtendedColorType, ImageEncoder};
use motes::Picture;

pub use self::inputs::Inputs;
use self::target::target_of;
pub use self::target::{check_writable, is_taken, real_path};
use crate::failure::{Failure, Outcome};

/// A file under a temporary name, which takes its own only in [`Self::finish`].
pub struct Draft<'a> {
    path: &'a Path,
    /// Where `path` leads, if it is a link.
    target: PathBuf,
    pub writer: BufWriter<File>,
    temporary: tempfile::TempPath,
    /// Dropped last, when the file is gone.
    _watch: interrupt::Watch,
}

impl<'a> Draft<'a> {
    pub fn new(path: &'a Path) -> Outcome<Self> {
        let target = target_of(path).map_err(|error| failure(path, &error))?;
        let (file, _watch) = temporary_beside(&target).map_err(|error| failure(path, &error))?;
        let (file, temporary) = file.into_parts();
        Ok(Self { path, target, writer: BufWriter::new(file), temporary, _watch })
    }

    /// Where it is until then, for another program to write to.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    /// Puts what is written so far on the disk, so that a lack of room shows now.
    pub fn sync(&mut self) -> Outcome {
        let synced = self.writer.flush().and_then(|()| self.writer.get_ref().sync_all());
        synced.map_err(|error| failure(self.path, &error))
    }

    /// Gives the file its name, if `written` tells of no error.
    pub fn finish(self, written: io::Result<()>) -> Outcome {
        let Self { path, target, writer, temporary, _watch } = self;
        let finish = || {
            written?;
            let file = writer.into_inner()?;
            // A file system without permissions may refuse to set any.
            if let Ok(old) = target.metadata()
                && old.permissions() != file.metadata()?.permissions()
            {
                file.set_permissions(old.permissions())?;
            }
            file.sync_all()
        };
        finish().map_err(|error| failure(path, &error))?;
        rename(temporary, &target, path)
    }
}

/// On Windows, a viewer or a virus scanner that has the old file open keeps it from being replaced.
fn rename(mut draft: tempfile::TempPath, target: &Path, path: &Path) -> Outcome {
    let mut pauses = [20, 100, 400, 1000].map(Duration::from_millis).into_iter();
    loop {
        let Err(refused) = draft.persist(target) else { return Ok(()) };
        draft = refused.path;
        let Some(pause) = pauses.next() else {
            draft.disable_cleanup(true);
            return Err(Failure::system(
                format!("cannot replace {}: {}", path.display(), refused.error),
                format!("close what has it open; the finished file is kept as {}", draft.display()),
            ));
        };
        std::thread::sleep(pause);
    }
}

/// A new file in the folder of `path`, which an interrupt removes for as long as the watch lives.
pub fn temporary_beside(path: &Path) -> io::Result<(tempfile::NamedTempFile, interrupt::Watch)> {
    std::fs::create_dir_all(folder_of(path))?;
    temporary_in(folder_of(path))
}

fn temporary_in(folder: &Path) -> io::Result<(tempfile::NamedTempFile, interrupt::Watch)> {
    // `File::create_new` gives the usual permissions, not a temporary file's private ones.
    interrupt::watch_file(|| {
        tempfile::Builder::new().prefix(".motes-").make_in(folder, |path| File::create_new(path))
    })
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Why `path` could not be written.
pub fn failure(path: &Path, error: &io::Error) -> Failure {
    use ErrorKind::{
        AlreadyExists, InvalidFilename, IsADirectory, NotADirectory, NotFound, PermissionDenied,
        ReadOnlyFilesystem,
    };
    let problem = format!("cannot write {}: {error}", path.display());
    match error.kind() {
        AlreadyExists | InvalidFilename | IsADirectory | NotADirectory | NotFound
        | PermissionDenied | ReadOnlyFilesystem => Failure::input(
            problem,
            "name a file that you may write, in a folder that you may write to",
        ),
        ErrorKind::FileTooLarge => {
            Failure::system(problem, "raise the limit on a file's size, or write to another disk")
        }
        _ => Failure::system(problem, "check the disk and its free space"),
    }
}

/// Which of `known` the extension of `path` is.
pub fn extension<'a>(path: &Path, known: &[&'a str]) -> Outcome<&'a str> {
    let extension = path.extension().unwrap_or_default();
    known.iter().copied().find(|known| extension.eq_ignore_ascii_case(known)).ok_or_else(|| {
        Failure::input(
            format!("cannot tell a format from the name {}", path.display()),
            format!("end it in .{}", known.join(" or .")),
        )
    })
}

pub fn write_text(path: &Path, text: &str) -> Outcome {
    write_bytes(path, text.as_bytes())
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Outcome {
    let mut draft = Draft::new(path)?;
    let written = draft.writer.write_all(bytes);
    draft.finish(written)
}

/// Writes `picture` without its alpha.
pub fn write_png(path: &Path, picture: &Picture) -> Outcome {
    let mut draft = Draft::new(path)?;
    let written = encode_png(&mut draft.writer, picture.size, &picture.rgba, false);
    draft.finish(written)
}

pub fn encode_png(
    writer: impl Write,
    [width, height]: [u32; 2],
    rgba: &[u8],
    has_alpha: bool,
) -> io::Result<()> {
    let encoder = image::codecs::png::PngEncoder::new(writer);
    let written = match has_alpha {
        true => encoder.write_image(rgba, width, height, ExtendedColorType::Rgba8),
        false => encoder.write_image(&without_alpha(rgba), width, height, ExtendedColorType::Rgb8),
    };
    written.map_err(io::Error::other)
}

pub fn without_alpha<T: Copy>(rgba: &[T]) -> Vec<T> {
    rgba.as_chunks().0.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finished_file_that_cannot_take_its_name_is_kept_and_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("x.csv");
        let mut draft = Draft::new(&path).unwrap();
        let (written, kept) = (draft.writer.write_all(b"work"), draft.temporary_path().to_owned());
        std::fs::create_dir(&path).unwrap();
        let message = draft.finish(written).unwrap_err().message;
        assert!(message.contains(kept.to_str().unwrap()), "{message}");
        assert_eq!(std::fs::read(kept).unwrap(), b"work");
    }
}
