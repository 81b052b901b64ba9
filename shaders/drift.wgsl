// Finds the largest distance between the simulated and the closed-form position of any particle.

// The bits of a float that is not negative, which sort as the floats do.
@group(2) @binding(0) var<storage, read_write> largest: atomic<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn drift(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    let index = locate(thread.x);
    if index >= run.count {
        return;
    }
    let simulated = simulated_particle(index);
    let error = bitcast<u32>(distance(simulated.position, closed_form_particle(index).position));
    if simulated.alive == 1u && error > atomicLoad(&largest) {
        atomicMax(&largest, error);
    }
}
