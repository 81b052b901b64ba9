// The step of an emitter without a closed form: fields, colliders, ancestors and trails. The same
// code runs the part of a tick that has passed since, as a preview that changes no state.

override IS_PREVIEW: bool;
// A bit for each level; see `uses`.
override FIELDS: u32;
// A field depends on the velocity, so that is predicted too.
override PREDICTS: u32;
override WINDS: u32;
override COLLIDES: u32;
override WRAPS: u32;
override INHERITS_COLOR: u32;
// The level is born of its parent's collision, or during its life. Otherwise it is of its death.
override ON_COLLISION: u32;
override ON_LIFE: u32;

const NEVER = 0xffffffffu;

// The bits of floats, which are tested as integers because fast math assumes that all are finite.
const SIGN = 0x80000000u;
const INFINITE = 0x7f800000u;
// 2⁶⁰, so that a vector's square is finite too.
const LARGEST = 0x5d800000u;

// What a slot holds. Instants count from the stored state.
struct Traveller {
    motion: Motion,
    // At `run.now`.
    age: Wide,
    level: u32,
    collisions: u32,
    tint: vec3<f32>,
    origin: vec3<f32>,
    is_alive: bool,
    // The instant at which this level ends, and whether the next one starts then.
    end: u32,
    has_heir: bool,
}

var<private> it: Traveller;

@compute @workgroup_size(WORKGROUP_SIZE)
fn travel(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_uniforms();
    world = parameters.world;
    let place = locate(thread.x);
    let slot = run.base + min(place, run.places - 1u);
    let tag = positions[slot].w;
    let first = identify(back_of(tagged_entry(max(tag, 1u))));
    load_traveller(slot, first);
    let is_used = (place < run.places) & (tag != 0u);
    it.is_alive = is_used;

    live(0u, first, slot);
    if ANCESTORS >= 1u {
        live(1u, first, slot);
    }
    if ANCESTORS >= 2u {
        live(2u, first, slot);
    }
    if ANCESTORS >= 3u {
        live(3u, first, slot);
    }
    if ANCESTORS >= 4u {
        live(4u, first, slot);
    }

    if select(is_used, place < run.places, IS_PREVIEW) {
        store_traveller(slot, first);
        if !IS_PREVIEW & !it.is_alive {
            push_slots(place, 1u);
        }
    }
}

fn load_traveller(slot: u32, first: Identity) {
    let position = positions[slot];
    let velocity = velocities[slot * stride()];
    it.motion = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    it.age = stored_age(first, position.w, velocity.w);
    if CHILD {
        let kin = velocities[slot * stride() + KIN];
        it.tint = bitcast<vec3<f32>>(kin.xyz);
        it.level = kin.w & 0xffu;
        it.collisions = kin.w >> 8u;
    }
    if TRAILS {
        it.origin = bitcast<vec3<f32>>(velocities[slot * stride() + ORIGIN].xyz);
    }
}

fn store_traveller(slot: u32, first: Identity) {
    let instant = wide_sub(run.now, it.age);
    let tag = select(0u, make_tag(first.entry, instant), it.is_alive);
    let position = vec4(bitcast<vec3<u32>>(it.motion.position), tag);
    let state = slot * stride() + select(0u, PREVIEW + 1u, IS_PREVIEW);
    if IS_PREVIEW {
        velocities[state - 1u] = position;
    } else {
        positions[slot] = position;
    }
    velocities[state] = vec4(bitcast<vec3<u32>>(it.motion.velocity), instant.x);
    if CHILD {
        velocities[state + KIN] = vec4(bitcast<vec3<u32>>(it.tint), it.level | (it.collisions << 8u));
    }
    if TRAILS {
        velocities[state + ORIGIN] = vec4(bitcast<vec3<u32>>(it.origin), 0u);
    }
}

// `vector` with each component within LARGEST, or that of `instead` for one that is not a number.
fn bounded(vector: vec3<f32>, instead: vec3<f32>) -> vec3<f32> {
    let bits = bitcast<vec3<u32>>(vector);
    let size = bits & vec3(~SIGN);
    let within = (bits & vec3(SIGN)) | min(size, vec3(LARGEST));
    return bitcast<vec3<f32>>(select(within, bitcast<vec3<u32>>(instead), size > vec3(INFINITE)));
}

// Every move and birth ends here, so that the state is finite whatever overflowed on the way.
fn arrive(motion: Motion) {
    it.motion = Motion(bounded(motion.position, it.motion.position), bounded(motion.velocity, vec3(0.0)));
}

// The instant at which the traveller has `age`, or 0 if that has passed.
fn instant_of(age: Wide) -> u32 {
    return wide_saturate(wide_excess(wide_add(age, Wide(run.unstepped, 0u)), it.age));
}

// Runs the traveller through as much of this level as the step holds, if it is at this level.
fn live(this_level: u32, first: Identity, slot: u32) {
    let next = min(this_level + 1u, ANCESTORS);
    let heir = parameters.levels[next];
    load_level(this_level);
    let who = descendant(first);
    let life = life_of(who);
    let is_last = this_level == ANCESTORS;
    let place = first.in_brood / heir.descendants % heir.litter;
    let on_collision = !is_last & (((ON_COLLISION >> next) & 1u) == 1u);
    let on_life = !is_last & (((ON_LIFE >> next) & 1u) == 1u);
    var span = life;
    if on_life {
        let carried = wide_multiply_add(place, heir.child_period_fraction, 0xffffffffu).y;
        span = wide_add(wide_scale(heir.child_period, place), Wide(carried, 0u));
    }
    let is_here = it.is_alive & (!CHILD | (it.level == this_level));
    var tint = vec3(1.0);
    var swing: Swing;
    if is_here {
        it.end = instant_of(span);
        it.has_heir = !is_last & !on_collision;
        // Nothing shows of one that is dead by now, or that dies before this child is due.
        it.is_alive = wide_less(select(select(Wide(), span, on_life), it.age, is_last), life);
        if it.is_alive {
            let wanted = select(NEVER, place / heir.burst_count, on_collision);
            run_pieces(who, life, wanted, !is_last & !on_collision & !on_life, slot);
        }
        let end_age = seconds(wide_sub(it.age, Wide(run.unstepped - it.end, 0u)));
        if !is_last & (((INHERITS_COLOR >> next) & 1u) == 1u) {
            tint = it.tint * color_at(who, end_age / max(seconds(life), 1e-9)).rgb;
        }
        if !is_last {
            swing = swing_at(who, end_age, seconds(life));
        }
    }
    let has_ended = is_here & it.is_alive & (it.end <= run.step_length);
    it.is_alive &= !has_ended | it.has_heir;
    if !is_last {
        load_level(next);
        if has_ended & it.has_heir {
            if ((ORBITS >> this_level) & 1u) == 1u {
                it.motion = Motion(it.motion.position + swing.position, it.motion.velocity + swing.velocity);
            }
            be_born(descendant(first), tint);
        }
    }
}

// Makes the traveller the child `who`, at the instant at which its parent's level ended.
fn be_born(who: Identity, tint: vec3<f32>) {
    it.age = Wide(run.unstepped - it.end, 0u);
    let velocity = birth_velocity(who, it.age) + emitter.inherit_velocity * it.motion.velocity;
    arrive(Motion(it.motion.position + birth_position(who, it.age), velocity));
    it.origin = it.motion.position;
    it.tint = tint;
    it.level = level;
    it.collisions = 0u;
}

// A child is born of the collision with the number `wanted`, or of any death if it is `on_death`.
fn run_pieces(who: Identity, life: Wide, wanted: u32, on_death: bool, slot: u32) {
    let own = Pull(force_on(who) + run.gravity, drag_on(who));
    var reached = instant_of(nanoseconds(hold_of(who)));
    var tick = Tick(run.first_tick, run.tick_rounding);
    var piece = 0u;
    loop {
        let until = min(min(tick.end, run.step_length), it.end);
        if until > reached {
            let pull = pull_during(own, who, life, reached, until);
            move_under(pull, reached, until, wanted, on_death);
            reached = until;
        }
        if TRAILS & !IS_PREVIEW & (level == ANCESTORS) {
            let phase = run.tick_phase + piece;
            if (tick.end <= run.step_length) & (phase % emitter.trail_apart == 0u) {
                let point = phase / emitter.trail_apart % trail_points;
                velocities[slot * stride() + RING + point] = vec4(bitcast<vec3<u32>>(it.motion.position), 0u);
            }
        }
        piece++;
        if piece == run.pieces {
            break;
        }
        tick = next_tick(tick);
    }
}

// The fields at the middle of a piece stand for all of it. That is the leapfrog scheme: of second
// order, and with no drift in an orbit's energy.
fn pull_during(own: Pull, who: Identity, life: Wide, start: u32, end: u32) -> Pull {
    if !uses(FIELDS) {
        return own;
    }
    let half = select((end - start) / 2u, 0u, EULER);
    let ago = Wide(run.unstepped - start - half, 0u);
    let time = scene_time(ago);
    let position = integrate(it.motion, vec3(0.0), own.drag, half).position;
    let age = seconds(wide_sub(it.age, ago));
    var probe = Probe(position, it.motion.velocity, age, seconds(life), signed_seconds(time), shares(PROBE, who));
    let pull = finite_or(own, pull_of_fields(own, probe, who, time));
    if !uses(PREDICTS) {
        return pull;
    }
    probe.velocity = coast(it.motion, pull.acceleration, pull.drag, uses(DRAG | WINDS), f32(half) * 1e-9).velocity;
    return finite_or(own, pull_of_fields(own, probe, who, time));
}

// A particle coasts through a place where the fields are not finite, such as a user's 0 / 0.
fn finite_or(own: Pull, pull: Pull) -> Pull {
    let is_finite = all((bitcast<vec3<u32>>(pull.acceleration) & vec3(INFINITE)) != vec3(INFINITE));
    return Pull(select(own.acceleration, pull.acceleration, is_finite), select(own.drag, pull.drag, is_finite));
}

fn move_under(pull: Pull, start: u32, end: u32, wanted: u32, on_death: bool) {
    let duration = f32(i32(end - start)) * 1e-9;
    sweep = Sweep(it.motion, pull.acceleration, pull.acceleration, pull.drag, uses(DRAG | WINDS), duration, false, false, vec3(0.0), false);
    if uses(COLLIDES) {
        var left = duration;
        for (var flight = 0u; (flight < MOST_FLIGHTS) & (left > 0.0); flight++) {
            sweep.acceleration = pull.acceleration;
            sweep.flight = left;
            sweep.was_hit = false;
            sweep.rest = vec3(0.0);
            meet_colliders(RESPOND);
            let is_wanted = sweep.was_hit & (it.collisions == wanted);
            it.collisions = min(it.collisions + u32(sweep.was_hit), 255u);
            if is_wanted | sweep.is_killed {
                it.end = min(start + u32((duration - left) * 1e9 + 0.5), end);
                it.has_heir = is_wanted | on_death;
                sweep.flight = 0.0;
                left = 0.0;
            }
            sweep.is_whirling = false;
            meet_colliders(FORESEE);
            sweep.motion = fly(sweep.flight);
            left -= sweep.flight;
        }
        meet_colliders(PUSH_OUT);
    } else {
        sweep.motion = fly(duration);
    }
    arrive(sweep.motion);
    if uses(WRAPS) {
        let offset = it.motion.position - emitter.wrap_center - world.wrap_offset.xyz;
        it.motion.position -= wraps_in(offset);
    }
}
