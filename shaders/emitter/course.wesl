// An orbit and the flight to a target. Slots hold neither: they are applied wherever a particle is read.

import package::common::batch::force_scale;
import package::common::features::LOCAL;
import package::common::figure::{Chance, Figure, item_of, shape_texel};
import package::common::geometry::{NO_TURN, circle};
import package::common::keys::ease;
import package::common::placement::from_instance;
import package::common::random::{Identity, JOURNEY, ORBIT, TARGET, TARGET_DEPTH};
import package::common::slot::Motion;
import package::shapes::any::any_shape;
import super::birth::hold_of;
import super::own::{HAS_END_RADIUS, ORBITS, draw, emitter, random_bits, shares};

// The number of its target's file in `shapes`, or 0.
override TARGET_FORM: u32;
override TARGET_HOLLOW: bool;
override TARGET_IN_TURN: bool;
override TARGET_COLORS: bool;

const HAS_TARGET = TARGET_FORM != 0u;

// All that the two depend on, so that a child can take it from its parent's event. Times are seconds.
struct Course {
    // The radius at birth and its growth, the turns at birth and their rate.
    orbit: vec4<f32>,
    // Its point of the target, and its hold.
    goal: vec4<f32>,
    // The ages of its departure and its arrival, and the ease.
    journey: vec4<f32>,
}

fn target_figure() -> Figure {
    let axes = mat3x3(emitter.target_x, emitter.target_y, emitter.target_z);
    return Figure(axes, emitter.target_origin, NO_TURN, emitter.target_faces, emitter.target_first, emitter.target_count, TARGET_HOLLOW, TARGET_IN_TURN);
}

fn target_chance(identity: Identity) -> Chance {
    return Chance(shares(TARGET, identity), shares(TARGET_DEPTH, identity), random_bits(TARGET_DEPTH, identity).x, identity.number);
}

fn target_color(identity: Identity) -> vec3<f32> {
    let figure = target_figure();
    return unpack4x8unorm(shape_texel(figure, item_of(figure, target_chance(identity))).w).rgb;
}

// The orbit waits out a hold, and reaches its end radius at death.
fn course_of(identity: Identity, life: f32) -> Course {
    var course: Course;
    if ORBITS {
        let hold = hold_of(identity);
        let orbit = draw(ORBIT, emitter.orbit, identity);
        let growth = select(0.0, (orbit.y - orbit.x) / max(life - hold, 1e-9), HAS_END_RADIUS);
        course.orbit = vec4(vec2(orbit.x, growth) * force_scale(), orbit.zw);
        course.goal.w = hold;
    }
    if HAS_TARGET {
        let point = emitter.target_center + any_shape(TARGET_FORM, true, target_figure(), target_chance(identity)).position;
        course.goal = vec4(select(from_instance(point), point, LOCAL), course.goal.w);
        course.journey = vec4(draw(JOURNEY, emitter.journey, identity).xy, emitter.target_ease, 0.0);
    }
    return course;
}

// The share of the way to the target, and its change in a second.
fn progress(course: Course, age: f32) -> vec2<f32> {
    let duration = max(course.journey.y - course.journey.x, 1e-9);
    let way = ease(saturate((age - course.journey.x) / duration), course.journey.z);
    let is_under_way = (age >= course.journey.x) & (age < course.journey.y);
    return select(vec2(f32(age >= course.journey.y), 0.0), vec2(way.x, way.y / duration), is_under_way);
}

// `motion`, whose position counts from `anchor`, as it shows at `age`.
fn on_course(motion: Motion, anchor: vec3<f32>, course: Course, age: f32, orbits: bool, has_target: bool) -> Motion {
    var shown = motion;
    if orbits {
        let time = max(age - course.goal.w, 0.0);
        let radius = course.orbit.x + course.orbit.y * time;
        let way = circle(fract(course.orbit.z + course.orbit.w * time));
        let velocity = way * course.orbit.y + vec2(-way.y, way.x) * (radius * course.orbit.w * 6.283185307);
        shown.position += vec3(way * radius, 0.0);
        shown.velocity += vec3(select(velocity, vec2(0.0), age < course.goal.w), 0.0);
    }
    if has_target {
        let way = progress(course, age);
        let gap = course.goal.xyz - anchor - shown.position;
        let position = select(shown.position + gap * way.x, course.goal.xyz - anchor, way.x == 1.0);
        shown = Motion(position, shown.velocity * (1.0 - way.x) + gap * way.y);
    }
    return shown;
}
