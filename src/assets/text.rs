//! Reading users' text files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::InputError;

/// The bytes of a file, unless it has more than `largest`.
pub(crate) fn read_bytes(path: &Path, largest: u64) -> Result<Vec<u8>, InputError> {
    let unreadable = |error: io::Error| {
        let cure = "check its name, and that you may read it";
        InputError::new(format!("cannot read the file: {error}"), cure)
    };
    let read = || {
        let file = File::open(path).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len();
        check_length(length, largest)?;
        // A pipe or a device tells no length, and may have no end.
        let mut bytes = Vec::with_capacity(length as usize);
        file.take(largest + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        check_length(bytes.len() as u64, largest).map(|()| bytes)
    };
    read().map_err(|error| error.in_file(path))
}

pub(crate) fn check_length(length: u64, largest: u64) -> Result<(), InputError> {
    if length <= largest {
        return Ok(());
    }
    let problem = format!("the file is larger than {} MiB, the limit for its kind", largest >> 20);
    Err(InputError::new(problem, "check that it is the file you meant, or make it smaller"))
}

/// What `parse` makes of the file at `path`.
pub(crate) fn read<T>(
    path: &Path,
    largest: u64,
    parse: impl FnOnce(&[u8]) -> Result<T, InputError>,
) -> Result<T, InputError> {
    parse(&read_bytes(path, largest)?).map_err(|error| error.in_file(path))
}

/// Text in UTF-8, or in UTF-16 with a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let error = InputError::new("this is not UTF-8 text", "save the file as UTF-8");
        return Err(error.at(&text, offset));
    }
    Ok(text.into_owned())
}

/// Where `part`, which is a slice of `source`, starts in it.
pub(super) fn offset_in(source: &str, part: &str) -> usize {
    part.as_ptr().addr() - source.as_ptr().addr()
}
