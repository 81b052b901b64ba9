// Writes out the run's particles as the renderers see them, for reading back.

@group(2) @binding(0) var<storage, read_write> samples: array<Particle>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn sample_run(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    if thread.x < run.count {
        samples[thread.x] = particle_at(thread.x);
    }
}
