// What every stage knows of an emitter. Times are nanoseconds unless they are floats.

// Features: an emitter compiles only what it uses.
// Birth values come from records, not from the hash.
override EXPLICIT: bool;
// A bit for each attribute that is not constant, and for each that is drawn once a burst.
override VARIED: u32;
override PER_BURST: u32;
override REPLAY: bool;
// More than one particle is born at a time.
override BURSTS: bool;
override DROPS: bool;
override HAS_SPEED: bool;
override FORCE_FROM_VELOCITY: bool;
override FADE_BY_LIFE: bool;
override SIZE_CURVE: bool;
// Particles are simulated in their instance's space, and placed in the world when they are read.
override LOCAL: bool;
// The stage makes births, between which the instance may have moved.
override MOVES: bool;

// A range of evenly spaced values; `step` is a power of two.
struct Lattice {
    min: vec4<f32>,
    steps: vec4<f32>,
    step: vec4<f32>,
}

struct Emitter {
    position: Lattice,
    offset: Lattice,
    velocity: Lattice,
    force: Lattice,
    color: Lattice,
    size: Lattice,
    fade: Lattice,
    speed: Lattice,
    shortest_life: Wide,
    life_range: Wide,
    force_from_velocity: f32,
    size_keys: u32,
    // A tick lasts `tick_length + tick_remainder / tick_rate`.
    tick_length: u32,
    tick_remainder: u32,
    tick_rate: u32,
    reserved: u32,
    padding: vec2<u32>,
}

struct Parameters {
    emitter: Emitter,
    // Time, value, ease.
    size_curve: array<vec4<f32>, 16>,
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
    // Where its samples go, and the number of its instance.
    first_sample: u32,
    instance: u32,
    // The pieces of the step, which all runs of a batch agree on.
    pieces: u32,
    reserved: u32,
}

// The birth values of an explicit particle.
struct Record {
    position: vec3<f32>,
    size: f32,
    velocity: vec3<f32>,
    fade: f32,
    force: vec3<f32>,
    reserved: f32,
    color: vec4<f32>,
    instant: Wide,
    life: Wide,
    id: Wide,
    padding: Wide,
}

// A particle at the present instant. The other fields mean nothing unless it is alive.
struct Particle {
    position: vec3<f32>,
    size: f32,
    velocity: vec3<f32>,
    alive: u32,
    color: vec4<f32>,
    id: Wide,
    age: f32,
    life: f32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
