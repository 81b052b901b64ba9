//! Reading users' text files, and suggesting the word that they meant.

use std::path::Path;

use crate::error::InputError;

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, InputError> {
    std::fs::read(path).map_err(|error| {
        InputError::new(
            format!("cannot read the file: {error}"),
            "check its name, and that you may read it",
        )
        .in_file(path)
    })
}

/// What `parse` makes of the file at `path`.
pub(super) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, InputError>,
) -> Result<T, InputError> {
    parse(&read_bytes(path)?).map_err(|error| error.in_file(path))
}

/// Text in UTF-8, or in UTF-16 with a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let error = InputError::new("this is not UTF-8 text", "save the file as UTF-8");
        return Err(error.at(&text, offset));
    }
    Ok(text.into_owned())
}

/// Advice for a `word` that is none of `known`: the nearest one, or else all of them.
pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    let word = word.to_lowercase();
    let nearest = known
        .iter()
        .map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate))
        .filter(|(distance, candidate)| distance * 3 <= candidate.len().max(word.len()))
        .min();
    match nearest {
        Some((_, candidate)) => format!("did you mean `{candidate}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}
