//! Births in a box.

use glam::{Mat3, Vec2, Vec3};

use super::figure::{Chance, Figure, Form, Volume};
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::placement::turn;
use crate::scene::wire::Wire;

keys! {
    private struct Box in KEYS {
        /// Half its sides.
        half_size: Vec3 = Vec3::splat(0.5), required(), not_negative(5.0);
        /// Births are on its boundary alone.
        hollow: bool = false;
        /// Its turn about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO, usual(-180.0, 180.0), unit("°");
    }
}

impl Form for Box {
    fn figure(&self) -> Figure {
        let Vec3 { x, y, z } = self.half_size;
        let faces = Vec2::new(y * z, y * z + x * z) / (y * z + x * z + x * y).max(1e-30);
        let axes = Mat3::from_diagonal(self.half_size);
        Figure { is_hollow: self.hollow, faces, ..Figure::new(shapes::BOX, axes, point) }
            .turned(self.rotation)
    }

    fn volume(&self) -> Option<Volume> {
        Volume::of(&self.figure(), |unit| unit.abs().max_element() <= 1.0)
    }

    fn rotation(&self) -> Vec3 {
        self.rotation
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.cuboid(center, self.half_size, turn(self.rotation));
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    let mut unit = chance.in_cube();
    if !figure.is_hollow {
        return figure.placed(unit);
    }
    let face = usize::from(chance.share.w >= figure.faces.x)
        + usize::from(chance.share.w >= figure.faces.y);
    unit[face] = if unit[face] >= 0.0 { 1.0 } else { -1.0 };
    [figure.axes * unit, figure.turn * (Vec3::AXES[face] * unit[face])]
}
