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
// Longer sides count as this, which keeps the sum of the areas within a word.
const LONGEST_COUNTED = 1000.0;
// Billboards are few if the others have so many times their area.
const FEW = 3u;

@group(0) @binding(4) var records: texture_2d_array<u32>;

var<workgroup> largest: atomic<u32>;
// Of the billboards that need each resolution.
var<workgroup> areas: array<atomic<u32>, MOST_HALVINGS + 1u>;
// For each resolution, how many entries it cannot take from the start, and from the end.
var<workgroup> cuts: array<atomic<u32>, 2u * MOST_HALVINGS>;

fn record_of(entry: u32) -> vec2<u32> {
    return record_at(lists.first_record + list[lists.first_entry + entry]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn nest(@builtin(local_invocation_index) lane: u32) {
    let length = atomicLoad(&marks[lists.first_word]);
    if lane < 2u * MOST_HALVINGS {
        atomicStore(&cuts[lane], 0u);
        atomicStore(&areas[min(lane, MOST_HALVINGS)], 0u);
        atomicStore(&largest, 0u);
    }
    workgroupBarrier();

    var own_largest = 0u;
    var own_areas = vec4(0.0);
    for (var entry = lane; entry < length; entry += WORKGROUP_SIZE) {
        let at = record_of(entry);
        let sides = min(bitcast<vec4<f32>>(textureLoad(records, at, PLACE, 0)).zw, vec2(LONGEST_COUNTED));
        let is_own = vec4(route_in(textureLoad(records, at, PAINT, 0))) == QUAD + vec4(0u, 1u, 2u, 3u);
        own_largest = max(own_largest, (u32(min(sides.x, sides.y)) << ENTRY_BITS) | entry);
        own_areas += select(vec4(0.0), vec4(sides.x * sides.y / 64.0), is_own);
    }
    atomicMax(&largest, own_largest);
    for (var level = 0u; level <= MOST_HALVINGS; level++) {
        atomicAdd(&areas[level], u32(own_areas[level]));
    }
    workgroupBarrier();

    // A few that need one resolution more hardly show among the rest, and do not break a run.
    let area = vec3(atomicLoad(&areas[1]), atomicLoad(&areas[2]), atomicLoad(&areas[3]));
    let are_few = vec3(false, area.x <= (area.y + area.z) / FEW, area.y <= area.z / FEW);
    let least_route = QUAD + vec3(1u, 2u, 3u) - vec3<u32>(are_few);
    let pivot = atomicLoad(&largest) & ((1u << ENTRY_BITS) - 1u);
    var before = vec3(0u);
    var after = vec3(0u);
    for (var entry = lane; entry < length; entry += WORKGROUP_SIZE) {
        let is_too_sharp = vec3(route_in(textureLoad(records, record_of(entry), PAINT, 0))) < least_route;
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
