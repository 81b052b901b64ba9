// Writes out the batch's particles as the renderers see them, for the host and for reading back.

struct Sample {
    position: vec3<f32>,
    size: f32,
    velocity: vec3<f32>,
    // Under the number of its instance.
    alive: u32,
    color: vec4<f32>,
    id: Wide,
    age: f32,
    life: f32,
}

@group(2) @binding(0) var<storage, read_write> samples: array<Sample>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn sample_batch(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    let index = locate(thread.x);
    if index < run.count {
        let it = particle_at(index);
        let alive = it.alive | (run.instance << 1u);
        samples[run.first_sample + index] = Sample(it.position, it.size, it.velocity, alive, it.color, it.who.id, it.age, it.life);
    }
}
