// Takes back the slots that were lent to the children of an unfinished tick. They lie in a row on top of the
// free list, where nothing else has a tag.

import package::common::batch::{load_batch, locate, range, stage_words};
import package::common::streams::{indices, load_position};
import package::common::threads::WORKGROUP_SIZE;
import super::pool::{free_slot_at, lent_word, store_state};

@compute @workgroup_size(WORKGROUP_SIZE)
fn take_back(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    let item = locate(thread.x);
    if item >= range.items {
        return;
    }
    let slots = stage_words[0].x;
    for (var place = atomicLoad(&indices[range.counter]) + item; place < slots; place += range.items) {
        let slot = range.base + free_slot_at(place);
        if load_position(slot).w == 0u {
            break;
        }
        store_state(slot, vec4(0u), vec4(0u));
    }
    if item == 0u {
        atomicStore(&indices[lent_word()], 0u);
    }
}
