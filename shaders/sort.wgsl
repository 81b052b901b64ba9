// One pass of a stable radix sort: `count` the digits in each tile of keys, `scan` the counts,
// and `scatter` the keys to their places. No workgroup waits for another.

override SORT_LANES: u32;
override SORT_DIGITS: u32;
// The first pass has no order to read, and the last has no keys to write.
override FIRST_PASS: bool;
override LAST_PASS: bool;

struct SortPass {
    // The keys to sort. The others stay where they are.
    first: u32,
    end: u32,
    // The lowest bit of this pass's digit.
    shift: u32,
    tiles: u32,
    // In keys: a whole number of turns, in each of which a lane takes four.
    tile_length: u32,
}

@group(0) @binding(0) var<uniform> settings: SortPass;
@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> next_keys: array<u32>;
@group(0) @binding(4) var<storage, read_write> next_order: array<u32>;
// A row for each digit, with an entry for each tile and one more, where the scan leaves the total.
@group(0) @binding(5) var<storage, read_write> counts: array<u32>;

var<workgroup> tally: array<atomic<u32>, SORT_DIGITS>;
var<workgroup> lane_sums: array<u32, SORT_LANES>;
// Where the tile's next key with each digit goes.
var<workgroup> places: array<u32, SORT_DIGITS>;
// For each digit, a bit for each lane that holds it. One side is cleared while the other is
// filled, which saves a barrier.
var<workgroup> holders: array<atomic<u32>, 2u * SORT_DIGITS>;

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
    let sort = settings;
    var first = sort.first + tile.x * sort.tile_length;
    let end = min(first + sort.tile_length, sort.end);
    loop {
        let index = indices_from(first, lane);
        let digit = digits_of(keys_at(min(index, vec4(end - 1u))), sort.shift);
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
    find_places(tile.x, sort.tiles, sort.first, lane);
    var first = sort.first + tile.x * sort.tile_length;
    let end = min(first + sort.tile_length, sort.end);
    loop {
        // Lanes past the end take places too, but after every key, so they displace none.
        let index = indices_from(first, lane);
        let is_key = index < vec4(end);
        let at = min(index, vec4(end - 1u));
        let key = keys_at(at);
        var element = index;
        if !FIRST_PASS {
            element = vec4(order[at.x], order[at.y], order[at.z], order[at.w]);
        }
        let digit = digits_of(key, sort.shift);
        put(take_place(digit.x, lane, 0u), key.x, element.x, is_key.x);
        put(take_place(digit.y, lane, 1u), key.y, element.y, is_key.y);
        put(take_place(digit.z, lane, 0u), key.z, element.z, is_key.z);
        put(take_place(digit.w, lane, 1u), key.w, element.w, is_key.w);
        first += 4u * SORT_LANES;
        if first >= end {
            break;
        }
    }
}

// Each tile sums the digits' totals for itself, which saves a dispatch.
fn find_places(tile: u32, tiles: u32, first_place: u32, lane: u32) {
    let per_lane = SORT_DIGITS / SORT_LANES;
    let first = lane * per_lane;
    var sum = 0u;
    for (var digit = first; digit < first + per_lane; digit++) {
        let row = digit * (tiles + 1u);
        places[digit] = sum + counts[row + tile];
        sum += counts[row + tiles];
    }
    sum = first_place + sum_before(lane, sum);
    for (var digit = first; digit < first + per_lane; digit++) {
        places[digit] += sum;
    }
}

// Lanes with one digit get its next places in lane order, which an atomic add would not promise.
fn take_place(digit: u32, lane: u32, side: u32) -> u32 {
    let word = side * SORT_DIGITS + digit;
    atomicOr(&holders[word], 1u << lane);
    workgroupBarrier();
    let peers = atomicLoad(&holders[word]);
    let place = places[digit] + countOneBits(peers & ((1u << lane) - 1u));
    workgroupBarrier();
    let is_last = (peers >> lane) == 1u;
    if is_last {
        places[digit] = place + 1u;
        atomicStore(&holders[word], 0u);
    }
    return place;
}

fn put(place: u32, key: u32, element: u32, is_key: bool) {
    if is_key {
        if !LAST_PASS {
            next_keys[place] = key;
        }
        next_order[place] = element;
    }
}
