// The particles as every stage that does not simulate sees them: in the world, by either route.

import package::common::batch::{load_batch, range};
import package::common::features::LOCAL;
import package::common::geometry::rotate;
import package::common::heading::{ALIGNED, keep_heading};
import package::common::keys::{Keyed, keyed, scene_time};
import package::common::parameters::parameters;
import package::common::random::{END_ROTATION, FIRST_FRAME, OPACITY_KEYS, PROBE, ROTATION, SCALE, SPIN};
import package::common::slot::{RING, wraps_in};
import package::common::streams::load_attribute;
import package::common::wide::{is_negative, nanoseconds, wide_sub};
import package::own::curve::along;
import package::own::emitter::{ORBITS, draw, emitter, load_emitter, random_bits, shares};
import package::own::orbit::swing_at;
import super::closed_form::closed_form_particle;
import super::particle::{Particle, reading};
import super::simulated::simulated_particle;

override CLOSED_FORM: bool;
// Particles in their instance's space are carried along the first ancestor's path, too.
override CARRIED: bool;
override CARRIED_SMOOTHLY: bool;
override HAS_END_ROTATION: bool;

// Every entry point that reads particles starts with this.
fn open_particles() {
    load_batch();
    load_emitter();
}

// What the path did for particles that it carries, so many seconds `ago`.
fn carriage(ago: f32) -> Keyed {
    if !CARRIED {
        return Keyed();
    }
    return keyed(parameters.levels[0].path, scene_time(nanoseconds(ago), emitter.loop_period), CARRIED_SMOOTHLY);
}

// The way of the last leg of that path to have moved them, or else of the first that will.
fn last_leg() -> vec3<f32> {
    let path = parameters.levels[0].path;
    var leg = vec3(0.0);
    for (var key = path.x; key + 1u < path.x + path.y; key++) {
        let change = parameters.keys[key + 1u].min.xyz - parameters.keys[key].min.xyz;
        let has_begun = !is_negative(wide_sub(range.scene_now, parameters.keys[key].instant));
        leg = select(leg, change, any(change != vec3(0.0)) & (has_begun | all(leg == vec3(0.0))));
    }
    return leg;
}

fn to_world(position: vec3<f32>, ago: f32) -> vec3<f32> {
    if !LOCAL {
        return position;
    }
    return rotate(range.rotation, position + carriage(ago).value.xyz) + range.position;
}

// The particle at an item of the located range. Beyond its end, none is alive.
fn particle_at(item: u32) -> Particle {
    var particle: Particle;
    if CLOSED_FORM {
        particle = closed_form_particle(min(item, range.items - 1u));
    } else {
        particle = simulated_particle(min(item, range.items - 1u));
    }
    particle.alive &= u32(item < range.items);
    particle.has_trail &= item < range.items;
    particle.center = particle.position;
    if ORBITS {
        let swing = swing_at(particle.identity, particle.age, particle.life);
        particle.position += swing.position;
        particle.velocity += swing.velocity;
    }
    particle.position = to_world(particle.position, 0.0);
    if LOCAL {
        particle.velocity += carriage(0.0).slope.xyz;
        if CARRIED & ALIGNED {
            let leg = last_leg();
            particle.velocity = keep_heading(select(particle.velocity, leg, any(leg != vec3(0.0))), particle.velocity, 0.0);
        }
        particle.velocity = rotate(range.rotation, particle.velocity);
    }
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
    return vec4(to_world(node.xyz + swing_at(particle.identity, min(particle.age - node.w, particle.end_age), particle.life).position, node.w), node.w);
}
