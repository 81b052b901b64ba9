// A slot is one element of `positions` and one of `velocities`: three floats and a word each. The
// position counts from the particle's anchor.
//
// The position's word is a tag: 0 if the slot is free, else the birth's entry plus one in 24 bits,
// under bits 32 to 39 of the birth instant. The velocity's word is that instant's low 32 bits.

import super::batch::range;
import super::drag::drag_weights;
import super::features::{CHILD, COUPLED, EXPLICIT, MATTER, SHEARS};
import super::heading::{keep_heading, largest_part};
import super::identity::scheduled_age;
import super::random::Identity;
import super::wide::{Wide, wide_sub};

// Lives too long for 40 bits take their age from the schedule.
override LONG_LIVED: bool;
override EULER: bool;

// Readers cannot repeat its step, so a pass carries the state to the present, and they take it from there.
override EXTRAPOLATED: bool;
override TRAILS: bool;
// A slot is kept after its particle's death, until its trail has caught up.
override DRAINS: bool;
override STORES_POSE: bool;
override KEEPS_ORIGIN: bool;
override INHERITS_COLOR: bool;
// A child takes the place of its birth for its anchor.
override REANCHORS: bool;
// The rows of `Emitter` that parameters drive at birth.
override BIRTH_ROWS: u32;
// It has children of its deaths, of its collisions, or over its life.
override BEARS_AT_DEATH: bool;
override BEARS_AT_COLLISION: bool;
override BEARS_IN_LIFE: bool;

const HAS_LINEAGE = CHILD & EXPLICIT;
const OWNS_ANCHOR = REANCHORS | HAS_LINEAGE;

// A slot's elements of `attributes`, each there only if the emitter needs it. Its birth writes these once: the
// driven rows, a child's inherited colour, its own anchor, and its first ancestor's id and number.
const TINT = BIRTH_ROWS;
const ANCHOR = TINT + u32(INHERITS_COLOR);
const LINEAGE = ANCHOR + u32(OWNS_ANCHOR);
// The coupled stepper changes these, which are zero at a birth: its acceleration, and what `simulation/matter.wesl` keeps.
const PULL = LINEAGE + u32(HAS_LINEAGE);
const SPAN = PULL + u32(COUPLED);
const SPRING = SPAN + u32(MATTER);
const AFFINE = SPRING + u32(MATTER);
const STRESS = AFFINE + 3u * u32(MATTER);
// Steps change these: its `pose`, its place of birth with the age at which a collider killed it, and its collisions.
const POSE = STRESS + 2u * u32(SHEARS);
const ORIGIN = POSE + u32(STORES_POSE);
const COLLISIONS = ORIGIN + u32(KEEPS_ORIGIN);
// The state again, as it is at the present instant. Its pose and its origin lie PRESENT further on.
const EXTRAPOLATED_POSITION = COLLISIONS + u32(BEARS_AT_COLLISION);
const EXTRAPOLATED_VELOCITY = EXTRAPOLATED_POSITION + 1u;
const PRESENT = select(0u, EXTRAPOLATED_VELOCITY + 1u - POSE, EXTRAPOLATED);
// The places that a trail goes through.
const RING = select(EXTRAPOLATED_POSITION, COLLISIONS + PRESENT, EXTRAPOLATED);

fn first_attribute(slot: u32, trail_points: u32) -> u32 {
    return slot * (RING + select(0u, trail_points, TRAILS));
}

const ENTRY_MASK = 0xffffffu;

struct Motion {
    position: vec3<f32>,
    velocity: vec3<f32>,
}

fn make_tag(entry: u32, instant: Wide) -> u32 {
    return (entry + 1u) | (instant.y << 24u);
}

fn tagged_entry(tag: u32) -> u32 {
    return (tag & ENTRY_MASK) - 1u;
}

fn stored_age(identity: Identity, tag: u32, instant_low: u32) -> Wide {
    if LONG_LIVED & !CHILD {
        return scheduled_age(identity);
    }
    return wide_sub(range.now, Wide(instant_low, tag >> 24u)) & Wide(0xffffffffu, 0xffu);
}

// The integrator, which is exact for a constant acceleration: with `has_drag` by its solution, and
// else by the trapezoid rule.
fn coast(motion: Motion, acceleration: vec3<f32>, drag: f32, has_drag: bool, dt: f32) -> Motion {
    if has_drag & !EULER {
        let weights = drag_weights(drag, dt);
        let travel = motion.velocity * weights.x + acceleration * weights.y;
        let slowed = motion.velocity + (acceleration - drag * motion.velocity) * weights.x;
        return Motion(motion.position + travel, keep_heading(motion.velocity, slowed, 1e-6 * largest_part(motion.velocity)));
    }
    var velocity = fma(acceleration, vec3(dt), motion.velocity);
    if has_drag {
        velocity /= 1.0 + drag * dt;
    }
    let both_ends = select(motion.velocity, velocity, EULER) + velocity;
    return Motion(fma(both_ends, vec3(0.5 * dt), motion.position), velocity);
}

fn integrate(motion: Motion, acceleration: vec3<f32>, drag: f32, has_drag: bool, nanos: u32) -> Motion {
    return coast(motion, acceleration, drag, has_drag, f32(i32(nanos)) * 1e-9);
}

// The whole sides of the wrapping box that an offset from its middle holds.
fn wraps_in(offset: vec3<f32>, half_size: vec3<f32>) -> vec3<f32> {
    let sides = 2.0 * half_size;
    return sides * round(offset / select(sides, vec3(1.0), sides == vec3(0.0)));
}
