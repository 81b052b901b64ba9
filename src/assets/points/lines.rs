//! The lines of a text, with their places in it.

use crate::assets::text::offset_in;

/// The lines that are not blank, trimmed, each with the offset where it starts.
pub fn lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = source.split(['\n', '\r']).map(trim).filter(|line| !line.is_empty());
    lines.map(|line| (offset_in(source, line), line))
}

/// Without spaces and the other marks that show nothing, such as the byte-order mark of a file that
/// was joined to another.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|mark: char| {
        mark.is_whitespace() || matches!(mark, '\u{1a}' | '\u{200b}'..='\u{200f}' | '\u{feff}')
    })
}
