// Cuts a list in paint order into seven draws, at resolutions that fall and rise again.
//
// A reduced layer can stand for any unbroken run of the order. So each holds the longest run about
// the largest billboard that is smooth enough for it, and the next coarser run within that.

import package::common::threads::WORKGROUP_SIZE;
import super::billboard::{MOST_HALVINGS, QUAD};
import super::lists::{list, lists, marks, publish};
import super::records::{PAINT, PLACE, record_at, route_in};

// A list has at most 2¹⁸ entries.
const ENTRY_BITS = 18u;

@group(0) @binding(4) var records: texture_2d_array<u32>;

var<workgroup> largest: atomic<u32>;
// For each resolution, how many entries it cannot take from the start, and from the end.
var<workgroup> cuts: array<atomic<u32>, 2u * MOST_HALVINGS>;

fn record_of(entry: u32) -> vec2<u32> {
    return record_at(lists.first_record + list[lists.first_entry + entry]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn nest(@builtin(local_invocation_index) lane: u32) {
    let length = atomicLoad(&marks[lists.first_word]);
    var own_largest = 0u;
    for (var entry = lane; entry < length; entry += WORKGROUP_SIZE) {
        let extent = bitcast<vec4<f32>>(textureLoad(records, record_of(entry), PLACE, 0)).zw;
        own_largest = max(own_largest, (u32(min(min(extent.x, extent.y), 8191.0)) << ENTRY_BITS) | entry);
    }
    atomicMax(&largest, own_largest);
    workgroupBarrier();

    let pivot = atomicLoad(&largest) & ((1u << ENTRY_BITS) - 1u);
    var before = vec3(0u);
    var after = vec3(0u);
    for (var entry = lane; entry < length; entry += WORKGROUP_SIZE) {
        let route = route_in(textureLoad(records, record_of(entry), PAINT, 0));
        let is_too_sharp = vec3(route) < QUAD + vec3(1u, 2u, 3u);
        before = max(before, select(vec3(0u), vec3(entry + 1u), is_too_sharp & vec3(entry <= pivot)));
        after = max(after, select(vec3(0u), vec3(length - entry), is_too_sharp & vec3(entry > pivot)));
    }
    for (var level = 0u; level < MOST_HALVINGS; level++) {
        atomicMax(&cuts[level], before[level]);
        atomicMax(&cuts[2u * MOST_HALVINGS - 1u - level], after[level]);
    }
    workgroupBarrier();

    if lane <= 2u * MOST_HALVINGS {
        let start = boundary(lane, length);
        publish(lane, lists.first_entry + start, boundary(lane + 1u, length) - start, true);
    }
}

// Where a draw starts.
fn boundary(draw: u32, length: u32) -> u32 {
    let cut = atomicLoad(&cuts[clamp(draw, 1u, 2u * MOST_HALVINGS) - 1u]);
    let inner = select(length - cut, cut, draw <= MOST_HALVINGS);
    return select(select(inner, length, draw > 2u * MOST_HALVINGS), 0u, draw == 0u);
}
