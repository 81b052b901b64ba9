//! Births along a straight line.

use glam::Vec3;

use super::figure::{Chance, Figure, Form, axes_about};
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Line in KEYS {
        /// One end.
        from: Vec3 = Vec3::new(-1.0, 0.0, 0.0), required();
        /// The other end.
        to: Vec3 = Vec3::X, required();
    }
}

impl Form for Line {
    fn figure(&self) -> Figure {
        let Self { from, to } = *self;
        let axes = axes_about((to - from).normalize_or(Vec3::X), 1.0, 0.5 * from.distance(to));
        let (origin, centered) = (from.midpoint(to), Figure::new(shapes::LINE, axes, point));
        Figure { origin, reach: origin.length() + centered.reach, ..centered }
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        wire.line(center + self.from, center + self.to);
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    [figure.origin + figure.axes.y_axis * chance.in_cube().y, figure.axes * chance.on_ring()]
}
