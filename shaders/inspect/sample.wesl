// Writes out the batch's particles as the renderers see them, for the host and for reading back.

import package::common::batch::{locate, range};
import package::common::heading::without_heading;
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::Wide;
import package::particles::particle::reading;
import package::particles::pose::turn_of;
import package::particles::view::{open_particles, particle_at, scale_of};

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
    open_particles();
    let index = locate(thread.x);
    if index < range.count {
        let state = particle_at(index);
        let alive = state.alive | (reading().label << 1u);
        samples[reading().first_output + index] = Sample(state.position, state.size, without_heading(state.velocity), alive, state.color, state.identity.id, state.age, state.life);
    }
}

// Writes each one's scale in place of its position, and its turn in place of its colour.
@compute @workgroup_size(WORKGROUP_SIZE)
fn sample_poses(@builtin(global_invocation_id) thread: vec3<u32>) {
    open_particles();
    let index = locate(thread.x);
    if index < range.count {
        let state = particle_at(index);
        let turn = turn_of(state, vec3(0.0, 0.0, 1.0));
        samples[reading().first_output + index] = Sample(scale_of(state), 0.0, vec3(0.0), state.alive, turn, state.identity.id, 0.0, 0.0);
    }
}
