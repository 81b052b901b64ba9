// What is done to a pixel beyond painting it: erosion, light, and a user's own function.

import package::common::geometry::with_length;
import package::common::random::hash;
import super::camera::toward_eye;
import super::fragment::Fragment;
import super::lighting::{light_on, lighting};

// What holds for some in the draw.
override HAS_LIT: bool;
override HAS_ERODED: bool;
override HAS_SHADED: bool;

// The bits of a finish. Above them are its normal map's number in 3 bits, that of its user's function in
// 4, where 0 is none, and then its roundness and its translucency in 8 each.
const LIT = 1u;
const MAPPED = 2u;
// It is not meant to stand for a ball, so it does not fade before a prop.
const FLAT = 4u;
const SHADOWED = 8u;
const STRIP = 16u;
// A strip lies across its normal, or stands along it. Otherwise it faces the eye.
const LIES = 32u;
const STANDS = 64u;
const STRETCHES = 128u;
const TILES = 256u;
const MAP_SHIFT = 9u;
const SHADE_SHIFT = 12u;

fn has(finish: u32, bits: u32) -> bool {
    return (finish & bits) != 0u;
}

fn roundness_of(finish: u32) -> f32 {
    return unpack4x8unorm(finish).z;
}

// The share that is left of a texel with `alpha`.
fn uneroded(alpha: f32, erosion: u32) -> f32 {
    if !HAS_ERODED {
        return 1.0;
    }
    let own = max(unpack2x16unorm(erosion), vec2(0.0, 1e-4));
    return saturate((alpha - own.x * (1.0 + own.y)) / own.y + 1.0);
}

// What a pixel knows of its particle.
struct Traits {
    age: f32,
    life: f32,
    random: u32,
    finish: u32,
    inputs: array<vec4<f32>, 2>,
}

// `color` is straight, and in linear light.
fn shaded(color: vec4<f32>, uv: vec2<f32>, position: vec3<f32>, normal: vec3<f32>, sunlight: f32, traits: Traits) -> vec4<f32> {
    var result = color;
    if HAS_LIT {
        let light = light_on(position, normal, unpack4x8unorm(traits.finish).w, sunlight);
        result *= select(vec4(1.0), vec4(light, 1.0), has(traits.finish, LIT));
    }
    if HAS_SHADED {
        let random = vec4<f32>(hash(vec4(traits.random & 0xffffu, 1u, 2u, 3u)) >> vec4(8u)) / 16777216.0;
        let to_eye = with_length(toward_eye(position), 1.0);
        let fragment = Fragment(result, uv, position, normal, to_eye, traits.age, traits.life, lighting.time, random);
        let own = shade_by_user((traits.finish >> SHADE_SHIFT) & 15u, fragment, traits.inputs);
        // By its bits, since fast math may drop a test for NaN.
        let is_finite = all((bitcast<vec4<u32>>(own) & vec4(0x7f800000u)) != vec4(0x7f800000u));
        result = select(vec4(0.0), vec4(max(own.rgb, vec3(0.0)), saturate(own.a)), is_finite);
    }
    // What an f16 holds.
    return min(result, vec4(60000.0));
}

// A stand-in for the one that `src/draw/finish.rs` writes.
fn shade_by_user(number: u32, fragment: Fragment, inputs: array<vec4<f32>, 2>) -> vec4<f32> {
    return fragment.color;
}
