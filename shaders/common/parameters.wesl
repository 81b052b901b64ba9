// What every stage knows of an emitter. Times are nanoseconds unless they are floats.

import super::wide::Wide;

// Enough for every curve of an emitter at its longest, and for the keys of the fields and colliders.
const MOST_WORLD_KEYS = 512;
const MOST_KEYS = 288 + MOST_WORLD_KEYS;
// Each has 16 numbers of fields or colliders, and there are enough for all of both.
const ROSTER_ROWS = 32;
// The different rates of an emitter's children that it tells apart.
const MOST_STREAMS = 16;
const MOST_FORCE_INPUTS = 16;

// A range as up to 2²⁴ evenly spaced values. `step` is a power of two, so a draw rounds only in its
// last addition, whether or not the GPU fuses the multiplication into it.
struct Lattice {
    min: vec4<f32>,
    steps: vec4<f32>,
    step: vec4<f32>,
}

// A first key and a number of keys.
alias Curve = vec2<u32>;

// A parameter drives whole rows of 16 bytes. Each particle keeps those before `collision_radius` as they were
// at its birth.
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
    // The ages at which it departs for its target, and arrives.
    journey: Lattice,
    normal: vec3<f32>,
    fade_in: f32,
    // Take the unit shape to the emitter's.
    shape_x: vec3<f32>,
    // Its triangles, pixels or points, which come first in `shape_data`.
    shape_count: u32,
    shape_y: vec3<f32>,
    form: u32,
    shape_z: vec3<f32>,
    is_hollow: u32,
    shape_origin: vec3<f32>,
    // No point of the shape is farther from its centre.
    shape_reach: f32,
    shape_turn: vec4<f32>,
    // The shares of a hollow shape's area at which its faces end.
    shape_faces: vec2<f32>,
    // 1 - cos of the angle.
    spread: f32,
    inherit_velocity: f32,
    hold_sweep: vec3<f32>,
    force_from_velocity: f32,

    collision_radius: f32,
    stretch: f32,
    intensity: f32,
    flipbook_fps: f32,
    pivot: vec3<f32>,
    trail_width: f32,
    wrap_center: vec3<f32>,
    erosion_edge: f32,
    wrap_half_size: vec3<f32>,
    self_shadow: f32,
    parent_wrap_center: vec3<f32>,
    // A ribbon's longest segment.
    longest: f32,
    parent_wrap_half_size: vec3<f32>,
    target_ease: f32,
    // The target's shape, as above.
    target_x: vec3<f32>,
    target_first: u32,
    target_y: vec3<f32>,
    target_count: u32,
    target_z: vec3<f32>,
    // The emitter's place in the scene.
    index: u32,
    target_origin: vec3<f32>,
    // The rows of an event, and the events that there is room for with each slot.
    event_rows: u32,
    target_center: vec3<f32>,
    events_per_slot: u32,
    target_faces: vec2<f32>,
    // How long a trail outlasts its particle.
    draining_time: Wide,
    // Its matter's domain: the corners that a particle's centre keeps within, the side of a cell, and the walls' friction.
    domain_low: vec3<f32>,
    cell: f32,
    domain_high: vec3<f32>,
    wall_friction: f32,
    // The most shear that sand bears for each unit of pressure. A density is a share of the scene's highest.
    internal_friction: f32,
    viscosity: f32,
    density: f32,
    look_ahead: f32,
    // Separation, alignment, cohesion, and the distance within which neighbours push.
    flock_weights: vec4<f32>,
    flock_speeds: vec2<f32>,
    flock_radius: f32,
    contact_radius: f32,
    // It is negative if balls that are born in each other ease apart.
    contact_stiffness: f32,
    contact_damping: f32,
    speed_curve: Curve,
    // The parameters that its users' functions read.
    force_inputs: array<vec4<f32>, 16>,
    shade_inputs: array<vec4<f32>, 2>,
    // With CLAMPED_LIFE it is negative.
    shortest_life: Wide,
    life_range: Wide,
    size_curve: Curve,
    opacity_curve: Curve,
    color_curve: Curve,
    gradient: Curve,
    path: Curve,
    erosion_curve: Curve,
    // Birth values over the scene's time.
    color_keys: Curve,
    size_keys: Curve,
    speed_keys: Curve,
    // The first ancestor's path, and the parent's colour over its life.
    carriage: Curve,
    parent_color_curve: Curve,
    loop_period: Wide,
    // Between the children of one parent's life; see `simulation/stream.wesl`.
    child_period: vec4<u32>,
    // Tells a child's random values from its ancestors'.
    salt: vec2<u32>,
    per_burst: u32,
    // Its ids for one event, and for one parent.
    burst_count: u32,
    children_per_parent: u32,
    bursts_per_root: u32,
    // The most children that one of its parent's events can give.
    fan_out: u32,
    parent_event_rows: u32,
    // A tick lasts `tick_length + tick_remainder / tick_rate`.
    tick_length: u32,
    tick_remainder: u32,
    tick_rate: u32,
    // Ticks between a trail's points.
    trail_apart: u32,
    // The places in a trail's ring.
    trail_points: u32,
    // How many of a particle's collisions give children.
    bearing_collisions: u32,
    // Its children's periods in `Parameters`, or 0 if they are too many to tell apart.
    streams: u32,
    padding: u32,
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
    // Of its own axes.
    rotation: vec4<f32>,
    // An offset, and a further turn in degrees, over the scene's time.
    center_keys: Curve,
    rotation_keys: Curve,
    // A grid's vectors along each side, and the texel of the first.
    cells: vec3<u32>,
    first_texel: u32,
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
    // As a field's.
    center_keys: Curve,
    rotation_keys: Curve,
    // From its centre to the point that it turns about.
    pivot: vec4<f32>,
}

struct Parameters {
    emitter: Emitter,
    streams: array<vec4<u32>, MOST_STREAMS>,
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
