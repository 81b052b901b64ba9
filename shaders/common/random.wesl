// Random values as a hash of a particle's identity and an attribute.
// `src/schedule/random.rs` is the CPU's twin.

import super::wide::Wide;

const POSITION = 0u;
const OFFSET = 1u;
const VELOCITY = 2u;
const FORCE = 3u;
const COLOR = 4u;
const SIZE = 5u;
const FADE = 6u;
const SPEED = 7u;
const LIFE = 8u;
const DRAG_RATE = 9u;
const HOLD_TIME = 10u;
const OUTWARD_SPEED = 11u;
const ROTATION = 12u;
const SPIN = 13u;
const SHAPE = 14u;
const SHAPE_DEPTH = 15u;
const SPREAD_WAY = 16u;
const GRADIENT_PLACE = 17u;
const FIRST_FRAME = 18u;
const PROBE = 19u;
const ANGLE = 20u;
const END_ROTATION = 21u;
const ORBIT = 22u;
const SCALE = 23u;
const ORIENTATION = 24u;
const TUMBLE = 25u;
const JOURNEY = 26u;
const TARGET = 27u;
const TARGET_DEPTH = 28u;
// A curve's keys, and fields, each have a number from these on.
const SIZE_KEYS = 32u;
const OPACITY_KEYS = 48u;
const COLOR_KEYS = 64u;
const FIELD_VARIATION = 80u;

// Which birth a particle is.
struct Identity {
    entry: u32,
    id: Wide,
    // What its draws are keyed by: its id, unless bursts replay or the scene loops.
    number: Wide,
    burst: Wide,
    key: vec2<u32>,
    bursts_back: u32,
    child_index: u32,
}

fn stir(input: vec4<u32>) -> vec4<u32> {
    let x = input.x + input.y * input.w;
    let y = input.y + input.z * x;
    let z = input.z + x * y;
    return vec4(x, y, z, input.w + y * z);
}

// The pcg4d hash of Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
fn hash(input: vec4<u32>) -> vec4<u32> {
    let stirred = stir(input * 1664525u + 1013904223u);
    return stir(stirred ^ (stirred >> vec4(16u)));
}
