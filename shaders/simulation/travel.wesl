// The step of an emitter whose readers cannot repeat it: with fields, colliders, trails or a stream of children. The
// same code runs the part of a tick that has passed since, as an extrapolation that changes no state.

import package::common::batch::{load_batch, locate, range};
import package::common::features::CHILD;
import package::common::identity::back_of;
import package::common::slot::{first_attribute, tagged_entry};
import package::common::streams::load_position;
import package::common::threads::{ITEMS_PER_THREAD, WORKGROUP_SIZE};
import package::emitter::driven::{adopt_keys, adopt_living_rows, recall};
import package::emitter::life::live;
import package::emitter::own::{emitter, load_emitter};
import super::interval::interval;
import super::pool::{high_water, push_slots};
import super::slot_state::{state, load_slot_state, store_slot_state};
import super::world::keep_few;

// Only the GPU knows how many of a child's slots are in use. So its range has a thread for each item, whose
// slots lie `range.items` apart and end at the high-water mark.
@compute @workgroup_size(WORKGROUP_SIZE)
fn travel(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let first = locate(thread.x);
    adopt_living_rows();
    keep_few();
    if !CHILD {
        travel_slot(first, range.items);
        return;
    }
    // An entry without a slot names the first, which must then say that it is free.
    let end = select(0u, max(high_water(), 1u), first < range.items);
    for (var turn = 0u; turn < ITEMS_PER_THREAD; turn++) {
        travel_slot(first + turn * range.items, end);
        if first + (turn + 1u) * range.items >= end {
            break;
        }
    }
}

fn travel_slot(item: u32, end: u32) {
    let slot = range.base + min(item, max(end, 1u) - 1u);
    let attributes = first_attribute(slot, emitter.trail_points);
    let position = load_position(slot);
    let first = recall(back_of(tagged_entry(max(position.w, 1u))), slot);
    load_slot_state(slot, attributes, position, first);
    adopt_keys(state.age);
    let is_used = (item < end) & (position.w != 0u);
    state.is_alive = is_used;
    live(first, slot);
    if item < end {
        store_slot_state(slot, attributes, first, is_used);
    }
    if is_used & !state.is_alive & (interval().writes_state == 1u) {
        push_slots(item, 0u, 1u);
    }
}
