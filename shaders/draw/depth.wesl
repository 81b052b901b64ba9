// Copies the viewport's part of the host's depth, so that the host's pass may go on writing it, and
// finds the nearest in each tile of that copy.

const TILE = 8u;
override DEPTH_TILE: u32;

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

@compute @workgroup_size(TILE, TILE)
fn find_nearest(@builtin(global_invocation_id) thread: vec3<u32>) {
    if all(thread.xy < textureDimensions(copy)) {
        let last = textureDimensions(single) - 1u;
        var nearest = 1.0;
        for (var index = 0u; index < DEPTH_TILE * DEPTH_TILE; index++) {
            let pixel = min(thread.xy * DEPTH_TILE + vec2(index % DEPTH_TILE, index / DEPTH_TILE), last);
            nearest = min(nearest, textureLoad(single, pixel, 0).x * settings.depth_sign);
        }
        textureStore(copy, thread.xy, vec4(nearest * settings.depth_sign));
    }
}
