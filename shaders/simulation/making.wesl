// What the stages that make births have in common.

import package::common::batch::{range, stage_words, table_texel};
import package::common::features::COUPLED;
import package::common::slot::{
    BEARS_AT_COLLISION, BEARS_IN_LIFE, BIRTH_ROWS, COLLISIONS, DRAINS, KEEPS_ORIGIN, Motion, ORIGIN, POSE, PULL, STORES_POSE,
    first_attribute, make_tag,
};
import package::common::wide::{Wide, wide_less, wide_sub};
import package::emitter::own::emitter;
import super::event::{REPORTS_BIRTHS, Subject, TELLS_COLLISIONS, TELLS_DEATHS, event_row, tell_birth};
import super::pool::{store_attribute, store_state};

// What a first ancestor's births are told.
struct Making {
    tint: vec4<f32>,
    // With TIMED, the texel of the table from which their ages run, newest first and two to a texel.
    first_age: u32,
    padding: array<u32, 3>,
}

fn making() -> Making {
    return Making(bitcast<vec4<f32>>(stage_words[0]), stage_words[1].x, array<u32, 3>());
}

// One that is dead already may still have events to tell, others to act on or a trail to drain, unless it never lived.
fn needs_slot(age: Wide, life: Wide) -> bool {
    return wide_less(select(age, Wide(), COUPLED | DRAINS | TELLS_DEATHS | TELLS_COLLISIONS | BEARS_IN_LIFE | REPORTS_BIRTHS), life);
}

fn store_birth_rows(slot: u32) {
    if BIRTH_ROWS >= 1u {
        for (var row = 0u; row < BIRTH_ROWS; row++) {
            store_attribute(first_attribute(slot, emitter.trail_points) + row, table_texel(range.edition + row));
        }
    }
}

// Fills its slot with its state at its own instant. `contact` is the normal of the collision that it comes of.
fn be_born(subject: Subject, motion: Motion, contact: vec3<f32>) {
    let instant = wide_sub(range.now, subject.age);
    store_state(subject.slot, event_row(motion.position, make_tag(subject.first.entry, instant)), event_row(motion.velocity, instant.x));
    store_birth_rows(subject.slot);
    let first = first_attribute(subject.slot, emitter.trail_points);
    if COUPLED {
        for (var row = PULL; row < POSE; row++) {
            store_attribute(first + row, vec4(0u));
        }
    }
    if STORES_POSE {
        store_attribute(first + POSE, event_row(contact, 0u));
    }
    if KEEPS_ORIGIN {
        store_attribute(first + ORIGIN, event_row(subject.anchor + motion.position, 0u));
    }
    if BEARS_AT_COLLISION {
        store_attribute(first + COLLISIONS, vec4(0u));
    }
    tell_birth(subject, motion);
}
