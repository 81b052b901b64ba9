// A chunk of the pool as the simulation writes it, and its free list.

// A stack that grows downward: the free slots are `slots[used..]`. Each is stored xor its own
// index, so that a cleared buffer lists every slot, lowest on top.
struct FreeList {
    used: atomic<u32>,
    slots: array<u32>,
}

@group(0) @binding(2) var<storage, read_write> positions: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> velocities: array<vec4<u32>>;
// For each entry, the slot that its birth was given.
@group(0) @binding(4) var<storage, read_write> order: array<u32>;
@group(0) @binding(5) var<storage, read_write> free_list: FreeList;

// No dispatch may both pop and push. The schedule keeps spare slots, so a pop cannot fail.
fn pop_slot() -> u32 {
    let top = atomicAdd(&free_list.used, 1u);
    return free_list.slots[top] ^ top;
}

// Pushes a thread's dead slots, given as a bit for each turn, with one atomic.
fn push_slots(thread: u32, turns: u32) {
    var top = atomicSub(&free_list.used, countOneBits(turns));
    var left = turns;
    loop {
        top--;
        free_list.slots[top] = place_of(thread, firstTrailingBit(left)) ^ top;
        left &= left - 1u;
        if left == 0u {
            break;
        }
    }
}
