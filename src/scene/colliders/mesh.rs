//! Triangles with two sides, which need not close.

use glam::{DVec3, Quat, Vec3};

use super::solid::{Geometry, Numbers, Solid, Surface, converted};
use crate::assets::Mesh as Triangles;
use crate::scene::curve::KEYED_VECTOR;
use crate::scene::keys::{Kind, Rules, keys};
use crate::scene::placement;
use crate::scene::wire::Wire;

keys! {
    private struct Mesh in KEYS {
        /// A glTF, OBJ or PLY file of up to 2²⁰ triangles.
        mesh as "file": Triangles = Triangles::cube(), required(), example("\"cube\"");
        /// Multiplies its size, on all axes or on each.
        scale: Vec3 = Vec3::ONE, kind(Kind::Scale), positive(5.0);
        /// Its turn about x, then y, then z: a constant, or up to 64 keys.
        rotation: Vec3 = Vec3::ZERO, kind(KEYED_VECTOR), usual(-180.0, 180.0), unit("°");
    }
}

impl Solid for Mesh {
    fn numbers(&self, turn: Quat) -> Numbers {
        let (rotation, [middle, half_size]) =
            (turn * placement::turn(self.rotation), self.mesh.padded_box());
        let middle = (self.mesh.origin() + middle.as_dvec3()) * self.scale.as_dvec3();
        let offset = turn.as_dquat() * (placement::exact_turn(self.rotation) * middle);
        Numbers { half_size: half_size * self.scale, rotation, offset, ..Numbers::default() }
    }

    fn surfaces(&self, _: bool) -> Vec<Surface> {
        Vec::new()
    }

    fn geometry(&self) -> Option<Geometry> {
        Some(Geometry::Mesh(self.mesh.clone()))
    }

    fn triangles_in(&self, bounds: [DVec3; 2]) -> Vec<[DVec3; 3]> {
        let (turn, scale, origin) =
            (placement::exact_turn(self.rotation), self.scale.as_dvec3(), self.mesh.origin());
        let [low, high] = converted(bounds, |corner| turn.inverse() * corner / scale - origin);
        let (tree, mut found, mut index) = (self.mesh.tree(), Vec::new(), 0);
        while let Some(node) = tree.get(index) {
            let overlaps =
                (node.low.as_dvec3().cmple(high) & node.high.as_dvec3().cmpge(low)).all();
            if overlaps && node.count == 1 {
                let corners = self.mesh.triangles()[node.triangle as usize];
                found.push(corners.map(|corner| turn * ((origin + corner.as_dvec3()) * scale)));
            }
            index += if overlaps { 1 } else { 2 * node.count as usize - 1 };
        }
        found
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        let Numbers { half_size, rotation, offset, .. } = self.numbers(Quat::IDENTITY);
        wire.cuboid((center.as_dvec3() + offset).as_vec3(), half_size, rotation);
    }

    fn after_checking(&self, rules: &mut Rules, is_hollow: bool) {
        rules.require(
            !is_hollow,
            &["hollow", "kind"],
            "a mesh has two sides already",
            "remove `hollow`",
        );
    }
}
