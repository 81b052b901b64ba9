// The closed-form route: a particle from its birth values and the formulas. It reads no simulated
// state, and its shaders do not include the integrator.

import package::common::batch::{range, table_texel};
import package::common::drag::drag_weights;
import package::common::heading::{halted, keep_heading};
import package::common::identity::{identify, scheduled_age};
import package::own::birth::{birth_position, birth_velocity, drag_on, force_on, hold_of};
import package::own::emitter::DRAG;
import super::particle::{Particle, describe, reading};

// The host has changed gravity within a life.
override GRAVITY_CHANGES: bool;

// Newest first: the gravity before a change, and how many seconds ago it changed.
fn gravity_change(index: u32) -> vec4<f32> {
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
    let identity = identify(range.count - 1u - index);
    let age = scheduled_age(identity);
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
    var gravity = range.gravity;
    var after = vec2(0.0);
    if GRAVITY_CHANGES {
        for (var index = 0u; index < reading().changes; index++) {
            let change = gravity_change(index);
            let since = gain(drag, min(change.w, t));
            velocity += (force + gravity) * (since.x - after.x);
            position += (force + gravity) * (since.y - after.y);
            gravity = change.xyz;
            after = since;
        }
    }
    velocity += (force + gravity) * (whole.x - after.x);
    particle.velocity = select(keep_heading(start, velocity, 0.0), halted(start), particle.age < hold_of(identity));
    particle.position = position + (force + gravity) * (whole.y - after.y);
    return particle;
}
