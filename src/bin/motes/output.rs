//! Writing files whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind};
use std::path::Path;

use image::ImageEncoder;
use motes::Picture;

use crate::failure::{Failure, Outcome};

/// A file under a temporary name, which takes its own only in [`Self::finish`].
pub struct Draft<'a> {
    path: &'a Path,
    pub writer: BufWriter<File>,
    temporary: tempfile::TempPath,
}

impl<'a> Draft<'a> {
    pub fn new(path: &'a Path) -> Outcome<Self> {
        let create = || {
            if path.is_dir() {
                return Err(ErrorKind::IsADirectory.into());
            }
            let folder = path
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty())
                .unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            // `File::create_new` gives the usual permissions, not a temporary file's private ones.
            tempfile::Builder::new()
                .prefix(".motes-")
                .make_in(folder, |path| File::create_new(path))
        };
        let (file, temporary) = create().map_err(|error| failure(path, &error))?.into_parts();
        Ok(Self { path, writer: BufWriter::new(file), temporary })
    }

    /// Gives the file its name, if `written` tells of no error.
    pub fn finish(self, written: io::Result<()>) -> Outcome {
        let Self { path, writer, temporary } = self;
        let finish = || {
            written?;
            writer.into_inner()?.sync_all()?;
            Ok(temporary.persist(path)?)
        };
        finish().map_err(|error| failure(path, &error))
    }
}

fn failure(path: &Path, error: &io::Error) -> Failure {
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
    let written = io::Write::write_all(&mut draft.writer, bytes);
    draft.finish(written)
}

/// Writes `picture` without its alpha.
pub fn write_png(path: &Path, picture: &Picture) -> Outcome {
    let rgb: Vec<u8> =
        picture.rgba.chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
    let [width, height] = picture.size;
    let mut draft = Draft::new(path)?;
    let written = image::codecs::png::PngEncoder::new(&mut draft.writer).write_image(
        &rgb,
        width,
        height,
        image::ExtendedColorType::Rgb8,
    );
    draft.finish(written.map_err(io::Error::other))
}
