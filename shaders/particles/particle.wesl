// A particle at the present instant, and what a stage that reads particles knows of their range.

import package::common::batch::stage_words;
import package::common::features::{FADE_BY_LIFE, HAS_SPAWN_DATA};
import package::common::random::{Identity, OPACITY_KEYS, SIZE_KEYS};
import package::common::streams::{spawn_data, spawn_element};
import package::common::wide::{Wide, seconds, wide_less, wide_sub};
import package::emitter::birth::{birth_size, color_at, drawn_fade, life_of};
import package::emitter::curve::along;
import package::emitter::own::emitter;

// The stage draws trails that drain, which outlast their particles.
override IGNORES_FADE: bool;
override FADES_IN: bool;
override SIZE_CURVE: bool;
override OPACITY_CURVE: bool;

// The other fields mean nothing unless it is alive.
struct Particle {
    position: vec3<f32>,
    size: f32,
    velocity: vec3<f32>,
    alive: u32,
    color: vec4<f32>,
    identity: Identity,
    age: f32,
    life: f32,
    // For paint order, which a float would blur.
    exact_age: Wide,
    // For its trail: where it is and where it was born, both in its emitter's space and without its
    // course, and the first of its slot's attributes.
    center: vec3<f32>,
    origin: vec3<f32>,
    first_attribute: u32,
    // Whether that trail shows, and the age at which the particle dies or has died.
    has_trail: bool,
    end_age: f32,
    // The normal of the contact that it was born of, or zero, and the seconds that it has tumbled.
    pose: vec4<f32>,
}

struct Reading {
    // Where the range's first particle goes in the stage's output, and a number that they all take.
    first_output: u32,
    label: u32,
    // 1 if its items are slots, and 0 if they are births, under the place of its instance among the others.
    by_slot: u32,
    // Where its instance's first particle goes.
    instance_output: u32,
    // The changes of gravity that it has seen, in the batch's table.
    first_change: u32,
    changes: u32,
    // A trail's newest point, and the seconds since it.
    trail_newest: u32,
    trail_since: f32,
}

fn reading() -> Reading {
    let first = stage_words[0];
    let second = stage_words[1];
    return Reading(first.x, first.y, first.z, first.w, second.x, second.y, second.z, bitcast<f32>(second.w));
}

// Everything about a particle but its position and velocity.
fn describe(identity: Identity, age: Wide) -> Particle {
    let life = life_of(identity);
    var particle: Particle;
    particle.alive = u32(wide_less(age, life));
    particle.identity = identity;
    particle.age = seconds(age);
    particle.exact_age = age;
    particle.life = seconds(life);
    let share_of_life = particle.age / max(particle.life, 1e-9);
    particle.size = birth_size(identity);
    var fade: f32;
    if HAS_SPAWN_DATA {
        fade = spawn_data[spawn_element(identity.entry)].fade;
    } else {
        fade = drawn_fade(identity, particle.life);
    }
    particle.color = color_at(identity, share_of_life);
    if !IGNORES_FADE {
        particle.color.a *= saturate(seconds(wide_sub(life, age)) / max(fade, 1e-5));
    }
    if FADES_IN {
        particle.color.a *= saturate(select(particle.age, share_of_life, FADE_BY_LIFE) / emitter.fade_in);
    }
    if OPACITY_CURVE {
        particle.color.a *= along(emitter.opacity_curve, share_of_life, OPACITY_KEYS, identity).x;
    }
    if SIZE_CURVE {
        particle.size *= along(emitter.size_curve, share_of_life, SIZE_KEYS, identity).x;
    }
    return particle;
}
