// Runs every slot through several ticks with its state in registers, and frees the dead.
// A survivor touches no atomic.
//
// The hot loops of all stages test at the end of their bodies. With the test at the top, or in a
// `continuing` block, a compiler that masks lanes runs the body once more for nothing. But
// Mesa 22 spoils a value that leaves such a loop, unless all lanes leave together.

import package::common::batch::{batch, first_item_of, load_batch, locate, range};
import package::common::identity::{back_of, identify};
import package::common::slot::{Motion, integrate, stored_age, tagged_entry};
import package::common::streams::{load_position, load_velocity};
import package::common::threads::{ITEMS_PER_THREAD, WORKGROUP_SIZE};
import package::common::wide::{wide_less, wide_saturate};
import package::level0::birth::{drag_on, force_on, life_of, time_in_motion};
import package::level0::emitter::{DRAG, load_emitter};
import super::interval::{Tick, interval, next_tick};
import super::pool::{push_slots, store_state};

@compute @workgroup_size(WORKGROUP_SIZE)
fn step_slots(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let first = locate(first_item_of(thread.x));
    var dead = 0u;
    var turn = 0u;
    loop {
        dead |= u32(step_slot(first + turn * batch.lanes)) << turn;
        turn++;
        if turn == ITEMS_PER_THREAD {
            break;
        }
    }
    if dead != 0u {
        push_slots(first, dead);
    }
}

// Returns whether a particle died.
fn step_slot(item: u32) -> bool {
    let slot = range.base + min(item, range.items - 1u);
    let position = load_position(slot);
    let velocity = load_velocity(slot);
    let is_used = (item < range.items) & (position.w != 0u);
    let identity = identify(back_of(tagged_entry(max(position.w, 1u))));
    let age = stored_age(identity, position.w, velocity.w);
    let died = !wide_less(age, life_of(identity));
    let stored = Motion(bitcast<vec3<f32>>(position.xyz) + range.shift, bitcast<vec3<f32>>(velocity.xyz));
    let in_motion = wide_saturate(time_in_motion(identity, age));
    let motion = run_ticks(stored, force_on(identity) + range.gravity, drag_on(identity), in_motion);
    if is_used {
        let tagged = vec4(bitcast<vec3<u32>>(motion.position), select(position.w, 0u, died));
        store_state(slot, tagged, vec4(bitcast<vec3<u32>>(motion.velocity), velocity.w));
    }
    return is_used & died;
}

fn run_ticks(stored: Motion, acceleration: vec3<f32>, drag: f32, in_motion: u32) -> Motion {
    var motion = stored;
    // A newborn waits out the ticks before it moves as steps of no length.
    var reached = range.unstepped - min(in_motion, range.unstepped);
    var tick = Tick(interval().first_tick, interval().tick_rounding);
    var substep = 0u;
    loop {
        let until = max(min(tick.end, interval().length), reached);
        motion = integrate(motion, acceleration, drag, DRAG, until - reached);
        reached = until;
        substep++;
        if substep == interval().substeps {
            break;
        }
        tick = next_tick(tick);
    }
    return motion;
}
