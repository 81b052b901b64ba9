// A batch is the runs of one dispatch or draw. Its places are those of its runs, each padded to
// whole pages, and a table says which run a page belongs to.

override WORKGROUP_SIZE: u32;
override PLACES_PER_THREAD: u32;
// Small emitters share a batch among instances. A large one's run has its own, and comes as a
// uniform, which costs less to read.
override SHARED: bool;

struct Batch {
    // The table, in `words`.
    first_page: u32,
    pages: u32,
    // A page is a power of two of places, and `lanes` threads walk it side by side.
    page_shift: u32,
    lanes: u32,
    places: u32,
    // Sprites with a longer side than this are left to the quads, through a list with this header,
    // start and capacity.
    largest_splat: f32,
    list_header: u32,
    list_start: u32,
    list_capacity: u32,
    // 1 if all sprites are small, so that each is cut out of one triangle. That halves the
    // triangles, which cost more than their pixels do.
    one_triangle: f32,
    padding: vec2<u32>,
}

struct Bound {
    batch: Batch,
    lone_run: Run,
}

@group(1) @binding(0) var<uniform> bound: Bound;
@group(1) @binding(1) var<storage, read> words: array<u32>;
@group(1) @binding(2) var<storage, read> runs: array<Run>;

var<private> level: u32;
var<private> emitter: Emitter;
var<private> batch: Batch;
var<private> run: Run;
// The last level's, which sizes a slot at every level.
var<private> trail_points: u32;

// `next` is always a constant, so that all that depends on the level folds away.
fn load_level(next: u32) {
    level = next;
    emitter = parameters.levels[next];
}

fn uses(feature: u32) -> bool {
    return ((feature >> level) & 1u) == 1u;
}

// Every entry point starts with this. Read once before any branch, the fields in use stay in
// registers; read in a loop, some compilers fetch them again for every lane and turn.
fn load_uniforms() {
    load_level(FIRST_LEVEL);
    batch = bound.batch;
    run = bound.lone_run;
    trail_points = parameters.levels[ANCESTORS].trail_points;
}

// Loads the run that a place of the batch lies in, and returns the place within that run, which
// may be beyond its end.
fn locate(place: u32) -> u32 {
    if !SHARED {
        return place;
    }
    run = runs[words[batch.first_page + min(place >> batch.page_shift, batch.pages - 1u)]];
    return place - run.first_place;
}

// A thread takes PLACES_PER_THREAD places from this one on, `lanes` apart so that neighbours
// read neighbours.
fn first_place_of(thread: u32) -> u32 {
    let lane = thread & (batch.lanes - 1u);
    return (thread - lane) * PLACES_PER_THREAD + lane;
}
