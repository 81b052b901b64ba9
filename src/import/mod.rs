//! Particle Designer effects (`.plist` and `.pex`), as scenes.
//!
//! ```no_run
//! use motes::import::{Effect, Options};
//!
//! let effect = Effect::load("fire.pex", &Options::default())?;
//! for warning in effect.warnings() {
//!     eprintln!("{warning}");
//! }
//! println!("about {} alive", effect.scene().peak().alive);
//! # Ok::<(), motes::Error>(())
//! ```

mod binary;
mod births;
mod blame;
mod design;
mod entries;
mod framing;
mod keys;
mod range;
mod source;
mod texture;
mod xml;

use std::path::Path;

use self::design::Design;
pub use self::design::YAxis;
use self::entries::LARGEST_FILE;
use self::texture::{Beside, Texture};
use crate::assets::text;
use crate::error::{InputError, Result};
use crate::scene::Scene;

/// How an effect is read.
#[derive(Debug, Clone)]
pub struct Options {
    y_axis: Option<YAxis>,
    sprite_name: String,
}

impl Default for Options {
    fn default() -> Self {
        Self { y_axis: None, sprite_name: "sprite.png".into() }
    }
}

impl Options {
    /// Overrides what the file's format and its `yCoordFlipped` suggest.
    #[must_use]
    pub fn y_axis(self, y_axis: YAxis) -> Self {
        Self { y_axis: Some(y_axis), ..self }
    }

    /// The file name by which the scene refers to its sprite. The default is `sprite.png`.
    #[must_use]
    pub fn sprite_name(self, name: impl Into<String>) -> Self {
        Self { sprite_name: name.into(), ..self }
    }
}

/// An effect as the text of a scene file, the sprite that it names, and the scene that they make.
#[derive(Debug, Clone)]
pub struct Effect {
    source: String,
    sprite: Option<(String, Vec<u8>)>,
    texture_name: String,
    warnings: Vec<String>,
    scene: Scene,
}

impl Effect {
    /// Whether `path` ends in `.plist` or `.pex`, in any letter case.
    #[doc(hidden)]
    pub fn has_extension(path: impl AsRef<Path>) -> bool {
        let extension = path.as_ref().extension().unwrap_or_default();
        ["plist", "pex"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// Reads an effect, whose content tells its format. Its texture is sought only beside it.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let beside = Beside::Folder(path.parent().unwrap_or(Path::new("")));
        Ok(text::read(path, LARGEST_FILE, |bytes| Self::convert(bytes, beside, options))?)
    }

    /// Reads the bytes of an effect. `files` stand for those beside it, as pairs of a name and its
    /// bytes. It never touches the disk.
    pub fn from_memory(bytes: &[u8], files: &[(&str, &[u8])], options: &Options) -> Result<Self> {
        text::check_length(bytes.len() as u64, LARGEST_FILE)?;
        Ok(Self::convert(bytes, Beside::Memory(files), options)?)
    }

    fn convert(bytes: &[u8], beside: Beside<'_>, options: &Options) -> Result<Self, InputError> {
        let mut entries = if bytes.starts_with(b"bplist") {
            binary::read(bytes)?
        } else {
            xml::read(text::decode(bytes)?)?
        };
        entries.check_keys()?;
        let mut design = Design::read(&mut entries, options.y_axis);
        let texture = Texture::find(&mut entries, beside, design.adds);
        entries.check_values()?;
        design.size = design.size.scaled(texture.scale);
        design.end_size = design.end_size.map(|size| size.scaled(texture.scale));

        let sprite = texture.png.map(|png| (options.sprite_name.clone(), png));
        let name = sprite.as_ref().map_or(texture::stand_in(design.adds), |(name, _)| name);
        let warnings = std::mem::take(&mut entries.warnings);
        let source = source::write(&design, name, &warnings);
        let files: Vec<_> = sprite.iter().map(|(name, png)| (&name[..], &png[..])).collect();
        let scene = Scene::from_memory(&source, &files)
            .map_err(|error| blame::in_effect(&error, &source, &mut entries))?;
        Ok(Self { source, sprite, texture_name: texture::file_name(&entries), warnings, scene })
    }

    /// The scene, which is what [`source`](Self::source) and [`sprite`](Self::sprite) load as.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The text of the scene file.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The name and the bytes of the PNG that the scene file needs beside it, unless it has a
    /// built-in sprite.
    pub fn sprite(&self) -> Option<(&str, &[u8])> {
        self.sprite.as_ref().map(|(name, png)| (&name[..], &png[..]))
    }

    /// The file beside the effect that is its texture, or would be if it were there.
    #[doc(hidden)]
    pub fn texture_name(&self) -> &str {
        &self.texture_name
    }

    /// A line for each thing that did not carry over exactly.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
