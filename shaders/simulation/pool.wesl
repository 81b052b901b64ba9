// Writing an arena, and the free lists of its chunks. Slots and entries count from their chunk's
// `base`.
//
// A free list is a stack that grows downward: the free slots are those from its counter on. Each is
// stored xor its own index, so that a cleared buffer lists every slot, lowest on top.

import package::common::batch::range;
import package::common::streams::{
    MOST_CHILD_CHUNKS, attributes, free_list_word, indices, positions, velocities, wide_attributes, wide_positions,
    wide_velocities, widen,
};
import package::common::threads::WIDE_LOADS;

fn store_position(slot: u32, words: vec4<u32>) {
    if WIDE_LOADS {
        wide_positions[slot] = widen(words);
    } else {
        positions[slot] = words;
    }
}

fn store_velocity(slot: u32, words: vec4<u32>) {
    if WIDE_LOADS {
        wide_velocities[slot] = widen(words);
    } else {
        velocities[slot] = words;
    }
}

fn store_state(slot: u32, position: vec4<u32>, velocity: vec4<u32>) {
    store_position(slot, position);
    store_velocity(slot, velocity);
}

fn store_attribute(index: u32, words: vec4<u32>) {
    if WIDE_LOADS {
        wide_attributes[index] = widen(words);
    } else {
        attributes[index] = words;
    }
}

fn lent_word() -> u32 {
    return MOST_CHILD_CHUNKS + range.counter;
}

// No slot of a child's chunk from this one on has been used.
fn high_water() -> u32 {
    return atomicLoad(&indices[2u * MOST_CHILD_CHUNKS + range.counter]);
}

fn free_slot_at(place: u32) -> u32 {
    return atomicLoad(&indices[free_list_word(place)]) ^ place;
}

// No dispatch may both pop and push. The schedule keeps spare slots, so a pop cannot fail.
fn pop_slot() -> u32 {
    return free_slot_at(atomicAdd(&indices[range.counter], 1u));
}

// A child's. One that is only lent stays on the free list.
fn take_slot(is_lent: bool) -> u32 {
    var place = atomicAdd(&indices[select(range.counter, lent_word(), is_lent)], 1u);
    if is_lent {
        place += atomicLoad(&indices[range.counter]);
    }
    atomicMax(&indices[2u * MOST_CHILD_CHUNKS + range.counter], place + 1u);
    return free_slot_at(place);
}

// Pushes a thread's dead slots, given as a bit for each turn from `first`, with one atomic.
fn push_slots(first: u32, apart: u32, turns: u32) {
    var used = atomicSub(&indices[range.counter], countOneBits(turns));
    var left = turns;
    loop {
        used--;
        atomicStore(&indices[free_list_word(used)], (first + firstTrailingBit(left) * apart) ^ used);
        left &= left - 1u;
        if left == 0u {
            break;
        }
    }
}
