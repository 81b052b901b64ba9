// Writes out the batch's particles as the renderers see them, for the host and for reading back.

@group(2) @binding(0) var<storage, read_write> samples: array<Particle>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn sample_batch(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    let index = locate(thread.x);
    if index < run.count {
        var particle = particle_at(index);
        particle.alive |= run.instance << 1u;
        samples[run.first_sample + index] = particle;
    }
}
