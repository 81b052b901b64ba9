// The benchmarks' baseline: reads and rewrites 32 bytes for each element, and does nothing else.

import package::common::threads::WORKGROUP_SIZE;

@group(0) @binding(0) var<storage, read_write> positions: array<vec4<f32>>;
@group(0) @binding(1) var<storage, read_write> velocities: array<vec4<f32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn touch(@builtin(global_invocation_id) thread: vec3<u32>) {
    if thread.x < arrayLength(&positions) {
        let position = positions[thread.x];
        let velocity = velocities[thread.x];
        positions[thread.x] = position + 1.0;
        velocities[thread.x] = velocity + 1.0;
    }
}
