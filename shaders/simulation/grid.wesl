// The grid on which matter meets. Particles add their mass and momentum to its nodes as integers, whose sums do not
// depend on the order. `resolve_grid.wesl` turns those into velocities, and zeroes them again.
//
// Lengths are in cells, and times in substeps. Nodes lie at the middles of the cells and of one layer around them. They
// come in blocks of 4 a side, and only those that are listed cost any time.

import package::common::features::{MIXED, PLANAR};
import package::common::threads::{TEXTURE_WIDTH, WIDE_ATOMICS};

const MOMENTUM_SCALE = 33554432.0;
const MASS_SCALE = 16777216.0;

// The sums are pairs of words. A node has its momentum and its mass and, if that does not tell it, its volume.
const NODE_PAIRS = 2u + u32(MIXED);
const BLOCK_NODES = select(64u, 16u, PLANAR);

struct Grid {
    // From one node to the next along y and z, and the same for blocks.
    node_strides: vec2<u32>,
    block_strides: vec2<u32>,
    // The first of each block's two marks: a particle is in it, and it is listed.
    first_mark: u32,
    // Two counts, which the passes take in turn, and then the list.
    first_count: u32,
    // Pass 0 counts the particles in each cell. Pass n ends substep n - 1 and begins the next.
    number: u32,
    substeps: u32,
    seconds: f32,
    padding: u32,
    more_padding: vec2<u32>,
}

@group(2) @binding(0) var<uniform> bound_grid: array<Grid, 2>;
@group(2) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;
@group(2) @binding(1) var<storage, read_write> wide_sums: array<atomic<u64>>;

var<private> grid: Grid;

// The y of a thread is always 0. lavapipe 22 overruns its own memory if a branch depends on a fixed place in a stage's fourth uniform.
fn load_grid(thread: vec3<u32>) {
    grid = bound_grid[thread.y];
}

fn texel_of(node: u32) -> vec2<u32> {
    return vec2(node % TEXTURE_WIDTH, node / TEXTURE_WIDTH);
}

// A negative first word borrows from the second.
fn joined(pair: vec2<i32>) -> u64 {
    return u64(u32(pair.x)) | (u64(u32(pair.y + (pair.x >> 31u))) << 32u);
}

fn add_pair(index: u32, pair: vec2<i32>) {
    if WIDE_ATOMICS {
        atomicAdd(&wide_sums[index], joined(pair));
    } else {
        atomicAdd(&sums[2u * index], u32(pair.x));
        atomicAdd(&sums[2u * index + 1u], u32(pair.y));
    }
}

fn load_pair(index: u32) -> vec2<i32> {
    if WIDE_ATOMICS {
        let both = atomicLoad(&wide_sums[index]);
        let first = i32(u32(both));
        return vec2(first, i32(u32(both >> 32u)) - (first >> 31u));
    }
    return vec2(i32(atomicLoad(&sums[2u * index])), i32(atomicLoad(&sums[2u * index + 1u])));
}

// The second word becomes 0.
fn store_word(index: u32, word: u32) {
    if WIDE_ATOMICS {
        atomicStore(&wide_sums[index], u64(word));
    } else {
        atomicStore(&sums[2u * index], word);
        atomicStore(&sums[2u * index + 1u], 0u);
    }
}

// Adds 1 to the first word, and returns what that was.
fn count_up(index: u32) -> u32 {
    if WIDE_ATOMICS {
        return u32(atomicAdd(&wide_sums[index], u64(1u)));
    }
    return atomicAdd(&sums[2u * index], 1u);
}

fn count_of_pass(number: u32) -> u32 {
    return grid.first_count + (number & 1u);
}

// Lists the blocks that hold the nodes from `corner` to two further on.
fn list_blocks(corner: vec3<u32>) {
    let strides = vec3(1u, grid.block_strides);
    let own = dot(corner >> vec3(2u), strides);
    var left = 0u;
    if load_pair(grid.first_mark + 2u * own).x == 0 {
        left = select(0u, select(8u, 4u, PLANAR), count_up(grid.first_mark + 2u * own) == 0u);
    }
    while left > 0u {
        left--;
        let block = own + dot((vec3(left) >> vec3(0u, 1u, 2u)) & vec3(1u), strides);
        if count_up(grid.first_mark + 2u * block + 1u) == 0u {
            store_word(grid.first_count + 2u + count_up(count_of_pass(grid.number)), block);
        }
    }
}
