//! Curl noise from its definition: the curl, by differences, of a potential that is a sum over the
//! corners of a simplex lattice. The shader differentiates by hand, and visits only four corners.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, IVec3, UVec4};

use crate::schedule::hash;

/// Brings the root mean square to about 1.
const SCALE: f64 = 25.5 / 16.0;
const STEP: f64 = 1e-5;

/// At a `place` in eddies, after so many `cycles` of change.
pub fn noise(place: DVec3, octaves: u32, cycles: f64, key: u32) -> DVec3 {
    let octave = |octave: u32| {
        let scale = f64::from(1 << octave);
        let shift = 0.37 * f64::from(octave + 1);
        let turn = DVec2::from_angle(TAU * cycles * scale);
        curl(place * scale + shift, key.wrapping_add(octave), turn) / scale
    };
    (0..octaves).map(octave).sum()
}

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
