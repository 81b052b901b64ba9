//! The pixels of an image that particles are born on.

use std::fmt;
use std::sync::Arc;

use super::Sprite;
use crate::error::{InputError, Result};

const MOST_PIXELS: usize = 1 << 22;

/// The pixels of an image that are at least half opaque. Clones share them.
#[derive(Clone, PartialEq)]
pub struct Pixels {
    pub(crate) size: [u32; 2],
    /// Column, row and colour.
    pub(crate) opaque: Arc<[(u32, u32, [u8; 4])]>,
}

impl Pixels {
    /// Those of `image`, of which there must be one.
    pub fn new(image: &Sprite) -> Result<Self> {
        Ok(Self::checked(image)?)
    }

    /// Takes the place of a file that cannot be read, while a scene's other faults are sought.
    pub(crate) fn stand_in() -> Self {
        Self { size: [1, 1], opaque: [(0, 0, [u8::MAX; 4])].into() }
    }

    pub(super) fn checked(image: &Sprite) -> Result<Self, InputError> {
        let pixels = image.image().enumerate_pixels().map(|(x, y, pixel)| (x, y, pixel.0));
        let opaque = pixels.filter(|(.., color)| color[3] >= 128);
        match opaque.clone().count() {
            0 => {
                Err(InputError::new("the image has no opaque pixel", "paint some, or use another"))
            }
            count if count > MOST_PIXELS => Err(InputError::new(
                format!("the image has {count} opaque pixels"),
                format!("scale it down to at most {MOST_PIXELS}"),
            )),
            _ => Ok(Self { size: image.image().dimensions().into(), opaque: opaque.collect() }),
        }
    }

    /// How many there are: the `count` that gives each one particle.
    pub fn count(&self) -> u64 {
        self.opaque.len() as u64
    }

    pub(super) fn to_image(&self) -> image::RgbaImage {
        let mut image = image::RgbaImage::new(self.size[0], self.size[1]);
        for &(column, row, color) in self.opaque.iter() {
            image.put_pixel(column, row, image::Rgba(color));
        }
        image
    }

    /// A file that reads back equal.
    pub(crate) fn to_png(&self) -> Vec<u8> {
        super::sprite::png(&self.to_image())
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pixels({})", self.count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sprites_and_pixels_survive_being_written() {
        let sprite = Sprite::from_rgba([3, 2], (0..24).map(|byte| byte * 11).collect()).unwrap();
        assert_eq!(Sprite::decode(&sprite.to_png()).unwrap(), sprite);
        let pixels = Pixels::new(&sprite).unwrap();
        assert_eq!(Pixels::new(&Sprite::decode(&pixels.to_png()).unwrap()).unwrap(), pixels);
    }
}
