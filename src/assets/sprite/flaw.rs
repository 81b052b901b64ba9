//! Why an image cannot be read, and how large it may be.

use std::fmt::Display;

use crate::error::InputError;

const LONGEST_SIDE: u32 = 16_384;
const MOST_PIXELS: u64 = 8192 * 8192;
/// In bytes, at the file's own depth.
pub const LARGEST_INFLATED: usize = 512 << 20;

/// Why a file gives no image.
pub(crate) struct Flaw {
    pub error: InputError,
    /// It is past a limit, and may well be sound.
    #[cfg_attr(not(feature = "import"), allow(dead_code))]
    pub is_too_large: bool,
}

/// Judges an image by its header, before any pixel is read.
pub fn check_size((width, height): (u32, u32), inflated: u64) -> Result<(), Flaw> {
    let pixels = u64::from(width) * u64::from(height);
    let cure = if pixels == 0 {
        "give it at least one pixel".into()
    } else if width.max(height) > LONGEST_SIDE || pixels > MOST_PIXELS {
        format!(
            "scale it down: the limits are {LONGEST_SIDE} pixels a side and {MOST_PIXELS} in all"
        )
    } else if inflated > LARGEST_INFLATED as u64 {
        let limit = LARGEST_INFLATED >> 20;
        format!("save it with 8 bits a channel: its pixels inflate past the limit of {limit} MiB")
    } else {
        return Ok(());
    };
    let error = InputError::new(format!("the image is {width}x{height}"), cure);
    Err(Flaw { error, is_too_large: pixels > 0 })
}

pub fn unreadable(cause: impl Display) -> Flaw {
    let error =
        InputError::new(format!("cannot read the sprite: {cause}"), "save it again as a PNG");
    Flaw { error, is_too_large: false }
}
