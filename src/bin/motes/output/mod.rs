//! Writing files whole or not at all.

mod inputs;
pub mod interrupt;

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use image::{ExtendedColorType, ImageEncoder};
use motes::Picture;

pub use self::inputs::Inputs;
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
            file.sync_all()?;
            drop(file);
            Ok(temporary.persist(&target)?)
        };
        finish().map_err(|error| failure(path, &error))
    }
}

/// A new file in the folder of `path`, which an interrupt removes for as long as the watch lives.
pub fn temporary_beside(path: &Path) -> io::Result<(tempfile::NamedTempFile, interrupt::Watch)> {
    let folder = folder_of(path);
    std::fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, not a temporary file's private ones.
    interrupt::watch_file(|| {
        tempfile::Builder::new().prefix(".motes-").make_in(folder, |path| File::create_new(path))
    })
}

/// The file that writing to `path` makes or replaces, which need not exist.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 64;
    match path.metadata() {
        Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        // Renaming would put a file in the place of a device or a pipe.
        Ok(found) if !found.is_file() => {
            return Err(io::Error::new(ErrorKind::InvalidFilename, "it is not a plain file"));
        }
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    Ok(chain.take(MOST_LINKS).last().unwrap_or_default())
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
        | PermissionDenied | ReadOnlyFilesystem => {
            Failure::input(problem, "name a file in a folder that you may write to")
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
