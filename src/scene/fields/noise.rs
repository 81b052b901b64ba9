//! Curl noise. Its reference takes the curl, by differences, of a potential that is a sum over the
//! corners of a simplex lattice. The shader differentiates by hand, and visits only four corners.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, IVec3, UVec4, Vec3};

use super::force::{Force, Numbers, Shader, Site};
use crate::bounds::Bounds;
use crate::hash::hash;
use crate::layout::fields;
use crate::scene::keys::keys;
use crate::scene::wire::Wire;

keys! {
    private struct Noise in KEYS {
        /// The size of the eddies.
        size: f32 = 1.0, positive(5.0);
        /// Up to 6. Each further one adds eddies that are half as large, half as strong and twice as fast.
        octaves: u32 = 1, within(Bounds(1.0, 6.0, "a whole number from 1 to 6"), 6.0);
        /// It changes, and comes round so many times a second.
        speed: f32 = 0.0, within(Bounds(0.0, 1e3, "cycles a second from 0 to 1000"), 2.0), unit("/s");
    }
}

impl Force for Noise {
    fn shader(&self) -> Shader<'_> {
        Shader::Own(fields::NOISE)
    }

    fn numbers(&self) -> Numbers {
        Numbers {
            salt: 5,
            size: self.size,
            pull: self.octaves as f32,
            speed: self.speed,
            ..Numbers::default()
        }
    }

    fn reference(&self, site: &Site) -> Option<DVec3> {
        let place = site.offset / f64::from(self.size);
        let octave = |octave: u32| {
            let scale = f64::from(1 << octave);
            let shift = 0.37 * f64::from(octave + 1);
            let turn = DVec2::from_angle(TAU * site.cycles * scale);
            curl(place * scale + shift, site.key.wrapping_add(octave), turn) / scale
        };
        Some((0..self.octaves).map(octave).sum())
    }

    fn strongest(&self) -> f32 {
        // The lattice's corners give at most this with every gradient at its worst, and the octaves halve.
        12.0 * (2.0 - 0.5_f32.powi(self.octaves as i32 - 1))
    }

    fn outline(&self, wire: &mut Wire, center: Vec3, _: f32) {
        // Two eddies that touch.
        for side in [Vec3::X, Vec3::NEG_X].map(|side| side * self.size / 2.0) {
            wire.arc(center + side, [-side, side.cross(Vec3::Z)], 0.75);
        }
    }

    fn cost(&self) -> u64 {
        24 * u64::from(self.octaves)
    }
}

/// Brings the root mean square to about 1.
const SCALE: f64 = 25.5 / 16.0;
const STEP: f64 = 1e-5;

fn curl(place: DVec3, key: u32, turn: DVec2) -> DVec3 {
    let cell = (place + place.element_sum() / 3.0).floor();
    let of_corner = |index: i32| {
        let corner = cell + IVec3::new(index & 1, index >> 1 & 1, index >> 2).as_dvec3();
        let offset = place - (corner - corner.element_sum() / 6.0);
        if offset.length_squared() >= 0.5 {
            return DVec3::ZERO;
        }
        let bits = hash(UVec4::from((corner.as_ivec3().as_uvec3(), key)));
        let gradients = [bits.x, bits.y, bits.z].map(|bits| gradient(bits, turn));
        let potential = |offset: DVec3| {
            let weight = (0.5 - offset.length_squared()).powi(4);
            weight * DVec3::from(gradients.map(|gradient| gradient.dot(offset)))
        };
        let slope = |axis: DVec3| {
            (potential(offset + STEP * axis) - potential(offset - STEP * axis)) / (2.0 * STEP)
        };
        DVec3::AXES.into_iter().map(|axis| axis.cross(slope(axis))).sum()
    };
    SCALE * (0..8).map(of_corner).sum::<DVec3>()
}

/// Two vectors of 5-bit parts, turned into each other.
fn gradient(bits: u32, turn: DVec2) -> DVec3 {
    let vector = |first: u32| {
        DVec3::from([0, 5, 10].map(|part| f64::from(bits >> (first + part) & 31) - 15.5))
    };
    vector(2) * turn.x + vector(17) * turn.y
}
