// What the stages that make births have in common.

import package::common::batch::{range, stage_words, table_texel};
import package::common::features::COUPLED;
import package::common::slot::{
    BEARS_AT_COLLISION, BIRTH_ROWS, COLLISIONS, KEEPS_ORIGIN, Motion, ORIGIN, POSE, PULL, STORES_POSE, first_attribute, make_tag,
};
import package::common::wide::{Wide, wide_less, wide_sub};
import package::emitter::own::emitter;
import super::event::{Subject, event_row, tell_birth};
import super::pool::{store_attribute, store_state};

// What a first ancestor's births are told.
struct Making {
    tint: vec4<f32>,
    // With TIMED, the texel of the table from which their ages run, newest first and two to a texel.
    first_age: u32,
    keeps_dead: u32,
    padding: array<u32, 2>,
}

fn making() -> Making {
    return Making(bitcast<vec4<f32>>(stage_words[0]), stage_words[1].x, stage_words[1].y, array<u32, 2>());
}

// With `keeps_dead`, one that is dead already gets a slot too, unless it never lived.
fn needs_slot(age: Wide, life: Wide, keeps_dead: u32) -> bool {
    return wide_less(select(age, Wide(), keeps_dead == 1u), life);
}

// A stage that never calls this does not depend on a slot's size, and more emitters share it.
fn store_in_slot(slot: u32, row: u32, words: vec4<u32>) {
    store_attribute(first_attribute(slot, emitter.trail_points) + row, words);
}

fn store_birth_rows(slot: u32) {
    if BIRTH_ROWS >= 1u {
        for (var row = 0u; row < BIRTH_ROWS; row++) {
            store_in_slot(slot, row, table_texel(range.edition + row));
        }
    }
}

// Fills its slot with its state at its own instant. `contact` is the normal of the collision that it comes of.
fn be_born(subject: Subject, motion: Motion, contact: vec3<f32>) {
    let instant = wide_sub(range.now, subject.age);
    store_state(subject.slot, event_row(motion.position, make_tag(subject.first.entry, instant)), event_row(motion.velocity, instant.x));
    store_birth_rows(subject.slot);
    if COUPLED {
        for (var row = PULL; row < POSE; row++) {
            store_in_slot(subject.slot, row, vec4(0u));
        }
    }
    if STORES_POSE {
        store_in_slot(subject.slot, POSE, event_row(contact, 0u));
    }
    if KEEPS_ORIGIN {
        store_in_slot(subject.slot, ORIGIN, event_row(subject.anchor + motion.position, 0u));
    }
    if BEARS_AT_COLLISION {
        store_in_slot(subject.slot, COLLISIONS, vec4(0u));
    }
    tell_birth(subject, motion);
}
