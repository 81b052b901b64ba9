// One level of a slot's way: its life under fields and colliders, up to its child's birth.

import package::common::batch::range;
import package::common::features::{ANCESTORS, CHILD};
import package::common::geometry::{arc_from_y, rotate};
import package::common::heading::{keep_heading, without_heading};
import package::common::keys::scene_time;
import package::common::parameters::parameters;
import package::common::random::{Identity, PROBE, TUMBLE};
import package::common::slot::{
    DRAINS, EULER, Motion, REANCHORS, RING, STORES_POSE, TRAILS, coast, first_attribute, integrate, wraps_in,
};
import package::common::wide::{
    Wide, nanoseconds, seconds, signed_seconds, wide_add, wide_less, wide_multiply_add, wide_scale, wide_sub,
};
import package::simulation::collider::{FORESEE, PUSH_OUT, RESPOND};
import package::simulation::field::Pull;
import package::simulation::interval::{Tick, interval, next_tick};
import package::simulation::pool::store_attribute;
import package::simulation::probe::Probe;
import package::simulation::slot_state::{INFINITE, arrive, instant_of, state};
import package::simulation::sweep::{MOST_FLIGHTS, Sweep, fly, sweep};
import package::simulation::world::few;
import package::triangles::touch::{answer_touches, end_search, forget_touches, touches};
import super::birth::{birth_position, birth_size, birth_velocity, color_at, descendant, drag_on, force_on, hold_of, life_of};
import super::emitter::{DRAG, INHERITS_NORMAL, LEVEL, ORBITS, draw, emitter, shares};
import super::generated::{meet_colliders, pull_of_fields};
import super::orbit::swing_at;

override FIELDS: bool;
// A field depends on the velocity, so that is predicted too.
override PREDICTS: bool;
override WINDS: bool;
override COLLIDES: bool;
override MEETS_TRIANGLES: bool;
override WRAPS: bool;
// The next level is born of a collision, or during this one's life. Otherwise it is of its death.
override CHILD_ON_COLLISION: bool;
override CHILD_ON_LIFE: bool;
override CHILD_INHERITS_COLOR: bool;

const IS_LAST = LEVEL == ANCESTORS;
const HAS_DRAG = DRAG | WINDS;
const LINGERS = DRAINS & IS_LAST;
const NEVER = 0xffffffffu;

// Runs the slot through as much of this level as the step holds, if it is at this level.
fn live(first: Identity, slot: u32) {
    let identity = descendant(first);
    let life = life_of(identity);
    var span = life;
    var wanted = NEVER;
    if CHILD_ON_LIFE | CHILD_ON_COLLISION {
        let sub_emitter = &parameters.levels[min(LEVEL + 1u, ANCESTORS)];
        let place = first.child_index / (*sub_emitter).descendants % (*sub_emitter).children_per_parent;
        if CHILD_ON_LIFE {
            let carried = wide_multiply_add(place, (*sub_emitter).child_period_fraction, 0xffffffffu).y;
            span = wide_add(wide_scale((*sub_emitter).child_period, place), Wide(carried, 0u));
        } else {
            wanted = place / (*sub_emitter).burst_count;
        }
    }
    let is_here = state.is_alive & (!CHILD | (state.level == LEVEL));
    if is_here {
        state.end = instant_of(span);
        state.has_child = !IS_LAST & !CHILD_ON_COLLISION;
        // Nothing shows of one that is dead by now, or that dies before this child is due.
        state.is_alive = wide_less(select(select(Wide(), span, CHILD_ON_LIFE), state.age, IS_LAST), life);
        if LINGERS {
            state.is_alive = wide_less(state.age, wide_add(life, emitter.draining_time));
            state.end = select(state.end, 0u, state.killed_at > 0.0);
        }
        if state.is_alive {
            run_substeps(identity, life, wanted, slot);
        }
    }
    let has_ended = !LINGERS & is_here & state.is_alive & (state.end <= interval().length);
    state.is_alive &= !has_ended | state.has_child;
    state.is_child_due = has_ended & state.has_child;
    if !IS_LAST & state.is_child_due {
        hand_to_child(identity, life);
    }
}

// Leaves in the slot what its child starts from.
fn hand_to_child(identity: Identity, life: Wide) {
    let end_age = seconds(wide_sub(state.age, Wide(range.unstepped - state.end, 0u)));
    if CHILD_INHERITS_COLOR {
        state.tint *= color_at(identity, end_age / max(seconds(life), 1e-9)).rgb;
    } else {
        state.tint = vec3(1.0);
    }
    if ORBITS {
        let swing = swing_at(identity, end_age, seconds(life));
        state.motion = Motion(state.motion.position + swing.position, state.motion.velocity + swing.velocity);
    }
}

// Makes the slot a particle of this level, if its parent's level has just ended.
fn be_born(first: Identity) {
    if state.is_child_due {
        let identity = descendant(first);
        state.age = Wide(range.unstepped - state.end, 0u);
        var own = Motion(birth_position(identity, state.age), birth_velocity(identity, state.age));
        if INHERITS_NORMAL {
            let upright = arc_from_y(state.contact);
            own = Motion(rotate(upright, own.position), rotate(upright, own.velocity));
        }
        arrive(Motion(state.motion.position + own.position, own.velocity + emitter.inherit_velocity * state.motion.velocity));
        state.pose = vec4(state.contact, 0.0);
        state.contact = vec3(0.0);
        if REANCHORS {
            state.anchor += state.motion.position;
            state.motion.position = vec3(0.0);
        }
        state.origin = state.anchor + state.motion.position;
        state.level = LEVEL;
        state.collisions = 0u;
    }
}

// A child of a collision is born of the one with the number `wanted`.
fn run_substeps(identity: Identity, life: Wide, wanted: u32, slot: u32) {
    let own = Pull(force_on(identity) + range.gravity, drag_on(identity));
    var reached = instant_of(nanoseconds(hold_of(identity)));
    var tick = Tick(interval().first_tick, interval().tick_rounding);
    var substep = 0u;
    loop {
        let until = min(min(tick.end, interval().length), state.end);
        if until > reached {
            let pull = pull_during(own, identity, life, reached, until);
            move_under(pull, reached, until, wanted, identity);
            reached = until;
        }
        if TRAILS & IS_LAST {
            let phase = interval().tick_phase + substep;
            if (tick.end <= interval().length) & (phase % emitter.trail_apart == 0u) {
                let point = phase / emitter.trail_apart % emitter.trail_points;
                let ring = first_attribute(slot, emitter.trail_points) + RING;
                store_attribute(ring + point, vec4(bitcast<vec3<u32>>(state.anchor + state.motion.position), 0u));
            }
        }
        substep++;
        if substep == interval().substeps {
            break;
        }
        tick = next_tick(tick);
    }
}

// The fields at the middle of a substep stand for all of it. That is the leapfrog scheme: of second
// order, and with no drift in an orbit's energy.
fn pull_during(own: Pull, identity: Identity, life: Wide, start: u32, end: u32) -> Pull {
    if !FIELDS {
        return own;
    }
    let half = select((end - start) / 2u, 0u, EULER);
    let ago = Wide(range.unstepped - start - half, 0u);
    let time = scene_time(ago, emitter.loop_period);
    let position = integrate(state.motion, vec3(0.0), own.drag, DRAG, half).position;
    let age = seconds(wide_sub(state.age, ago));
    var probe = Probe(position, state.motion.velocity, age, seconds(life), signed_seconds(time), shares(PROBE, identity));
    let pull = finite_or(own, pull_of_fields(own, probe, identity, time));
    if !PREDICTS {
        return pull;
    }
    probe.velocity = coast(state.motion, pull.acceleration, pull.drag, HAS_DRAG, f32(half) * 1e-9).velocity;
    return finite_or(own, pull_of_fields(own, probe, identity, time));
}

// A particle coasts through a place where the fields are not finite, such as a user's 0 / 0.
fn finite_or(own: Pull, pull: Pull) -> Pull {
    let is_finite = all((bitcast<vec3<u32>>(pull.acceleration) & vec3(INFINITE)) != vec3(INFINITE));
    return Pull(select(own.acceleration, pull.acceleration, is_finite), select(own.drag, pull.drag, is_finite));
}

// The share of its tumble that is left to one which slides at its speed, since it turns no faster than
// it would roll.
fn share_of_tumble(identity: Identity) -> f32 {
    let rolling = 3.141592654 * length(draw(TUMBLE, emitter.tumble, identity).xyz) * birth_size(identity);
    return select(saturate(length(sweep.motion.velocity) / max(rolling, 1e-20)), 1.0, all(sweep.rest == vec3(0.0)));
}

fn move_under(pull: Pull, start: u32, end: u32, wanted: u32, identity: Identity) {
    let duration = f32(i32(end - start)) * 1e-9;
    sweep = Sweep(
        state.motion, state.motion.position, pull.acceleration, pull.acceleration, pull.drag, emitter.collision_radius, duration,
        false, false, vec3(0.0), false, vec3(0.0), interval().to_target - f32(start) * 1e-9, 0.0,
    );
    if COLLIDES {
        var left = duration;
        sweep.motion.velocity = without_heading(sweep.motion.velocity);
        if MEETS_TRIANGLES {
            forget_touches();
        }
        for (var flight = 0u; flight < MOST_FLIGHTS * (1u + u32(MEETS_TRIANGLES)); flight++) {
            sweep.acceleration = pull.acceleration;
            sweep.flight = left;
            sweep.was_hit = false;
            sweep.rest = vec3(0.0);
            meet_colliders(RESPOND, HAS_DRAG);
            if MEETS_TRIANGLES {
                answer_touches();
            }
            let is_wanted = sweep.was_hit & (state.collisions == wanted);
            state.collisions = min(state.collisions + u32(sweep.was_hit), 255u);
            if is_wanted | sweep.is_killed {
                state.end = min(start + u32((duration - left) * 1e9 + 0.5), end);
                state.has_child = is_wanted | (!IS_LAST & !CHILD_ON_COLLISION & !CHILD_ON_LIFE);
                state.contact = sweep.normal;
                if LINGERS {
                    state.killed_at = max(seconds(wide_sub(state.age, Wide(range.unstepped - state.end, 0u))), 1e-9);
                }
                sweep.flight = 0.0;
                left = 0.0;
            }
            sweep.is_whirling = false;
            sweep.start = sweep.motion.position;
            meet_colliders(FORESEE, HAS_DRAG);
            if MEETS_TRIANGLES {
                if end_search() {
                    sweep.motion.velocity = touches[0].velocity;
                    sweep.acceleration = sweep.drag * touches[0].velocity;
                    sweep.flight = left;
                }
            }
            if STORES_POSE & IS_LAST {
                state.pose.w += sweep.flight * share_of_tumble(identity);
            }
            sweep.motion = fly(sweep.flight, HAS_DRAG);
            left -= sweep.flight;
            sweep.to_target -= sweep.flight;
            sweep.flown = sweep.flight;
            // Leaving at the top would cost a software driver one more turn, with every lane masked. The test
            // up there stays too: with one exit, lavapipe 22 overwrites the results of lanes that have left.
            if !(left > 0.0) {
                break;
            }
        }
        sweep.flight = 0.0;
        meet_colliders(PUSH_OUT, HAS_DRAG);
        sweep.motion.velocity = keep_heading(state.motion.velocity, sweep.motion.velocity, 0.0);
    } else {
        sweep.motion = fly(duration, HAS_DRAG);
        state.pose.w += duration;
    }
    arrive(sweep.motion);
    if WRAPS {
        let offset = state.motion.position + (state.anchor - (emitter.wrap_center + few.wrap_offset));
        state.motion.position -= wraps_in(offset, emitter.wrap_half_size);
    }
}
