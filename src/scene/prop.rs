//! Scenery.

use glam::{Affine3A, Vec3};

use super::keys::{Entry, IMAGES, Keys, Kind, Rules, Table, keys};
use super::{Driver, placement};
use crate::assets::{Heights, Mesh, Sprite};
use crate::bounds::Bounds;

const HEIGHTFIELD: Entry =
    Entry::new("heightfield", Kind::File { extensions: IMAGES, built_in: &[] }, "\"terrain.png\"")
        .tip("In place of `mesh`: the terrain that a `heightfield` collider makes of this image.");

keys! {
    /// An opaque mesh that a [`SceneView`](crate::SceneView) draws, and a [`View`](crate::View) leaves to
    /// its host. It hides particles, which fade where they meet it. The fields are the keys of `[[prop]]`.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Prop in KEYS {
        /// Tells it from the others in the studio.
        name: String = String::new(), optional("\"main\"");
        /// Hides it, and keeps its keys.
        mute: bool = false;
        /// A glTF, OBJ or PLY file, or a built-in mesh that is 1 across. A `heightfield` may take its place.
        @no_setter mesh: Mesh = Mesh::cube(), required_unless("heightfield"), example("\"cube\"");
        + HEIGHTFIELD
        /// Where its origin is.
        center: Vec3 = Vec3::ZERO;
        /// Its turn about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO, usual(-180.0, 180.0), unit("°");
        /// Multiplies its size, on all axes or on each.
        scale: Vec3 = Vec3::ONE, kind(Kind::Scale), positive(5.0);
        /// Multiplies its own colours, in sRGB.
        color: Vec3 = Vec3::ONE, kind(Kind::Color), within(Bounds::COLOR, 1.0);
        /// An image in place of its own textures.
        texture: Option<Sprite> = None, optional("\"puff\"");
        /// Makes it a matte surface under the lights.
        lit: bool = false;
    } besides {
        /// The keys that parameters drive.
        pub drivers: Vec<Driver> = Vec::new();
    }
}

impl Prop {
    /// `mesh` as it is, with the scene file's defaults.
    pub fn new(mesh: Mesh) -> Self {
        Self { mesh, ..Self::defaults() }
    }

    /// From its mesh's triangles to the world.
    pub(crate) fn transform(&self) -> Affine3A {
        let origin =
            placement::exact_turn(self.rotation) * (self.mesh.origin() * self.scale.as_dvec3());
        let center = (self.center.as_dvec3() + origin).as_vec3();
        Affine3A::from_scale_rotation_translation(
            self.scale,
            placement::turn(self.rotation),
            center,
        )
    }

    pub(super) fn read(table: &Table<'_>) -> Self {
        let prop = Self::from_keys(table);
        if table.has("mesh") && table.has(HEIGHTFIELD.name) {
            table.fault(
                HEIGHTFIELD.name,
                "a prop has a `mesh` or a `heightfield`, and not both",
                "remove one",
            );
        }
        Self {
            mesh: table.get(HEIGHTFIELD.name).map_or(prop.mesh, |own: Heights| own.to_mesh()),
            ..prop
        }
    }

    pub(super) fn check(&self, rules: &mut Rules) {
        self.check_keys(rules);
        rules.check_drawn(&self.mesh, self.texture.as_ref());
    }
}
