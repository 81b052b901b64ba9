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

// The first ancestor, which for most emitters is the particle itself.
fn identify(entries_back: u32) -> Identity {
    var who: Identity;
    who.entry = entry_of(entries_back);
    who.key = run.key;
    var back = entries_back;
    if CHILD {
        back = groups_back(entries_back, run.newest_in_brood, run.brood);
        who.in_brood = run.newest_in_brood + back * run.brood - entries_back;
    }
    if EXPLICIT {
        who.id = records[run.base + who.entry].id;
        who.number = records[run.base + who.entry].number;
        return who;
    }
    if DROPS {
        back += groups_back(back, run.newest_in_kept, run.kept) * run.skipped;
    }
    who.bursts_back = back;
    var in_burst = 0u;
    if BURSTS {
        who.bursts_back = groups_back(back, run.newest_in_burst, run.burst_count);
        in_burst = run.newest_in_burst + who.bursts_back * run.burst_count - back;
    }
    who.id = wide_sub(run.newest_id, Wide(back, 0u));
    who.burst = wide_sub(run.newest_burst, Wide(who.bursts_back, 0u));
    who.number = who.id;
    if LOOPS & (run.cycle != 0u) {
        who.burst = Wide((run.newest_in_cycle + run.cycle - who.bursts_back % run.cycle) % run.cycle, 0u);
        who.number = wide_multiply_add(who.burst.x, run.burst_count, in_burst);
    }
    who.number = select(who.number, Wide(in_burst, 0u), (REPLAY & 1u) == 1u);
    return who;
}

// The descendant of `first` at the present level.
fn descendant(first: Identity) -> Identity {
    var who = first;
    if level > 0u {
        let place = first.in_brood / emitter.descendants;
        let bursts = wide_scale(first.number, emitter.brood / emitter.burst_count);
        who.id = wide_add(wide_scale(first.id, emitter.brood), Wide(place, 0u));
        who.number = wide_add(wide_scale(first.number, emitter.brood), Wide(place, 0u));
        who.number = select(who.number, Wide(place % emitter.burst_count, 0u), uses(REPLAY));
        who.burst = wide_add(bursts, Wide(place / emitter.burst_count, 0u));
        who.key = hash(vec4(first.key, emitter.salt)).xy;
    }
    return who;
}

fn is_recorded() -> bool {
    return EXPLICIT & (level == 0u);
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
    if is_recorded() {
        return records[run.base + who.entry].life;
    }
    if !varies(LIFE) {
        return emitter.shortest_life;
    }
    let share = random_bits(LIFE, who).x;
    let low = wide_product(share, emitter.life_range.x).y;
    let life = wide_add(emitter.shortest_life, wide_multiply_add(share, emitter.life_range.y, low));
    return select(life, Wide(), uses(CLAMPED_LIFE) & is_negative(life));
}

fn rotate(rotation: vec4<f32>, vector: vec3<f32>) -> vec3<f32> {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn seconds_before_newest(who: Identity) -> f32 {
    return select(0.0, seconds(wide_sub(scheduled_age(who), run.newest_age)), MOVES);
}

// Whether the instance places this level's births.
fn is_placed() -> bool {
    return !LOCAL & (level == 0u);
}

// A vector of the emitter, turned as its instance was at the birth.
fn turned(who: Identity, vector: vec3<f32>) -> vec3<f32> {
    if !is_placed() {
        return vector;
    }
    if !MOVES {
        return rotate(run.rotation, vector);
    }
    return rotate(normalize(run.rotation - run.turn * seconds_before_newest(who)), vector);
}

// In the emitter's own space, without its path.
fn own_position(who: Identity) -> vec3<f32> {
    let center = draw(POSITION, emitter.position, who).xyz + draw(OFFSET, emitter.offset, who).xyz;
    if shape() == NO_SHAPE {
        return center;
    }
    return center + shape_point(who).position;
}

// `age` is that of the birth at `run.now`. A child's position is an offset from its parent's.
fn birth_position(who: Identity, age: Wide) -> vec3<f32> {
    if is_recorded() {
        return records[run.base + who.entry].position;
    }
    var own = own_position(who);
    if uses(PATH) {
        own += keyed(emitter.path, scene_time(age)).value.xyz;
    }
    if !is_placed() {
        return own;
    }
    return turned(who, own) + (run.position - run.travel * seconds_before_newest(who));
}

// Scaled first, so that a tiny vector's square does not vanish. Zero stays zero.
fn with_length(vector: vec3<f32>, wanted: f32) -> vec3<f32> {
    let largest = max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
    let direction = vector / max(largest, 1e-30);
    return direction * (wanted / max(length(direction), 1e-15));
}

// Without what it inherits.
fn own_velocity(who: Identity) -> vec3<f32> {
    var velocity = draw(VELOCITY, emitter.velocity, who).xyz;
    if uses(HAS_SPEED) {
        velocity = with_length(velocity, draw(SPEED, emitter.speed, who).x);
    }
    if uses(ANGLED) {
        let way = circle(draw(ANGLE, emitter.angle, who).x);
        velocity = vec3(velocity.x * way + velocity.y * vec2(-way.y, way.x), velocity.z);
    }
    if uses(OUTWARD) {
        var way = draw(POSITION, emitter.position, who).xyz;
        if shape() != NO_SHAPE {
            way = shape_point(who).outward;
        }
        velocity += with_length(way, draw(OUTWARD_SPEED, emitter.outward, who).x);
    }
    if uses(SPREAD) {
        let share = shares(SPREAD_WAY, who);
        let drop = share.x * emitter.spread;
        let aside = circle(share.y) * (sqrt(drop * (2.0 - drop)) * length(velocity));
        velocity = velocity * (1.0 - drop) + across(with_length(velocity, 1.0)) * aside;
    }
    return turned(who, velocity);
}

fn birth_velocity(who: Identity, age: Wide) -> vec3<f32> {
    if is_recorded() {
        return records[run.base + who.entry].velocity;
    }
    var velocity = own_velocity(who);
    if level == 0u {
        velocity += run.inherited_velocity;
        if uses(PATH) {
            velocity += turned(who, keyed(emitter.path, scene_time(age)).slope.xyz * emitter.inherit_velocity);
        }
    }
    return velocity;
}

fn force_on(who: Identity) -> vec3<f32> {
    if is_recorded() {
        return records[run.base + who.entry].force;
    }
    let force = draw(FORCE, emitter.force, who).xyz;
    if !uses(FORCE_FROM_VELOCITY) {
        return force;
    }
    return force + emitter.force_from_velocity * own_velocity(who);
}

fn drag_on(who: Identity) -> f32 {
    return select(0.0, draw(DRAG_RATE, emitter.drag, who).x, uses(DRAG));
}

// In seconds.
fn hold_of(who: Identity) -> f32 {
    if !uses(HOLD) {
        return 0.0;
    }
    if is_recorded() {
        return records[run.base + who.entry].hold;
    }
    return clamp(draw(HOLD_TIME, emitter.hold, who).x + dot(emitter.hold_sweep, own_position(who)), 0.0, 1e9);
}

// How long it has been moving.
fn time_in_motion(who: Identity, age: Wide) -> Wide {
    if !uses(HOLD) {
        return age;
    }
    return wide_excess(age, nanoseconds(hold_of(who)));
}

fn drawn_fade(who: Identity, life: f32) -> f32 {
    return draw(FADE, emitter.fade, who).x * select(1.0, life, FADE_BY_LIFE);
}

fn birth_color(who: Identity) -> vec4<f32> {
    if is_recorded() {
        return records[run.base + who.entry].color;
    }
    var color = draw(COLOR, emitter.color, who);
    if uses(GRADIENT) {
        color *= along(emitter.gradient, shares(GRADIENT_PLACE, who).x, COLOR_KEYS, who);
    }
    if shape() >= IMAGE {
        color *= unpack4x8unorm(image_pixel(who).z);
    }
    return color;
}

fn color_at(who: Identity, share_of_life: f32) -> vec4<f32> {
    if !uses(COLOR_CURVE) {
        return birth_color(who);
    }
    return birth_color(who) * along(emitter.color_curve, share_of_life, COLOR_KEYS, who);
}

// Everything about a particle but its position and velocity.
fn describe(who: Identity, age: Wide) -> Particle {
    let life = life_of(who);
    var particle: Particle;
    particle.alive = u32(wide_less(age, life));
    particle.who = who;
    particle.age = seconds(age);
    particle.exact_age = age;
    particle.life = seconds(life);
    let share_of_life = particle.age / max(particle.life, 1e-9);
    var fade: f32;
    if is_recorded() {
        particle.size = records[run.base + who.entry].size;
        fade = records[run.base + who.entry].fade;
    } else {
        particle.size = draw(SIZE, emitter.size, who).x;
        fade = drawn_fade(who, particle.life);
    }
    particle.color = color_at(who, share_of_life);
    particle.color.a *= saturate(seconds(wide_sub(life, age)) / max(fade, 1e-5));
    if FADES_IN {
        particle.color.a *= saturate(select(particle.age, share_of_life, FADE_BY_LIFE) / emitter.fade_in);
    }
    if OPACITY_CURVE {
        particle.color.a *= along(emitter.opacity_curve, share_of_life, OPACITY_KEYS, who).x;
    }
    if SIZE_CURVE {
        particle.size *= along(emitter.size_curve, share_of_life, SIZE_KEYS, who).x;
    }
    return particle;
}

fn to_world(position: vec3<f32>) -> vec3<f32> {
    if !LOCAL {
        return position;
    }
    var own = position;
    if CARRIED {
        own += keyed(parameters.levels[0].path, run.scene_now).value.xyz;
    }
    return rotate(run.rotation, own) + run.position;
}

fn in_world(particle: Particle) -> Particle {
    var placed = particle;
    placed.position = to_world(particle.position);
    if LOCAL {
        placed.velocity = rotate(run.rotation, particle.velocity);
    }
    return placed;
}
