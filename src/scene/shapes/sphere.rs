//! Births in a ball.

use glam::{Mat3, Vec3};

use super::figure::{Chance, Figure, Form, Volume};
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Sphere in KEYS {
        /// Its radius.
        radius: f32 = 0.5, required(), not_negative(5.0);
        /// Births are on its boundary alone.
        hollow: bool = false;
    }
}

impl Form for Sphere {
    fn figure(&self) -> Figure {
        let axes = Mat3::IDENTITY * self.radius;
        Figure { is_hollow: self.hollow, ..Figure::new(shapes::SPHERE, axes, point) }
    }

    fn volume(&self) -> Option<Volume> {
        Volume::of(&self.figure(), |unit| unit.length() <= 1.0)
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.sphere(center, self.radius);
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    let height = chance.in_cube().y;
    let way = chance.on_ring() * ((1.0 - height) * (1.0 + height)).sqrt() + Vec3::Y * height;
    [figure.axes * way * if figure.is_hollow { 1.0 } else { chance.in_space() }, way]
}
