//! A rod with flat ends, a can, or a glass.
//!
//! A glass is not convex. So a particle meets either its inside, which is a tube and a floor, or its
//! outside, which is a solid rod. Its wall has a thickness, so that a position tells which.

use glam::{DVec2, DVec3, Quat, Vec3};

use super::solid::{Bend, HOLLOW, Numbers, ROTATION, Solid, Surface};
use crate::layout::colliders;
use crate::scene::keys::{Rules, keys};
use crate::scene::wire::{Wire, across};

/// The thickness of a glass, as a share of its radius.
const WALL: f64 = 1.0 / 20.0;
/// What the numbers of a glass's surfaces start from.
const GLASS: u32 = 4;

keys! {
    private struct Cylinder in KEYS {
        /// Its radius.
        radius: f32 = 1.0, required(), positive(5.0);
        /// From its centre to each flat end.
        half_length: f32 = 1.0, required(), positive(5.0);
        /// The way of its axis, which points to its top.
        axis: Vec3 = Vec3::Y, direction();
        + HOLLOW
        /// Takes the lid off a hollow one, so particles come and go by its top, and meet it from outside too.
        /// Its wall and its floor are then a twentieth of the radius thick, and lie outside its size.
        open: bool = false;
        + ROTATION
    }
}

impl Solid for Cylinder {
    fn numbers(&self, turn: Quat) -> Numbers {
        Numbers {
            shader: colliders::CYLINDER,
            half_size: Vec3::Y * self.half_length,
            radius: self.radius,
            rotation: turn * Quat::from_rotation_arc(Vec3::Y, self.axis.normalize()),
            ..Numbers::default()
        }
    }

    fn surfaces(&self, is_hollow: bool) -> Vec<Surface> {
        let axis = self.axis.as_dvec3().normalize();
        let (radius, half_length) = (f64::from(self.radius), f64::from(self.half_length));
        let tube = Surface::round(axis, f64::INFINITY, radius, true);
        let [floor, lid] =
            [(2, axis), (3, -axis)].map(|(number, way)| Surface::flat(number, way, -half_length));
        match (is_hollow, self.open) {
            (false, _) => vec![rod(axis, radius, [-half_length, half_length])],
            (true, false) => vec![tube, floor, lid],
            (true, true) => {
                let wall = WALL * radius;
                let outside = rod(axis, radius + wall, [-half_length - wall, half_length]);
                let of_glass = |surface: Surface, is_inner: bool| Surface {
                    number: GLASS + surface.number,
                    is_met: Box::new(move |offset, own_radius| {
                        let (height, out) =
                            (offset.dot(axis), offset.reject_from_normalized(axis).length());
                        let below_rim = half_length + own_radius + wall / 8.0 - height;
                        let is_within =
                            out < radius + wall / 2.0 && height > -half_length - wall / 2.0;
                        is_inner == (is_within && below_rim > (out + own_radius - radius).max(0.0))
                    }),
                    ..surface
                };
                vec![of_glass(outside, false), of_glass(tube, true), of_glass(floor, true)]
            }
        }
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        let axis = self.axis.normalize_or_zero();
        wire.tube(center, axis * self.half_length, axis, self.radius);
        // A cross marks each end that is closed.
        for end in [-1.0, 1.0].into_iter().take(if self.open { 1 } else { 2 }) {
            let middle = center + axis * (end * self.half_length);
            for way in across(axis) {
                wire.line(middle - way * self.radius, middle + way * self.radius);
            }
        }
    }

    fn after_checking(&self, rules: &mut Rules, is_hollow: bool) {
        let cure = "add `hollow = true`, or remove `open`";
        rules.require(
            is_hollow || !self.open,
            &["open", "hollow"],
            "only a hollow cylinder can be `open`",
            cure,
        );
    }
}

/// The outside of a solid rod between two heights.
fn rod(axis: DVec3, radius: f64, [low, high]: [f64; 2]) -> Surface {
    Surface::new(0, Bend::Outward(radius), move |offset| {
        let (arm, height) =
            (offset.reject_from_normalized(axis), offset.dot(axis) - low.midpoint(high));
        let beyond = DVec2::new(arm.length() - radius, height.abs() - (high - low) / 2.0);
        let way = beyond.max(DVec2::ZERO).normalize_or(DVec2::AXES[beyond.max_position()]);
        let outward = arm.normalize_or(axis.any_orthonormal_vector());
        (beyond.dot(way), outward * way.x + axis * (way.y * height.signum()))
    })
}
