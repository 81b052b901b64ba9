//! Terrain: a grid of heights, cut into triangles with two sides.

use glam::{DVec3, IVec2, Quat, Vec3, Vec3Swizzles};

use super::solid::{Geometry, Numbers, Solid, Surface, converted};
use crate::assets::Heights;
use crate::scene::curve::KEYED_VECTOR;
use crate::scene::keys::{Kind, Rules, keys};
use crate::scene::placement;
use crate::scene::wire::Wire;

keys! {
    private struct Heightfield in KEYS {
        /// A grey image of up to 2,049 pixels a side, with 8 or 16 bits. Its top lies toward -z.
        heights as "file": Heights = Heights::stand_in(), required(), example("\"terrain.png\"");
        /// Its width, the height of white above black, and its depth. Black lies at its centre.
        scale: Vec3 = Vec3::ONE, kind(Kind::Scale), positive(50.0);
        /// Its turn about x, then y, then z: a constant, or up to 64 keys.
        rotation: Vec3 = Vec3::ZERO, kind(KEYED_VECTOR), usual(-180.0, 180.0), unit("°");
    }
}

impl Solid for Heightfield {
    fn numbers(&self, turn: Quat) -> Numbers {
        let (rotation, half_size) = (turn * placement::turn(self.rotation), 0.5 * self.scale);
        Numbers {
            half_size,
            rotation,
            offset: (rotation * Vec3::Y * half_size.y).into(),
            ..Numbers::default()
        }
    }

    fn surfaces(&self, _: bool) -> Vec<Surface> {
        Vec::new()
    }

    fn geometry(&self) -> Option<Geometry> {
        Some(Geometry::Heights(self.heights.clone()))
    }

    fn triangles_in(&self, bounds: [DVec3; 2]) -> Vec<[DVec3; 3]> {
        let (turn, scale, cells) =
            (placement::exact_turn(self.rotation), self.scale.as_dvec3(), self.heights.cells());
        let [low, high] = converted(bounds, |corner| turn.inverse() * corner / scale);
        let [first, last] =
            [low, high].map(|corner| ((corner.xz() + 0.5) * cells.as_dvec2()).floor().as_ivec2());
        let (first, last) = (first.max(IVec2::ZERO), last.min(cells.as_ivec2() - 1));
        let vertex = |at: IVec2| {
            let place = at.as_dvec2() / cells.as_dvec2() - 0.5;
            DVec3::new(place.x, f64::from(self.heights.sample(at)) / 65535.0, place.y)
        };
        let all = (first.y..=last.y)
            .flat_map(|row| (first.x..=last.x).map(move |column| IVec2::new(column, row)));
        let all =
            all.flat_map(|cell| IVec2::AXES.map(|side| [cell, cell + side, cell + 1].map(vertex)));
        let reaches = |corners: &[DVec3; 3]| {
            corners.iter().any(|own| own.y >= low.y) && corners.iter().any(|own| own.y <= high.y)
        };
        all.filter(reaches).map(|corners| corners.map(|corner| turn * (corner * scale))).collect()
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        let Numbers { half_size, rotation, offset, .. } = self.numbers(Quat::IDENTITY);
        wire.cuboid(center + offset.as_vec3(), half_size, rotation);
    }

    fn after_checking(&self, rules: &mut Rules, is_hollow: bool) {
        rules.require(
            !is_hollow,
            &["hollow", "kind"],
            "a height field has two sides already",
            "remove `hollow`",
        );
    }
}
