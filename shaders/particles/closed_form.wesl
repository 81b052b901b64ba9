// The closed-form route: a particle from its birth values and the formulas. It reads no simulated
// state, and its shaders do not include the integrator.

import package::common::batch::{force_scale, range, table_texel};
import package::common::drag::drag_weights;
import package::common::heading::{halted, keep_heading};
import package::common::identity::{entry_of, scheduled_age};
import package::emitter::birth::{birth_position, birth_velocity, drag_on, force_on, hold_of};
import package::emitter::driven::{adopt_keys, recall};
import package::emitter::own::DRAG;
import super::particle::{Particle, describe, reading};

// The host has changed gravity or scale within a life.
override GRAVITY_CHANGES: bool;

// Newest first, two for each change: the gravity before it and how many seconds ago it came, and the scale before it.
fn change_floats(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(table_texel(reading().first_change + index));
}

// What a unit acceleration that began `time` ago has added to the velocity and the position.
fn gain(drag: f32, time: f32) -> vec2<f32> {
    if DRAG {
        return drag_weights(drag, time);
    }
    return vec2(time, 0.5 * time * time);
}

// The range's `index`th birth, oldest first.
fn closed_form_particle(index: u32) -> Particle {
    let back = range.count - 1u - index;
    let identity = recall(back, range.base + entry_of(back));
    let age = scheduled_age(identity);
    adopt_keys(age);
    var particle = describe(identity, age);
    let t = max(particle.age - hold_of(identity), 0.0);
    let drag = drag_on(identity);
    let start = birth_velocity(identity, age);
    let whole = gain(drag, t);
    var velocity = start;
    if DRAG {
        velocity *= exp(-drag * t);
    }
    var position = birth_position(identity, age) + start * whole.x;

    // Each gravity acts from its start, less what it would have done since its end.
    let force = force_on(identity);
    var acceleration = (force + range.gravity) * force_scale();
    var after = vec2(0.0);
    if GRAVITY_CHANGES {
        for (var index = 0u; index < reading().changes; index++) {
            let change = change_floats(2u * index);
            let since = gain(drag, min(change.w, t));
            velocity += acceleration * (since.x - after.x);
            position += acceleration * (since.y - after.y);
            acceleration = (force + change.xyz) * change_floats(2u * index + 1u).x;
            after = since;
        }
    }
    velocity += acceleration * (whole.x - after.x);
    particle.velocity = select(keep_heading(start, velocity, 0.0), halted(start), particle.age < hold_of(identity));
    particle.position = position + acceleration * (whole.y - after.y);
    return particle;
}
