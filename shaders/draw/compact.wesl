// Turns a group's marks into lists that keep their order: `count` the bits of each tile, and
// `scatter` their numbers. Each tile sums the counts before it, so no workgroup waits for another.

import super::lists::{list, lists, marks, publish};

// The words of a tile, with a thread for each.
override TILE_WORDS: u32;

// The threads add up in rows of this many.
const ROW = 16u;

var<workgroup> before_tile: atomic<u32>;
var<workgroup> word_counts: array<u32, TILE_WORDS>;
var<workgroup> row_counts: array<atomic<u32>, TILE_WORDS / ROW>;

fn bits_at(tile: vec3<u32>, lane: u32) -> u32 {
    return atomicLoad(&marks[lists.first_word + tile.y * lists.stride + 1u + lists.tiles + tile.x * TILE_WORDS + lane]);
}

@compute @workgroup_size(TILE_WORDS)
fn count(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let bits = bits_at(tile, lane);
    if bits != 0u {
        atomicAdd(&marks[lists.first_word + tile.y * lists.stride + 1u + tile.x], countOneBits(bits));
    }
}

@compute @workgroup_size(TILE_WORDS)
fn scatter(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let header = lists.first_word + tile.y * lists.stride;
    var bits = bits_at(tile, lane);
    word_counts[lane] = countOneBits(bits);
    if bits != 0u {
        atomicAdd(&row_counts[lane / ROW], countOneBits(bits));
    }
    for (var earlier = lane; earlier < tile.x; earlier += TILE_WORDS) {
        atomicAdd(&before_tile, atomicLoad(&marks[header + 1u + earlier]));
    }
    workgroupBarrier();

    let is_last = (tile.x + 1u == lists.tiles) & (lane + 1u == TILE_WORDS);
    if (bits == 0u) & !is_last {
        return;
    }
    var entry = atomicLoad(&before_tile);
    for (var row = 0u; row < lane / ROW; row++) {
        entry += atomicLoad(&row_counts[row]);
    }
    for (var word = lane - lane % ROW; word < lane; word++) {
        entry += word_counts[word];
    }
    let capacity = select(lists.reduced_capacity, lists.capacity, tile.y == 0u);
    let first = lists.first_entry + select(lists.capacity + (tile.y - 1u) * lists.reduced_capacity, 0u, tile.y == 0u);
    let length = entry + countOneBits(bits);
    while (bits != 0u) & (entry < capacity) {
        list[first + entry] = 32u * (tile.x * TILE_WORDS + lane) + firstTrailingBit(bits);
        bits &= bits - 1u;
        entry++;
    }
    if is_last {
        atomicStore(&marks[header], length);
        atomicAdd(&marks[0], length * lists.is_split);
        // The draws of a list that overflows walk the whole group, in the same order.
        let fits = length <= capacity;
        let quads = select(lists.places, length, fits);
        for (var slice = 0u; slice < lists.slices; slice++) {
            let skipped = min(slice * lists.slice_length, quads);
            let start = select(0u, first, fits) + skipped;
            publish(tile.y * lists.slices + slice, start, min(quads - skipped, lists.slice_length), fits);
        }
    }
}
