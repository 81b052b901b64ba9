// Random values as a hash of who asks and for what. `src/schedule/draws.rs` is the CPU's twin.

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
    in_brood: u32,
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

fn varies(what: u32) -> bool {
    return ((VARIED >> what) & 1u) == 1u;
}

fn random_bits(what: u32, who: Identity) -> vec4<u32> {
    let per_burst = (select(PER_BURST, emitter.per_burst, CHILD) >> min(what, 31u)) & 1u;
    let number = select(who.number, who.burst, per_burst == 1u);
    return hash(vec4(number.x, number.y ^ who.key.y, who.key.x, 2u * what + per_burst));
}

// Four numbers from 0 up to 1.
fn shares(what: u32, who: Identity) -> vec4<f32> {
    return vec4<f32>(random_bits(what, who) >> vec4(8u)) * (1.0 / 16777216.0);
}

fn draw(what: u32, lattice: Lattice, who: Identity) -> vec4<f32> {
    if !varies(what) {
        return lattice.min;
    }
    return lattice.min + floor(shares(what, who) * lattice.steps) * lattice.step;
}
