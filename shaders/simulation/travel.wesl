// The step of an emitter without a closed form: fields, colliders, ancestors and trails. The same
// code runs the part of a tick that has passed since, as an extrapolation that changes no state.

import package::common::batch::{load_batch, locate, range};
import package::common::features::ANCESTORS;
import package::common::identity::{back_of, identify};
import package::common::slot::{first_attribute, tagged_entry};
import package::common::streams::load_position;
import package::common::threads::WORKGROUP_SIZE;
import package::{level0, level1, level2, level3, level4};
import super::interval::interval;
import super::pool::push_slots;
import super::slot_state::{state, load_slot_state, store_slot_state};
import super::world::keep_few;

@compute @workgroup_size(WORKGROUP_SIZE)
fn travel(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    level0::emitter::load_emitter();
    keep_few();
    let item = locate(thread.x);
    let slot = range.base + min(item, range.items - 1u);
    let attributes = first_attribute(slot, level0::emitter::emitter.trail_points);
    let position = load_position(slot);
    let first = identify(back_of(tagged_entry(max(position.w, 1u))));
    load_slot_state(slot, attributes, position, first);
    let is_used = (item < range.items) & (position.w != 0u);
    state.is_alive = is_used;

    level0::life::live(first, slot);
    if ANCESTORS >= 1u {
        level1::emitter::load_emitter();
        level1::life::be_born(first);
        level1::life::live(first, slot);
    }
    if ANCESTORS >= 2u {
        level2::emitter::load_emitter();
        level2::life::be_born(first);
        level2::life::live(first, slot);
    }
    if ANCESTORS >= 3u {
        level3::emitter::load_emitter();
        level3::life::be_born(first);
        level3::life::live(first, slot);
    }
    if ANCESTORS >= 4u {
        level4::emitter::load_emitter();
        level4::life::be_born(first);
        level4::life::live(first, slot);
    }

    if item < range.items {
        store_slot_state(slot, attributes, first, is_used);
    }
    if is_used & !state.is_alive & (interval().writes_state == 1u) {
        push_slots(item, 1u);
    }
}
