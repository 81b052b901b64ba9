//! The top level of a scene, and its `[world]`.

use glam::Vec3;

use super::colliders::COLLIDER;
use super::fields::FIELD;
use super::keys::{Amount, Entry, Keys, Kind, Presence, keys};
use super::lights::LIGHT;
use super::{
    Camera, CameraKeys, Collider, Domain, Driver, Emitter, Field, Hdr, Light, Prop, Region,
};
use crate::bounds::Bounds;
use crate::layout::{MOST_COLLIDERS, MOST_FIELDS, MOST_LIGHTS};
use crate::time::{self, Time};

/// The newest version of the file format that this code reads.
pub const VERSION: u64 = 1;
const MOST_EMITTERS: usize = 1000;
const MOST_PROPS: usize = 1000;

const FORMAT: Entry = Entry::new("format", Kind::Whole, "1")
    .presence(Presence::Default)
    .within(Bounds(1.0, VERSION as f64, "1"), VERSION as f64)
    .tip("The version of the file format.");
const PARAMETERS: Entry = Entry::new("parameters", Kind::Parameters, "{ power = 1 }")
    .tip("Named numbers, vectors and colours, with their defaults, which other keys can take their values from.");
const CAMERA: Entry =
    Entry::new("camera", Kind::Table(Camera::KEYS), "{}").tip("Where the scene is seen from.");
const WORLD: Entry = Entry::new("world", Kind::Table(Scene::WORLD), "{}")
    .tip("Gravity, the background and the ambient light.");
const HDR: Entry = Entry::new("hdr", Kind::Table(Hdr::KEYS), "{}")
    .tip("Draws in linear light, with bloom and tone mapping.");
const EMITTERS: Entry =
    list("emitter", &Kind::Table(Emitter::KEYS), MOST_EMITTERS, "[{ rate = 100, life = 2 }]")
        .required()
        .tip("The sources of particles, in paint order.");
const FIELDS: Entry = list("field", &Kind::Tagged(&FIELD), MOST_FIELDS, "[{ kind = \"noise\" }]")
    .tip("Accelerations that depend on where a particle is.");
const COLLIDERS: Entry =
    list("collider", &Kind::Tagged(&COLLIDER), MOST_COLLIDERS, "[{ kind = \"plane\" }]")
        .tip("What particles bounce off.");

const LIGHTS: Entry = list("light", &Kind::Tagged(&LIGHT), MOST_LIGHTS, "[{ kind = \"sun\" }]")
    .tip("What shines on all that is `lit`.");
const PROPS: Entry = list("prop", &Kind::Table(Prop::KEYS), MOST_PROPS, "[{ mesh = \"cube\" }]")
    .tip("Opaque scenery, which the commands and the studio draw. A host draws its own.");

const fn list(name: &'static str, of: &'static Kind, most: usize, example: &'static str) -> Entry {
    Entry::new(name, Kind::List { of, most }, example)
}

/// A parameter's name and its value.
pub type Parameter = (String, Amount);

keys! {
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
    public struct Scene in ROOT {
        + FORMAT
        /// Selects the random values. A file has it in quotes from 2⁶³ on.
        seed: u64 = 0, within(Bounds::WHOLE, 100.0);
        /// Simulation ticks a second, up to 10,000. Raise it for stiff fields.
        tick_rate: u32 = 60, within(Bounds(1.0, 10_000.0, "a whole number from 1 to 10000"), 240.0), unit("/s");
        /// The scene repeats after this time, which is a whole number of ticks, and has always been running.
        loop_period as "loop": Option<f64> = None, optional("4"), unit("s"),
            within(Bounds(0.01, 1e5, "seconds from 0.01 to 1e5"), 20.0);
        /// Scaling the number of particles keeps the total light. As it grows, world sizes shrink,
        /// streaks and trails grow thinner, and pixel sizes fainter.
        keep_light: bool = false;
        /// A box in the instance that its particles and their sprites stay in. A view leaves out an instance whose
        /// box is out of sight. By default it follows from the keys, and is endless under a `wgsl` field.
        bounds: Option<Region> = None, optional("{ half_size = [5, 5, 5] }");
        /// The box in which matter moves. Its walls hold it in.
        domain: Option<Domain> = None, optional("{ half_size = [0.5, 0.5, 0.5], cell = 0.05 }");
        + PARAMETERS + CAMERA + WORLD + HDR + EMITTERS + FIELDS + COLLIDERS + LIGHTS + PROPS
    } in WORLD {
        /// The acceleration of every particle.
        gravity: Vec3 = Vec3::ZERO, usual(-10.0, 10.0), unit("/s²");
        /// The colour behind the particles, in sRGB.
        background: Vec3 = Vec3::ZERO, kind(Kind::Color), within(Bounds::COLOR, 1.0);
        /// The light that reaches all that is `lit` from every side, as a colour in sRGB.
        ambient: Vec3 = Vec3::ZERO, kind(Kind::Color), within(Bounds::COLOR, 1.0);
        /// A sprite that faces the camera fades in front of a prop or a mesh, over so many of its own radii.
        softness: f32 = 1.0, within(Bounds(0.0, 100.0, "a number from 0 to 100"), 4.0);
    } besides {
        /// The camera that the commands draw with, at rest. A host program may use its own.
        pub camera: Camera = Camera::default();
        /// How the camera moves; [`camera_at`](Self::camera_at) applies them.
        pub camera_keys: CameraKeys = CameraKeys::default();
        /// If set, the scene is drawn in linear light, with exposure, bloom and tone mapping.
        pub hdr: Option<Hdr> = None;
        /// The emitters, in paint order.
        @no_setter pub emitters: Vec<Emitter> = Vec::new();
        /// The fields that accelerate their particles.
        pub fields: Vec<Field> = Vec::new();
        /// What their particles bounce off.
        pub colliders: Vec<Collider> = Vec::new();
        /// What shines on all that is lit, unless a view has [lighting](crate::View::set_lighting) of its own.
        pub lights: Vec<Light> = Vec::new();
        /// Its scenery.
        pub props: Vec<Prop> = Vec::new();
        /// The names of its parameters, each with its default.
        @no_setter pub parameters: Vec<Parameter> = Vec::new();
        /// The keys of its world, camera and HDR that parameters drive.
        pub drivers: Vec<Driver> = Vec::new();
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::defaults()
    }
}

impl Scene {
    /// A scene of these emitters, in paint order, with the scene file's defaults. Nothing is checked
    /// until a simulation starts.
    pub fn new(emitters: impl IntoIterator<Item = Emitter>) -> Self {
        Self { emitters: emitters.into_iter().collect(), ..Self::defaults() }
    }

    /// The camera at `time`, which wraps by [`loop_period`](Self::loop_period).
    ///
    /// Where the keys put the eye on the target or in line with `up`, the camera takes its bearings
    /// from the last key at which they did not, so that its matrices stay finite.
    pub fn camera_at(&self, time: Time) -> Camera {
        self.camera_keys.camera_at(self.camera, self.seconds_in_loop(time))
    }

    /// What its keys count `time` as.
    #[doc(hidden)]
    pub fn seconds_in_loop(&self, time: Time) -> f64 {
        let period = self.loop_period.map(time::nanos).filter(|&period| period > 0);
        time::seconds(period.map_or(time.nanos(), |period| time.nanos().rem_euclid(period)))
    }
}
