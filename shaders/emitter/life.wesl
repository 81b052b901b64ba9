// A slot's way through one step, under fields and colliders.

import package::common::batch::{force_scale, range};
import package::common::heading::{keep_heading, without_heading};
import package::common::keys::scene_time;
import package::common::random::{Identity, PROBE, TUMBLE};
import package::common::slot::{
    BEARS_IN_LIFE, DRAINS, EULER, Motion, RING, STORES_POSE, TRAILS, coast, first_attribute, integrate, wraps_in,
};
import package::common::wide::{Wide, nanoseconds, seconds, signed_seconds, wide_add, wide_less, wide_sub};
import package::simulation::collider::{FORESEE, PUSH_OUT, RESPOND};
import package::simulation::event::{Moment, Subject, TELLS_COLLISIONS, TELLS_DEATHS, tell_collision, tell_death, tell_flight};
import package::simulation::field::Pull;
import package::simulation::interval::{Tick, interval, next_tick};
import package::simulation::pool::store_attribute;
import package::simulation::probe::Probe;
import package::simulation::slot_state::{INFINITE, arrive, instant_of, state};
import package::simulation::stream::is_any_due;
import package::simulation::sweep::{MOST_FLIGHTS, Sweep, fly, sweep};
import package::simulation::world::few;
import package::triangles::touch::{answer_touches, end_search, forget_touches, touches};
import super::birth::{acceleration_of, birth_size, descendant, drag_on, hold_of, life_of};
import super::generated::{meet_colliders, move_keyed_colliders, pull_of_fields};
import super::own::{DRAG, HOLD, draw, emitter, shares};

override FIELDS: bool;
// A field depends on the velocity, so that is predicted too.
override PREDICTS: bool;
override WINDS: bool;
override COLLIDES: bool;
override MEETS_TRIANGLES: bool;
override WRAPS: bool;

const HAS_DRAG = DRAG | WINDS;
const HAS_EVENTS = TELLS_DEATHS | TELLS_COLLISIONS | BEARS_IN_LIFE;

// Runs the slot through as much of its life as the step holds.
fn live(first: Identity, slot: u32) {
    let identity = descendant(first);
    let subject = Subject(first, identity, life_of(identity), state.age, state.anchor, slot);
    state.end = instant_of(subject.life);
    var is_shown = wide_less(state.age, subject.life);
    if DRAINS {
        is_shown = wide_less(state.age, wide_add(subject.life, emitter.draining_time));
        state.end = select(state.end, 0u, state.killed_at > 0.0);
    }
    // Nothing shows of one that is dead by now, but its last events are still to be told.
    let was_living = state.is_alive & (state.end > 0u);
    state.is_alive &= is_shown | (HAS_EVENTS & was_living);
    if state.is_alive {
        run_substeps(subject);
    }
    let has_ended = state.end <= interval().length;
    if TELLS_DEATHS & was_living & has_ended {
        let before = select(state.motion.velocity, state.impact, any(state.contact != vec3(0.0)));
        tell_death(subject, Moment(state.end, state.motion, before, state.contact));
    }
    state.is_alive &= !has_ended | (DRAINS & is_shown);
}

fn run_substeps(subject: Subject) {
    let own = Pull(acceleration_of(subject.identity), drag_on(subject.identity));
    var reached = instant_of(nanoseconds(hold_of(subject.identity)));
    var tick = Tick(interval().first_tick, interval().tick_rounding);
    var substep = 0u;
    if BEARS_IN_LIFE {
        state.streamed = instant_of(Wide());
        _ = is_any_due(age_at(state.streamed), subject.life);
    }
    loop {
        let until = min(min(tick.end, interval().length), state.end);
        if until > reached {
            let pull = pull_during(own, subject, reached, until);
            move_under(pull, reached, until, subject);
            reached = until;
        }
        if BEARS_IN_LIFE & (HOLD | COLLIDES) {
            // It is held, or wedged.
            stream(subject, Moment(min(until, state.end), state.motion, vec3(0.0), vec3(0.0)), 0.0, min(until, state.end));
        }
        if TRAILS {
            let phase = interval().tick_phase + substep;
            if (tick.end <= interval().length) & (phase % emitter.trail_apart == 0u) {
                let point = phase / emitter.trail_apart % emitter.trail_points;
                let ring = first_attribute(subject.slot, emitter.trail_points) + RING;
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

fn age_at(instant: u32) -> Wide {
    return wide_sub(state.age, Wide(range.unstepped - instant, 0u));
}

// Tells of a flight that ends at `end`, if a child falls due by then. Its `normal` is its acceleration.
fn stream(subject: Subject, flight: Moment, drag: f32, end: u32) {
    if end > state.streamed {
        if is_any_due(age_at(end), subject.life) {
            tell_flight(subject, flight, drag, flight.instant - state.streamed, end - flight.instant);
        }
        state.streamed = end;
    }
}

// The fields at the middle of a substep stand for all of it. That is the leapfrog scheme: of second
// order, and with no drift in an orbit's energy.
fn pull_during(own: Pull, subject: Subject, start: u32, end: u32) -> Pull {
    if !FIELDS {
        return own;
    }
    let identity = subject.identity;
    let half = select((end - start) / 2u, 0u, EULER);
    let time = scene_time(Wide(range.unstepped - start - half, 0u), emitter.loop_period);
    let position = integrate(state.motion, vec3(0.0), own.drag, DRAG, half).position;
    let age = seconds(age_at(start + half));
    var probe = Probe(position, state.motion.velocity, age, seconds(subject.life), signed_seconds(time), shares(PROBE, identity));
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
    let rolling = 3.141592654 * length(draw(TUMBLE, emitter.tumble, identity).xyz) * birth_size(identity) * force_scale();
    return select(saturate(length(sweep.motion.velocity) / max(rolling, 1e-20)), 1.0, all(sweep.rest == vec3(0.0)));
}

fn move_under(pull: Pull, start: u32, end: u32, subject: Subject) {
    let duration = f32(i32(end - start)) * 1e-9;
    sweep = Sweep(
        state.motion, state.motion.position, pull.acceleration, pull.acceleration, pull.drag, emitter.collision_radius * force_scale(),
        duration, false, false, vec3(0.0), false, vec3(0.0), interval().to_target - f32(start) * 1e-9, duration, 0.0,
    );
    if COLLIDES {
        sweep.motion.velocity = without_heading(sweep.motion.velocity);
        move_keyed_colliders(start, end);
        if MEETS_TRIANGLES {
            forget_touches();
        }
        for (var flight = 0u; flight < MOST_FLIGHTS * (1u + u32(MEETS_TRIANGLES)); flight++) {
            let instant = min(start + u32((duration - sweep.left) * 1e9 + 0.5), end);
            let before = sweep.motion.velocity;
            sweep.acceleration = pull.acceleration;
            sweep.flight = sweep.left;
            sweep.was_hit = false;
            sweep.rest = vec3(0.0);
            meet_colliders(RESPOND, HAS_DRAG);
            if MEETS_TRIANGLES {
                answer_touches();
            }
            if TELLS_COLLISIONS & sweep.was_hit {
                tell_collision(subject, Moment(instant, sweep.motion, before, sweep.normal), state.collisions);
                state.collisions = min(state.collisions + 1u, 255u);
            }
            if sweep.is_killed {
                state.end = instant;
                state.contact = sweep.normal;
                state.impact = before;
                if DRAINS {
                    state.killed_at = max(seconds(age_at(instant)), 1e-9);
                }
                sweep.flight = 0.0;
                sweep.left = 0.0;
            }
            sweep.is_whirling = false;
            sweep.start = sweep.motion.position;
            meet_colliders(FORESEE, HAS_DRAG);
            if MEETS_TRIANGLES {
                if end_search() {
                    sweep.motion.velocity = touches[0].velocity;
                    sweep.acceleration = sweep.drag * touches[0].velocity;
                    sweep.flight = sweep.left;
                }
            }
            if STORES_POSE {
                state.pose.w += sweep.flight * share_of_tumble(subject.identity);
            }
            sweep.left -= sweep.flight;
            if BEARS_IN_LIFE {
                let landing = select(end, min(start + u32((duration - sweep.left) * 1e9 + 0.5), end), sweep.left > 0.0);
                stream(subject, Moment(instant, sweep.motion, vec3(0.0), sweep.acceleration), sweep.drag, min(landing, state.end));
            }
            sweep.motion = fly(sweep.flight, HAS_DRAG);
            sweep.to_target -= sweep.flight;
            sweep.flown = sweep.flight;
            // Leaving at the top would cost a software driver one more turn, with every lane masked. The test
            // up there stays too: with one exit, lavapipe 22 overwrites the results of lanes that have left.
            if !(sweep.left > 0.0) {
                break;
            }
        }
        sweep.flight = 0.0;
        meet_colliders(PUSH_OUT, HAS_DRAG);
        sweep.motion.velocity = keep_heading(state.motion.velocity, sweep.motion.velocity, 0.0);
    } else {
        if BEARS_IN_LIFE {
            stream(subject, Moment(start, sweep.motion, vec3(0.0), sweep.acceleration), sweep.drag, end);
        }
        sweep.motion = fly(duration, HAS_DRAG);
        state.pose.w += duration;
    }
    arrive(sweep.motion);
    if WRAPS {
        let offset = state.motion.position + (state.anchor - (emitter.wrap_center + few.wrap_offset));
        state.motion.position -= wraps_in(offset, emitter.wrap_half_size);
    }
}
