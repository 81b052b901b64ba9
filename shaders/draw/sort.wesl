// One pass of a stable radix sort of a list: `count` the digits in each tile of keys, `scan` the
// counts, and `scatter` the keys to their places. No workgroup waits for another.

import package::common::threads::SORT_LANES;
import super::records::{KEYS, record_at};

const SORT_DIGITS = 256u;
const LANE_WORDS = SORT_LANES / 32u;

struct SortPass {
    // Where the order starts in the array that is read, and in the one that is written.
    first: u32,
    next_first: u32,
    // The word of `marks` that holds its length.
    length_word: u32,
    // The lowest bit of this pass's digit.
    shift: u32,
    tiles: u32,
    // For `gather`: the list's records, and which of their keys comes next.
    first_record: u32,
    key: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> settings: SortPass;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> next_keys: array<u32>;
@group(0) @binding(4) var<storage, read_write> next_order: array<u32>;
// A row for each digit, with an entry for each tile and one more, where the scan leaves the total.
@group(0) @binding(5) var<storage, read_write> counts: array<u32>;
@group(0) @binding(6) var<storage, read> marks: array<u32>;
@group(0) @binding(7) var records: texture_2d_array<u32>;

var<workgroup> tally: array<atomic<u32>, SORT_DIGITS>;
var<workgroup> lane_sums: array<u32, SORT_LANES>;
// Where the tile's next key with each digit goes.
var<workgroup> destinations: array<u32, SORT_DIGITS>;
// For each digit, a bit for each lane that holds it. One side is cleared while the other is
// filled, which saves a barrier.
var<workgroup> holders: array<atomic<u32>, 2u * SORT_DIGITS * LANE_WORDS>;

// The first key of a tile, and one past its last. Tiles share the keys evenly, in whole turns in
// each of which a lane takes four.
fn keys_of(tile: u32) -> vec2<u32> {
    let length = marks[settings.length_word];
    let turn = 4u * SORT_LANES;
    let each = (length / settings.tiles / turn + 1u) * turn;
    return min(vec2(tile, tile + 1u) * each, vec2(length));
}

// Reads a key from each record of the order, into the array that the next pass reads.
@compute @workgroup_size(SORT_LANES)
fn gather(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let sort = settings;
    let own = keys_of(tile.x);
    for (var index = own.x + lane; index < own.y; index += SORT_LANES) {
        let words = textureLoad(records, record_at(sort.first_record + order[sort.first + index]), KEYS, 0);
        next_keys[index] = select(select(words.x, words.y, sort.key == 1u), words.z, sort.key == 2u);
    }
}

// Neighbouring lanes take neighbouring keys, and four each so that the loads overlap.
fn indices_from(first: u32, lane: u32) -> vec4<u32> {
    return first + lane + vec4(0u, 1u, 2u, 3u) * SORT_LANES;
}

fn keys_at(at: vec4<u32>) -> vec4<u32> {
    return vec4(keys[at.x], keys[at.y], keys[at.z], keys[at.w]);
}

fn digits_of(key: vec4<u32>, shift: u32) -> vec4<u32> {
    return (key >> vec4(shift)) & vec4(SORT_DIGITS - 1u);
}

// The sum of the lower lanes' amounts.
fn sum_before(lane: u32, amount: u32) -> u32 {
    lane_sums[lane] = amount;
    workgroupBarrier();
    var sum = 0u;
    for (var other = 0u; other < lane; other++) {
        sum += lane_sums[other];
    }
    return sum;
}

@compute @workgroup_size(SORT_LANES)
fn count(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    for (var digit = lane; digit < SORT_DIGITS; digit += SORT_LANES) {
        atomicStore(&tally[digit], 0u);
    }
    workgroupBarrier();
    let sort = settings;
    let own = keys_of(tile.x);
    var first = own.x;
    let end = own.y;
    loop {
        let index = indices_from(first, lane);
        let digit = digits_of(keys_at(min(index, vec4(max(end, 1u) - 1u))), sort.shift);
        let amount = vec4<u32>(index < vec4(end));
        atomicAdd(&tally[digit.x], amount.x);
        atomicAdd(&tally[digit.y], amount.y);
        atomicAdd(&tally[digit.z], amount.z);
        atomicAdd(&tally[digit.w], amount.w);
        first += 4u * SORT_LANES;
        if first >= end {
            break;
        }
    }
    workgroupBarrier();
    for (var digit = lane; digit < SORT_DIGITS; digit += SORT_LANES) {
        counts[digit * (sort.tiles + 1u) + tile.x] = atomicLoad(&tally[digit]);
    }
}

// Replaces each entry with the sum of those before it in its row. What a row's last entry held
// before reaches no other.
@compute @workgroup_size(SORT_LANES)
fn scan(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) lane: u32,
) {
    let entries = settings.tiles + 1u;
    let per_lane = (entries + SORT_LANES - 1u) / SORT_LANES;
    var digit = group.x;
    loop {
        let first = digit * entries + lane * per_lane;
        let end = min(first + per_lane, (digit + 1u) * entries);
        var sum = 0u;
        for (var entry = first; entry < end; entry++) {
            sum += counts[entry];
        }
        sum = sum_before(lane, sum);
        for (var entry = first; entry < end; entry++) {
            let amount = counts[entry];
            counts[entry] = sum;
            sum += amount;
        }
        digit += groups.x;
        if digit >= SORT_DIGITS {
            break;
        }
        workgroupBarrier();
    }
}

@compute @workgroup_size(SORT_LANES)
fn scatter(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let sort = settings;
    for (var word = lane; word < 2u * SORT_DIGITS * LANE_WORDS; word += SORT_LANES) {
        atomicStore(&holders[word], 0u);
    }
    find_destinations(tile.x, sort.tiles, lane);
    let own = keys_of(tile.x);
    var first = own.x;
    let end = own.y;
    loop {
        // Lanes past the end take places too, but after every key, so they displace none.
        let index = indices_from(first, lane);
        let is_key = index < vec4(end);
        let at = min(index, vec4(max(end, 1u) - 1u));
        let key = keys_at(at);
        let listed = sort.first + at;
        let element = vec4(order[listed.x], order[listed.y], order[listed.z], order[listed.w]);
        let digit = digits_of(key, sort.shift);
        put(take_destination(digit.x, lane, 0u), key.x, element.x, is_key.x);
        put(take_destination(digit.y, lane, 1u), key.y, element.y, is_key.y);
        put(take_destination(digit.z, lane, 0u), key.z, element.z, is_key.z);
        put(take_destination(digit.w, lane, 1u), key.w, element.w, is_key.w);
        first += 4u * SORT_LANES;
        if first >= end {
            break;
        }
    }
}

// Each tile sums the digits' totals for itself, which saves a dispatch.
fn find_destinations(tile: u32, tiles: u32, lane: u32) {
    let per_lane = SORT_DIGITS / SORT_LANES;
    let first = lane * per_lane;
    var sum = 0u;
    for (var digit = first; digit < first + per_lane; digit++) {
        let row = digit * (tiles + 1u);
        destinations[digit] = sum + counts[row + tile];
        sum += counts[row + tiles];
    }
    sum = sum_before(lane, sum);
    for (var digit = first; digit < first + per_lane; digit++) {
        destinations[digit] += sum;
    }
}

// Lanes with one digit get its next places in lane order, which an atomic add would not promise.
fn take_destination(digit: u32, lane: u32, side: u32) -> u32 {
    let words = (side * SORT_DIGITS + digit) * LANE_WORDS;
    let own = lane / 32u;
    let bit = 1u << (lane % 32u);
    atomicOr(&holders[words + own], bit);
    workgroupBarrier();
    let peers = atomicLoad(&holders[words + own]);
    var destination = destinations[digit] + countOneBits(peers & (bit - 1u));
    let is_last_of_word = (peers >> (lane % 32u)) == 1u;
    var is_last = is_last_of_word;
    if LANE_WORDS > 1u {
        for (var word = 0u; word < LANE_WORDS; word++) {
            let others = atomicLoad(&holders[words + word]);
            destination += select(0u, countOneBits(others), word < own);
            is_last &= (word <= own) | (others == 0u);
        }
    }
    workgroupBarrier();
    if is_last {
        destinations[digit] = destination + 1u;
    }
    if is_last_of_word {
        atomicStore(&holders[words + own], 0u);
    }
    return destination;
}

fn put(destination: u32, key: u32, element: u32, is_key: bool) {
    if is_key {
        next_keys[destination] = key;
        next_order[settings.next_first + destination] = element;
    }
}
