// Gives each birth of the batch a slot, holding its state at its own instant.

import package::common::anchor::anchor_of;
import package::common::batch::{load_batch, locate, range};
import package::common::features::CHILD;
import package::common::identity::{identify, scheduled_age};
import package::common::slot::{ANCHOR, ANCESTRY, DRAINS, ORIGIN, POSE, REANCHORS, STORES_POSE, TRAILS, first_attribute, make_tag};
import package::common::streams::{indices, order_word};
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::{Wide, wide_less, wide_sub};
import package::level0::birth::{birth_position, birth_velocity, life_of};
import package::level0::emitter::{emitter, load_emitter};
import super::pool::{pop_slot, store_attribute, store_state};

@compute @workgroup_size(WORKGROUP_SIZE)
fn births(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let index = locate(thread.x);
    if index >= range.count {
        return;
    }
    let identity = identify(range.count - 1u - index);
    let age = scheduled_age(identity);
    // One that is dead already names slot 0, whose tag is not its own. An ancestor that is dead
    // still has children to give, and a trail may still drain, unless it never lived.
    var slot = 0u;
    if wide_less(select(age, Wide(), CHILD | DRAINS), life_of(identity)) {
        let instant = wide_sub(range.now, age);
        let item = birth_position(identity, age);
        let position = bitcast<vec3<u32>>(item - anchor_of(identity));
        slot = pop_slot();
        let velocity = bitcast<vec3<u32>>(birth_velocity(identity, age));
        store_state(range.base + slot, vec4(position, make_tag(identity.entry, instant)), vec4(velocity, instant.x));
        if CHILD | TRAILS | STORES_POSE {
            let first = first_attribute(range.base + slot, emitter.trail_points);
            if CHILD {
                store_attribute(first + ANCESTRY, vec4(bitcast<vec3<u32>>(vec3(1.0)), 0u));
            }
            if REANCHORS {
                store_attribute(first + ANCHOR, vec4(bitcast<vec3<u32>>(anchor_of(identity)), 0u));
            }
            if STORES_POSE {
                store_attribute(first + POSE, vec4(0u));
            }
            if TRAILS {
                store_attribute(first + ORIGIN, vec4(bitcast<vec3<u32>>(item), 0u));
            }
        }
    }
    atomicStore(&indices[order_word(range.base + identity.entry)], slot);
}
