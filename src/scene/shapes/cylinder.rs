//! Births in a cylinder.

use glam::{Vec2, Vec3};

use super::figure::{Chance, Figure, Form, Volume, axes_about};
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Cylinder in KEYS {
        /// Its radius.
        radius: f32 = 0.5, required(), not_negative(5.0);
        /// From its centre to each flat end.
        half_length: f32 = 0.5, required(), not_negative(5.0);
        /// The way of its axis.
        axis: Vec3 = Vec3::Y, direction();
        /// Births are on its boundary alone.
        hollow: bool = false;
    }
}

impl Form for Cylinder {
    fn figure(&self) -> Figure {
        let faces =
            Vec2::splat(2.0 * self.half_length / (2.0 * self.half_length + self.radius).max(1e-30));
        let axes = axes_about(self.axis, self.radius, self.half_length);
        Figure { is_hollow: self.hollow, faces, ..Figure::new(shapes::CYLINDER, axes, point) }
    }

    fn volume(&self) -> Option<Volume> {
        Volume::of(&self.figure(), |unit| unit.y.abs() <= 1.0 && unit.with_y(0.0).length() <= 1.0)
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.tube(center, self.axis.normalize_or_zero() * self.half_length, self.axis, self.radius);
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    let (ring, height) = (chance.on_ring(), 2.0 * chance.depths.x - 1.0);
    figure.placed(match figure.is_hollow {
        false => ring * chance.in_plane() + Vec3::Y * height,
        true if chance.share.w < figure.faces.x => ring + Vec3::Y * height,
        true => ring * chance.in_plane() + Vec3::Y * if height >= 0.0 { 1.0 } else { -1.0 },
    })
}
