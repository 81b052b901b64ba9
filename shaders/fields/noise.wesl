// Curl noise in eddies of `size`. `pull` is the number of its octaves.

import package::common::geometry::circle;
import package::common::parameters::Field;
import package::common::random::hash;
import package::common::wide::{Wide, wide_product};

// Brings the noise's root mean square to about 1.
const NOISE_SCALE = 25.5;

fn gradient_part(bits: i32, shift: u32, turn: vec2<f32>) -> f32 {
    return (f32((bits >> shift) & 31) - 15.5) * turn.x + (f32((bits >> (shift + 15u)) & 31) - 15.5) * turn.y;
}

// Two vectors from 30 bits, and a turn between them, which changes the noise without moving it.
fn noise_gradient(bits: u32, turn: vec2<f32>) -> vec3<f32> {
    return vec3(gradient_part(i32(bits), 2u, turn), gradient_part(i32(bits), 7u, turn), gradient_part(i32(bits), 12u, turn));
}

// One corner's part of the curl of three potentials, each w⁴ (g · offset).
fn corner_curl(corner: vec3<f32>, offset: vec3<f32>, key: u32, turn: vec2<f32>) -> vec3<f32> {
    let bits = hash(vec4(bitcast<vec3<u32>>(vec3<i32>(corner)), key));
    // One gradient at a time, which takes fewer registers.
    let x = noise_gradient(bits.x, turn);
    var potential = vec3(dot(x, offset));
    let y = noise_gradient(bits.y, turn);
    potential.y = dot(y, offset);
    var twist = vec3(y.x - x.y);
    let z = noise_gradient(bits.z, turn);
    potential.z = dot(z, offset);
    twist = vec3(z.y - y.z, x.z - z.x, twist.z);
    let w = max(0.5 - dot(offset, offset), 0.0);
    return (twist * w - 8.0 * cross(offset, potential)) * (w * w * w);
}

// Curl noise on a simplex lattice, differentiated exactly, so that it has no divergence. It is added to `before`.
fn curl(before: vec3<f32>, at: vec3<f32>, key: u32, turn: vec2<f32>) -> vec3<f32> {
    let cell = floor(at + dot(at, vec3(1.0 / 3.0)));
    let offset = at - cell + dot(cell, vec3(1.0 / 6.0));
    var sum = before + corner_curl(cell, offset, key, turn);
    let ahead = vec3(offset.xy >= offset.yz, offset.z > offset.x);
    let second = vec3<f32>(ahead & !ahead.zxy);
    sum += corner_curl(cell + second, offset - second + 1.0 / 6.0, key, turn);
    let third = vec3<f32>(ahead | !ahead.zxy);
    sum += corner_curl(cell + third, offset - third + 1.0 / 3.0, key, turn);
    sum += corner_curl(cell + 1.0, offset - 0.5, key, turn);
    return sum;
}

fn noise_octave(before: vec3<f32>, field: Field, offset: vec3<f32>, octave: u32, time: Wide) -> vec3<f32> {
    // The phase is taken in integers, so that it is as fine after a month as at the start.
    let phase = wide_product(time.x, field.pace.x).y + time.x * field.pace.y + time.y * field.pace.x;
    let turn = circle(f32((phase << octave) >> 8u) * (1.0 / 16777216.0));
    let scale = f32(1u << octave);
    // The shift keeps the octaves' lattices apart.
    return curl(before, offset * (scale / field.size) + 0.37 * f32(octave + 1u), field.key.x + octave, turn);
}

fn noise_field(field: Field, offset: vec3<f32>, time: Wide) -> vec3<f32> {
    var sum = vec3(0.0);
    var octave = 0u;
    loop {
        // One sum serves all, in units of the finest octave so far.
        sum = noise_octave(2.0 * sum, field, offset, octave, time);
        octave++;
        if f32(octave) >= field.pull {
            break;
        }
    }
    return sum * (NOISE_SCALE / 8.0 / f32(1u << u32(field.pull)));
}
