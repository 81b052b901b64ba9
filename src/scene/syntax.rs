//! Faults of TOML itself.
//!
//! The parser stops at the first. Where that lies in a line of one key, the value is replaced by a
//! date, which no key takes, and the parser runs again, so that one pass reports the other faults.

use std::ops::Range;

use toml_edit::Document;

use crate::assets::BACKSLASHES;
use crate::error::{Faults, InputError};

/// A document, and the faults that were mended to get it, each with the offset of its line.
pub(super) type Parsed = (Document<String>, Vec<(usize, InputError)>);

pub(super) fn parse(source: &str) -> Result<Parsed, InputError> {
    if source.trim_start().starts_with('<') {
        let cure = "a Particle Designer effect needs a name that ends in .plist or .pex, \
                    or in code `import::Effect::load`";
        return Err(InputError::new("this is XML, and a scene file is TOML", cure));
    }
    // TOML does not know the line ends of classic Mac OS.
    let mut text = if source.contains('\n') { source.into() } else { source.replace('\r', "\n") };
    let mut found: Vec<(usize, InputError)> = Vec::new();
    loop {
        let error = match Document::parse(text.clone()) {
            Ok(document) => return Ok((document, found)),
            Err(error) => error,
        };
        let offset = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
        let line = line_around(&text, offset);
        let is_new = found.iter().all(|(start, _)| *start != line.start);
        if is_new {
            let fault = InputError::new(error.message().trim(), cure(&text[line.clone()]));
            found.push((line.start, fault.at(&text, offset)));
        }
        let is_repeated = error.message().contains("duplicate key");
        match mended(&text[line.clone()], is_repeated).filter(|_| is_new && found.len() < 8) {
            Some(mended) => {
                for (start, _) in found.iter_mut().filter(|(start, _)| *start > line.start) {
                    *start = *start + mended.len() - line.len();
                }
                text.replace_range(line, &mended);
            }
            None => break,
        }
    }
    let mut faults = Faults::default();
    found.sort_by_key(|&(start, _)| start);
    found.into_iter().for_each(|(_, error)| faults.add(error));
    Err(faults.finish().expect_err("the parser has failed"))
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[offset..].find('\n').map_or(text.len(), |length| offset + length)
}

/// What can stand in for a faulty `line`, if its value does not go on in the next.
fn mended(line: &str, is_repeated: bool) -> Option<String> {
    let (key, value) = line.split_once('=')?;
    let is_bare = key.trim().chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let is_closed = value.matches(['[', '{']).count() == value.matches([']', '}']).count()
        && !value.contains("'''")
        && !value.contains("\"\"\"");
    let stand_in = if is_repeated { String::new() } else { format!("{key}= 0001-01-01") };
    (is_bare && is_closed).then_some(stand_in)
}

fn cure(line: &str) -> &'static str {
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let has_decimal_comma =
        value.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']));
    if line.contains('\0') {
        "this is not text, or is UTF-16 with no byte-order mark; save the scene as UTF-8"
    } else if line.trim_start().starts_with("```") {
        "this is the fence of a Markdown code block; remove it, and the one at the end"
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        "use straight quotes, not curly ones"
    } else if line.contains(['−', '–', '\u{a0}']) {
        "use a plain hyphen for minus, and plain spaces"
    } else if value.starts_with('#') {
        "put a colour in quotes, as in \"#ff8800\"; without them `#` starts a comment"
    } else if value.contains('"') && value.contains('\\') {
        BACKSLASHES
    } else if has_decimal_comma && !value.contains('[') {
        "write a number with a decimal point and no grouping, as in 1500.5"
    } else {
        "a scene file is TOML: `key = value` lines under headings such as [[emitter]]"
    }
}
