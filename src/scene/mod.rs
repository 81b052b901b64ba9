//! Scenes: the data, its file format and its validation. Nothing here knows of the GPU.

mod build;
mod camera;
mod camera_keys;
mod emitter;
mod family;
mod force_code;
#[doc(hidden)]
pub mod format;
mod hdr;
mod kinds;
mod look;
mod orbit;
mod points;
mod presets;
mod read;
mod shape;
mod spelling;
mod sprite;
mod survey;
pub(crate) mod text;
mod validate;
mod value;
mod world;
mod write;

use std::path::Path;

use glam::Vec3;

pub use camera::{Camera, Projection};
pub use camera_keys::CameraKeys;
pub use emitter::{Births, Blend, Emitter, FadeUnit, Order, Space};
pub(crate) use family::MOST_LEVELS;
pub use family::{Event, Parent};
pub use force_code::ForceCode;
pub use hdr::{Hdr, ToneMap};
pub use look::{Flipbook, SizeUnit, Trail};
pub use orbit::Orbit;
pub(crate) use points::Column;
pub use points::Points;
pub use presets::Preset;
pub(crate) use shape::area;
pub use shape::{Mesh, Pixels, Shape};
#[cfg(feature = "import")]
pub(crate) use spelling::nearest;
pub(crate) use spelling::suggest;
pub use sprite::Sprite;
pub(crate) use validate::{
    Bounds, LONGEST_FAMILY_LIFE, MOST_BIRTHS_A_SECOND, MOST_BIRTHS_IN_A_LIFE, MOST_COLLIDERS,
    MOST_FIELDS, MOST_SORTED_SPRITES, check_color, check_particle, check_vector,
};
pub(crate) use value::bracket;
pub use value::{Ease, Key, Per, Varied};
pub use world::{Collider, ColliderKind, Field, FieldKind, Wrap};

use self::read::Reader;
use crate::error::Result;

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
    /// The camera that the commands draw with, at rest. A host program may use its own.
    pub camera: Camera,
    /// How the camera moves; [`camera_at`](Self::camera_at) applies them.
    pub camera_keys: CameraKeys,
    /// If set, the scene is drawn in linear light, with exposure, bloom and tone mapping.
    pub hdr: Option<Hdr>,
    /// The acceleration of every particle.
    pub gravity: Vec3,
    /// The colour behind the particles, in sRGB.
    pub background: Vec3,
    /// The emitters, in paint order.
    pub emitters: Vec<Emitter>,
    /// The fields that accelerate their particles.
    pub fields: Vec<Field>,
    /// What their particles bounce off.
    pub colliders: Vec<Collider>,
    /// Whether [`with_particles`](Self::with_particles) keeps the total light, so that more
    /// particles make a finer picture and not a brighter one.
    pub keep_light: bool,
    /// If set, the scene repeats after so many seconds, and has always been running.
    pub loop_period: Option<f64>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            seed: 0,
            tick_rate: 60,
            camera: Camera::default(),
            camera_keys: CameraKeys::default(),
            hdr: None,
            gravity: Vec3::ZERO,
            background: Vec3::ZERO,
            emitters: Vec::new(),
            fields: Vec::new(),
            colliders: Vec::new(),
            keep_light: false,
            loop_period: None,
        }
    }
}

impl Scene {
    /// Reads a scene file, and the sprites and points that it names. An error holds all their faults.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Reader::new(Some(path), Vec::new()).scene(&read::read_text(path)?)
    }

    /// Reads the text of a scene file. Files that it names are sought from the current folder.
    pub fn parse(source: &str) -> Result<Self> {
        Reader::new(None, Vec::new()).scene(source)
    }

    /// Reads the text of a scene file whose sprites and points are in memory too, as pairs of the
    /// name that the scene uses and the file's bytes. It never touches the disk.
    ///
    /// ```
    /// let source = "[[emitter]]\npoints = 'dots.csv'\nlife = 1";
    /// let scene = motes::Scene::from_memory(source, &[("dots.csv", b"x,y,z\n0,0,0")])?;
    /// assert_eq!(scene.peak().alive, 1);
    /// # Ok::<(), motes::Error>(())
    /// ```
    pub fn from_memory(source: &str, files: &[(&str, &[u8])]) -> Result<Self> {
        Reader::of_memory(files).scene(source)
    }

    /// The built-in scene called `name`.
    pub fn preset(name: &str) -> Result<Self> {
        Preset::named(name)?.scene()
    }

    /// Checks a scene that was built or changed in code, by the rules for files.
    pub fn validate(&self) -> Result<()> {
        let mut rules = validate::Rules::new(Vec::new());
        validate::scene(self, &mut rules);
        Ok(rules.finish()?)
    }
}
