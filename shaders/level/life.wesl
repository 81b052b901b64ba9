// One level of a traveller's way: its life under fields and colliders, up to its heir's birth.

import package::common::batch::run;
import package::common::features::{ANCESTORS, CHILD};
import package::common::heading::{keep_heading, without_heading};
import package::common::keys::scene_time;
import package::common::parameters::parameters;
import package::common::random::{Identity, PROBE};
import package::common::slot::{EULER, Motion, REANCHORS, RING, TRAILS, coast, first_attribute, integrate, wraps_in};
import package::common::wide::{
    Wide, nanoseconds, seconds, signed_seconds, wide_add, wide_less, wide_multiply_add, wide_scale, wide_sub,
};
import package::simulation::collider::{FORESEE, MOST_FLIGHTS, PUSH_OUT, RESPOND, Sweep, fly, sweep};
import package::simulation::field::{Pull, world};
import package::simulation::interval::{Tick, interval, next_tick};
import package::simulation::pool::store_attribute;
import package::simulation::probe::Probe;
import package::simulation::traveller::{INFINITE, arrive, instant_of, it};
import super::birth::{birth_position, birth_velocity, color_at, descendant, drag_on, force_on, hold_of, life_of};
import super::emitter::{DRAG, LEVEL, ORBITS, emitter, shares};
import super::generated::{meet_colliders, pull_of_fields};
import super::orbit::swing_at;

override FIELDS: bool;
// A field depends on the velocity, so that is predicted too.
override PREDICTS: bool;
override WINDS: bool;
override COLLIDES: bool;
override WRAPS: bool;
// The next level is born of a collision, or during this one's life. Otherwise it is of its death.
override HEIR_ON_COLLISION: bool;
override HEIR_ON_LIFE: bool;
override HEIR_INHERITS_COLOR: bool;

const IS_LAST = LEVEL == ANCESTORS;
const HAS_DRAG = DRAG | WINDS;
const NEVER = 0xffffffffu;

// Runs the traveller through as much of this level as the step holds, if it is at this level.
fn live(first: Identity, slot: u32) {
    let who = descendant(first);
    let life = life_of(who);
    var span = life;
    var wanted = NEVER;
    if HEIR_ON_LIFE | HEIR_ON_COLLISION {
        let heir = &parameters.levels[min(LEVEL + 1u, ANCESTORS)];
        let place = first.in_brood / (*heir).descendants % (*heir).litter;
        if HEIR_ON_LIFE {
            let carried = wide_multiply_add(place, (*heir).child_period_fraction, 0xffffffffu).y;
            span = wide_add(wide_scale((*heir).child_period, place), Wide(carried, 0u));
        } else {
            wanted = place / (*heir).burst_count;
        }
    }
    let is_here = it.is_alive & (!CHILD | (it.level == LEVEL));
    if is_here {
        it.end = instant_of(span);
        it.has_heir = !IS_LAST & !HEIR_ON_COLLISION;
        // Nothing shows of one that is dead by now, or that dies before this child is due.
        it.is_alive = wide_less(select(select(Wide(), span, HEIR_ON_LIFE), it.age, IS_LAST), life);
        if it.is_alive {
            run_pieces(who, life, wanted, slot);
        }
    }
    let has_ended = is_here & it.is_alive & (it.end <= interval().length);
    it.is_alive &= !has_ended | it.has_heir;
    it.is_heir_due = has_ended & it.has_heir;
    if !IS_LAST & it.is_heir_due {
        bequeath(who, life);
    }
}

// Leaves in the traveller what its heir starts from.
fn bequeath(who: Identity, life: Wide) {
    let end_age = seconds(wide_sub(it.age, Wide(run.unstepped - it.end, 0u)));
    if HEIR_INHERITS_COLOR {
        it.tint *= color_at(who, end_age / max(seconds(life), 1e-9)).rgb;
    } else {
        it.tint = vec3(1.0);
    }
    if ORBITS {
        let swing = swing_at(who, end_age, seconds(life));
        it.motion = Motion(it.motion.position + swing.position, it.motion.velocity + swing.velocity);
    }
}

// Makes the traveller a particle of this level, if its parent's level has just ended.
fn be_born(first: Identity) {
    if it.is_heir_due {
        let who = descendant(first);
        it.age = Wide(run.unstepped - it.end, 0u);
        let velocity = birth_velocity(who, it.age) + emitter.inherit_velocity * it.motion.velocity;
        arrive(Motion(it.motion.position + birth_position(who, it.age), velocity));
        if REANCHORS {
            it.anchor += it.motion.position;
            it.motion.position = vec3(0.0);
        }
        it.origin = it.anchor + it.motion.position;
        it.level = LEVEL;
        it.collisions = 0u;
    }
}

// An heir of a collision is born of the one with the number `wanted`.
fn run_pieces(who: Identity, life: Wide, wanted: u32, slot: u32) {
    let own = Pull(force_on(who) + run.gravity, drag_on(who));
    var reached = instant_of(nanoseconds(hold_of(who)));
    var tick = Tick(interval().first_tick, interval().tick_rounding);
    var piece = 0u;
    loop {
        let until = min(min(tick.end, interval().length), it.end);
        if until > reached {
            let pull = pull_during(own, who, life, reached, until);
            move_under(pull, reached, until, wanted);
            reached = until;
        }
        if TRAILS & IS_LAST {
            let phase = interval().tick_phase + piece;
            if (tick.end <= interval().length) & (phase % emitter.trail_apart == 0u) {
                let point = phase / emitter.trail_apart % emitter.trail_points;
                let ring = first_attribute(slot, emitter.trail_points) + RING;
                store_attribute(ring + point, vec4(bitcast<vec3<u32>>(it.anchor + it.motion.position), 0u));
            }
        }
        piece++;
        if piece == interval().pieces {
            break;
        }
        tick = next_tick(tick);
    }
}

// The fields at the middle of a piece stand for all of it. That is the leapfrog scheme: of second
// order, and with no drift in an orbit's energy.
fn pull_during(own: Pull, who: Identity, life: Wide, start: u32, end: u32) -> Pull {
    if !FIELDS {
        return own;
    }
    let half = select((end - start) / 2u, 0u, EULER);
    let ago = Wide(run.unstepped - start - half, 0u);
    let time = scene_time(ago, emitter.loop_period);
    let position = integrate(it.motion, vec3(0.0), own.drag, DRAG, half).position;
    let age = seconds(wide_sub(it.age, ago));
    var probe = Probe(position, it.motion.velocity, age, seconds(life), signed_seconds(time), shares(PROBE, who));
    let pull = finite_or(own, pull_of_fields(own, probe, who, time));
    if !PREDICTS {
        return pull;
    }
    probe.velocity = coast(it.motion, pull.acceleration, pull.drag, HAS_DRAG, f32(half) * 1e-9).velocity;
    return finite_or(own, pull_of_fields(own, probe, who, time));
}

// A particle coasts through a place where the fields are not finite, such as a user's 0 / 0.
fn finite_or(own: Pull, pull: Pull) -> Pull {
    let is_finite = all((bitcast<vec3<u32>>(pull.acceleration) & vec3(INFINITE)) != vec3(INFINITE));
    return Pull(select(own.acceleration, pull.acceleration, is_finite), select(own.drag, pull.drag, is_finite));
}

fn move_under(pull: Pull, start: u32, end: u32, wanted: u32) {
    let duration = f32(i32(end - start)) * 1e-9;
    sweep = Sweep(it.motion, it.motion.position, pull.acceleration, pull.acceleration, pull.drag, emitter.collision_radius, duration, false, false, vec3(0.0), false);
    if COLLIDES {
        var left = duration;
        sweep.motion.velocity = without_heading(sweep.motion.velocity);
        for (var flight = 0u; (flight < MOST_FLIGHTS) & (left > 0.0); flight++) {
            sweep.acceleration = pull.acceleration;
            sweep.flight = left;
            sweep.was_hit = false;
            sweep.rest = vec3(0.0);
            meet_colliders(RESPOND, HAS_DRAG);
            let is_wanted = sweep.was_hit & (it.collisions == wanted);
            it.collisions = min(it.collisions + u32(sweep.was_hit), 255u);
            if is_wanted | sweep.is_killed {
                it.end = min(start + u32((duration - left) * 1e9 + 0.5), end);
                it.has_heir = is_wanted | (!IS_LAST & !HEIR_ON_COLLISION & !HEIR_ON_LIFE);
                sweep.flight = 0.0;
                left = 0.0;
            }
            sweep.is_whirling = false;
            sweep.start = sweep.motion.position;
            meet_colliders(FORESEE, HAS_DRAG);
            sweep.motion = fly(sweep.flight, HAS_DRAG);
            left -= sweep.flight;
        }
        meet_colliders(PUSH_OUT, HAS_DRAG);
        sweep.motion.velocity = keep_heading(it.motion.velocity, sweep.motion.velocity, 0.0);
    } else {
        sweep.motion = fly(duration, HAS_DRAG);
    }
    arrive(sweep.motion);
    if WRAPS {
        let offset = it.motion.position + (it.anchor - (emitter.wrap_center + world.wrap_offset.xyz));
        it.motion.position -= wraps_in(offset, emitter.wrap_half_size);
    }
}
