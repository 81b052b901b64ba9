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
        who.id = records[who.entry].id;
        return who;
    }
    var ids_back = back;
    if DROPS {
        ids_back += groups_back(back, run.newest_in_kept, emitter.kept) * emitter.skipped;
    }
    who.bursts_back = ids_back;
    if BURSTS {
        who.bursts_back = groups_back(ids_back, run.newest_in_burst, emitter.burst_count);
        who.in_burst = run.newest_in_burst + who.bursts_back * emitter.burst_count - ids_back;
    }
    who.id = wide_sub(run.newest_id, Wide(ids_back, 0u));
    who.burst = wide_sub(run.newest_burst, Wide(who.bursts_back, 0u));
    return who;
}

// The exact age: the newest birth's, plus floor(its rounding + bursts_back × period).
fn scheduled_age(who: Identity) -> Wide {
    if EXPLICIT {
        return wide_sub(run.now, records[who.entry].instant);
    }
    var carry = 0u;
    carry = period_word(who.bursts_back, emitter.period_fraction.x, run.newest_rounding.x, carry);
    carry = period_word(who.bursts_back, emitter.period_fraction.y, run.newest_rounding.y, carry);
    carry = period_word(who.bursts_back, emitter.period_fraction.z, run.newest_rounding.z, carry);
    let whole = wide_multiply_add(who.bursts_back, emitter.period.x, carry);
    return wide_add(run.newest_age, whole + Wide(0u, who.bursts_back * emitter.period.y));
}

// One word of a long multiplication; returns the carry into the next.
fn period_word(periods: u32, word: u32, rounding: u32, carry: u32) -> u32 {
    return wide_add(wide_multiply_add(periods, word, rounding), Wide(carry, 0u)).y;
}

fn life_of(who: Identity) -> Wide {
    if EXPLICIT {
        return records[who.entry].life;
    }
    if !varies(LIFE) {
        return emitter.shortest_life;
    }
    let share = random_bits(LIFE, who).x;
    let low = wide_product(share, emitter.life_range.x).y;
    return wide_add(emitter.shortest_life, wide_multiply_add(share, emitter.life_range.y, low));
}

fn birth_position(who: Identity) -> vec3<f32> {
    if EXPLICIT {
        return records[who.entry].position;
    }
    return draw(POSITION, emitter.position, who).xyz + draw(OFFSET, emitter.offset, who).xyz;
}

fn birth_velocity(who: Identity) -> vec3<f32> {
    if EXPLICIT {
        return records[who.entry].velocity;
    }
    let velocity = draw(VELOCITY, emitter.velocity, who).xyz;
    if !HAS_SPEED {
        return velocity;
    }
    // Scaled first, so that a tiny vector's square does not vanish. Zero stays zero.
    let largest = max(max(abs(velocity.x), abs(velocity.y)), abs(velocity.z));
    let direction = velocity / max(largest, 1e-30);
    return direction * (draw(SPEED, emitter.speed, who).x / max(length(direction), 1e-15));
}

fn force_on(who: Identity) -> vec3<f32> {
    if EXPLICIT {
        return records[who.entry].force;
    }
    let force = draw(FORCE, emitter.force, who).xyz;
    if !FORCE_FROM_VELOCITY {
        return force;
    }
    return force + emitter.force_from_velocity * birth_velocity(who);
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
        particle.size = records[who.entry].size;
        particle.color = records[who.entry].color;
        fade = records[who.entry].fade;
    } else {
        particle.size = draw(SIZE, emitter.size, who).x;
        particle.color = draw(COLOR, emitter.color, who);
        fade = draw(FADE, emitter.fade, who).x * select(1.0, particle.life, FADE_BY_LIFE);
    }
    particle.color.a *= saturate(seconds(wide_sub(life, age)) / max(fade, 1e-5));
    if SIZE_CURVE {
        particle.size *= size_factor(particle.age / max(particle.life, 1e-9));
    }
    return particle;
}
