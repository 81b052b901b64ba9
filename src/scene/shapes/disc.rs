//! Births on a flat disc.

use glam::Vec3;

use super::figure::{Chance, Figure, Form, Volume, axes_about};
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Disc in KEYS {
        /// Its radius.
        radius: f32 = 0.5, required(), not_negative(5.0);
        /// The way that it faces.
        normal: Vec3 = Vec3::Y, direction();
        /// Births are on its boundary alone.
        hollow: bool = false;
    }
}

impl Form for Disc {
    fn figure(&self) -> Figure {
        let axes = axes_about(self.normal, self.radius, 0.0);
        Figure { is_hollow: self.hollow, ..Figure::new(shapes::DISC, axes, point) }
    }

    fn volume(&self) -> Option<Volume> {
        Volume::of(&self.figure(), |unit| unit.length() <= 1.0)
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.circle(center, self.normal, self.radius);
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    figure.placed(chance.on_ring() * if figure.is_hollow { 1.0 } else { chance.in_plane() })
}
