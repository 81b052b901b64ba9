// An arena of the pool as the simulation writes it, and the free lists of its chunks.
// Slots and entries count from their chunk's `base`.

@group(0) @binding(1) var<storage, read_write> records: array<Record>;
@group(0) @binding(2) var<storage, read_write> positions: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> velocities: array<vec4<u32>>;
// For each entry, the slot that its birth was given.
@group(0) @binding(4) var<storage, read_write> order: array<u32>;
// A chunk's part is a stack that grows downward: the free slots are those from its top on. Each is
// stored xor its own index, so that a cleared buffer lists every slot, lowest on top.
@group(0) @binding(5) var<storage, read_write> free_list: array<u32>;
// For each chunk, the number of slots in use.
@group(0) @binding(6) var<storage, read_write> tops: array<atomic<u32>>;

// No dispatch may both pop and push. The schedule keeps spare slots, so a pop cannot fail.
fn pop_slot() -> u32 {
    let top = atomicAdd(&tops[run.top], 1u);
    return free_list[run.base + top] ^ top;
}

// Pushes a thread's dead slots, given as a bit for each turn from `first`, with one atomic.
fn push_slots(first: u32, turns: u32) {
    var top = atomicSub(&tops[run.top], countOneBits(turns));
    var left = turns;
    loop {
        top--;
        free_list[run.base + top] = (first + firstTrailingBit(left) * batch.lanes) ^ top;
        left &= left - 1u;
        if left == 0u {
            break;
        }
    }
}
