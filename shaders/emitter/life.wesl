// A slot's way through one step, under fields and colliders.

import package::common::batch::{force_scale, range};
import package::common::features::{COUPLED, FLOCKS, HAS_NEIGHBOURS, MATTER, PLANAR};
import package::common::geometry::with_length;
import package::common::heading::{keep_heading, without_heading};
import package::common::keys::scene_time;
import package::common::random::{Identity, PROBE, TUMBLE};
import package::common::slot::{
    BEARS_IN_LIFE, DRAINS, EULER, Motion, PULL, RING, SPAN, SPRING, STORES_POSE, TRAILS, coast, first_attribute, integrate, wraps_in,
};
import package::common::streams::load_attribute;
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
    if MATTER & (interval().writes_state == 1u) {
        learn_of_killing(slot);
    }
    // Nothing shows of one that is dead by now, but its last events are still to be told, and others still feel it.
    let was_living = state.is_alive & (state.end > 0u);
    state.is_alive &= is_shown | ((HAS_EVENTS | COUPLED) & was_living);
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

fn coupled_row(slot: u32, row: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(load_attribute(first_attribute(slot, emitter.trail_points) + row));
}

// A collider may have ended it in one of the tick's substeps.
fn learn_of_killing(slot: u32) {
    let killed = load_attribute(first_attribute(slot, emitter.trail_points) + SPAN).w;
    if COLLIDES & (killed != 0u) {
        state.end = killed;
        state.contact = coupled_row(slot, SPRING).xyz;
        state.impact = state.motion.velocity;
        state.killed_at = select(0.0, max(seconds(age_at(killed)), 1e-9), DRAINS);
    }
}

fn run_substeps(subject: Subject) {
    var own = Pull(acceleration_of(subject.identity), drag_on(subject.identity));
    if HAS_NEIGHBOURS {
        own.acceleration += coupled_row(subject.slot, PULL).xyz;
    }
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
            if MATTER {
                follow_matter(own, reached, until, subject);
            } else if FLOCKS {
                fly_in_flock(pull_during(own, subject, reached, until), reached, until, subject);
            } else {
                move_under(pull_during(own, subject, reached, until), reached, until, subject, false);
            }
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

fn within_domain(position: vec3<f32>) -> vec3<f32> {
    return clamp(position, emitter.domain_low - state.anchor, emitter.domain_high - state.anchor);
}

// The tick's substeps have moved it already. After them, it goes on under the mean acceleration that they gave it.
fn follow_matter(own: Pull, start: u32, end: u32, subject: Subject) {
    if interval().writes_state == 0u {
        let last = coupled_row(subject.slot, PULL);
        state.gentlest_hit = 1e30;
        move_under(Pull(select(own.acceleration, last.xyz, last.w == 1.0), 0.0), start, end, subject, false);
    }
    state.motion.position = within_domain(state.motion.position);
    state.motion.velocity.z *= f32(!PLANAR);
    if BEARS_IN_LIFE {
        let earlier = state.motion.position - state.motion.velocity * (f32(i32(end - start)) * 1e-9);
        stream(subject, Moment(start, Motion(within_domain(earlier), state.motion.velocity), vec3(0.0), vec3(0.0)), 0.0, end);
    }
}

fn at_flock_speed(velocity: vec3<f32>) -> vec3<f32> {
    let speeds = emitter.flock_speeds * force_scale();
    let heading = select(velocity, vec3(1.0, 0.0, 0.0), all(velocity == vec3(0.0)));
    return with_length(heading, clamp(length(velocity), speeds.x, speeds.y));
}

fn fly_in_flock(own: Pull, start: u32, end: u32, subject: Subject) {
    var pull = own;
    let motion = state.motion;
    let duration = f32(i32(end - start)) * 1e-9;
    if COLLIDES {
        // It steers for where it would get to by sliding along all that is in its way.
        let ahead = max(emitter.look_ahead, 1e-3);
        move_under(Pull(), start, start + u32(ahead * 1e9), subject, true);
        let is_blocked = any(state.motion.velocity != motion.velocity) & (emitter.look_ahead > 0.0);
        let change = (state.motion.position - motion.position) / ahead - motion.velocity;
        pull.acceleration += select(vec3(0.0), change * min(6.0 / ahead, 1.0 / duration), is_blocked);
        state.motion = motion;
    }
    let reached = coast(motion, pull.acceleration, pull.drag, HAS_DRAG, duration).velocity;
    pull.acceleration += (at_flock_speed(reached) - reached) / duration;
    move_under(pull, start, end, subject, false);
    state.motion.velocity = at_flock_speed(state.motion.velocity);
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

// A trial tells nobody, and keeps a flock's spacing from the colliders.
fn move_under(pull: Pull, start: u32, end: u32, subject: Subject, is_trial: bool) {
    let radius = emitter.collision_radius + select(0.0, emitter.flock_weights.w, is_trial);
    let duration = f32(i32(end - start)) * 1e-9;
    sweep = Sweep(
        state.motion, state.motion.position, pull.acceleration, pull.acceleration, pull.drag, radius * force_scale(),
        duration, false, false, vec3(0.0), false, vec3(0.0), interval().to_target - f32(start) * 1e-9, duration, 0.0, is_trial,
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
            let is_event = !MATTER | sweep.is_killed | (-dot(before, sweep.normal) > state.gentlest_hit);
            if TELLS_COLLISIONS & !is_trial & sweep.was_hit & is_event {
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
            if STORES_POSE & !is_trial {
                state.pose.w += sweep.flight * share_of_tumble(subject.identity);
            }
            sweep.left -= sweep.flight;
            if BEARS_IN_LIFE & !MATTER & !is_trial {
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
        if BEARS_IN_LIFE & !MATTER {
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
