//! Sprites: generated ones, and images from files.

mod file;
mod flaw;
mod tiff;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::RgbaImage;

use self::flaw::Flaw;
use super::text;
use crate::error::{InputError, Result};

/// The picture of one particle: sRGB pixels with alpha. Clones share the pixels.
#[derive(Clone, PartialEq, Eq)]
pub struct Sprite(Arc<RgbaImage>);

impl Sprite {
    pub(crate) const LARGEST_FILE: u64 = 256 << 20;

    pub(crate) const BUILT_IN: [&str; 4] = ["disc", "square", "puff", "glow"];

    /// The generated sprite called `name`: `disc`, `square`, `puff` or `glow`.
    #[doc(hidden)]
    pub fn built_in(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "disc" => Some(Self::disc()),
            "square" => Some(Self::square()),
            "puff" => Some(Self::puff()),
            "glow" => Some(Self::glow()),
            _ => None,
        }
    }

    /// Reads a PNG, JPEG or TIFF file, whatever its name. The `more-images` feature adds BMP, DDS,
    /// EXR, GIF, TGA and WebP.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(text::read(path.as_ref(), Self::LARGEST_FILE, Self::decode)?)
    }

    /// Reads the bytes of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self::decode(bytes)?)
    }

    /// A sprite from four bytes of sRGB and alpha for each pixel, row by row from the top left.
    pub fn from_rgba([width, height]: [u32; 2], rgba: Vec<u8>) -> Result<Self> {
        let (given, wanted) = (rgba.len() as u128, 4 * u128::from(width) * u128::from(height));
        match RgbaImage::from_raw(width, height, rgba).filter(|_| given == wanted && given > 0) {
            Some(image) => Ok(Self(Arc::new(image))),
            None => Err(InputError::new(
                format!("{given} bytes do not make a sprite of {width}x{height}"),
                "give at least one pixel, and four bytes for each",
            )
            .into()),
        }
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        Self::try_decode(bytes).map_err(|flaw| flaw.error)
    }

    pub(crate) fn try_decode(bytes: &[u8]) -> Result<Self, Flaw> {
        text::check_length(bytes.len() as u64, Self::LARGEST_FILE)
            .map_err(|error| Flaw { error, is_too_large: true })?;
        Ok(Self(Arc::new(file::read(bytes)?.into_rgba8())))
    }

    /// An opaque white square.
    pub fn square() -> Self {
        Self::generate(1, |_| (1.0, 1.0))
    }

    /// An opaque, mottled grey puff on black, for [`Blend::Add`](crate::scene::Blend::Add).
    pub fn puff() -> Self {
        Self::generate(64, |at| (puff(at), 1.0))
    }

    /// A soft white spot.
    pub fn glow() -> Self {
        Self::generate(64, |at| (1.0, falloff(at).powi(3)))
    }

    /// The classic white disc, 25/32 of its square across.
    pub fn disc() -> Self {
        const SIDE: u32 = 64;
        let texels_inside = |at: Vec2| (25.0 / 32.0 - at.length()) * (SIDE / 2) as f32;
        Self::generate(SIDE, |at| (1.0, texels_inside(at) + 0.5))
    }

    /// A sprite from a function that gives grey and alpha for a point of [-1, 1]².
    fn generate(side: u32, shade: impl Fn(Vec2) -> (f32, f32)) -> Self {
        let byte = |value: f32| (value.clamp(0.0, 1.0) * 255.0).round() as u8;
        Self(Arc::new(RgbaImage::from_fn(side, side, |x, y| {
            let (grey, alpha) =
                shade((Vec2::new(x as f32, y as f32) + 0.5) * 2.0 / side as f32 - 1.0);
            image::Rgba([byte(grey), byte(grey), byte(grey), byte(alpha)])
        })))
    }

    pub(crate) fn image(&self) -> &RgbaImage {
        &self.0
    }

    pub(super) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Opaque where its alpha is at least `cutoff`, and else clear.
    pub(super) fn cut_out(&self, cutoff: u8) -> Self {
        let mut image = RgbaImage::clone(&self.0);
        image.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] < cutoff { 0 } else { u8::MAX });
        Self(Arc::new(image))
    }

    /// A file that reads back equal.
    pub(crate) fn to_png(&self) -> Vec<u8> {
        png(&self.0)
    }

    /// Whether every pixel is a shade of grey.
    pub(crate) fn is_grey(&self) -> bool {
        self.0.pixels().all(|image::Rgba([r, g, b, _])| r == g && g == b)
    }

    /// The sprite's colour, if its pixels differ in alpha alone.
    pub(crate) fn one_color(&self) -> Option<Vec3> {
        let color = |&image::Rgba([r, g, b, _]): &image::Rgba<u8>| [r, g, b];
        let first = color(self.0.pixels().next()?);
        self.0
            .pixels()
            .all(|pixel| color(pixel) == first)
            .then(|| Vec3::from(first.map(f32::from)) / 255.0)
    }

    /// Whether every pixel is opaque white, so that sampling it changes nothing.
    pub(crate) fn is_blank(&self) -> bool {
        self.0.iter().all(|&channel| channel == u8::MAX)
    }
}

impl fmt::Debug for Sprite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sprite({}x{})", self.0.width(), self.0.height())
    }
}

/// An image file with as many bits as it has.
pub(super) fn at_own_depth(bytes: &[u8]) -> Result<image::DynamicImage, InputError> {
    file::read(bytes).map_err(|flaw| flaw.error)
}

pub(super) fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    image
        .write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes))
        .expect("a PNG holds any image that has a pixel");
    bytes
}

/// 1 in the middle, falling to 0 just inside the square.
fn falloff(at: Vec2) -> f32 {
    (1.0 - at.length_squared() * 1.05).max(0.0)
}

/// A soft grey ball, mottled by a few waves that run in unrelated directions.
fn puff(at: Vec2) -> f32 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let wave = |n: f32| {
        let along = Vec2::from_angle(n * GOLDEN_ANGLE).dot(at);
        (along * (4.0 + 1.7 * n) + n * n).sin() / (2.0 + n)
    };
    let mottle: f32 = (1..=8).map(|n| wave(n as f32)).sum();
    0.55 * falloff(at).powf(1.5) * (1.0 + 0.45 * mottle)
}
