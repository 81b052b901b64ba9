// Turns a group's marks into lists that keep their order: `count` the bits of each tile, and
// `scatter` their numbers. Each tile sums the counts before it, so no workgroup waits for another.

import package::common::threads::{ROW_WORDS, TILE_ROWS};
import super::lists::{list, lists, marks, publish};

// Each thread's own bits, and its share of those of earlier tiles.
var<workgroup> row_counts: array<vec2<u32>, TILE_ROWS>;

fn header_of(tile: vec3<u32>) -> u32 {
    return lists.first_word + tile.y * lists.stride;
}

// A thread's first word, counted from the start of its list's bits.
fn row_of(tile: vec3<u32>, lane: u32) -> u32 {
    return (tile.x * TILE_ROWS + lane) * ROW_WORDS;
}

fn bits_at(tile: vec3<u32>, word: u32) -> u32 {
    return atomicLoad(&marks[header_of(tile) + 1u + lists.tiles + word]);
}

fn count_row(tile: vec3<u32>, lane: u32) -> u32 {
    var sum = 0u;
    for (var word = 0u; word < ROW_WORDS; word++) {
        sum += countOneBits(bits_at(tile, row_of(tile, lane) + word));
    }
    return sum;
}

@compute @workgroup_size(TILE_ROWS)
fn count(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let sum = count_row(tile, lane);
    if sum != 0u {
        atomicAdd(&marks[header_of(tile) + 1u + tile.x], sum);
    }
}

@compute @workgroup_size(TILE_ROWS)
fn scatter(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let header = header_of(tile);
    let own = count_row(tile, lane);
    var before_tile = 0u;
    for (var earlier = lane; earlier < tile.x; earlier += TILE_ROWS) {
        before_tile += atomicLoad(&marks[header + 1u + earlier]);
    }
    row_counts[lane] = vec2(own, before_tile);
    workgroupBarrier();

    let is_last = (tile.x + 1u == lists.tiles) & (lane + 1u == TILE_ROWS);
    if (own == 0u) & !is_last {
        return;
    }
    var entry = 0u;
    for (var row = 0u; row < TILE_ROWS; row++) {
        let counts = row_counts[row];
        entry += counts.y + select(0u, counts.x, row < lane);
    }
    let capacity = select(lists.reduced_capacity, lists.capacity, tile.y == 0u);
    let first = lists.first_entry + select(lists.capacity + (tile.y - 1u) * lists.reduced_capacity, 0u, tile.y == 0u);
    let length = entry + own;
    for (var word = row_of(tile, lane); entry < min(length, capacity); word++) {
        var bits = bits_at(tile, word);
        while (bits != 0u) & (entry < capacity) {
            list[first + entry] = 32u * word + firstTrailingBit(bits);
            bits &= bits - 1u;
            entry++;
        }
    }
    if is_last {
        atomicStore(&marks[header], length);
        atomicAdd(&marks[0], length * lists.is_split);
        // The draws of a list that overflows walk the whole group, in the same order.
        let fits = length <= capacity;
        let quads = select(lists.items, length, fits);
        for (var slice = 0u; slice < lists.slices; slice++) {
            let skipped = min(slice * lists.slice_length, quads);
            let start = select(0u, first, fits) + skipped;
            publish(tile.y * lists.slices + slice, start, min(quads - skipped, lists.slice_length), fits);
        }
    }
}
