// What every stage knows of an emitter. Times are nanoseconds unless they are floats.

// Features: an emitter compiles only what it uses.
// The first ancestor's birth values come from records, not from the hash.
override EXPLICIT: bool;
// A bit for each attribute that is not constant, and for each that is drawn once a burst.
override VARIED: u32;
override PER_BURST: u32;
// Several may be born at a time, and a capacity may drop some.
override BURSTS: bool;
override DROPS: bool;
override LOOPS: bool;
// Particles are simulated in their instance's space, and placed in the world when they are read.
override LOCAL: bool;
// They are carried along the first ancestor's path then, too.
override CARRIED: bool;
// The stage makes births, between which the instance may have moved.
override MOVES: bool;
override FADE_BY_LIFE: bool;
override FADES_IN: bool;
override SIZE_CURVE: bool;
override OPACITY_CURVE: bool;

// A child's slot is born with its first ancestor, at level 0, and lives through each ancestor in
// turn. So it needs nothing from any other slot, and is sought as any particle is.
override ANCESTORS: u32;
override CHILD = ANCESTORS > 0u;
// The level that a stage starts with: 0 to simulate, and the last to read.
override FIRST_LEVEL: u32;
// These have a bit for each level; see `uses`.
override REPLAY: u32;
override HAS_SPEED: u32;
override FORCE_FROM_VELOCITY: u32;
override OUTWARD: u32;
override SPREAD: u32;
override PATH: u32;
override HOLD: u32;
override DRAG: u32;
override GRADIENT: u32;
override COLOR_CURVE: u32;
override VARIED_CURVES: u32;
override HOLLOW: u32;
override ANGLED: u32;
override ORBITS: u32;
override HAS_END_RADIUS: u32;
// A range reaches beyond what its value can be.
override CLAMPED_LIFE: u32;
override CLAMPED_CURVES: u32;
// Four bits for each level.
override SHAPES: u32;

// A range of evenly spaced values; `step` is a power of two.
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
    stretch: f32,
    // The shares of a hollow shape's area at which its faces end.
    shape_faces: vec2<f32>,
    size_curve: Curve,
    opacity_curve: Curve,
    color_curve: Curve,
    gradient: Curve,
    path: Curve,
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
    litter: u32,
    brood: u32,
    // The last level's ids for one of this.
    descendants: u32,
    inherit_velocity: f32,
    // A tick lasts `tick_length + tick_remainder / tick_rate`.
    tick_length: u32,
    tick_remainder: u32,
    tick_rate: u32,
    // See `card.wgsl`.
    look: u32,
    intensity: f32,
    flipbook_fps: f32,
    // The frames that a particle may start at.
    flipbook_starts: f32,
    // Ticks between a trail's points.
    trail_apart: u32,
    trail_length: f32,
    trail_width: f32,
    // In 32 bits, rounded down.
    child_period_fraction: u32,
    // The places in a trail's ring.
    trail_points: u32,
}

struct Key {
    // The time on the scene's clock, and as a float for a curve over life.
    instant: Wide,
    time: f32,
    ease: f32,
    min: vec4<f32>,
    max: vec4<f32>,
}

struct Field {
    center: vec3<f32>,
    strength: f32,
    // Or the wind's velocity.
    axis: vec3<f32>,
    // Or its softening, or its radius.
    size: f32,
    // Cycles of the noise in a nanosecond, as a 64-bit fraction.
    pace: Wide,
    strength_keys: Curve,
    variation: f32,
    // Or the noise's octaves.
    pull: f32,
    key: vec2<u32>,
}

// A box with rounded edges, which may have no size but its radius. Or a plane, with `half_size` as
// its normal.
struct Collider {
    center: vec3<f32>,
    radius: f32,
    half_size: vec3<f32>,
    restitution: f32,
    rotation: vec4<f32>,
    friction: f32,
    kill: u32,
    padding: vec2<u32>,
}

// What a host can move.
struct World {
    fields: array<Field, 12>,
    colliders: array<Collider, 16>,
    wrap_offset: vec4<f32>,
}

struct Parameters {
    world: World,
    levels: array<Emitter, 5>,
    keys: array<Key, 832>,
}

// A run of one instance's consecutive births in one chunk, at one instant on that instance's clock.
// Shaders count `back` from the run's newest birth, which keeps their arithmetic in 32 bits however
// long the scene has played.
struct Run {
    gravity: vec3<f32>,
    // The number of births.
    count: u32,
    // How far the newest birth's instant was rounded up, as a 96-bit fraction.
    newest_rounding: vec3<u32>,
    // Its place in the chunk's ring of `entries`, which indexes `order` and `records`.
    newest_entry: u32,
    // The period's fraction of a nanosecond in 96 bits, low word first.
    period_fraction: vec3<u32>,
    burst_count: u32,
    // Where the instance was at the newest birth or, for reading a LOCAL emitter, where it is.
    position: vec3<f32>,
    // The chunk's first element in each of the arena's arrays.
    base: u32,
    // How `position` changed in a second.
    travel: vec3<f32>,
    // The chunk's element of `tops`.
    top: u32,
    inherited_velocity: vec3<f32>,
    // Where the run starts among the places of its batch.
    first_place: u32,
    // A quaternion that goes with `position`, and how it changed in a second.
    rotation: vec4<f32>,
    turn: vec4<f32>,
    tint: vec4<f32>,
    newest_id: Wide,
    newest_burst: Wide,
    newest_age: Wide,
    now: Wide,
    period: Wide,
    key: vec2<u32>,
    newest_in_burst: u32,
    newest_in_kept: u32,
    // After every `kept` ids that are born, `skipped` are dropped.
    kept: u32,
    skipped: u32,
    entries: u32,
    // The places to walk: births or, if order does not matter, slots up to the high-water mark.
    places: u32,
    // How long before `now` the slots hold their state.
    unstepped: u32,
    // The step counts from that instant: where its first piece ends, and where its last one must.
    first_tick: u32,
    step_length: u32,
    // The first tick was rounded up by `tick_rounding / tick_rate`.
    tick_rounding: u32,
    // The changes of gravity that the run has seen, in `words`.
    first_change: u32,
    changes: u32,
    // Where its samples or cards go, and the number of its instance: for cards, within its stretch.
    first_sample: u32,
    instance: u32,
    // The pieces of the step, which all runs of a batch agree on.
    pieces: u32,
    // The ids of a child for one first ancestor, and the newest's place among them. The other
    // fields that begin with `newest` are that ancestor's.
    brood: u32,
    newest_in_brood: u32,
    // The bursts in a loop, or 0, and the newest's place among them.
    cycle: u32,
    // `now` within the loop.
    scene_now: Wide,
    newest_in_cycle: u32,
    // The step's first tick, counted round a trail's points.
    tick_phase: u32,
    // A trail's newest point, and the seconds since it.
    trail_newest: u32,
    trail_since: f32,
}

// The birth values of an explicit particle.
struct Record {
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

// A particle at the present instant. The other fields mean nothing unless it is alive.
struct Particle {
    position: vec3<f32>,
    size: f32,
    velocity: vec3<f32>,
    alive: u32,
    color: vec4<f32>,
    who: Identity,
    age: f32,
    life: f32,
    // For paint order, which a float would blur.
    exact_age: Wide,
    // For its trail: where it was born, and its slot.
    origin: vec3<f32>,
    slot: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
