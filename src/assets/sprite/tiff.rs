//! The TIFF images that `image` does not read, such as palettes and grey with alpha, or reads
//! wrongly: it takes associated alpha for straight, and rounds CMYK down.

use std::io::Cursor;

use glam::{Vec3, Vec4};
use image::metadata::Orientation;
use image::{DynamicImage, Rgba, RgbaImage};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::flaw::{Flaw, LARGEST_INFLATED, check_size, unreadable};

const PALETTE: u16 = 3;
const ASSOCIATED_ALPHA: u16 = 1;
const STRAIGHT_ALPHA: u16 = 2;

type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

/// Whether `image` reads it rightly.
pub fn is_ordinary(bytes: &[u8]) -> bool {
    let Ok(mut tiff) = open(bytes) else { return true };
    let is_plain = matches!(
        tiff.colortype(),
        Ok(ColorType::Gray(8 | 16) | ColorType::RGB(8 | 16) | ColorType::RGBA(8 | 16))
    );
    is_plain && first(&mut tiff, Tag::ExtraSamples).is_none_or(|extra| extra == STRAIGHT_ALPHA)
}

pub fn read(bytes: &[u8]) -> Result<RgbaImage, Flaw> {
    let mut tiff = open(bytes)?;
    let image = if first(&mut tiff, Tag::PhotometricInterpretation) == Some(PALETTE) {
        let palette = tiff.get_tag_u16_vec(Tag::ColorMap).map_err(unreadable)?;
        let grey = as_grey(bytes).ok_or_else(|| unreadable("its palette is of a rare kind"))?;
        pixels(&mut open(&grey)?, Some(&palette))?
    } else {
        pixels(&mut tiff, None)?
    };
    let mut image = DynamicImage::from(image);
    let turn = first(&mut tiff, Tag::Orientation).and_then(|code| u8::try_from(code).ok());
    image.apply_orientation(
        turn.and_then(Orientation::from_exif).unwrap_or(Orientation::NoTransforms),
    );
    Ok(image.into_rgba8())
}

fn open(bytes: &[u8]) -> Result<Tiff<'_>, Flaw> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = LARGEST_INFLATED;
    Ok(Decoder::new(Cursor::new(bytes)).map_err(unreadable)?.with_limits(limits))
}

fn first(tiff: &mut Tiff<'_>, tag: Tag) -> Option<u16> {
    tiff.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

/// A copy that calls its palette's indices shades of grey, which the decoder then gives.
fn as_grey(bytes: &[u8]) -> Option<Vec<u8>> {
    let start = *bytes.get(4..)?.first_chunk()?;
    // The entry of the photometric interpretation, up to its value, and that value's low byte.
    let (directory, entry, low) = match bytes[0] {
        b'I' => (u32::from_le_bytes(start), [6, 1, 3, 0, 1, 0, 0, 0], 8),
        _ => (u32::from_be_bytes(start), [1, 6, 0, 3, 0, 0, 0, 1], 9),
    };
    let mut copy = bytes.to_vec();
    let (entries, _) = copy.get_mut(directory as usize..)?.get_mut(2..)?.as_chunks_mut::<12>();
    entries.iter_mut().find(|found| found.starts_with(&entry))?[low] = 1;
    Some(copy)
}

fn pixels(tiff: &mut Tiff<'_>, palette: Option<&[u16]>) -> Result<RgbaImage, Flaw> {
    let (width, height) = tiff.dimensions().map_err(unreadable)?;
    check_size((width, height), 0)?;
    let (color, extra) = (tiff.colortype().map_err(unreadable)?, first(tiff, Tag::ExtraSamples));
    let has_extra_alpha = matches!(extra, Some(ASSOCIATED_ALPHA | STRAIGHT_ALPHA));
    let (inks, has_alpha) = match color {
        ColorType::Gray(_) => (1, false),
        ColorType::Multiband { num_samples: 2, .. } => (1, has_extra_alpha),
        ColorType::RGB(_) => (3, false),
        ColorType::RGBA(_) => (3, true),
        ColorType::CMYK(_) => (4, false),
        ColorType::CMYKA(_) => (4, true),
        other => return Err(unreadable(format!("its TIFF colours are {other:?}"))),
    };
    let samples = Samples::read(tiff, color)?;
    let is_associated = extra == Some(ASSOCIATED_ALPHA);
    let mut image = RgbaImage::from_fn(width, height, |x, y| {
        let sample = |channel| samples.get(x as usize, y as usize, channel).unwrap_or(0.0);
        let alpha = if has_alpha { sample(inks) } else { 1.0 };
        let ink = |channel| if is_associated { sample(channel) / alpha } else { sample(channel) };
        let color = match (inks, palette) {
            (1, Some(palette)) => {
                let count = palette.len() / 3;
                let index = (sample(0) * (count as f32 - 1.0)).round() as usize;
                // Some programs widen a byte by 256, and some by 257.
                let entry = |channel| palette.get(channel * count + index).copied().unwrap_or(0);
                Vec3::from([0, 1, 2].map(|channel| f32::from(entry(channel) >> 8) / 255.0))
            }
            (1, None) => Vec3::splat(ink(0)),
            (3, _) => Vec3::from([0, 1, 2].map(ink)),
            _ => (1.0 - Vec3::from([0, 1, 2].map(ink))) * (1.0 - ink(3)),
        };
        to_bytes(color.extend(alpha))
    });
    if is_associated {
        color_the_unseen(&mut image);
    }
    Ok(image)
}

fn to_bytes(color: Vec4) -> Rgba<u8> {
    Rgba(color.to_array().map(|channel| (channel * 255.0).round() as u8))
}

struct Samples {
    values: DecodingResult,
    bits: usize,
    /// In bits, from one sample to that of the next pixel, row and channel.
    strides: [u64; 3],
}

impl Samples {
    fn read(tiff: &mut Tiff<'_>, color: ColorType) -> Result<Self, Flaw> {
        let layout = tiff.image_buffer_layout().map_err(unreadable)?;
        check_size(tiff.dimensions().map_err(unreadable)?, layout.complete_len as u64)?;
        let mut values = DecodingResult::U8(Vec::new());
        tiff.read_image_to_buffer(&mut values).map_err(unreadable)?;
        let bits = color.bit_depth();
        match (&values, bits) {
            (DecodingResult::U8(_), 1 | 2 | 4 | 8)
            | (DecodingResult::U16(_), 16)
            | (DecodingResult::F32(_), 32) => {}
            _ => return Err(unreadable(format!("its samples are of a rare kind, of {bits} bits"))),
        }
        let [row, plane] = [layout.row_stride, layout.plane_stride]
            .map(|bytes| bytes.map_or(0, |bytes| 8 * bytes.get() as u64));
        let strides = match layout.planes {
            1 => [u64::from(bits) * u64::from(color.num_samples()), row, bits.into()],
            _ => [bits.into(), row, plane],
        };
        Ok(Self { values, bits: bits.into(), strides })
    }

    /// From 0 to 1.
    fn get(&self, x: usize, y: usize, channel: usize) -> Option<f32> {
        let [pixel, row, plane] = self.strides;
        let bit = x as u64 * pixel + y as u64 * row + channel as u64 * plane;
        let byte = (bit / 8) as usize;
        match &self.values {
            DecodingResult::U8(values) => {
                let full = u8::MAX >> (8 - self.bits);
                let value = values.get(byte)? >> (8 - self.bits - (bit % 8) as usize);
                Some(f32::from(value & full) / f32::from(full))
            }
            DecodingResult::U16(values) => Some(f32::from(*values.get(byte / 2)?) / 65535.0),
            DecodingResult::F32(values) => values.get(byte / 4).copied(),
            _ => None,
        }
    }
}

/// Associated alpha leaves no colour where nothing shows, and the filter would draw that black into
/// the edge. Such a pixel takes the colour of its neighbours, or else that of the whole image.
fn color_the_unseen(image: &mut RgbaImage) {
    fn mean<'a>(pixels: impl Iterator<Item = &'a Rgba<u8>>) -> Option<Rgba<u8>> {
        let weighted = pixels.map(|&Rgba([r, g, b, alpha])| {
            glam::DVec4::from([r, g, b, u8::MAX].map(f64::from)) * f64::from(alpha)
        });
        let sum: glam::DVec4 = weighted.sum();
        (sum.w > 0.0).then(|| to_bytes((sum / sum.w).as_vec4().with_w(0.0)))
    }
    let whole = mean(image.pixels()).unwrap_or(Rgba([0; 4]));
    for y in 0..image.height() {
        for x in 0..image.width() {
            if image[(x, y)][3] == 0 {
                let around = (0..9).filter_map(|at| {
                    image.get_pixel_checked(
                        (x + at % 3).checked_sub(1)?,
                        (y + at / 3).checked_sub(1)?,
                    )
                });
                image[(x, y)] = mean(around).unwrap_or(whole);
            }
        }
    }
}
