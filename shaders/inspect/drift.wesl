// Finds the largest distance between the simulated and the closed-form position of any particle,
// and the largest share that it takes of the particle's bound.

import package::common::anchor::anchor_of;
import package::common::batch::{locate, range};
import package::common::identity::scheduled_age;
import package::common::parameters::parameters;
import package::common::random::Identity;
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::seconds;
import package::emitter::birth::{acceleration_of, birth_position, birth_velocity};
import package::emitter::own::{PATH, emitter};
import package::particles::closed_form::closed_form_particle;
import package::particles::simulated::simulated_particle;
import package::particles::view::open_particles;

// The bits of floats that are not negative, which sort as the floats do.
@group(2) @binding(0) var<storage, read_write> largest: array<atomic<u32>, 2>;

// A few steps of the world's coordinates, on each axis.
fn grain(identity: Identity) -> vec3<f32> {
    var path = vec3(0.0);
    if PATH {
        for (var key = 0u; key < emitter.path.y; key++) {
            path = max(path, abs(parameters.keys[emitter.path.x + key].min.xyz));
        }
    }
    return (8.0 * abs(anchor_of(identity)) + 16.0 * path) / 16777216.0;
}

// The bound of `src/verify/rounding.rs`. An orbit is in neither the error nor the bound.
fn rounding_bound(identity: Identity) -> f32 {
    let age = scheduled_age(identity);
    let t = seconds(age);
    let start = distance(birth_position(identity, age), anchor_of(identity));
    let scale = start + t * (length(birth_velocity(identity, age)) + 0.5 * t * length(acceleration_of(identity)));
    return ((t * f32(emitter.tick_rate) + 100.0) * max(scale, 1.0) + 100.0 * emitter.shape_reach) / 16777216.0;
}

fn raise(index: u32, value: f32) {
    if bitcast<u32>(value) > atomicLoad(&largest[index]) {
        atomicMax(&largest[index], bitcast<u32>(value));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn drift(@builtin(global_invocation_id) thread: vec3<u32>) {
    open_particles();
    let index = locate(thread.x);
    if index >= range.count {
        return;
    }
    let simulated = simulated_particle(index);
    let expected = closed_form_particle(index);
    if simulated.alive == 1u {
        let error = abs(simulated.position - expected.position);
        raise(0u, length(error));
        raise(1u, length(max(error - grain(expected.identity), vec3(0.0))) / rounding_bound(expected.identity));
    }
}
