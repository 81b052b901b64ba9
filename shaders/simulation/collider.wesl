// Swept collisions. The scene's own `meet_colliders` calls `meet` for those that it has.
//
// A solid lies wholly behind the plane that touches it nearest to the particle, so the particle may
// fly until its parabola meets that plane. For a flat face that is the instant of contact, and for a
// round one a few such flights reach it. However fast the particle, nothing is passed through.

import package::colliders::any::any_collider;
import package::common::contact::{Body, Contact};
import package::common::geometry::{rotate, with_length};
import package::common::parameters::Collider;
import super::slot_state::state;
import super::sweep::{
    MOVING_COLLIDERS, fly, material_of, move_along_with, placed, respond, sweep, time_to_plane, velocity_of,
};

const RESPOND = 0u;
const FORESEE = 1u;
const PUSH_OUT = 2u;

fn contact(collider: Collider, kind: u32, surface: u32, position: vec3<f32>) -> Contact {
    var body = Body(position - collider.center, sweep.start - collider.center, sweep.radius);
    if MOVING_COLLIDERS {
        body.start += collider.velocity * sweep.flown;
    }
    let found = any_collider(kind, collider, surface, body);
    return Contact(found.distance - sweep.radius, found.normal, found.is_met);
}

// Whether the next flight can come near a collider, which spares a loop over many the others.
fn is_in_reach(center: vec3<f32>, reach: f32) -> bool {
    let way = (length(sweep.motion.velocity) + length(sweep.pull) * sweep.flight) * sweep.flight;
    return distance(sweep.motion.position, center - state.anchor) <= reach + sweep.radius + 2.0 * way;
}

// `is_round_room` says that the surface bends round the particle.
fn meet(action: u32, in_world: Collider, kind: u32, surface: u32, is_round_room: bool, has_drag: bool) {
    let collider = placed(in_world);
    let own_velocity = velocity_of(collider);
    let still = 2e-6 * (length(sweep.motion.velocity) + length(own_velocity));
    move_along_with(own_velocity);
    meet_at_rest(action, collider, kind, surface, is_round_room, still, has_drag);
    move_along_with(-own_velocity);
}

// A speed of up to `still` is within rounding of zero.
fn meet_at_rest(action: u32, collider: Collider, kind: u32, surface: u32, is_round_room: bool, still: f32, has_drag: bool) {
    let found = contact(collider, kind, surface, sweep.motion.position);
    if !found.is_met {
        return;
    }
    // A distance within rounding of zero.
    let extent = abs(sweep.motion.position) + abs(collider.center) + collider.radius;
    let slack = 2e-6 * max(dot(extent, abs(found.normal)), 0.1);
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
        respond(material_of(collider), found.normal, still, turning);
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
    let time = time_to_plane(max(found.distance, 0.0), rising, dot(sweep.acceleration, found.normal), has_drag);
    sweep.flight = min(sweep.flight, time);
}
