// Swept collisions. The scene's own `meet_colliders` calls `meet` for those that it has.
//
// A solid lies wholly behind the plane that touches it nearest to the particle, so the particle may
// fly until its parabola meets that plane. For a flat face that is the instant of contact, and for a
// round one a few such flights reach it. However fast the particle, nothing is passed through.

import package::colliders::any::any_collider;
import package::common::contact::{Body, Contact};
import package::common::drag::drag_weights;
import package::common::geometry::{rotate, with_length};
import package::common::parameters::Collider;
import package::common::slot::{Motion, coast};
import super::slot_state::state;

const RESPOND = 0u;
const FORESEE = 1u;
const PUSH_OUT = 2u;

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
}

var<private> sweep: Sweep;

fn contact(collider: Collider, kind: u32, surface: u32, position: vec3<f32>) -> Contact {
    let body = Body(position - collider.center, sweep.start - collider.center, sweep.radius);
    let found = any_collider(kind, collider, surface, body);
    return Contact(found.distance - sweep.radius, found.normal, found.is_met);
}

fn fly(time: f32, has_drag: bool) -> Motion {
    return coast(sweep.motion, sweep.acceleration, sweep.drag, has_drag, time);
}

// `is_round_room` says that the surface bends round the particle.
fn meet(action: u32, in_world: Collider, kind: u32, surface: u32, is_round_room: bool, has_drag: bool) {
    var collider = in_world;
    collider.center -= state.anchor;
    let found = contact(collider, kind, surface, sweep.motion.position);
    if !found.is_met {
        return;
    }
    // Distances and speeds within rounding of zero.
    let extent = abs(sweep.motion.position) + abs(collider.center) + collider.radius;
    let slack = 2e-6 * max(dot(extent, abs(found.normal)), 0.1);
    let still = 2e-6 * length(sweep.motion.velocity);
    if action == FORESEE {
        foresee(collider, kind, surface, is_round_room, found, slack, still, has_drag);
        return;
    }
    let push = -min(found.distance, 0.0) * found.normal;
    sweep.motion.position += push;
    let velocity = sweep.motion.velocity;
    if is_round_room & sweep.is_whirling & (found.distance < 0.0) {
        // The wall turns it, which is no impact and takes no energy.
        let around = round_part(collider, found.normal, velocity);
        let speed = sqrt(max(dot(around, around) + 2.0 * dot(sweep.pull, push), 0.0));
        sweep.motion.velocity = velocity - around + with_length(around - dot(around, found.normal) * found.normal, speed);
    }
    let is_leaving = dot(sweep.motion.velocity, found.normal) > still;
    if (action == RESPOND) & (found.distance <= slack) & !is_leaving {
        var turning = 0.0;
        if is_round_room {
            turning = whirl(collider, found.normal);
        }
        respond(collider, found.normal, still, turning);
    }
}

// The part of `velocity` that a round wall bends: all of it, or what does not run along a tube.
fn round_part(collider: Collider, normal: vec3<f32>, velocity: vec3<f32>) -> vec3<f32> {
    let axis = rotate(collider.rotation, vec3(0.0, 1.0, 0.0));
    let is_straight = (collider.half_size.y > 0.0) & (abs(dot(normal, axis)) < 1e-5);
    return velocity - select(0.0, dot(velocity, axis), is_straight) * axis;
}

// The acceleration that keeps a particle on the inside of a round wall.
fn whirl(collider: Collider, normal: vec3<f32>) -> f32 {
    let around = round_part(collider, normal, sweep.motion.velocity);
    return dot(around, around) / max(collider.radius - sweep.radius, 1e-9);
}

// `vector`, shortened by `amount` or to nothing.
fn shortened(vector: vec3<f32>, amount: f32) -> vec3<f32> {
    return vector * max(1.0 - amount / max(length(vector), 1e-20), 0.0);
}

fn respond(collider: Collider, normal: vec3<f32>, still: f32, whirl: f32) {
    let closing = -dot(sweep.motion.velocity, normal);
    let pressing = max(-dot(sweep.acceleration, normal), 0.0);
    let resting_speed = max(pressing * SHORTEST_HOP, still);
    let rebound = select(0.0, collider.restitution * closing, collider.restitution * closing > resting_speed);
    var sliding = shortened(sweep.motion.velocity + closing * normal, collider.friction * max(closing + rebound, 0.0));
    let is_killed = (collider.kill == 1u) & ((closing > still) | (pressing > 0.0));
    sweep.is_killed |= is_killed;
    sweep.was_hit |= is_killed | (closing > resting_speed);
    if rebound == 0.0 {
        let grip = collider.friction * max(whirl - dot(sweep.acceleration, normal), 0.0);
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

fn foresee(collider: Collider, kind: u32, surface: u32, is_round_room: bool, found: Contact, slack: f32, still: f32, has_drag: bool) {
    let rising = dot(sweep.motion.velocity, found.normal);
    if (found.distance <= slack) & (abs(rising) <= still) {
        sweep.is_whirling |= is_round_room;
        return;
    }
    if is_round_room {
        // The room is convex, so a flight that ends in it has stayed in it.
        if contact(collider, kind, surface, fly(sweep.flight, has_drag).position).distance < -slack {
            var inside = 0.0;
            for (var halving = 0u; halving < 20u; halving++) {
                let middle = 0.5 * (inside + sweep.flight);
                let is_out = contact(collider, kind, surface, fly(middle, has_drag).position).distance < 0.0;
                inside = select(middle, inside, is_out);
                sweep.flight = select(sweep.flight, middle, is_out);
            }
        }
        return;
    }
    // Under drag, a parabola that arrives no later than the particle.
    var lift = dot(sweep.acceleration, found.normal);
    if has_drag {
        lift -= sweep.drag * rising;
        lift = min(lift, lift * 2.0 * drag_weights(sweep.drag * sweep.flight, 1.0).y);
    }
    let gap = max(found.distance, 0.0);
    let square = rising * rising - 2.0 * lift * gap;
    let root = sqrt(max(square, 0.0));
    let time = select((rising + root) / max(-lift, 1e-30), 2.0 * gap / max(root - rising, 1e-30), rising < 0.0);
    if (square >= 0.0) & ((rising < 0.0) | (lift < 0.0)) {
        sweep.flight = min(sweep.flight, time);
    }
}
