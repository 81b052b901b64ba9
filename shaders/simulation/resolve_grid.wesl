// Gives each node of the listed blocks its velocity and its volume, and leaves the sums empty. Only the GPU knows how many
// those are, so each thread goes on until it has passed the last.

import package::common::features::MIXED;
import package::common::threads::WORKGROUP_SIZE;
import super::grid::{
    BLOCK_NODES, MASS_SCALE, MOMENTUM_SCALE, NODE_PAIRS, count_of_pass, grid, load_grid, load_pair, store_word, texel_of,
};

@group(2) @binding(2) var resolved: texture_storage_2d<rgba32float, write>;

fn resolve_node(item: u32) {
    let block = u32(load_pair(grid.first_count + 2u + item / BLOCK_NODES).x);
    let within = item % BLOCK_NODES;
    let layer = block % grid.block_strides.y;
    let corner = 4u * vec3(layer % grid.block_strides.x, layer / grid.block_strides.x, block / grid.block_strides.y);
    let node = dot(corner + ((vec3(within) >> vec3(0u, 2u, 4u)) & vec3(3u)), vec3(1u, grid.node_strides));
    let first = NODE_PAIRS * node;
    let own = vec4<f32>(vec4(load_pair(first), load_pair(first + 1u)));
    var volume = own.w;
    if MIXED {
        volume = f32(load_pair(first + 2u).x);
        store_word(first + 2u, 0u);
    }
    let velocity = select(vec3(0.0), own.xyz / max(own.w, 1.0) * (MASS_SCALE / MOMENTUM_SCALE), own.w > 0.0);
    textureStore(resolved, texel_of(node), vec4(velocity, volume / MASS_SCALE));
    store_word(first, 0u);
    store_word(first + 1u, 0u);
    if within < 2u {
        store_word(grid.first_mark + 2u * block + within, 0u);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn resolve_grid(@builtin(global_invocation_id) thread: vec3<u32>, @builtin(num_workgroups) groups: vec3<u32>) {
    load_grid(thread);
    let items = BLOCK_NODES * u32(load_pair(count_of_pass(grid.number)).x);
    if thread.x == 0u {
        store_word(count_of_pass(grid.number + 1u), 0u);
    }
    var item = thread.x;
    // The test at the end spares a software driver a turn; see `emitter/life.wesl`.
    while item < items {
        resolve_node(item);
        item += groups.x * WORKGROUP_SIZE;
        if item >= items {
            break;
        }
    }
}
