// A slot while `travel.wesl` holds it in registers.

import package::common::anchor::anchor_of;
import package::common::batch::range;
import package::common::random::Identity;
import package::common::slot::{
    ANCHOR, BEARS_AT_COLLISION, COLLISIONS, EXTRAPOLATED_POSITION, EXTRAPOLATED_VELOCITY, KEEPS_ORIGIN, Motion, ORIGIN, OWNS_ANCHOR, POSE,
    PRESENT, STORES_POSE, make_tag, stored_age,
};
import package::common::streams::{load_attribute, load_velocity};
import package::common::wide::{Wide, wide_add, wide_excess, wide_saturate, wide_sub};
import super::interval::interval;
import super::pool::{store_attribute, store_state};

// The bits of floats, which are tested as integers because fast math assumes that all are finite.
const SIGN = 0x80000000u;
const INFINITE = 0x7f800000u;
// 2⁶⁰, so that a vector's square is finite too.
const LARGEST = 0x5d800000u;

// What a slot holds. Instants count from the stored state.
struct SlotState {
    motion: Motion,
    // What that position counts from. The places of a trail do not.
    anchor: vec3<f32>,
    // At `range.now`.
    age: Wide,
    collisions: u32,
    origin: vec3<f32>,
    killed_at: f32,
    // See `Particle`.
    pose: vec4<f32>,
    // The normal of the collision that has killed it, or zero, and its velocity before.
    contact: vec3<f32>,
    impact: vec3<f32>,
    // Matter is always being pressed against things, so a slower contact is no event.
    gentlest_hit: f32,
    is_alive: bool,
    // The instant of its death, and that up to which its streams have been told of its flights.
    end: u32,
    streamed: u32,
}

var<private> state: SlotState;

// The slot's attributes start at `first_attribute`.
fn load_slot_state(slot: u32, first_attribute: u32, position: vec4<u32>, first: Identity) {
    let velocity = load_velocity(slot);
    state = SlotState();
    state.motion = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    if OWNS_ANCHOR {
        state.anchor = bitcast<vec3<f32>>(load_attribute(first_attribute + ANCHOR).xyz);
    } else {
        state.anchor = anchor_of(first);
        state.motion.position += range.shift;
    }
    state.age = stored_age(first, position.w, velocity.w);
    if BEARS_AT_COLLISION {
        state.collisions = load_attribute(first_attribute + COLLISIONS).x;
    }
    if STORES_POSE {
        state.pose = bitcast<vec4<f32>>(load_attribute(first_attribute + POSE));
    }
    if KEEPS_ORIGIN {
        let origin = bitcast<vec4<f32>>(load_attribute(first_attribute + ORIGIN));
        state.origin = origin.xyz;
        state.killed_at = origin.w;
    }
}

// A free slot has no state to store, but its extrapolated state must say that it is free.
fn store_slot_state(slot: u32, first_attribute: u32, first: Identity, is_used: bool) {
    let instant = wide_sub(range.now, state.age);
    let tag = select(0u, make_tag(first.entry, instant), state.is_alive);
    let position = vec4(bitcast<vec3<u32>>(state.motion.position), tag);
    let velocity = vec4(bitcast<vec3<u32>>(state.motion.velocity), instant.x);
    if is_used & (interval().writes_state == 1u) {
        store_state(slot, position, velocity);
        store_attributes(first_attribute);
        if BEARS_AT_COLLISION {
            store_attribute(first_attribute + COLLISIONS, vec4(state.collisions));
        }
    }
    if interval().writes_extrapolated == 1u {
        store_attribute(first_attribute + EXTRAPOLATED_POSITION, position);
        store_attribute(first_attribute + EXTRAPOLATED_VELOCITY, velocity);
        store_attributes(first_attribute + PRESENT);
    }
}

fn store_attributes(first: u32) {
    if STORES_POSE {
        store_attribute(first + POSE, bitcast<vec4<u32>>(state.pose));
    }
    if KEEPS_ORIGIN {
        store_attribute(first + ORIGIN, bitcast<vec4<u32>>(vec4(state.origin, state.killed_at)));
    }
}

// `vector` with each component within LARGEST, or that of `instead` for one that is not a number.
fn bounded(vector: vec3<f32>, instead: vec3<f32>) -> vec3<f32> {
    let bits = bitcast<vec3<u32>>(vector);
    let size = bits & vec3(~SIGN);
    let within = (bits & vec3(SIGN)) | min(size, vec3(LARGEST));
    return bitcast<vec3<f32>>(select(within, bitcast<vec3<u32>>(instead), size > vec3(INFINITE)));
}

// Every move and birth ends here, so that the state is finite whatever overflowed on the way.
fn arrive(motion: Motion) {
    state.motion = Motion(bounded(motion.position, state.motion.position), bounded(motion.velocity, vec3(0.0)));
}

// The instant at which the slot has `age`, or 0 if that has passed.
fn instant_of(age: Wide) -> u32 {
    return wide_saturate(wide_excess(wide_add(age, Wide(range.unstepped, 0u)), state.age));
}
