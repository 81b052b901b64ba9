//! A field that is sampled from a grid of vectors.

use glam::{BVec3, DVec3, Quat, UVec3, Vec3};

use super::force::{Force, Numbers, Shader, Site};
use crate::assets::VectorGrid;
use crate::layout::fields;
use crate::scene::keys::{Kind, keys};
use crate::scene::wire::Wire;

keys! {
    private struct Grid in KEYS {
        /// An FGA file, or an npy array of the shape (x, y, z, 3), of up to 2²⁴ vectors.
        vectors as "file": VectorGrid = VectorGrid::stand_in(), required(), example("\"flow.fga\"");
        /// Multiplies the size of its box, which is an FGA file's own or else 2 across, and lies about the centre.
        scale: Vec3 = Vec3::ONE, kind(Kind::Scale), positive(5.0);
        /// It repeats without end. Otherwise nothing acts outside the box, whose corners are its outermost vectors.
        tile: bool = false;
    }
}

impl Grid {
    fn half_size(&self) -> Vec3 {
        0.5 * (self.vectors.bounds[1] - self.vectors.bounds[0]) * self.scale
    }
}

impl Force for Grid {
    fn shader(&self) -> Shader<'_> {
        Shader::Own(fields::GRID)
    }

    fn numbers(&self) -> Numbers {
        Numbers { salt: 7, axis: self.half_size(), pull: self.tile.into(), ..Numbers::default() }
    }

    fn vectors(&self) -> Option<&VectorGrid> {
        Some(&self.vectors)
    }

    fn reference(&self, site: &Site) -> Option<DVec3> {
        let (unit, counts) =
            (0.5 + 0.5 * site.offset / self.half_size().as_dvec3(), self.vectors.counts);
        if !self.tile && unit != unit.clamp(DVec3::ZERO, DVec3::ONE) {
            return Some(DVec3::ZERO);
        }
        let place = if self.tile {
            unit.fract_gl() * counts.as_dvec3()
        } else {
            unit * (counts - 1).as_dvec3()
        };
        let corner = |bits: u32| {
            let is_high = BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
            let weight =
                DVec3::select(is_high, place.fract(), 1.0 - place.fract()).element_product();
            let at = place.as_uvec3() + UVec3::from(is_high);
            weight * self.vectors.at(at % counts).as_dvec3()
        };
        Some((0..8).map(corner).sum())
    }

    fn strongest(&self) -> f32 {
        self.vectors.longest
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, _: f32) {
        wire.cuboid(center, self.half_size(), Quat::IDENTITY);
    }

    fn cost(&self) -> u64 {
        16
    }
}
