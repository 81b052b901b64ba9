//! The rules that every scene obeys, from a file or from code.

use glam::{Vec3, Vec4};

use super::{Births, Camera, Emitter, Per, Projection, Scene, Space, Varied, validate_effects};
use crate::error::InputError;

/// Shaders count ids back from the newest in 32 bits, over up to four lives.
pub(crate) const MOST_BIRTHS_IN_A_LIFE: u64 = 1_000_000_000;
/// Keeps ids within 64 bits up to the end of time.
pub(crate) const MOST_BIRTHS_A_SECOND: f64 = 4e9;

/// A broken rule, and the key that breaks it.
pub(super) struct Fault {
    pub section: Section,
    pub key: &'static str,
    pub error: InputError,
}

#[derive(Clone, Copy)]
pub(super) enum Section {
    Root,
    Camera,
    World,
    Hdr,
    Emitter(usize),
    Field(usize),
    Collider(usize),
}

impl From<Fault> for InputError {
    fn from(Fault { section, error, .. }: Fault) -> Self {
        let (kind, index) = match section {
            Section::Emitter(index) => ("emitter", index),
            Section::Field(index) => ("field", index),
            Section::Collider(index) => ("collider", index),
            _ => return error,
        };
        Self::new(format!("{kind} {index}: {}", error.problem()), error.cure())
    }
}

/// The numbers that a key may take, ends included.
#[derive(Clone, Copy)]
pub(crate) struct Bounds(pub f64, pub f64, pub &'static str);

impl Bounds {
    // The limit keeps a life's travel, up to force × life², finite in f32.
    pub const ANY: Self = Self(-1e9, 1e9, "a number between -1e9 and 1e9");
    pub const NOT_NEGATIVE: Self = Self(0.0, 1e9, "a number from 0 to 1e9");
    pub const COLOR: Self = Self(0.0, 1.0, "numbers from 0 to 1 (divide 0 to 255 by 255)");
    pub const POSITIVE: Self = Self(1e-9, 1e9, "a number above 0, from 1e-9 to 1e9");
    pub const SHARE: Self = Self(0.0, 1.0, "times from 0 (birth) to 1 (death)");
    pub const RATE: Self = Self(1e-9, MOST_BIRTHS_A_SECOND, "0, or a number from 1e-9 to 4e9");
    const TICK_RATE: Self = Self(1.0, 10_000.0, "a whole number from 1 to 10000");
    pub(super) const FOV: Self = Self(1e-3, 179.0, "degrees from 0.001 to 179");

    pub fn check<T: Into<f64> + Copy + std::fmt::Debug>(
        self,
        key: &str,
        number: T,
    ) -> Result<(), InputError> {
        let Self(least, most, wanted) = self;
        if (least..=most).contains(&number.into()) {
            return Ok(());
        }
        let shown = format!("{number:?}");
        Err(InputError::new(
            format!("`{key}` cannot be {}", shown.trim_end_matches(".0")),
            format!("use {wanted}"),
        ))
    }
}

pub(crate) fn check_vector(key: &str, vector: Vec3) -> Result<(), InputError> {
    vector.to_array().into_iter().try_for_each(|number| Bounds::ANY.check(key, number))
}

/// Checks the values of a particle that a host adds.
pub(crate) fn check_particle(
    vectors: [Vec3; 3],
    [size, life, fade]: [f64; 3],
    color: Vec4,
) -> Result<(), InputError> {
    for (key, vector) in ["position", "velocity", "force"].into_iter().zip(vectors) {
        check_vector(key, vector)?;
    }
    for (key, number) in [("size", size), ("life", life), ("fade", fade)] {
        Bounds::NOT_NEGATIVE.check(key, number)?;
    }
    check_color("color", color)
}

pub(crate) fn check_color(key: &str, color: Vec4) -> Result<(), InputError> {
    color.to_array().into_iter().try_for_each(|channel| Bounds::COLOR.check(key, channel))
}

pub(super) fn scene(scene: &Scene) -> Result<(), Fault> {
    Section::Root.numbers("tick_rate", [scene.tick_rate], Bounds::TICK_RATE)?;
    Section::World.numbers("gravity", scene.gravity.to_array(), Bounds::ANY)?;
    Section::World.numbers("background", scene.background.to_array(), Bounds::COLOR)?;
    scene.camera_keys.validate()?;
    camera(&scene.camera)?;
    scene.hdr.iter().try_for_each(super::Hdr::validate)?;
    Section::Root.require(
        !scene.emitters.is_empty(),
        "emitter",
        "the scene has no emitter",
        "add an [[emitter]] with, for example, `rate = 100` and `life = 2`",
    )?;
    for (index, emitter) in scene.emitters.iter().enumerate() {
        let section = Section::Emitter(index);
        let name = &emitter.name;
        let unique =
            name.is_empty() || scene.emitters[..index].iter().all(|other| other.name != *name);
        section.require(
            unique,
            "name",
            &format!("two emitters are called \"{name}\""),
            "rename one",
        )?;
        values(section, emitter)?;
        births(section, emitter)?;
        following(section, emitter)?;
    }
    validate_effects::scene(scene)
}

fn camera(camera: &Camera) -> Result<(), Fault> {
    let section = Section::Camera;
    for (key, vector) in [("eye", camera.eye), ("target", camera.target), ("up", camera.up)] {
        section.numbers(key, vector.to_array(), Bounds::ANY)?;
    }
    section.numbers("fov", [camera.fov], Bounds::FOV)?;
    section.numbers("height", [camera.height], Bounds::POSITIVE)?;
    section.numbers("reference_height", camera.reference_height, Bounds::POSITIVE)?;
    let depth =
        if camera.projection == Projection::Perspective { Bounds::POSITIVE } else { Bounds::ANY };
    section.numbers("near", [camera.near], depth)?;
    section.numbers("far", [camera.far], depth)?;
    section.require(
        camera.near < camera.far,
        "far",
        "`far` must lie beyond `near`",
        "raise `far` or lower `near`",
    )?;
    let forward = (camera.target - camera.eye).normalize_or_zero();
    section.require(
        forward != Vec3::ZERO,
        "eye",
        "`eye` and `target` are the same point",
        "move one of them",
    )?;
    section.require(
        forward.cross(camera.up.normalize_or_zero()).length() > 1e-6,
        "up",
        "`up` must not be zero or lie along the line of sight",
        "when looking straight down, use `up = [0, 0, -1]`",
    )
}

fn values(section: Section, emitter: &Emitter) -> Result<(), Fault> {
    let has_bursts =
        matches!(emitter.births, Births::Bursts { .. } | Births::Host) || emitter.parent.is_some();
    section.require(
        has_bursts || !emitter.replay,
        "replay",
        "`replay` needs bursts",
        "use `count` and `every`, or remove `replay`",
    )?;
    let rules = VariedRules { section, has_bursts };
    for (key, vector) in [
        ("position", emitter.position),
        ("offset", emitter.offset),
        ("velocity", emitter.velocity),
        ("force", emitter.force),
    ] {
        rules.check(key, vector.map(|vector| vector.to_array()), Bounds::ANY)?;
    }
    for (key, scalar) in [("size", emitter.size), ("fade", emitter.fade)] {
        rules.check(key, scalar.map(|number| [number]), Bounds::NOT_NEGATIVE)?;
    }
    for (key, scalar) in [("speed", emitter.speed.unwrap_or(0.0.into())), ("angle", emitter.angle)]
    {
        rules.check(key, scalar.map(|number| [number]), Bounds::ANY)?;
    }
    rules.check("life", emitter.life.map(|life| [life]), Bounds::NOT_NEGATIVE)?;
    rules.check("color", emitter.color.map(|color| color.to_array()), Bounds::COLOR)?;
    section.numbers("force_from_velocity", [emitter.force_from_velocity], Bounds::ANY)?;
    rules.check("hold", emitter.hold.map(|number| [number]), Bounds::NOT_NEGATIVE)?;
    rules.check("outward", emitter.outward.map(|number| [number]), Bounds::ANY)
}

fn births(section: Section, emitter: &Emitter) -> Result<(), Fault> {
    section.numbers("start", [emitter.start], Bounds::ANY)?;
    section.numbers("stop", emitter.stop, Bounds::ANY)?;
    let stop = emitter.stop.unwrap_or(f64::INFINITY);
    section.require(
        stop >= emitter.start,
        "stop",
        "`stop` comes before `start`",
        "`stop` is a time on the scene's clock, not a duration",
    )?;
    let busy_time = emitter.life.max.min(stop - emitter.start);
    let (key, in_a_life, in_a_second) = match emitter.births {
        Births::Rate(rate) if rate != 0.0 => {
            section.numbers("rate", [rate], Bounds::RATE)?;
            ("rate", rate * busy_time, rate)
        }
        Births::Bursts { count, every: Some(every) } => {
            section.numbers("every", [every], Bounds::POSITIVE)?;
            ("count", count as f64 * (busy_time / every).ceil().max(1.0), count as f64 / every)
        }
        Births::Bursts { count, every: None } => ("count", count as f64, 0.0),
        _ => return Ok(()),
    };
    section.require(
        in_a_life <= MOST_BIRTHS_IN_A_LIFE as f64,
        key,
        &format!("{in_a_life:.3e} particles would be born in one life, and an emitter takes 1e9"),
        &format!("lower `{key}` or `life`, or set `stop`"),
    )?;
    section.require(
        in_a_second <= MOST_BIRTHS_A_SECOND,
        key,
        &format!("{in_a_second:.3e} particles would be born each second, and an emitter takes 4e9"),
        "lower `count` or raise `every`",
    )
}

/// The keys for an instance that moves.
fn following(section: Section, emitter: &Emitter) -> Result<(), Fault> {
    section.numbers("rate_over_distance", [emitter.rate_over_distance], Bounds::NOT_NEGATIVE)?;
    section.require(
        emitter.rate_over_distance == 0.0 || matches!(emitter.births, Births::Rate(_)),
        "rate_over_distance",
        "`rate_over_distance` adds to a stream, and this emitter is not one",
        "use it with a `rate`, which may be 0, or give it an emitter of its own",
    )?;
    section.numbers("inherit_velocity", [emitter.inherit_velocity], Bounds::ANY)?;
    section.require(
        emitter.inherit_velocity == 0.0
            || emitter.space == Space::World
            || emitter.parent.is_some(),
        "inherit_velocity",
        "particles in local space move with their instance already",
        "remove `inherit_velocity`, or use `space = \"world\"`",
    )
}

impl Section {
    pub fn require(
        self,
        holds: bool,
        key: &'static str,
        problem: &str,
        cure: &str,
    ) -> Result<(), Fault> {
        if holds {
            Ok(())
        } else {
            Err(Fault { section: self, key, error: InputError::new(problem, cure) })
        }
    }

    pub fn numbers<T: Into<f64> + Copy + std::fmt::Debug>(
        self,
        key: &'static str,
        numbers: impl IntoIterator<Item = T>,
        bounds: Bounds,
    ) -> Result<(), Fault> {
        let outcome = numbers.into_iter().try_for_each(|number| bounds.check(key, number));
        outcome.map_err(|error| Fault { section: self, key, error })
    }
}

pub(super) struct VariedRules {
    pub section: Section,
    pub has_bursts: bool,
}

impl VariedRules {
    pub fn check<T: Into<f64> + Copy + std::fmt::Debug, const N: usize>(
        &self,
        key: &'static str,
        varied: Varied<[T; N]>,
        bounds: Bounds,
    ) -> Result<(), Fault> {
        let bounds = if varied.clamp { Bounds::ANY } else { bounds };
        self.section.numbers(key, varied.min.into_iter().chain(varied.max), bounds)?;
        let ordered =
            varied.min.into_iter().zip(varied.max).all(|(min, max)| min.into() <= max.into());
        self.section.require(
            ordered,
            key,
            &format!("`{key}` has a `min` above its `max`"),
            "swap them",
        )?;
        self.section.require(
            self.has_bursts || varied.per != Per::Burst,
            key,
            &format!("`{key}` is drawn once a burst, and this emitter has no bursts"),
            "use `count` and `every`, or remove `per`",
        )
    }
}
