// A particle's birth values and its look, derived from which birth it is.

fn entry_of(back: u32) -> u32 {
    return run.newest_entry - back + select(0u, run.entries, back > run.newest_entry);
}

fn back_of(entry: u32) -> u32 {
    return run.newest_entry - entry + select(0u, run.entries, entry > run.newest_entry);
}

// How many groups of `length` lie between `place` in one group and `back` places before it.
fn groups_back(back: u32, place: u32, length: u32) -> u32 {
    return (back + (length - 1u - place)) / length;
}

fn identify(back: u32) -> Identity {
    var who: Identity;
    who.entry = entry_of(back);
    if EXPLICIT {
        who.id = records[run.base + who.entry].id;
        return who;
    }
    var ids_back = back;
    if DROPS {
        ids_back += groups_back(back, run.newest_in_kept, run.kept) * run.skipped;
    }
    who.bursts_back = ids_back;
    if BURSTS {
        who.bursts_back = groups_back(ids_back, run.newest_in_burst, run.burst_count);
        who.in_burst = run.newest_in_burst + who.bursts_back * run.burst_count - ids_back;
    }
    who.id = wide_sub(run.newest_id, Wide(ids_back, 0u));
    who.burst = wide_sub(run.newest_burst, Wide(who.bursts_back, 0u));
    return who;
}

// The exact age: the newest birth's, plus floor(its rounding + bursts_back × period).
fn scheduled_age(who: Identity) -> Wide {
    if EXPLICIT {
        return wide_sub(run.now, records[run.base + who.entry].instant);
    }
    var carry = 0u;
    carry = period_word(who.bursts_back, run.period_fraction.x, run.newest_rounding.x, carry);
    carry = period_word(who.bursts_back, run.period_fraction.y, run.newest_rounding.y, carry);
    carry = period_word(who.bursts_back, run.period_fraction.z, run.newest_rounding.z, carry);
    let whole = wide_multiply_add(who.bursts_back, run.period.x, carry);
    return wide_add(run.newest_age, whole + Wide(0u, who.bursts_back * run.period.y));
}

// One word of a long multiplication; returns the carry into the next.
fn period_word(periods: u32, word: u32, rounding: u32, carry: u32) -> u32 {
    return wide_add(wide_multiply_add(periods, word, rounding), Wide(carry, 0u)).y;
}

fn life_of(who: Identity) -> Wide {
    if EXPLICIT {
        return records[run.base + who.entry].life;
    }
    if !varies(LIFE) {
        return emitter.shortest_life;
    }
    let share = random_bits(LIFE, who).x;
    let low = wide_product(share, emitter.life_range.x).y;
    return wide_add(emitter.shortest_life, wide_multiply_add(share, emitter.life_range.y, low));
}

fn rotate(rotation: vec4<f32>, vector: vec3<f32>) -> vec3<f32> {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn seconds_before_newest(who: Identity) -> f32 {
    return select(0.0, seconds(wide_sub(scheduled_age(who), run.newest_age)), MOVES);
}

// A vector of the emitter, turned as its instance was at the birth.
fn turned(who: Identity, vector: vec3<f32>) -> vec3<f32> {
    if LOCAL {
        return vector;
    }
    if !MOVES {
        return rotate(run.rotation, vector);
    }
    return rotate(normalize(run.rotation - run.turn * seconds_before_newest(who)), vector);
}

fn birth_position(who: Identity) -> vec3<f32> {
    if EXPLICIT {
        return records[run.base + who.entry].position;
    }
    let own = draw(POSITION, emitter.position, who).xyz + draw(OFFSET, emitter.offset, who).xyz;
    if LOCAL {
        return own;
    }
    return turned(who, own) + (run.position - run.travel * seconds_before_newest(who));
}

// Without what it inherits.
fn own_velocity(who: Identity) -> vec3<f32> {
    var velocity = draw(VELOCITY, emitter.velocity, who).xyz;
    if HAS_SPEED {
        // Scaled first, so that a tiny vector's square does not vanish. Zero stays zero.
        let largest = max(max(abs(velocity.x), abs(velocity.y)), abs(velocity.z));
        let direction = velocity / max(largest, 1e-30);
        velocity = direction * (draw(SPEED, emitter.speed, who).x / max(length(direction), 1e-15));
    }
    return turned(who, velocity);
}

fn birth_velocity(who: Identity) -> vec3<f32> {
    if EXPLICIT {
        return records[run.base + who.entry].velocity;
    }
    return own_velocity(who) + run.inherited_velocity;
}

fn force_on(who: Identity) -> vec3<f32> {
    if EXPLICIT {
        return records[run.base + who.entry].force;
    }
    let force = draw(FORCE, emitter.force, who).xyz;
    if !FORCE_FROM_VELOCITY {
        return force;
    }
    return force + emitter.force_from_velocity * own_velocity(who);
}

fn drawn_fade(who: Identity, life: f32) -> f32 {
    return draw(FADE, emitter.fade, who).x * select(1.0, life, FADE_BY_LIFE);
}

fn ease(share: f32, kind: f32) -> f32 {
    let shapes = vec4(1.0, share, 2.0 - share, share * (3.0 - 2.0 * share));
    return share * dot(shapes, vec4<f32>(vec4(kind) == vec4(0.0, 1.0, 2.0, 3.0)));
}

fn size_factor(share_of_life: f32) -> f32 {
    var before = parameters.size_curve[0];
    var factor = before.y;
    for (var key = 1u; key < emitter.size_keys; key++) {
        let after = parameters.size_curve[key];
        let share = saturate((share_of_life - before.x) / (after.x - before.x));
        factor = select(factor, mix(before.y, after.y, ease(share, before.z)), share > 0.0);
        before = after;
    }
    return factor;
}

// Everything about a particle but its position and velocity.
fn describe(who: Identity, age: Wide) -> Particle {
    let life = life_of(who);
    var particle: Particle;
    particle.alive = u32(wide_less(age, life));
    particle.id = who.id;
    particle.age = seconds(age);
    particle.life = seconds(life);
    var fade: f32;
    if EXPLICIT {
        particle.size = records[run.base + who.entry].size;
        particle.color = records[run.base + who.entry].color;
        fade = records[run.base + who.entry].fade;
    } else {
        particle.size = draw(SIZE, emitter.size, who).x;
        particle.color = draw(COLOR, emitter.color, who);
        fade = drawn_fade(who, particle.life);
    }
    particle.color.a *= saturate(seconds(wide_sub(life, age)) / max(fade, 1e-5));
    if SIZE_CURVE {
        particle.size *= size_factor(particle.age / max(particle.life, 1e-9));
    }
    return particle;
}

fn in_world(particle: Particle) -> Particle {
    var placed = particle;
    if LOCAL {
        placed.position = rotate(run.rotation, particle.position) + run.position;
        placed.velocity = rotate(run.rotation, particle.velocity);
    }
    return placed;
}
