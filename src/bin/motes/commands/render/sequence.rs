//! A file for each frame.

use super::reel::Reel;
use super::still::Still;
use crate::failure::Outcome;
use crate::output::Draft;

/// Writes a file for each frame.
pub fn write<S: Still>(reel: &mut Reel<'_>) -> Outcome<u64> {
    let (size, has_alpha) = (reel.size, reel.is_transparent);
    reel.run::<S, _>(
        |rgba, path| {
            let mut draft = Draft::new(&path)?;
            let written = S::encode(draft.writer(), size, &rgba, has_alpha);
            draft.finish(written)
        },
        Ok,
    )
}
