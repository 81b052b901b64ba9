//! Fonts, and text as the pixels that it covers.

use std::fmt;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontArc, OutlinedGlyph, PxScale, ScaleFont, point};

use super::Pixels;
use crate::error::{InputError, Result};

/// The pixels of a line's height, unless the text is so long that it would take too many.
const FINEST_LINE: f32 = 192.0;
const MOST_PIXELS: f32 = (1 << 21) as f32;

static BUILT_IN: LazyLock<Font> = LazyLock::new(|| {
    Font::decode(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is sound")
});

/// A TrueType or OpenType font. Clones share it.
#[derive(Clone)]
pub struct Font(FontArc);

// A scene promises these. `FontArc` hides them behind a trait object, and a font never changes.
impl std::panic::UnwindSafe for Font {}
impl std::panic::RefUnwindSafe for Font {}

impl Font {
    pub(super) const LARGEST_FILE: u64 = 64 << 20;

    /// Ubuntu Light, which has Latin, Greek and Cyrillic letters.
    pub fn sans() -> Self {
        BUILT_IN.clone()
    }

    /// Reads the bytes of a `.ttf` or `.otf` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self::decode(bytes)?)
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        let fault = |_| InputError::new("this is no font", "use a .ttf or an .otf file");
        FontArc::try_from_vec(bytes.into()).map(Self).map_err(fault)
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.0.font_data().into()
    }

    /// The first letter of `text` that it has no glyph for.
    pub(crate) fn lacking(&self, text: &str) -> Option<char> {
        text.chars().find(|&own| !own.is_whitespace() && self.0.glyph_id(own).0 == 0)
    }

    /// Whether any letter of `text` has a shape.
    pub(crate) fn shows(&self, text: &str) -> bool {
        text.chars()
            .any(|own| !own.is_whitespace() && self.0.outline(self.0.glyph_id(own)).is_some())
    }

    /// The pixels that `text` covers, with its lines centred, and how many make a line's height.
    pub(crate) fn rasterise(&self, text: &str) -> (Pixels, f32) {
        let line = FINEST_LINE.min((MOST_PIXELS / text.chars().count().max(1) as f32).sqrt());
        let mut covered = Vec::new();
        // A damaged glyph may claim any size.
        for glyph in self
            .layout(text, line)
            .iter()
            .filter(|own| own.px_bounds().width().max(own.px_bounds().height()) <= 8.0 * line)
        {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| {
                let pixel = [corner.x as i32 + x as i32, corner.y as i32 + y as i32];
                covered.extend((coverage >= 0.5).then_some(pixel));
            });
        }
        // From left to right, so that births in turn write it.
        covered.sort_unstable();
        covered.dedup();
        let ends = |axis: usize| {
            let all = covered.iter().map(|own| own[axis]);
            Some([all.clone().min()?, all.max()?])
        };
        let (Some([left, right]), Some([top, bottom])) = (ends(0), ends(1)) else {
            return (Pixels::stand_in(), line);
        };
        let pixel = |&[x, y]: &[i32; 2]| (x.abs_diff(left), y.abs_diff(top), [u8::MAX; 4]);
        let opaque: Arc<[_]> = covered.iter().map(pixel).collect();
        (Pixels { size: [right.abs_diff(left) + 1, bottom.abs_diff(top) + 1], opaque }, line)
    }

    fn layout(&self, text: &str, line: f32) -> Vec<OutlinedGlyph> {
        let (font, mut glyphs) = (self.0.as_scaled(PxScale::from(line)), Vec::new());
        for (row, letters) in text.lines().enumerate() {
            let (mut pen, mut before, mut placed) = (0.0, None, Vec::new());
            for letter in letters.chars() {
                let id = font.glyph_id(if letter.is_whitespace() { ' ' } else { letter });
                pen += before.replace(id).map_or(0.0, |before| font.kern(before, id));
                placed.push((id, pen));
                pen += font.h_advance(id);
            }
            let place = |x: f32| point(x - 0.5 * pen, row as f32 * line);
            let glyph = |(id, x): (ab_glyph::GlyphId, f32)| {
                font.outline_glyph(id.with_scale_and_position(line, place(x)))
            };
            glyphs.extend(placed.into_iter().filter_map(glyph));
        }
        glyphs
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|font| font.0.font_data());
        std::ptr::eq(own, other) || own == other
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({} glyphs)", self.0.glyph_count())
    }
}
