// Gives each birth of the batch a slot, holding its state at its own instant.

import package::common::anchor::anchor_of;
import package::common::batch::{load_batch, locate, range};
import package::common::features::CLOSED_FORM;
import package::common::identity::{identify, scheduled_age};
import package::common::slot::Motion;
import package::common::streams::{indices, order_word};
import package::common::threads::WORKGROUP_SIZE;
import package::emitter::birth::{birth_position, birth_velocity, life_of};
import package::emitter::driven::{adopt_edition, adopt_keys};
import package::emitter::own::load_emitter;
import super::event::Subject;
import super::making::{be_born, making, needs_slot, store_birth_rows};
import super::pool::pop_slot;

@compute @workgroup_size(WORKGROUP_SIZE)
fn births(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let index = locate(thread.x);
    if index >= range.count {
        return;
    }
    let identity = identify(range.count - 1u - index);
    if CLOSED_FORM {
        // Its entry stands for a slot.
        store_birth_rows(range.base + identity.entry);
        return;
    }
    let age = scheduled_age(identity);
    adopt_edition();
    adopt_keys(age);
    let life = life_of(identity);
    // One without a slot names slot 0, whose tag is not its own.
    var slot = 0u;
    if needs_slot(age, life, making().keeps_dead) {
        let anchor = anchor_of(identity);
        let motion = Motion(birth_position(identity, age) - anchor, birth_velocity(identity, age));
        slot = pop_slot();
        be_born(Subject(identity, identity, life, age, anchor, range.base + slot), motion, vec3(0.0));
    }
    atomicStore(&indices[order_word(identity.entry)], slot);
}
