// Writing an arena, and the free lists of its chunks. Slots and entries count from their chunk's
// `base`.
//
// A free list is a stack that grows downward: the free slots are those from its counter on. Each is
// stored xor its own index, so that a cleared buffer lists every slot, lowest on top.

import package::common::batch::{batch, range};
import package::common::streams::{
    attributes, free_list_word, indices, positions, velocities, wide_attributes, wide_positions,
    wide_velocities, widen,
};
import package::common::threads::WIDE_LOADS;

fn store_state(slot: u32, position: vec4<u32>, velocity: vec4<u32>) {
    if WIDE_LOADS {
        wide_positions[slot] = widen(position);
        wide_velocities[slot] = widen(velocity);
    } else {
        positions[slot] = position;
        velocities[slot] = velocity;
    }
}

fn store_attribute(index: u32, words: vec4<u32>) {
    if WIDE_LOADS {
        wide_attributes[index] = widen(words);
    } else {
        attributes[index] = words;
    }
}

// No dispatch may both pop and push. The schedule keeps spare slots, so a pop cannot fail.
fn pop_slot() -> u32 {
    let used = atomicAdd(&indices[range.counter], 1u);
    return atomicLoad(&indices[free_list_word(range.base + used)]) ^ used;
}

// Pushes a thread's dead slots, given as a bit for each turn from `first`, with one atomic.
fn push_slots(first: u32, turns: u32) {
    var used = atomicSub(&indices[range.counter], countOneBits(turns));
    var left = turns;
    loop {
        used--;
        atomicStore(&indices[free_list_word(range.base + used)], (first + firstTrailingBit(left) * batch.lanes) ^ used);
        left &= left - 1u;
        if left == 0u {
            break;
        }
    }
}
