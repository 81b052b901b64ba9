// Finds the largest distance between the simulated and the closed-form position of any particle,
// and the largest share that it takes of the particle's bound.

import package::common::anchor::anchor_of;
import package::common::batch::{locate, run};
import package::common::forms::{IMAGE, MESH, NO_SHAPE};
import package::common::identity::scheduled_age;
import package::common::parameters::parameters;
import package::common::random::Identity;
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::seconds;
import package::own::birth::{birth_position, birth_velocity, force_on};
import package::own::emitter::{FORM, PATH, emitter};
import package::own::shape::shape_point;
import package::particles::closed_form::closed_form_particle;
import package::particles::simulated::simulated_particle;
import package::particles::view::open_particles;

// The bits of floats that are not negative, which sort as the floats do.
@group(2) @binding(0) var<storage, read_write> largest: array<atomic<u32>, 2>;

// The units of rounding that a birth has from its shape and its path. Of a mesh, only this birth's
// point is at hand.
fn birth_rounding(who: Identity) -> f32 {
    var path = 0.0;
    if PATH {
        for (var key = 0u; key < emitter.path.y; key++) {
            path = max(path, length(parameters.keys[emitter.path.x + key].min.xyz));
        }
    }
    var reach = 0.0;
    if FORM == MESH {
        reach = length(shape_point(who).position);
    } else if FORM >= IMAGE {
        reach = length(emitter.shape_origin);
    } else if FORM != NO_SHAPE {
        reach = length(emitter.shape_origin) + length(abs(emitter.shape_x) + abs(emitter.shape_y) + abs(emitter.shape_z));
    }
    return 100.0 * reach + 16.0 * path + 8.0 * length(anchor_of(who));
}

// The bound of `src/verify/rounding.rs`. An orbit is in neither the error nor the bound.
fn rounding_bound(who: Identity) -> f32 {
    let age = scheduled_age(who);
    let t = seconds(age);
    let start = distance(birth_position(who, age), anchor_of(who));
    let scale = start + t * (length(birth_velocity(who, age)) + 0.5 * t * length(force_on(who) + run.gravity));
    return ((t * f32(emitter.tick_rate) + 100.0) * max(scale, 1.0) + birth_rounding(who)) / 16777216.0;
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
    if index >= run.count {
        return;
    }
    let simulated = simulated_particle(index);
    let expected = closed_form_particle(index);
    if simulated.alive == 1u {
        let error = distance(simulated.position, expected.position);
        raise(0u, error);
        raise(1u, error / rounding_bound(expected.who));
    }
}
