//! An effect's texture: the file that it names, or else the one that it embeds.

use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use flate2::read::{GzDecoder, ZlibDecoder};
use image::{ImageFormat, RgbaImage, imageops};

use super::entries::{Entries, Format, Value, quoted};
use crate::assets::text;
use crate::error::InputError;
use crate::scene::Sprite;

const LARGEST_INFLATED: u64 = 64 << 20;
const LONGEST_PADDED_SIDE: u32 = 2048;

/// Why a texture cannot be used.
enum Flaw {
    /// Public files have these, and another sprite stands in.
    Damaged(String),
    TooLarge(InputError),
}

impl From<InputError> for Flaw {
    fn from(error: InputError) -> Self {
        Self::Damaged(error.problem().into())
    }
}

/// The files beside an effect.
#[derive(Clone, Copy)]
pub enum Beside<'a> {
    Folder(&'a Path),
    Memory(&'a [(&'a str, &'a [u8])]),
}

impl Beside<'_> {
    /// The image called `name`, or why it cannot be used. Most effects come from systems on which
    /// the letter case of a name does not matter.
    fn image(self, name: &str) -> Option<Result<Sprite, Flaw>> {
        let is_alike = |other: &str| other.to_lowercase() == name.to_lowercase();
        match self {
            Self::Memory(files) => {
                let alike = files.iter().filter(|(other, _)| is_alike(other));
                alike.min_by_key(|(other, _)| *other != name).map(|(_, bytes)| decode(bytes))
            }
            // The name only picks from the folder's list, so it cannot lead out of it.
            Self::Folder(folder) => {
                let files = Path::new(".").join(folder).read_dir().ok()?.flatten();
                let file = files
                    .filter(|file| {
                        is_alike(&file.file_name().to_string_lossy()) && file.path().is_file()
                    })
                    .min_by_key(|file| (file.file_name() != name, file.file_name()))?;
                let length = file.path().metadata().map_or(0, |found| found.len());
                if let Err(error) = text::check_length(length, Sprite::LARGEST_FILE) {
                    return Some(Err(Flaw::TooLarge(error)));
                }
                let bytes = text::read_bytes(&file.path(), Sprite::LARGEST_FILE);
                Some(bytes.map_err(Flaw::from).and_then(|bytes| decode(&bytes)))
            }
        }
    }
}

/// The name of the file that the texture is sought in, without its folders.
pub fn file_name(entries: &Entries) -> String {
    let name = match entries.value("textureFileName") {
        Some(Value::Text(path)) => path.rsplit(['/', '\\']).next().unwrap_or_default(),
        _ => "",
    };
    name[..name.floor_char_boundary(1024)].into()
}

/// The built-in sprite for an effect without a texture. `puff` is opaque, so it can only add.
pub fn stand_in(adds: bool) -> &'static str {
    if adds { "puff" } else { "glow" }
}

pub struct Texture {
    pub png: Option<Vec<u8>>,
    /// The sprite's side, for a texture that is drawn one unit wide.
    pub scale: f64,
}

impl Texture {
    pub fn find(entries: &mut Entries, beside: Beside<'_>, adds: bool) -> Self {
        let name = &file_name(entries);
        let mut problems = Vec::new();
        let mut refusals = Vec::new();
        let mut usable = |outcome: Option<Result<Sprite, Flaw>>, key, subject: &str| {
            let note = |flaw| match flaw {
                Flaw::Damaged(why) => problems.push(format!("{subject} is damaged ({why})")),
                Flaw::TooLarge(error) => refusals.push((key, error)),
            };
            outcome?.map_err(note).ok()
        };
        let subject = format!("the texture {}", quoted(name));
        let sprite = usable(beside.image(name), "textureFileName", &subject)
            .or_else(|| usable(embedded(entries), "textureImageData", "the embedded texture"));
        let problem = match (problems.is_empty(), name.is_empty()) {
            (false, _) => problems.join(", and ").replace(char::is_control, " "),
            (true, false) => format!("{subject} is neither beside the effect nor embedded"),
            (true, true) => "the effect has no texture".into(),
        };
        for (key, error) in refusals {
            let problem = format!("gives too large a texture: {}", error.problem());
            entries.refuse(key, &problem, error.cure());
        }
        let Some(sprite) = sprite else {
            entries.warn(format!("{problem}; the sprite \"{}\" stands in", stand_in(adds)));
            return Self { png: None, scale: 1.0 };
        };
        if !problems.is_empty() {
            entries.warn(format!("{problem}; the embedded one is used"));
        }
        let image = squared(sprite.image(), entries);
        let mut png = Vec::new();
        image
            .write_to(&mut Cursor::new(&mut png), ImageFormat::Png)
            .expect("a decoded image encodes");
        Self { png: Some(png), scale: f64::from(image.width()) / f64::from(sprite.image().width()) }
    }
}

/// A sprite is square. cocos2d stretches a texture to that too, but Starling keeps its shape.
fn squared<'a>(image: &'a RgbaImage, entries: &mut Entries) -> Cow<'a, RgbaImage> {
    let (width, height) = image.dimensions();
    let side = width.max(height);
    if entries.format == Format::Plist || width == height {
        return Cow::Borrowed(image);
    }
    if side > LONGEST_PADDED_SIDE {
        entries.warn(format!("the texture of {width}x{height} is stretched to a square"));
        return Cow::Borrowed(image);
    }
    let mut square = RgbaImage::new(side, side);
    imageops::replace(
        &mut square,
        image,
        i64::from(side - width) / 2,
        i64::from(side - height) / 2,
    );
    Cow::Owned(square)
}

fn embedded(entries: &Entries) -> Option<Result<Sprite, Flaw>> {
    Some(match entries.value("textureImageData")? {
        Value::Text(text) if text.is_empty() => return None,
        Value::Text(text) => {
            let letters: String = text.split_whitespace().collect();
            let bytes = STANDARD_PAD_INDIFFERENT.decode(letters.trim_end_matches('='));
            bytes
                .map_err(|_| Flaw::Damaged("it is not base64".into()))
                .and_then(|bytes| unpack(&bytes))
        }
        Value::Bytes(bytes) => unpack(bytes),
        Value::Collection => Err(Flaw::Damaged("it is not base64".into())),
    })
}

/// An image that is bare, or in gzip or zlib.
fn unpack(bytes: &[u8]) -> Result<Sprite, Flaw> {
    let inflater: Box<dyn Read> = match bytes {
        [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(bytes)),
        [method, ..] if method & 0x8f == 8 => Box::new(ZlibDecoder::new(bytes)),
        _ => return decode(bytes),
    };
    let mut image = Vec::new();
    inflater
        .take(LARGEST_INFLATED + 1)
        .read_to_end(&mut image)
        .map_err(|error| Flaw::Damaged(error.to_string()))?;
    if image.len() as u64 > LARGEST_INFLATED {
        let problem = format!("it inflates to more than {} MiB", LARGEST_INFLATED >> 20);
        return Err(Flaw::TooLarge(InputError::new(problem, "use a smaller texture")));
    }
    decode(&image)
}

fn decode(bytes: &[u8]) -> Result<Sprite, Flaw> {
    Sprite::try_decode(bytes).map_err(|flaw| {
        if flaw.is_too_large { Flaw::TooLarge(flaw.error) } else { flaw.error.into() }
    })
}
