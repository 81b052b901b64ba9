// Curl noise in eddies of `size`. `pull` is the number of its octaves.

import package::common::geometry::circle;
import package::common::parameters::Field;
import package::common::random::hash;
import package::common::wide::{Wide, wide_product};

// Brings the noise's root mean square to about 1.
const NOISE_SCALE = 25.5;

// Two vectors from 30 bits, and a turn between them, which changes the noise without moving it.
fn noise_gradient(bits: u32, turn: vec2<f32>) -> vec3<f32> {
    let first = vec3<f32>((vec3(i32(bits)) >> vec3(2u, 7u, 12u)) & vec3(31)) - 15.5;
    let second = vec3<f32>((vec3(i32(bits)) >> vec3(17u, 22u, 27u)) & vec3(31)) - 15.5;
    return first * turn.x + second * turn.y;
}

// One corner's part of the curl of three potentials, each w⁴ (g · offset).
fn corner_curl(corner: vec3<f32>, offset: vec3<f32>, key: u32, turn: vec2<f32>) -> vec3<f32> {
    let bits = hash(vec4(bitcast<vec3<u32>>(vec3<i32>(corner)), key));
    let x = noise_gradient(bits.x, turn);
    let y = noise_gradient(bits.y, turn);
    let z = noise_gradient(bits.z, turn);
    let w = max(0.5 - dot(offset, offset), 0.0);
    let twist = vec3(z.y - y.z, x.z - z.x, y.x - x.y);
    let potential = vec3(dot(x, offset), dot(y, offset), dot(z, offset));
    return (twist * w - 8.0 * cross(offset, potential)) * (w * w * w);
}

// Curl noise on a simplex lattice, differentiated exactly, so that it has no divergence.
fn curl(at: vec3<f32>, key: u32, turn: vec2<f32>) -> vec3<f32> {
    let cell = floor(at + dot(at, vec3(1.0 / 3.0)));
    let offset = at - cell + dot(cell, vec3(1.0 / 6.0));
    let ahead = vec3<f32>(vec3(offset.xy >= offset.yz, offset.z > offset.x));
    let second = min(ahead, 1.0 - ahead.zxy);
    let third = max(ahead, 1.0 - ahead.zxy);
    let sum = corner_curl(cell, offset, key, turn)
        + corner_curl(cell + second, offset - second + 1.0 / 6.0, key, turn)
        + corner_curl(cell + third, offset - third + 1.0 / 3.0, key, turn)
        + corner_curl(cell + 1.0, offset - 0.5, key, turn);
    return sum * (NOISE_SCALE / 16.0);
}

fn noise_octave(field: Field, offset: vec3<f32>, octave: u32, time: Wide) -> vec3<f32> {
    // The phase is taken in integers, so that it is as fine after a month as at the start.
    let phase = wide_product(time.x, field.pace.x).y + time.x * field.pace.y + time.y * field.pace.x;
    let turn = circle(f32((phase << octave) >> 8u) * (1.0 / 16777216.0));
    let scale = f32(1u << octave);
    // The shift keeps the octaves' lattices apart.
    return curl(offset * (scale / field.size) + 0.37 * f32(octave + 1u), field.key.x + octave, turn) * (1.0 / scale);
}

fn noise_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    var sum = vec3(0.0);
    var octave = 0u;
    loop {
        sum += noise_octave(field, offset, octave, time);
        octave++;
        if f32(octave) >= field.pull {
            break;
        }
    }
    return sum;
}
