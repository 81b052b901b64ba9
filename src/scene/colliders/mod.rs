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

use self::solid::HOLLOW;
pub use self::solid::{Bend, Geometry, Solid, Surface};
use super::keys::{Entry, Keys, Pairs, Rules, SavedFiles, Table, Tagged, keys, kinds};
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
        "cylinder" => cylinder::Cylinder by cylinder { axis: Vec3, half_length: f32, radius: f32; open },
        /// Triangles with two sides, open or closed.
        "mesh" => mesh::Mesh by mesh { mesh: assets::Mesh, scale: Vec3, rotation: Vec3 },
        /// Terrain, with two triangles between each four pixels of an image.
        "heightfield" => heightfield::Heightfield by heightfield { heights: Heights, scale: Vec3, rotation: Vec3 },
    }
}

impl ColliderKind {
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
        /// Where it is.
        center: Vec3 = Vec3::ZERO;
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
    }
}

impl Collider {
    /// A solid at the origin, with the scene file's defaults.
    pub fn new(kind: ColliderKind) -> Self {
        Self { kind, ..Self::defaults() }
    }

    pub(crate) fn surfaces(&self) -> Vec<Surface> {
        self.kind.behaviour().surfaces(self.hollow)
    }

    pub(crate) fn geometry(&self) -> Option<Geometry> {
        self.kind.behaviour().geometry()
    }

    pub(super) fn read(table: &Table<'_>) -> Self {
        let mut collider = Self::from_keys(table);
        table.read_field(HOLLOW.name, &mut collider.hollow);
        Self { kind: ColliderKind::read(table).unwrap_or(collider.kind), ..collider }
    }

    pub(super) fn pairs<'a>(&self, files: &'a SavedFiles) -> Pairs<'a> {
        let mut pairs = Pairs::of_variant(&COLLIDER, self.kind.variant(), files);
        self.write_keys(&mut pairs);
        self.kind.behaviour().write_keys(&mut pairs);
        pairs.write_field(HOLLOW.name, &self.hollow, &false);
        pairs
    }

    pub(super) fn check(&self, rules: &mut Rules) {
        let solid = self.kind.behaviour();
        self.check_keys(rules);
        solid.check_keys(rules);
        solid.after_checking(rules, self.hollow);
    }
}
