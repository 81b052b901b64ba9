//! The names of a sequence's files.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

/// A path with a place for a number: its last run of `#`, or its last `%d` or `%04d`. In a
/// folder's name, a lone `#` or `%d` is plain text.
pub struct Names {
    before: String,
    digits: usize,
    after: String,
}

impl Names {
    pub fn new(path: &Path) -> Option<Self> {
        let text = path.to_str()?;
        let file_name = text.rfind(std::path::is_separator).map_or(0, |separator| separator + 1);
        let hashes = text.rmatch_indices('#').filter(|(at, _)| !text[..*at].ends_with('#'));
        let hashes = hashes.map(|(start, _)| {
            let digits = text[start..].bytes().take_while(|&mark| mark == b'#').count();
            (start, start + digits, digits)
        });
        let printf = text.rmatch_indices('%').filter_map(|(start, _)| {
            let (width, _) = text[start + 1..].split_once('d')?;
            let digits = match width {
                "" => 1,
                _ => width.parse::<NonZeroU8>().ok().filter(|_| width.starts_with('0'))?.get(),
            };
            Some((start, start + width.len() + 2, digits.into()))
        });
        let places =
            hashes.chain(printf).filter(|&(start, _, digits)| digits > 1 || start >= file_name);
        let (start, end, digits) = places.max()?;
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
        assert_eq!(name("###/C#/a.png"), Some("042/C#/a.png".into()));
        assert_eq!(name("my%20docs/#.png"), Some("my%20docs/42.png".into()));
        for plain in ["50% done.png", "my%20docs/a.png", "a%20d.png", "C#/f.png", "%data/f.png"] {
            assert_eq!(name(plain), None, "{plain}");
        }
    }
}
