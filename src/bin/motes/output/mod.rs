//! Writing files whole or not at all.

mod inputs;
pub mod interrupt;

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use image::{ExtendedColorType, ImageEncoder};
use motes::Picture;
pub use motes::draft::real_path;
use motes::draft::{self, Unfinished};
use tempfile::NamedTempFile;

pub use self::inputs::Inputs;
use crate::failure::{Failure, Outcome};

/// The library's draft, in a folder that is made for it, and cleared away by an interrupt.
pub struct Draft<'a> {
    path: &'a Path,
    draft: draft::Draft,
    /// Dropped last, when the file is gone.
    _watch: interrupt::Watch,
}

impl<'a> Draft<'a> {
    pub fn new(path: &'a Path) -> Outcome<Self> {
        let create = || {
            std::fs::create_dir_all(folder_of(&draft::target_of(path)?))?;
            interrupt::watch_file(|| draft::Draft::new(path), draft::Draft::temporary_path)
        };
        let (draft, _watch) = create().map_err(|error| failure(path, &error))?;
        Ok(Self { path, draft, _watch })
    }

    pub fn writer(&mut self) -> &mut BufWriter<File> {
        &mut self.draft.writer
    }

    pub fn temporary_path(&self) -> &Path {
        self.draft.temporary_path()
    }

    pub fn sync(&mut self) -> Outcome {
        self.draft.sync().map_err(|error| failure(self.path, &error))
    }

    /// Gives the file its name, if `written` tells of no error.
    pub fn finish(self, written: io::Result<()>) -> Outcome {
        written.map_err(|error| failure(self.path, &error))?;
        self.draft.finish().map_err(|unfinished| match unfinished {
            Unfinished::Unwritten(error) => failure(self.path, &error),
            Unfinished::Kept(error, kept) => Failure::system(
                format!("cannot replace {}: {error}", self.path.display()),
                format!("close what has it open; the finished file is kept as {}", kept.display()),
            ),
        })
    }
}

/// A new file in `folder`, which an interrupt removes for as long as the watch lives.
pub fn temporary_in(folder: &Path) -> io::Result<(NamedTempFile, interrupt::Watch)> {
    interrupt::watch_file(|| draft::temporary_in(folder), NamedTempFile::path)
}

/// Whether something has the name `path`, if only a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok() || real_path(path).is_ok_and(|real| real.exists())
}

/// Finds out before the work what would keep its results from being written. It leaves nothing.
pub fn check_writable(paths: impl IntoIterator<Item = PathBuf>) -> Outcome {
    let mut tried = PathBuf::new();
    let mut check = |path: &Path| {
        let target = draft::target_of(path)?;
        let folder = target.ancestors().skip(1).find(|folder| folder.exists());
        if let Some(folder) = folder.filter(|&folder| folder != tried) {
            temporary_in(folder)?;
            tried = folder.into();
        }
        Ok(())
    };
    paths.into_iter().try_for_each(|path| check(&path).map_err(|error| failure(&path, &error)))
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
    let written = draft.writer().write_all(bytes);
    draft.finish(written)
}

/// Writes `picture` without its alpha.
pub fn write_png(path: &Path, picture: &Picture) -> Outcome {
    let mut draft = Draft::new(path)?;
    let written = encode_png(draft.writer(), picture.size, &picture.rgba, false);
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
        let (written, kept) =
            (draft.writer().write_all(b"work"), draft.temporary_path().to_owned());
        std::fs::create_dir(&path).unwrap();
        let message = draft.finish(written).unwrap_err().message;
        assert!(message.contains(kept.to_str().unwrap()), "{message}");
        assert_eq!(std::fs::read(kept).unwrap(), b"work");
    }
}
