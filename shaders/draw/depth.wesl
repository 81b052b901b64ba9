// Copies the viewport's part of the host's depth, so that the host's pass may go on writing it, and
// finds the nearest in each cell of that copy.

import super::grid::cell_size;

const TILE = 8u;

struct DepthCopy {
    origin: vec2<u32>,
    // 1 if depth grows with distance, and -1 if it is reversed.
    depth_sign: f32,
    samples: i32,
}

@group(0) @binding(0) var<uniform> settings: DepthCopy;
@group(0) @binding(1) var copy: texture_storage_2d<r32float, write>;
@group(0) @binding(2) var single: texture_2d<f32>;
@group(0) @binding(2) var multisampled: texture_multisampled_2d<f32>;

@compute @workgroup_size(TILE, TILE)
fn copy_single(@builtin(global_invocation_id) thread: vec3<u32>) {
    if all(thread.xy < textureDimensions(copy)) {
        let pixel = thread.xy + settings.origin;
        textureStore(copy, thread.xy, textureLoad(single, pixel, 0));
    }
}

// The farthest sample counts, which leaves an edge's other samples to the depth test.
@compute @workgroup_size(TILE, TILE)
fn copy_multisampled(@builtin(global_invocation_id) thread: vec3<u32>) {
    if all(thread.xy < textureDimensions(copy)) {
        let pixel = thread.xy + settings.origin;
        var farthest = -1.0;
        for (var index = 0; index < settings.samples; index++) {
            farthest = max(farthest, textureLoad(multisampled, pixel, index).x * settings.depth_sign);
        }
        textureStore(copy, thread.xy, vec4(farthest * settings.depth_sign));
    }
}

// The bits of a depth, which sort as it does, turned round so that the nearest is the largest.
var<workgroup> nearest: atomic<u32>;

// A workgroup for each cell.
@compute @workgroup_size(TILE, TILE)
fn find_nearest(@builtin(workgroup_id) cell: vec3<u32>, @builtin(local_invocation_id) lane: vec3<u32>) {
    let size = textureDimensions(single);
    let sides = vec2<u32>(cell_size(vec2<f32>(size)));
    let end = min((cell.xy + 1u) * sides, size);
    atomicStore(&nearest, 0u);
    workgroupBarrier();
    var own = 0u;
    for (var y = cell.y * sides.y + lane.y; y < end.y; y += TILE) {
        for (var x = cell.x * sides.x + lane.x; x < end.x; x += TILE) {
            let bits = bitcast<u32>(saturate(textureLoad(single, vec2(x, y), 0).x)) & 0x7fffffffu;
            own = max(own, turned_round(bits));
        }
    }
    atomicMax(&nearest, own);
    workgroupBarrier();
    if all(lane.xy == vec2(0u)) {
        textureStore(copy, cell.xy, vec4(bitcast<f32>(turned_round(atomicLoad(&nearest)))));
    }
}

fn turned_round(bits: u32) -> u32 {
    return select(bits, bitcast<u32>(1.0f) - bits, settings.depth_sign > 0.0);
}
