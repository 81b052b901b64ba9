// A particle's birth values and its look, derived from which birth it is.

import package::common::batch::{force_scale, range};
import package::common::features::{CHILD, FADE_BY_LIFE, HAS_SPAWN_DATA, KEEPS_TURN, LOCAL, MOVES};
import package::common::geometry::{NO_TURN, across, circle, rotate, with_length};
import package::common::identity::scheduled_age;
import package::common::keys::{keyed, scene_time};
import package::common::random::{
    ANGLE, COLOR, COLOR_KEYS, DRAG_RATE, FADE, FORCE, GRADIENT_PLACE, HOLD_TIME, Identity, LIFE, OFFSET,
    OUTWARD_SPEED, POSITION, SIZE, SPEED, SPREAD_WAY, VELOCITY, hash,
};
import package::common::streams::{spawn_data, spawn_element};
import package::common::wide::{
    Wide, is_negative, nanoseconds, seconds, wide_add, wide_excess, wide_multiply_add, wide_product, wide_scale, wide_sub,
};
import super::curve::along;
import super::own::{
    ANGLED, CLAMPED_LIFE, COLOR_CURVE, DRAG, FORCE_FROM_VELOCITY, GRADIENT, HAS_SPEED, HOLD, OUTWARD, PATH, SHAPE_COLORS,
    REPLAY, SMOOTH_PATH, SPREAD, VARIED, draw, emitter, random_bits, shares,
};
import super::shape::{shape_color, shape_point};

// The particle itself, from its first ancestor.
fn descendant(first: Identity) -> Identity {
    var identity = first;
    if CHILD {
        let place = first.child_index;
        identity.id = wide_add(wide_scale(first.id, range.children_per_root), Wide(place, 0u));
        identity.number = wide_add(wide_scale(first.number, range.children_per_root), Wide(place, 0u));
        identity.number = select(identity.number, Wide(place % emitter.burst_count, 0u), REPLAY);
        identity.burst = wide_add(wide_scale(first.number, emitter.bursts_per_root), Wide(place / emitter.burst_count, 0u));
        identity.key = hash(vec4(first.key, emitter.salt)).xy;
    }
    return identity;
}

fn life_of(identity: Identity) -> Wide {
    if HAS_SPAWN_DATA {
        return spawn_data[spawn_element(identity.entry)].life;
    }
    if ((VARIED >> LIFE) & 1u) == 0u {
        return emitter.shortest_life;
    }
    let share = random_bits(LIFE, identity).x;
    let low = wide_product(share, emitter.life_range.x).y;
    let life = wide_add(emitter.shortest_life, wide_multiply_add(share, emitter.life_range.y, low));
    return select(life, Wide(), CLAMPED_LIFE & is_negative(life));
}

fn seconds_before_newest(identity: Identity) -> f32 {
    if !MOVES {
        return 0.0;
    }
    return seconds(wide_sub(scheduled_age(identity), range.newest_age));
}

// Whether the instance places its births.
const IS_PLACED = !LOCAL & !CHILD;

// How its instance was turned at the birth.
fn birth_turn(identity: Identity) -> vec4<f32> {
    if !IS_PLACED {
        return NO_TURN;
    }
    if HAS_SPAWN_DATA & KEEPS_TURN {
        return spawn_data[spawn_element(identity.entry) + 1u].color;
    }
    if !MOVES {
        return range.rotation;
    }
    return normalize(range.rotation - range.turn * seconds_before_newest(identity));
}

// A vector of the emitter, turned by that and scaled.
fn turned(identity: Identity, vector: vec3<f32>) -> vec3<f32> {
    if !IS_PLACED {
        return vector * range.birth_scale;
    }
    return rotate(birth_turn(identity), vector * range.birth_scale);
}

// In the emitter's own space, without its path.
fn own_position(identity: Identity) -> vec3<f32> {
    let center = draw(POSITION, emitter.position, identity).xyz + draw(OFFSET, emitter.offset, identity).xyz;
    return center + shape_point(identity).position;
}

// `age` is that of the birth at `range.now`. A child's position is an offset from its parent's.
fn birth_position(identity: Identity, age: Wide) -> vec3<f32> {
    if HAS_SPAWN_DATA {
        return spawn_data[spawn_element(identity.entry)].position;
    }
    var own = own_position(identity);
    if PATH {
        own += keyed(emitter.path, scene_time(age, emitter.loop_period), SMOOTH_PATH).value.xyz;
    }
    if !IS_PLACED {
        return turned(identity, own);
    }
    return turned(identity, own) + (range.position - range.travel * seconds_before_newest(identity));
}

// In the emitter's own space, and without what it inherits.
fn own_velocity(identity: Identity) -> vec3<f32> {
    var velocity = draw(VELOCITY, emitter.velocity, identity).xyz;
    if HAS_SPEED {
        velocity = with_length(velocity, draw(SPEED, emitter.speed, identity).x);
    }
    if ANGLED {
        let way = circle(draw(ANGLE, emitter.angle, identity).x);
        velocity = vec3(velocity.x * way + velocity.y * vec2(-way.y, way.x), velocity.z);
    }
    if OUTWARD {
        velocity += with_length(shape_point(identity).outward, draw(OUTWARD_SPEED, emitter.outward, identity).x);
    }
    if SPREAD {
        let share = shares(SPREAD_WAY, identity);
        let drop = share.x * emitter.spread;
        let aside = circle(share.y) * (sqrt(drop * (2.0 - drop)) * length(velocity));
        velocity = velocity * (1.0 - drop) + across(with_length(velocity, 1.0)) * aside;
    }
    return velocity;
}

fn birth_velocity(identity: Identity, age: Wide) -> vec3<f32> {
    if HAS_SPAWN_DATA {
        return spawn_data[spawn_element(identity.entry)].velocity;
    }
    var velocity = turned(identity, own_velocity(identity));
    if !CHILD {
        velocity += range.inherited_velocity;
        if PATH {
            velocity += turned(identity, keyed(emitter.path, scene_time(age, emitter.loop_period), SMOOTH_PATH).slope.xyz * emitter.inherit_velocity);
        }
    }
    return velocity;
}

// Without the instance's scale.
fn force_on(identity: Identity) -> vec3<f32> {
    if HAS_SPAWN_DATA {
        return spawn_data[spawn_element(identity.entry)].force;
    }
    let force = draw(FORCE, emitter.force, identity).xyz;
    if !FORCE_FROM_VELOCITY {
        return force;
    }
    var velocity = own_velocity(identity);
    if IS_PLACED {
        velocity = rotate(birth_turn(identity), velocity);
    }
    return force + emitter.force_from_velocity * velocity;
}

fn acceleration_of(identity: Identity) -> vec3<f32> {
    return (force_on(identity) + range.gravity) * force_scale();
}

fn drag_on(identity: Identity) -> f32 {
    if !DRAG {
        return 0.0;
    }
    return draw(DRAG_RATE, emitter.drag, identity).x;
}

// In seconds.
fn hold_of(identity: Identity) -> f32 {
    if !HOLD {
        return 0.0;
    }
    if HAS_SPAWN_DATA {
        return spawn_data[spawn_element(identity.entry)].hold;
    }
    return clamp(draw(HOLD_TIME, emitter.hold, identity).x + dot(emitter.hold_sweep, own_position(identity)), 0.0, 1e9);
}

// How long it has been moving.
fn time_in_motion(identity: Identity, age: Wide) -> Wide {
    if !HOLD {
        return age;
    }
    return wide_excess(age, nanoseconds(hold_of(identity)));
}

fn birth_size(identity: Identity) -> f32 {
    if HAS_SPAWN_DATA {
        return spawn_data[spawn_element(identity.entry)].size;
    }
    return draw(SIZE, emitter.size, identity).x;
}

fn drawn_fade(identity: Identity, life: f32) -> f32 {
    return draw(FADE, emitter.fade, identity).x * select(1.0, life, FADE_BY_LIFE);
}

fn birth_color(identity: Identity) -> vec4<f32> {
    if HAS_SPAWN_DATA {
        return spawn_data[spawn_element(identity.entry)].color;
    }
    var color = draw(COLOR, emitter.color, identity);
    if GRADIENT {
        color *= along(emitter.gradient, shares(GRADIENT_PLACE, identity).x, COLOR_KEYS, identity);
    }
    if SHAPE_COLORS {
        color *= shape_color(identity);
    }
    return color;
}

fn color_at(identity: Identity, share_of_life: f32) -> vec4<f32> {
    if !COLOR_CURVE {
        return birth_color(identity);
    }
    return birth_color(identity) * along(emitter.color_curve, share_of_life, COLOR_KEYS, identity);
}
