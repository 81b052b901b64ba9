//! Births on the letters of a text, which are rasterised and then taken as an image's pixels.

use std::sync::Mutex;

use glam::Vec3;

use super::figure::{Figure, Form};
use super::image;
use crate::assets::{Font, Pixels};
use crate::scene::keys::{Rules, keys};
use crate::scene::placement::turn;
use crate::scene::wire::Wire;

const MOST_LETTERS: usize = 1000;
const MOST_REMEMBERED: usize = 8;

/// The letters, and the height of a line in pixels.
type Raster = (Pixels, f32);

/// The texts that were rasterised last, since a start or a parameter's change asks for each several times.
static RECENT: Mutex<Vec<(String, Font, Raster)>> = Mutex::new(Vec::new());

keys! {
    private struct Text in KEYS {
        /// Up to 1,000 letters, in one line or several. They are set from left to right, with no shaping.
        text: String = String::new(), required(), example("\"Motes\"");
        /// A TrueType or OpenType file. The built-in one has Latin, Greek and Cyrillic letters.
        font: Font = Font::sans();
        /// The height of a line.
        size: f32 = 1.0, not_negative(5.0);
        /// Its turn about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO, usual(-180.0, 180.0), unit("°");
    }
}

impl Text {
    fn upright(&self) -> Figure {
        let (pixels, line) = self.rasterised();
        image::figure(&pixels, self.size / line)
    }

    fn rasterised(&self) -> Raster {
        let mut recent = RECENT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let known =
            recent.iter().position(|(text, font, _)| *text == self.text && *font == self.font);
        let own = match known {
            Some(place) => recent.remove(place),
            None => (self.text.clone(), self.font.clone(), self.font.rasterise(&self.text)),
        };
        recent.insert(0, own);
        recent.truncate(MOST_REMEMBERED);
        recent[0].2.clone()
    }
}

impl Form for Text {
    fn figure(&self) -> Figure {
        self.upright().turned(self.rotation)
    }

    fn rotation(&self) -> Vec3 {
        self.rotation
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.cuboid(center, self.upright().origin.abs(), turn(self.rotation));
    }

    fn after_checking(&self, rules: &mut Rules) {
        if self.text.chars().count() > MOST_LETTERS {
            rules.refuse("text", "is too long", &format!("keep it to {MOST_LETTERS} letters"));
        } else if let Some(letter) = self.font.lacking(&self.text) {
            let problem = format!("the font has no letter {letter:?}");
            rules.require(
                false,
                &["text", "font"],
                &problem,
                "remove that letter, or name a `font` file that has it",
            );
        } else if !self.font.shows(&self.text) {
            rules.require(
                false,
                &["text", "font"],
                "the `text` has no letter to be born on",
                "write some",
            );
        }
    }
}
