// What every stage knows of an emitter. Times are nanoseconds unless they are floats.

import super::wide::Wide;

// An emitter with its ancestors. Each is simulated again inside its children's slots.
const MOST_LEVELS = 5;
// Enough for every curve of every level at its longest, and for the keys of the fields.
const MOST_STRENGTH_KEYS = 256;
const MOST_KEYS = 720 + MOST_STRENGTH_KEYS;
// Each has 16 numbers of fields or colliders, and there are enough for all of both at every level.
const ROSTER_ROWS = 160;

// A range as up to 2²⁴ evenly spaced values. `step` is a power of two, so a draw rounds only in its
// last addition, whether or not the GPU fuses the multiplication into it.
struct Lattice {
    min: vec4<f32>,
    steps: vec4<f32>,
    step: vec4<f32>,
}

// A first key and a number of keys.
alias Curve = vec2<u32>;

struct Emitter {
    position: Lattice,
    offset: Lattice,
    velocity: Lattice,
    force: Lattice,
    color: Lattice,
    size: Lattice,
    fade: Lattice,
    speed: Lattice,
    drag: Lattice,
    hold: Lattice,
    outward: Lattice,
    // In turns.
    rotation: Lattice,
    spin: Lattice,
    end_rotation: Lattice,
    angle: Lattice,
    // The radius at birth and at death, the turns at birth, and the turns in a second.
    orbit: Lattice,
    scale: Lattice,
    // In turns, and turns a second.
    orientation: Lattice,
    tumble: Lattice,
    normal: vec3<f32>,
    padding: u32,
    // Take the unit shape to the emitter's.
    shape_x: vec3<f32>,
    // A mesh's triangles or an image's pixels, in `shape_data`.
    shape_first: u32,
    shape_y: vec3<f32>,
    shape_count: u32,
    shape_z: vec3<f32>,
    // 1 - cos of the angle.
    spread: f32,
    shape_origin: vec3<f32>,
    collision_radius: f32,
    hold_sweep: vec3<f32>,
    force_from_velocity: f32,
    wrap_center: vec3<f32>,
    fade_in: f32,
    wrap_half_size: vec3<f32>,
    // No point of the shape is farther from its centre.
    shape_reach: f32,
    // The shares of a hollow shape's area at which its faces end.
    shape_faces: vec2<f32>,
    size_curve: Curve,
    opacity_curve: Curve,
    color_curve: Curve,
    gradient: Curve,
    path: Curve,
    erosion_curve: Curve,
    // How long a trail outlasts its particle.
    draining_time: Wide,
    // With CLAMPED_LIFE it is negative.
    shortest_life: Wide,
    life_range: Wide,
    loop_period: Wide,
    // Between the children of one parent's life.
    child_period: Wide,
    // Tells a child's random values from its ancestors'.
    salt: vec2<u32>,
    per_burst: u32,
    // This level's ids for one event, one parent and one first ancestor.
    burst_count: u32,
    children_per_parent: u32,
    children_per_root: u32,
    // The last level's ids for one of this.
    descendants: u32,
    inherit_velocity: f32,
    // A tick lasts `tick_length + tick_remainder / tick_rate`.
    tick_length: u32,
    tick_remainder: u32,
    tick_rate: u32,
    // Ticks between a trail's points.
    trail_apart: u32,
    // In 32 bits, rounded down.
    child_period_fraction: u32,
    // The places in a trail's ring. Every level has the last one's, which sizes a slot.
    trail_points: u32,
    form: u32,
    is_hollow: u32,
}

struct Key {
    // The time on the scene's clock, and as a float for a curve over life.
    instant: Wide,
    time: f32,
    ease: f32,
    min: vec4<f32>,
    // A smooth path has its velocity here.
    max: vec4<f32>,
}

// Each file in `fields` says what `axis`, `size` and `pull` are for its kind.
struct Field {
    center: vec3<f32>,
    strength: f32,
    axis: vec3<f32>,
    size: f32,
    // Cycles of the noise in a nanosecond, as a 64-bit fraction.
    pace: Wide,
    strength_keys: Curve,
    variation: f32,
    pull: f32,
    key: vec2<u32>,
}

// Each file in `colliders` says what `radius`, `half_size` and `rotation` are for its kind.
struct Collider {
    center: vec3<f32>,
    radius: f32,
    half_size: vec3<f32>,
    restitution: f32,
    rotation: vec4<f32>,
    friction: f32,
    kill: u32,
    // Its triangles' first texel, and a mesh's last or a height field's cells, 16 bits each way.
    geometry: vec2<u32>,
    // How a host has moved it to here: a second's way, and radians about an axis.
    velocity: vec3<f32>,
    // No part of it is farther from its centre.
    reach: f32,
    spin: vec3<f32>,
    padding: u32,
}

struct Parameters {
    levels: array<Emitter, MOST_LEVELS>,
    keys: array<Key, MOST_KEYS>,
    // A byte for each field and collider that is met in a loop; see `src/simulation/roster.rs`.
    roster: array<vec4<u32>, ROSTER_ROWS>,
}

// The birth values of an explicit particle.
struct SpawnData {
    position: vec3<f32>,
    size: f32,
    velocity: vec3<f32>,
    fade: f32,
    force: vec3<f32>,
    hold: f32,
    color: vec4<f32>,
    instant: Wide,
    life: Wide,
    id: Wide,
    number: Wide,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
