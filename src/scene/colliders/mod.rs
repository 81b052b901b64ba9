//! What particles bounce off. Each kind has a file here, and one in `shaders/colliders` or, if it is
//! made of triangles, in `shaders/triangles`.
//!
//! They stand in the world, and all instances share them. An emitter in local space meets them in
//! its instance's space.

mod r#box;
mod capsule;
mod cylinder;
mod heightfield;
mod mesh;
mod plane;
mod solid;
mod sphere;

use glam::Vec3;

pub use self::solid::{Bend, Geometry, Solid, Surface};
use self::solid::{HOLLOW, ROTATION};
use super::curve::KEYED_VECTOR;
use super::keys::{
    Driven, Entry, Keys, Kind, Pairs, Rules, SavedFiles, Table, Tagged, Value, keys, kinds,
};
use super::{Driver, Key, placement};
use crate::assets::{self, Heights};
use crate::bounds::Bounds;

kinds! {
    /// A collider's shape about its centre.
    pub enum ColliderKind: dyn Solid {
        /// A floor or a wall with no end: all that lies behind its normal.
        "plane" => plane::Plane by plane { normal: Vec3 },
        /// A ball.
        "sphere" => sphere::Sphere by sphere { radius: f32 },
        /// A box, which may be turned.
        "box" => r#box::Box by cuboid { half_size: Vec3, rotation: Vec3 },
        /// A rod with round ends.
        "capsule" => capsule::Capsule by capsule { axis: Vec3, half_length: f32, radius: f32 },
        /// A rod with flat ends. A hollow one is a can or, if it is open, a glass.
        "cylinder" => cylinder::Cylinder by cylinder { axis: Vec3, half_length: f32, radius: f32; open: bool },
        /// Triangles with two sides, open or closed.
        "mesh" => mesh::Mesh by mesh { mesh: assets::Mesh, scale: Vec3, rotation: Vec3 },
        /// Terrain, with two triangles between each four pixels of an image.
        "heightfield" => heightfield::Heightfield by heightfield { heights: Heights, scale: Vec3, rotation: Vec3 },
    }
}

impl ColliderKind {
    /// That of a kind which has a constant one.
    fn rotation_mut(&mut self) -> Option<&mut Vec3> {
        match self {
            Self::Box { rotation, .. }
            | Self::Mesh { rotation, .. }
            | Self::Heightfield { rotation, .. } => Some(rotation),
            Self::Plane { .. }
            | Self::Sphere { .. }
            | Self::Capsule { .. }
            | Self::Cylinder { .. } => None,
        }
    }

    /// Sets whether a hollow cylinder has no lid. Other kinds stay as they are.
    #[must_use]
    pub fn open(mut self, is_open: bool) -> Self {
        if let Self::Cylinder { open, .. } = &mut self {
            *open = is_open;
        }
        self
    }
}

const KIND: Entry =
    Entry::new("kind", ColliderKind::CHOICE, "\"plane\"").required().tip("The collider's shape.");

/// The keys of `[[collider]]`.
pub const COLLIDER: Tagged = Tagged { common: Collider::KEYS, variants: ColliderKind::VARIANTS };

keys! {
    /// Something that particles bounce off. The fields are the keys of `[[collider]]`.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Collider in KEYS {
        + KIND
        /// For a host program that moves it.
        name: String = String::new(), optional("\"main\"");
        /// Turns it off, and keeps its keys. A host can still move it.
        mute: bool = false;
        /// Where it is: a constant, or up to 64 keys whose `time` is in seconds. It lends particles its speed.
        center: Vec3 = Vec3::ZERO, kind(KEYED_VECTOR);
        /// The share of the speed into it that a particle leaves with, from 0 to 1.
        restitution: f32 = 0.5, within(Bounds::UNIT, 1.0);
        /// Coulomb's coefficient.
        friction: f32 = 0.0, not_negative(2.0);
        /// A particle dies on contact.
        kill: bool = false;
        /// The names of the emitters that it acts on, if not all.
        only: Option<Vec<String>> = None, optional("[]");
    } besides {
        /// Its shape.
        @no_setter pub kind: ColliderKind = ColliderKind::sphere(1.0);
        /// Whether it keeps particles in, and not out.
        pub hollow: bool = false;
        /// Offsets from `center` over the scene's time. A file has their sums.
        pub center_keys: Vec<Key<Vec3>> = Vec::new();
        /// Degrees about x, then y, then z over the scene's time, in place of any `rotation` of its kind.
        pub rotation_keys: Vec<Key<Vec3>> = Vec::new();
        /// The keys that parameters drive.
        pub drivers: Vec<Driver> = Vec::new();
    }
}

impl Collider {
    /// A solid at the origin, with the scene file's defaults.
    pub fn new(kind: ColliderKind) -> Self {
        Self { kind, ..Self::defaults() }
    }

    pub(crate) fn surfaces(&self) -> Vec<Surface> {
        self.solid().surfaces(self.hollow)
    }

    pub(crate) fn geometry(&self) -> Option<Geometry> {
        self.kind.behaviour().geometry()
    }

    pub(super) fn read(table: &Table<'_>) -> Self {
        let mut collider = Self::from_keys(table);
        table.read_field(HOLLOW.name, &mut collider.hollow);
        collider.kind = ColliderKind::read(table).unwrap_or(collider.kind);
        collider.center_keys = table.keys("center");
        if table.variant.is_some() {
            let is_own = collider.kind.rotation_mut().is_some();
            let written = table.written(ROTATION.name).filter(|own| !is_own || own.is_keyed());
            collider.rotation_keys = written.and_then(Value::read).unwrap_or_default();
        }
        collider
    }

    /// A constant needs none.
    pub(crate) fn turn_keys(&self) -> &[Key<Vec3>] {
        if self.rotation_keys.len() > 1 { &self.rotation_keys } else { &[] }
    }

    pub(crate) fn is_keyed(&self) -> bool {
        !self.center_keys.is_empty() || !self.turn_keys().is_empty()
    }

    /// Its shape before its [`turn_keys`](Self::turn_keys).
    pub(crate) fn solid(&self) -> Box<dyn Solid> {
        let mut kind = self.kind.clone();
        let degrees = match self.rotation_keys[..] {
            [] => return kind.behaviour(),
            [constant] => constant.value,
            _ => Vec3::ZERO,
        };
        match &mut kind {
            ColliderKind::Plane { normal: way }
            | ColliderKind::Capsule { axis: way, .. }
            | ColliderKind::Cylinder { axis: way, .. } => {
                *way = placement::turn(degrees) * *way;
            }
            other => other.rotation_mut().into_iter().for_each(|own| *own = degrees),
        }
        kind.behaviour()
    }

    pub(super) fn drive(&mut self, path: &[&str], value: Driven) -> Option<()> {
        match path {
            ["center", key @ ..] if !self.center_keys.is_empty() => {
                self.center_keys.drive(key, value, Kind::Vector)
            }
            ["rotation", key @ ..]
                if !self.rotation_keys.is_empty() || self.kind.rotation_mut().is_none() =>
            {
                self.rotation_keys.drive(key, value, ROTATION.kind)
            }
            _ => self.drive_key(path, value).or_else(|| self.kind.drive_key(path, value)),
        }
    }

    pub(super) fn pairs<'a>(&self, files: &'a SavedFiles) -> Pairs<'a> {
        let mut pairs = Pairs::of_variant(&COLLIDER, self.kind.variant(), files);
        self.write_keys(&mut pairs);
        self.kind.behaviour().write_keys(&mut pairs);
        pairs.set_keys(
            "center",
            &Vec::from_iter(self.center_keys.iter().map(|key| key.map(|own| own + self.center))),
        );
        pairs.set_keys("rotation", &self.rotation_keys);
        pairs.write_field(HOLLOW.name, &self.hollow, &false);
        pairs
    }

    pub(super) fn check(&self, rules: &mut Rules) {
        let solid = self.kind.behaviour();
        self.check_keys(rules);
        solid.check_keys(rules);
        rules.check_field("center", &self.center_keys);
        rules.check_field("rotation", &self.rotation_keys);
        solid.after_checking(rules, self.hollow);
    }
}
