//! Births in a cone.

use glam::{Vec2, Vec3};

use super::figure::{Chance, Figure, Form, Volume, axes_about};
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::wire::{Wire, across};

keys! {
    private struct Cone in KEYS {
        /// Its radius.
        radius: f32 = 0.5, required(), not_negative(5.0);
        /// From its base to its tip.
        height: f32 = 1.0, required(), not_negative(5.0);
        /// The way that it points.
        axis: Vec3 = Vec3::Y, direction();
        /// Births are on its boundary alone.
        hollow: bool = false;
    }
}

impl Form for Cone {
    fn figure(&self) -> Figure {
        let slant = self.radius.hypot(self.height);
        let faces = Vec2::splat(slant / (slant + self.radius).max(1e-30));
        let axes = axes_about(self.axis, self.radius, self.height);
        Figure { is_hollow: self.hollow, faces, ..Figure::new(shapes::CONE, axes, point) }
    }

    fn volume(&self) -> Option<Volume> {
        Volume::of(&self.figure(), |unit| {
            unit.y >= 0.0 && unit.with_y(0.0).length() <= 1.0 - unit.y
        })
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.circle(center, self.axis, self.radius);
        let tip = center + self.axis.normalize_or_zero() * self.height;
        for side in across(self.axis).into_iter().flat_map(|side| [side, -side]) {
            wire.line(center + side * self.radius, tip);
        }
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    let (base, in_space) = (chance.on_ring() * chance.in_plane(), chance.in_space());
    figure.placed(match figure.is_hollow {
        false => base * in_space + Vec3::Y * (1.0 - in_space),
        true if chance.share.w < figure.faces.x => base + Vec3::Y * (1.0 - chance.in_plane()),
        true => base,
    })
}
