// A particle's flights within one tick, and what a surface does to it between them.

import package::common::drag::drag_weights;
import package::common::features::MATTER;
import package::common::geometry::{compose, turn_by, with_length};
import package::common::parameters::Collider;
import package::common::slot::{Motion, coast};
import super::slot_state::state;

// A collider has keys, or the host has moved one steadily.
override MOVING_COLLIDERS: bool;

const NO_TIME = 1e30;
// A hop too low to outlast twice this time is rest, whatever the ticks are.
const SHORTEST_HOP = 1.0 / 60.0;
// A particle that needs more flights in one tick is wedged, and waits for the next.
const MOST_FLIGHTS = 16u;

struct Sweep {
    motion: Motion,
    // Where its last flight began.
    start: vec3<f32>,
    // The whole, and that less what the surfaces that it rests on take.
    pull: vec3<f32>,
    acceleration: vec3<f32>,
    drag: f32,
    // The particle's.
    radius: f32,
    // The seconds that it may fly.
    flight: f32,
    was_hit: bool,
    is_killed: bool,
    // The normal of a surface that it rests on, or zero.
    rest: vec3<f32>,
    // Its last flight began along the inside of a round wall.
    is_whirling: bool,
    // The normal of the last surface that it hit.
    normal: vec3<f32>,
    // The seconds until the colliders are where the host has put them, until the substep ends, and of its last flight.
    to_target: f32,
    left: f32,
    flown: f32,
    // It only looks ahead, and slides along whatever it meets.
    is_trial: bool,
}

var<private> sweep: Sweep;

struct Material {
    restitution: f32,
    friction: f32,
    kill: u32,
}

fn material_of(collider: Collider) -> Material {
    let is_real = !sweep.is_trial;
    return Material(select(0.0, collider.restitution, is_real & !MATTER), select(0.0, collider.friction, is_real), select(0u, collider.kill, is_real));
}

fn fly(time: f32, has_drag: bool) -> Motion {
    return coast(sweep.motion, sweep.acceleration, sweep.drag, has_drag, time);
}

// Where a collider is at this instant, counted from the particle's anchor.
fn placed(in_world: Collider) -> Collider {
    var collider = in_world;
    collider.center -= state.anchor;
    if MOVING_COLLIDERS {
        let early = select(sweep.to_target, sweep.left, collider.center_keys.y + collider.rotation_keys.y > 0u);
        collider.center -= collider.velocity * early;
        collider.rotation = compose(turn_by(collider.spin * (-early / 6.283185307)), collider.rotation);
    }
    return collider;
}

// That of a placed collider's own point where the particle is.
fn velocity_of(collider: Collider) -> vec3<f32> {
    if !MOVING_COLLIDERS {
        return vec3(0.0);
    }
    return collider.velocity + cross(collider.spin, sweep.motion.position - collider.center);
}

// Makes the motion that which is seen from a surface with this `velocity`. Its negative undoes that.
fn move_along_with(velocity: vec3<f32>) {
    if MOVING_COLLIDERS {
        sweep.motion.velocity -= velocity;
        sweep.acceleration -= sweep.drag * velocity;
    }
}

// When a particle at `gap` above a plane arrives there. Under drag, it takes a parabola that arrives
// no later than the particle.
fn time_to_plane(gap: f32, rising: f32, pushed: f32, has_drag: bool) -> f32 {
    var lift = pushed;
    if has_drag {
        lift -= sweep.drag * rising;
        lift = min(lift, lift * 2.0 * drag_weights(sweep.drag * sweep.flight, 1.0).y);
    }
    let square = rising * rising - 2.0 * lift * gap;
    let root = sqrt(max(square, 0.0));
    let time = select((rising + root) / max(-lift, 1e-30), 2.0 * gap / max(root - rising, 1e-30), rising < 0.0);
    return select(NO_TIME, time, (square >= 0.0) & ((rising < 0.0) | (lift < 0.0)));
}

// `vector`, shortened by `amount` or to nothing.
fn shortened(vector: vec3<f32>, amount: f32) -> vec3<f32> {
    return vector * max(1.0 - amount / max(length(vector), 1e-20), 0.0);
}

fn respond(material: Material, normal: vec3<f32>, still: f32, whirl: f32) {
    let closing = -dot(sweep.motion.velocity, normal);
    let pressing = max(-dot(sweep.acceleration, normal), 0.0);
    let resting_speed = max(pressing * SHORTEST_HOP, still);
    let rebound = select(0.0, material.restitution * closing, material.restitution * closing > resting_speed);
    var sliding = shortened(sweep.motion.velocity + closing * normal, material.friction * max(closing + rebound, 0.0));
    let is_killed = (material.kill == 1u) & ((closing > still) | (pressing > 0.0));
    sweep.is_killed |= is_killed;
    sweep.was_hit |= is_killed | (closing > resting_speed);
    sweep.normal = select(sweep.normal, normal, is_killed | (closing > resting_speed));
    if rebound == 0.0 {
        let grip = material.friction * max(whirl - dot(sweep.acceleration, normal), 0.0);
        // Between two surfaces, only the way along their crease is left.
        let other = sweep.rest - dot(sweep.rest, normal) * normal;
        let wall = select(vec3(0.0), with_length(other, 1.0), length(other) > 1e-4);
        var along = sweep.acceleration + pressing * normal;
        along -= min(dot(along, wall), 0.0) * wall;
        sliding -= min(dot(sliding, wall), 0.0) * wall;
        sweep.rest = normal;
        let speed = length(sliding);
        let is_stuck = speed <= grip * 1e-4;
        let way = sliding / max(speed, 1e-20);
        sliding = select(sliding, vec3(0.0), is_stuck);
        sweep.acceleration = select(along - grip * way, shortened(along, grip), is_stuck);
        // Friction ends with the sliding.
        let slowing = sweep.drag * speed - dot(sweep.acceleration, way);
        if !is_stuck & (grip > 0.0) & (slowing > 0.0) {
            sweep.flight = min(sweep.flight, speed / slowing);
        }
    }
    sweep.motion.velocity = sliding + rebound * normal;
}
