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

// Which birth a particle is.
struct Identity {
    entry: u32,
    id: Wide,
    burst: Wide,
    in_burst: u32,
    bursts_back: u32,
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
    let per_burst = (PER_BURST >> what) & 1u;
    let particle = select(who.id, Wide(who.in_burst, 0u), REPLAY);
    let number = select(particle, who.burst, per_burst == 1u);
    return hash(vec4(number.x, number.y ^ run.key.y, run.key.x, 2u * what + per_burst));
}

fn draw(what: u32, lattice: Lattice, who: Identity) -> vec4<f32> {
    if !varies(what) {
        return lattice.min;
    }
    let share = vec4<f32>(random_bits(what, who) >> vec4(8u)) * (1.0 / 16777216.0);
    return lattice.min + floor(share * lattice.steps) * lattice.step;
}
