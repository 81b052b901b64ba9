//! Image files, which are told apart by their content.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgba, RgbaImage};

use super::flaw::{Flaw, LARGEST_INFLATED, check_size, unreadable};
use super::tiff;

const UNKNOWN: &str = if cfg!(feature = "more-images") {
    "it is not a PNG, JPEG, TIFF, BMP, DDS, EXR, GIF, TGA or WebP image"
} else {
    "it is not a PNG, JPEG or TIFF image, and other kinds need the `more-images` feature"
};

/// The image, upright and with straight alpha.
pub fn read(bytes: &[u8]) -> Result<DynamicImage, Flaw> {
    let is_big_tiff = matches!(bytes, [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..]);
    let format = image::guess_format(bytes).ok().or(is_big_tiff.then_some(ImageFormat::Tiff));
    match format {
        Some(ImageFormat::Png) if bytes.get(12..16) == Some(b"CgBI") => {
            Err(unreadable("Xcode has packed it for iOS, and it is no longer a PNG"))
        }
        Some(ImageFormat::Tiff) if !tiff::is_ordinary(bytes) => {
            tiff::read(bytes).map(DynamicImage::from)
        }
        Some(format) if format.reading_enabled() => read_as(bytes, format),
        // The crate reads it, though it says otherwise.
        Some(ImageFormat::Dds) if cfg!(feature = "more-images") => read_as(bytes, ImageFormat::Dds),
        // A TGA has no signature, so only reading it tells.
        _ => read_as(bytes, ImageFormat::Tga).map_err(|_| unreadable(UNKNOWN)),
    }
}

fn read_as(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, Flaw> {
    let (mut reader, mut limits) =
        (ImageReader::with_format(Cursor::new(bytes), format), image::Limits::default());
    // Some decoders hold the pixels twice.
    limits.max_alloc = Some(3 * LARGEST_INFLATED as u64);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(|error| match format {
        ImageFormat::Dds => {
            unreadable("a DDS must be DXT1, DXT3 or DXT5, with sides that are multiples of 4")
        }
        ImageFormat::OpenExr if error.to_string().contains("rgb channels") => {
            unreadable("an EXR must have the channels R, G and B")
        }
        _ => unreadable(error),
    })?;
    check_size(decoder.dimensions(), decoder.total_bytes())?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(if format == ImageFormat::OpenExr { of_linear_light(image).into() } else { image })
}

/// An EXR holds premultiplied linear light. Added light takes the least alpha that carries it.
fn of_linear_light(image: DynamicImage) -> RgbaImage {
    let encode = |light: f32| match light {
        ..0.003_130_8 => 12.92 * light,
        _ => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    };
    let light = image.into_rgba32f();
    RgbaImage::from_fn(light.width(), light.height(), |x, y| {
        let Rgba([red, green, blue, cover]) = light[(x, y)];
        let alpha = cover.max(red).max(green).max(blue).min(1.0);
        let [red, green, blue] = [red, green, blue].map(|channel| encode(channel / alpha));
        Rgba([red, green, blue, alpha].map(|channel| (255.0 * channel).round() as u8))
    })
}
