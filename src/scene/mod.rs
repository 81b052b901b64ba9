//! Scenes: the data, its file format and its validation. Nothing here knows of the GPU.

mod camera;
mod emitter;
mod points;
mod presets;
mod read;
mod sprite;
mod table;
mod text;
mod validate;
mod value;

use std::path::Path;

use glam::Vec3;

pub use camera::{Camera, Projection};
pub use emitter::{Births, Blend, Emitter, FadeUnit, Order};
pub(crate) use points::Column;
pub use points::Points;
pub use presets::Preset;
pub use sprite::Sprite;
pub(crate) use validate::{MOST_CURVE_KEYS, check_particle, check_vector};
pub use value::{Ease, Key, Per, Varied};

use crate::error::{InputError, Result};

/// An effect: emitters in a world, and a camera to see them with.
///
/// ```
/// use motes::Scene;
///
/// let scene = Scene::parse("[[emitter]]\nrate = 1000\nlife = 2")?;
/// assert_eq!(scene.peak().alive, 2000);
/// # Ok::<(), motes::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Selects the random values.
    pub seed: u64,
    /// Simulation ticks a second.
    pub tick_rate: u32,
    /// The camera that the commands draw with. A host program may use its own.
    pub camera: Camera,
    /// The acceleration of every particle.
    pub gravity: Vec3,
    /// The colour behind the particles, in sRGB.
    pub background: Vec3,
    /// The emitters, in paint order.
    pub emitters: Vec<Emitter>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            seed: 0,
            tick_rate: 60,
            camera: Camera::default(),
            gravity: Vec3::ZERO,
            background: Vec3::ZERO,
            emitters: Vec::new(),
        }
    }
}

impl Scene {
    /// Reads a scene file, and the sprites and points that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new(""));
        let scene = text::read(path).and_then(|source| read::scene(&source, folder));
        Ok(scene.map_err(|error| error.in_file(path))?)
    }

    /// Reads the text of a scene file. Files that it names are sought from the current folder.
    pub fn parse(source: &str) -> Result<Self> {
        Ok(read::scene(source, Path::new(""))?)
    }

    /// The built-in scene called `name`.
    pub fn preset(name: &str) -> Result<Self> {
        Self::parse(Preset::named(name)?.source())
    }

    /// Checks a scene that was built or changed in code, by the rules for files.
    pub fn validate(&self) -> Result<()> {
        Ok(validate::scene(self).map_err(InputError::from)?)
    }
}
