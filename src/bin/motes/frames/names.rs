//! The names of a sequence's files.

use std::path::{Path, PathBuf};

/// A path with a place for a number: its last run of `#`, or its last `%d` or `%04d`.
pub struct Names {
    before: String,
    digits: usize,
    after: String,
}

impl Names {
    pub fn new(path: &Path) -> Option<Self> {
        let text = path.to_str()?;
        let hashes = text.rfind('#').map(|last| {
            let start = text[..last].trim_end_matches('#').len();
            (start, last + 1, last + 1 - start)
        });
        let printf = text.rmatch_indices('%').find_map(|(start, _)| {
            let (width, _) = text[start + 1..].split_once('d')?;
            let digits = if width.is_empty() { 1 } else { width.parse::<u8>().ok()?.into() };
            Some((start, start + width.len() + 2, digits))
        });
        let (start, end, digits) = hashes.max(printf)?;
        Some(Self { before: text[..start].into(), digits, after: text[end..].into() })
    }

    /// A lone `#` or `%d` may be part of an ordinary name.
    pub fn is_unmistakable(&self) -> bool {
        self.digits > 1
    }

    pub fn path(&self, number: u64) -> PathBuf {
        format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_place_in_a_name_takes_the_number() {
        let name = |pattern: &str| Names::new(Path::new(pattern)).map(|names| names.path(42));
        assert_eq!(name("C#/shot_####.png"), Some("C#/shot_0042.png".into()));
        assert_eq!(name("100%/f%03d.png"), Some("100%/f042.png".into()));
        assert_eq!(name("%d.png"), Some("42.png".into()));
        assert_eq!(name("50% done.png"), None);
    }
}
