// A batch is the ranges of one dispatch or draw. Its items are those of its ranges, each padded to
// whole pages, and a table says which range a page belongs to.

import super::features::LOCAL;
import super::threads::{ITEMS_PER_THREAD, TEXTURE_WIDTH};
import super::wide::Wide;

// Small emitters share a batch among instances. A large one's range has its own, and comes as a
// uniform, which costs less to read.
override SHARED: bool;

// One instance's consecutive births in one chunk, at one instant on that instance's clock.
// Shaders count `back` from the range's newest birth, which keeps their arithmetic in 32 bits however
// long the scene has played.
struct DispatchRange {
    gravity: vec3<f32>,
    // The number of births.
    count: u32,
    // How far the newest birth's instant was rounded up, as a 96-bit fraction.
    newest_rounding: vec3<u32>,
    // Its place in the chunk's ring of `entries`, which indexes the order and the spawn data.
    newest_entry: u32,
    // The period's fraction of a nanosecond in 96 bits, low word first.
    period_fraction: vec3<u32>,
    burst_count: u32,
    // Where the instance was at the newest birth.
    position: vec3<f32>,
    // The chunk's first element in each of the arena's arrays.
    base: u32,
    // How `position` changed in a second.
    travel: vec3<f32>,
    // The chunk's free-list counter.
    counter: u32,
    inherited_velocity: vec3<f32>,
    // Where the range starts among the items of its batch.
    first_item: u32,
    // A quaternion that goes with `position`, and how it changed in a second.
    rotation: vec4<f32>,
    turn: vec4<f32>,
    newest_id: Wide,
    newest_burst: Wide,
    newest_age: Wide,
    now: Wide,
    period: Wide,
    key: vec2<u32>,
    // `now` within the loop.
    scene_now: Wide,
    entries: u32,
    // How long before `now` the slots hold their state.
    unstepped: u32,
    newest_in_burst: u32,
    newest_in_kept: u32,
    // After every `kept` ids that are born, `skipped` are dropped.
    kept: u32,
    skipped: u32,
    // The ids of a child for one first ancestor, and the newest's place among them. The other
    // fields that begin with `newest` are that ancestor's.
    children_per_root: u32,
    newest_child_index: u32,
    // The bursts in a loop, or 0, and the newest's place among them.
    cycle: u32,
    newest_in_cycle: u32,
    // What stored positions count from, unless the births have spawn data.
    anchor: vec3<f32>,
    // The thread items to walk: births or, if order does not matter, slots up to the high-water mark.
    items: u32,
    // What a step adds to them first, because the anchor has moved.
    shift: vec3<f32>,
    // Where the chunk's ring and its free list start in `indices`.
    first_index: u32,
    // The instance as it is now.
    tint: vec4<f32>,
    place: vec3<f32>,
    scale: f32,
    orientation: vec4<f32>,
    // Its events are reported if they are no more than so many nanoseconds old.
    reported_age: u32,
    // Its scale as it bears on the places and velocities of these births.
    birth_scale: f32,
    // The texel of the table at which what its parameters drive starts; see `emitter/driven.wesl`.
    edition: u32,
    // What its events are reported under, or 0 if they are not.
    reporter: u32,
}

struct Batch {
    // The texel of the table at which its pages start, four to a texel.
    first_page: u32,
    pages: u32,
    // A page is a power of two of items, and `lanes` threads walk it side by side.
    page_shift: u32,
    lanes: u32,
}

// What a stage keeps of a range for itself. Each stage gives these words its own names.
alias StageWords = array<vec4<u32>, 2>;

struct Bound {
    batch: Batch,
    lone_range: DispatchRange,
    lone_words: StageWords,
}

@group(1) @binding(0) var<uniform> bound: Bound;
// A texture, which leaves the stage's storage buffers to the particles.
@group(1) @binding(1) var table: texture_2d<u32>;

var<private> batch: Batch;
var<private> range: DispatchRange;
var<private> stage_words: StageWords;

// Uniforms are read once, before any branch, so that the fields in use stay in registers. Read in
// a loop, some compilers fetch them again for every lane and turn. For a GPU, see `src/gpu/in_place.rs`.
fn load_batch() {
    batch = bound.batch;
    if !SHARED {
        range = bound.lone_range;
        stage_words = bound.lone_words;
    }
}

// Particles in their instance's space are scaled as a whole, when they are read.
fn force_scale() -> f32 {
    return select(range.scale, 1.0, LOCAL);
}

fn table_texel(index: u32) -> vec4<u32> {
    return textureLoad(table, vec2(index % TEXTURE_WIDTH, index / TEXTURE_WIDTH), 0);
}

fn load_range(first: u32) {
    let a = table_texel(first);
    let b = table_texel(first + 1u);
    let c = table_texel(first + 2u);
    let d = table_texel(first + 3u);
    let e = table_texel(first + 4u);
    let f = table_texel(first + 5u);
    let ids = table_texel(first + 8u);
    let times = table_texel(first + 9u);
    let g = table_texel(first + 10u);
    let h = table_texel(first + 11u);
    let drops = table_texel(first + 12u);
    let ancestry = table_texel(first + 13u);
    let i = table_texel(first + 14u);
    let j = table_texel(first + 15u);
    let k = bitcast<vec4<f32>>(table_texel(first + 17u));
    let l = table_texel(first + 19u);
    range = DispatchRange(
        bitcast<vec3<f32>>(a.xyz), a.w, b.xyz, b.w, c.xyz, c.w,
        bitcast<vec3<f32>>(d.xyz), d.w, bitcast<vec3<f32>>(e.xyz), e.w, bitcast<vec3<f32>>(f.xyz), f.w,
        bitcast<vec4<f32>>(table_texel(first + 6u)), bitcast<vec4<f32>>(table_texel(first + 7u)),
        ids.xy, ids.zw, times.xy, times.zw, g.xy, g.zw, h.xy, h.z, h.w,
        drops.x, drops.y, drops.z, drops.w, ancestry.x, ancestry.y, ancestry.z, ancestry.w,
        bitcast<vec3<f32>>(i.xyz), i.w, bitcast<vec3<f32>>(j.xyz), j.w,
        bitcast<vec4<f32>>(table_texel(first + 16u)), k.xyz, k.w, bitcast<vec4<f32>>(table_texel(first + 18u)),
        l.x, bitcast<f32>(l.y), l.z, l.w,
    );
    stage_words = StageWords(table_texel(first + 20u), table_texel(first + 21u));
}

// Loads the range that an item of the batch lies in, and returns the item within that range, which
// may be beyond its end.
fn locate(item: u32) -> u32 {
    if !SHARED {
        return item;
    }
    let page = min(item >> batch.page_shift, batch.pages - 1u);
    let ranges = table_texel(batch.first_page + page / 4u);
    let pair = select(ranges.xy, ranges.zw, (page & 2u) != 0u);
    load_range(select(pair.x, pair.y, (page & 1u) != 0u));
    return item - range.first_item;
}

// A thread takes ITEMS_PER_THREAD items from this one on, `lanes` apart so that neighbours
// read neighbours.
fn first_item_of(thread: u32) -> u32 {
    let lane = thread & (batch.lanes - 1u);
    return (thread - lane) * ITEMS_PER_THREAD + lane;
}
