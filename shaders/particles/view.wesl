// The particles as every stage that does not simulate sees them: in the world, by either route.

import package::common::batch::{load_batch, range};
import package::common::features::{CLOSED_FORM, LOCAL};
import package::common::heading::{ALIGNED, keep_heading};
import package::common::parameters::parameters;
import package::common::placement::{CARRIED, carriage, in_world, way_in_world};
import package::common::random::{COLOR_KEYS, END_ROTATION, FIRST_FRAME, OPACITY_KEYS, PROBE, ROTATION, SCALE, SPIN};
import package::common::slot::{Motion, RING, wraps_in};
import package::common::streams::load_attribute;
import package::common::wide::{Wide, is_negative, nanoseconds, wide_sub};
import package::emitter::course::{HAS_TARGET, TARGET_COLORS, course_of, on_course, progress, target_color};
import package::emitter::curve::along;
import package::emitter::driven::adopt_living_rows;
import package::emitter::own::{ORBITS, draw, emitter, load_emitter, random_bits, shares};
import super::closed_form::closed_form_particle;
import super::particle::{Particle, reading};
import super::simulated::simulated_particle;

override HAS_END_ROTATION: bool;
override SPEED_CURVE: bool;

// Every entry point that reads particles starts with this.
fn open_particles() {
    load_batch();
    load_emitter();
}

// The way of the last leg of a path that carries them to have moved them, or else of the first that will.
fn last_leg() -> vec3<f32> {
    let path = emitter.carriage;
    var leg = vec3(0.0);
    for (var key = path.x; key + 1u < path.x + path.y; key++) {
        let change = parameters.keys[key + 1u].min.xyz - parameters.keys[key].min.xyz;
        let has_begun = !is_negative(wide_sub(range.scene_now, parameters.keys[key].instant));
        leg = select(leg, change, any(change != vec3(0.0)) & (has_begun | all(leg == vec3(0.0))));
    }
    return leg;
}

// The particle at an item of the located range. Beyond its end, none is alive.
fn particle_at(item: u32) -> Particle {
    adopt_living_rows();
    var particle: Particle;
    if CLOSED_FORM {
        particle = closed_form_particle(min(item, range.items - 1u));
    } else {
        particle = simulated_particle(min(item, range.items - 1u));
    }
    particle.alive &= u32(item < range.items);
    particle.has_trail &= item < range.items;
    particle.center = particle.position;
    if SPEED_CURVE {
        particle.color *= along(emitter.speed_curve, length(particle.velocity), COLOR_KEYS, particle.identity);
    }
    if ORBITS | HAS_TARGET {
        let course = course_of(particle.identity, particle.life);
        let shown = on_course(Motion(particle.position, particle.velocity), vec3(0.0), course, particle.age, ORBITS, HAS_TARGET);
        if TARGET_COLORS {
            let color = mix(particle.color.rgb, target_color(particle.identity), progress(course, particle.age).x);
            particle.color = vec4(color, particle.color.a);
        }
        particle.position = shown.position;
        particle.velocity = shown.velocity;
    }
    particle.position = in_world(particle.position, Wide());
    if LOCAL {
        particle.velocity = (particle.velocity + carriage(Wide()).slope.xyz) * range.scale;
        if CARRIED & ALIGNED {
            let leg = last_leg();
            particle.velocity = keep_heading(select(particle.velocity, leg, any(leg != vec3(0.0))), particle.velocity, 0.0);
        }
        particle.velocity = way_in_world(particle.velocity);
    }
    particle.size *= range.scale;
    particle.color *= range.tint;
    return particle;
}

// How far it has turned about the line of sight.
fn turns_of(particle: Particle) -> f32 {
    var turns = draw(ROTATION, emitter.rotation, particle.identity).x;
    if HAS_END_ROTATION {
        let end = draw(END_ROTATION, emitter.end_rotation, particle.identity).x;
        turns = mix(turns, end, particle.age / max(particle.life, 1e-9));
    }
    return turns + draw(SPIN, emitter.spin, particle.identity).x * particle.age;
}

// A number of its own from 0 up to 1, for the frame that it starts at.
fn frame_share_of(particle: Particle) -> f32 {
    return shares(FIRST_FRAME, particle.identity).x;
}

// The same for a user's shading.
fn random_word_of(particle: Particle) -> u32 {
    return random_bits(PROBE, particle.identity).x;
}

fn scale_of(particle: Particle) -> vec3<f32> {
    return draw(SCALE, emitter.scale, particle.identity).xyz;
}

fn erosion_of(particle: Particle) -> f32 {
    return along(emitter.erosion_curve, particle.age / max(particle.life, 1e-9), OPACITY_KEYS, particle.identity).x;
}

// How many of its parent's children come before it.
fn siblings_before(particle: Particle) -> u32 {
    return particle.identity.child_index % emitter.children_per_parent;
}

// The points that a trail remembers, and the seconds between them.
fn trail_points() -> u32 {
    return emitter.trail_points;
}

fn trail_interval() -> f32 {
    return f32(emitter.trail_apart) / f32(emitter.tick_rate);
}

// A place on the particle's way in the world, and how many seconds ago it was there. Node 0 is the
// particle, and the others are the trail's points from the newest.
fn trail_node(particle: Particle, index: u32) -> vec4<f32> {
    let point = (reading().trail_newest + trail_points() - (max(index, 1u) - 1u)) % trail_points();
    let ago = reading().trail_since + (f32(index) - 1.0) * trail_interval();
    let stored = vec4(bitcast<vec3<f32>>(load_attribute(particle.first_attribute + RING + point).xyz), ago);
    // Points from before the birth are another particle's.
    let past = select(stored, vec4(particle.origin, particle.age), ago + 1e-4 > particle.age);
    let unwrapped = vec4(past.xyz - wraps_in(past.xyz - particle.center, emitter.wrap_half_size), past.w);
    let node = select(unwrapped, vec4(particle.center, 0.0), index == 0u);
    let age = min(particle.age - node.w, particle.end_age);
    let shown = on_course(Motion(node.xyz, vec3(0.0)), vec3(0.0), course_of(particle.identity, particle.life), age, ORBITS, HAS_TARGET);
    return vec4(in_world(shown.position, nanoseconds(node.w)), node.w);
}
