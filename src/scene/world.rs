//! What acts on particles from outside: fields, colliders and the box that wraps them.
//!
//! They stand in the world, and all instances share them. An emitter in local space meets them in
//! its instance's space.

use glam::Vec3;

use super::{ForceCode, Key};

/// An acceleration that depends on where a particle is. The fields are the keys of `[[field]]`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// For a host that moves it. May be empty.
    pub name: String,
    /// Whether it is turned off. A host can still move it.
    pub mute: bool,
    /// What it does.
    pub kind: FieldKind,
    /// Where it is.
    pub center: Vec3,
    /// Scales it, over the scene's time in seconds. One key is a constant.
    pub strength: Vec<Key<f32>>,
    /// Each particle feels a strength that is up to this much more or less.
    pub variation: f32,
    /// The names of the emitters that it acts on; without them, all.
    pub only: Option<Vec<String>>,
}

impl Field {
    /// A field of constant `strength` at the origin, for every emitter.
    pub fn new(kind: FieldKind, strength: f32) -> Self {
        let (name, strength) = (String::new(), vec![Key::new(0.0, strength)]);
        Self { name, mute: false, kind, center: Vec3::ZERO, strength, variation: 0.0, only: None }
    }
}

/// A field's acceleration for a strength of 1, where `d` runs from the particle to the centre.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named as the scene file's keys")]
pub enum FieldKind {
    /// `d / (|d|² + softening²)^1.5`
    #[non_exhaustive]
    Attractor { softening: f32 },
    /// Anticlockwise about `axis`: 1 at `radius` from it, and falling off to both sides. `pull`
    /// times as much draws inward.
    #[non_exhaustive]
    Vortex { axis: Vec3, radius: f32, pull: f32 },
    /// `velocity - v`: a drag toward the wind's own velocity.
    #[non_exhaustive]
    Wind { velocity: Vec3 },
    /// 1, away from the centre.
    #[non_exhaustive]
    Radial,
    /// 1, anticlockwise about `axis`.
    #[non_exhaustive]
    Tangential { axis: Vec3 },
    /// Curl noise, which has no divergence, of about 1 in eddies of `size`. It goes through a cycle
    /// of change `speed` times a second. Each further octave is half as large and half as strong.
    #[non_exhaustive]
    Noise { size: f32, octaves: u32, speed: f32 },
    /// The user's own function.
    Wgsl(ForceCode),
}

/// Something that particles bounce off. The fields are the keys of `[[collider]]`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// For a host that moves it. May be empty.
    pub name: String,
    /// Whether it is turned off. A host can still move it.
    pub mute: bool,
    /// Its shape.
    pub kind: ColliderKind,
    /// Where it is.
    pub center: Vec3,
    /// Whether it keeps particles in, and not out.
    pub hollow: bool,
    /// The share of the speed into it that a particle leaves with.
    pub restitution: f32,
    /// Coulomb's coefficient.
    pub friction: f32,
    /// Whether a particle dies on contact.
    pub kill: bool,
    /// The names of the emitters that it acts on; without them, all.
    pub only: Option<Vec<String>>,
}

impl Collider {
    /// A solid at the origin, with the scene file's defaults.
    pub fn new(kind: ColliderKind) -> Self {
        let (name, center) = Default::default();
        Self {
            name,
            mute: false,
            kind,
            center,
            hollow: false,
            restitution: 0.5,
            friction: 0.0,
            kill: false,
            only: None,
        }
    }
}

/// A collider's shape about its centre.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named as the scene file's keys")]
pub enum ColliderKind {
    /// All that lies behind `normal`.
    #[non_exhaustive]
    Plane { normal: Vec3 },
    /// A ball.
    #[non_exhaustive]
    Sphere { radius: f32 },
    /// A box, turned by `rotation`: degrees about x, then y, then z.
    #[non_exhaustive]
    Box { half_size: Vec3, rotation: Vec3 },
    /// All within `radius` of a line that runs `half_length` each way along `axis`.
    #[non_exhaustive]
    Capsule { axis: Vec3, half_length: f32, radius: f32 },
}

/// A box along the axes, in which particles go round.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Wrap {
    /// Its middle, to which a host may add with
    /// [`Simulation::move_wrap`](crate::Simulation::move_wrap).
    pub center: Vec3,
    /// Half its sides. An axis with 0 does not wrap.
    pub half_size: Vec3,
}

impl Wrap {
    /// A box about `center`.
    pub fn new(center: Vec3, half_size: Vec3) -> Self {
        Self { center, half_size }
    }
}
