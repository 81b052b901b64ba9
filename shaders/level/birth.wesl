// A particle's birth values and its look, derived from which birth it is.

import package::common::batch::run;
import package::common::features::{EXPLICIT, FADE_BY_LIFE, LOCAL, MOVES};
import package::common::geometry::{across, circle, rotate, with_length};
import package::common::identity::scheduled_age;
import package::common::keys::{keyed, scene_time};
import package::common::random::{
    ANGLE, COLOR, COLOR_KEYS, DRAG_RATE, FADE, FORCE, GRADIENT_PLACE, HOLD_TIME, Identity, LIFE, OFFSET,
    OUTWARD_SPEED, POSITION, SPEED, SPREAD_WAY, VELOCITY, hash,
};
import package::common::streams::spawn_data;
import package::common::wide::{
    Wide, is_negative, nanoseconds, seconds, wide_add, wide_excess, wide_multiply_add, wide_product, wide_scale, wide_sub,
};
import super::curve::along;
import super::emitter::{
    ANGLED, CLAMPED_LIFE, COLOR_CURVE, DRAG, FORCE_FROM_VELOCITY, GRADIENT, HAS_SPEED, HOLD, LEVEL, OUTWARD, PATH, SHAPE_COLORS,
    REPLAY, SPREAD, VARIED, draw, emitter, random_bits, shares,
};
import super::shape::{shape_color, shape_point};

// The descendant of `first` at this level.
fn descendant(first: Identity) -> Identity {
    var who = first;
    if LEVEL > 0u {
        let place = first.in_brood / emitter.descendants;
        let bursts = wide_scale(first.number, emitter.brood / emitter.burst_count);
        who.id = wide_add(wide_scale(first.id, emitter.brood), Wide(place, 0u));
        who.number = wide_add(wide_scale(first.number, emitter.brood), Wide(place, 0u));
        who.number = select(who.number, Wide(place % emitter.burst_count, 0u), REPLAY);
        who.burst = wide_add(bursts, Wide(place / emitter.burst_count, 0u));
        who.key = hash(vec4(first.key, emitter.salt)).xy;
    }
    return who;
}

const IS_RECORDED = EXPLICIT & (LEVEL == 0u);

fn life_of(who: Identity) -> Wide {
    if IS_RECORDED {
        return spawn_data[run.base + who.entry].life;
    }
    if ((VARIED >> LIFE) & 1u) == 0u {
        return emitter.shortest_life;
    }
    let share = random_bits(LIFE, who).x;
    let low = wide_product(share, emitter.life_range.x).y;
    let life = wide_add(emitter.shortest_life, wide_multiply_add(share, emitter.life_range.y, low));
    return select(life, Wide(), CLAMPED_LIFE & is_negative(life));
}

fn seconds_before_newest(who: Identity) -> f32 {
    if !MOVES {
        return 0.0;
    }
    return seconds(wide_sub(scheduled_age(who), run.newest_age));
}

// Whether the instance places this level's births.
const IS_PLACED = !LOCAL & (LEVEL == 0u);

// A vector of the emitter, turned as its instance was at the birth.
fn turned(who: Identity, vector: vec3<f32>) -> vec3<f32> {
    if !IS_PLACED {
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
    return center + shape_point(who).position;
}

// `age` is that of the birth at `run.now`. A child's position is an offset from its parent's.
fn birth_position(who: Identity, age: Wide) -> vec3<f32> {
    if IS_RECORDED {
        return spawn_data[run.base + who.entry].position;
    }
    var own = own_position(who);
    if PATH {
        own += keyed(emitter.path, scene_time(age, emitter.loop_period)).value.xyz;
    }
    if !IS_PLACED {
        return own;
    }
    return turned(who, own) + (run.position - run.travel * seconds_before_newest(who));
}

// Without what it inherits.
fn own_velocity(who: Identity) -> vec3<f32> {
    var velocity = draw(VELOCITY, emitter.velocity, who).xyz;
    if HAS_SPEED {
        velocity = with_length(velocity, draw(SPEED, emitter.speed, who).x);
    }
    if ANGLED {
        let way = circle(draw(ANGLE, emitter.angle, who).x);
        velocity = vec3(velocity.x * way + velocity.y * vec2(-way.y, way.x), velocity.z);
    }
    if OUTWARD {
        velocity += with_length(shape_point(who).outward, draw(OUTWARD_SPEED, emitter.outward, who).x);
    }
    if SPREAD {
        let share = shares(SPREAD_WAY, who);
        let drop = share.x * emitter.spread;
        let aside = circle(share.y) * (sqrt(drop * (2.0 - drop)) * length(velocity));
        velocity = velocity * (1.0 - drop) + across(with_length(velocity, 1.0)) * aside;
    }
    return turned(who, velocity);
}

fn birth_velocity(who: Identity, age: Wide) -> vec3<f32> {
    if IS_RECORDED {
        return spawn_data[run.base + who.entry].velocity;
    }
    var velocity = own_velocity(who);
    if LEVEL == 0u {
        velocity += run.inherited_velocity;
        if PATH {
            velocity += turned(who, keyed(emitter.path, scene_time(age, emitter.loop_period)).slope.xyz * emitter.inherit_velocity);
        }
    }
    return velocity;
}

fn force_on(who: Identity) -> vec3<f32> {
    if IS_RECORDED {
        return spawn_data[run.base + who.entry].force;
    }
    let force = draw(FORCE, emitter.force, who).xyz;
    if !FORCE_FROM_VELOCITY {
        return force;
    }
    return force + emitter.force_from_velocity * own_velocity(who);
}

fn drag_on(who: Identity) -> f32 {
    if !DRAG {
        return 0.0;
    }
    return draw(DRAG_RATE, emitter.drag, who).x;
}

// In seconds.
fn hold_of(who: Identity) -> f32 {
    if !HOLD {
        return 0.0;
    }
    if IS_RECORDED {
        return spawn_data[run.base + who.entry].hold;
    }
    return clamp(draw(HOLD_TIME, emitter.hold, who).x + dot(emitter.hold_sweep, own_position(who)), 0.0, 1e9);
}

// How long it has been moving.
fn time_in_motion(who: Identity, age: Wide) -> Wide {
    if !HOLD {
        return age;
    }
    return wide_excess(age, nanoseconds(hold_of(who)));
}

fn drawn_fade(who: Identity, life: f32) -> f32 {
    return draw(FADE, emitter.fade, who).x * select(1.0, life, FADE_BY_LIFE);
}

fn birth_color(who: Identity) -> vec4<f32> {
    if IS_RECORDED {
        return spawn_data[run.base + who.entry].color;
    }
    var color = draw(COLOR, emitter.color, who);
    if GRADIENT {
        color *= along(emitter.gradient, shares(GRADIENT_PLACE, who).x, COLOR_KEYS, who);
    }
    if SHAPE_COLORS {
        color *= shape_color(who);
    }
    return color;
}

fn color_at(who: Identity, share_of_life: f32) -> vec4<f32> {
    if !COLOR_CURVE {
        return birth_color(who);
    }
    return birth_color(who) * along(emitter.color_curve, share_of_life, COLOR_KEYS, who);
}
