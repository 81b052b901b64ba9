// Runs every slot through several ticks with its state in registers, and frees the dead.
// A survivor touches no atomic.
//
// The hot loops of all stages test at the end of their bodies. With the test at the top, or in a
// `continuing` block, a compiler that masks lanes runs the body once more for nothing. But
// Mesa 22 spoils a value that leaves such a loop, unless all lanes leave together.

import package::common::anchor::anchor_of;
import package::common::batch::{batch, first_item_of, load_batch, locate, range};
import package::common::features::CHILD;
import package::common::identity::back_of;
import package::common::slot::{ANCHOR, Motion, OWNS_ANCHOR, first_attribute, integrate, stored_age, tagged_entry};
import package::common::streams::{load_attribute, load_position, load_velocity};
import package::common::threads::{ITEMS_PER_THREAD, WORKGROUP_SIZE};
import package::common::wide::{wide_less, wide_saturate, wide_sub};
import package::emitter::birth::{acceleration_of, descendant, drag_on, life_of, time_in_motion};
import package::emitter::driven::{adopt_keys, adopt_living_rows, recall};
import package::emitter::own::{DRAG, emitter, load_emitter};
import super::event::{Moment, Subject, TELLS_DEATHS, tell_death};
import super::interval::{Tick, interval, next_tick};
import super::pool::{high_water, push_slots, store_state};

@compute @workgroup_size(WORKGROUP_SIZE)
fn step_slots(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let first = locate(first_item_of(thread.x));
    adopt_living_rows();
    var end = range.items;
    if CHILD {
        // Only the GPU knows how many of a child's slots are in use.
        end = min(end, high_water());
    }
    let apart = batch.lanes;
    var dead = 0u;
    if !CHILD | (first < end) {
        var turn = 0u;
        loop {
            dead |= u32(step_slot(first + turn * apart, end)) << turn;
            turn++;
            if turn == ITEMS_PER_THREAD {
                break;
            }
        }
    }
    if dead != 0u {
        push_slots(first, apart, dead);
        if TELLS_DEATHS {
            var left = dead;
            loop {
                lay_to_rest(range.base + first + firstTrailingBit(left) * apart);
                left &= left - 1u;
                if left == 0u {
                    break;
                }
            }
        }
    }
}

struct Stored {
    subject: Subject,
    motion: Motion,
    tags: vec2<u32>,
}

fn load_stored(slot: u32) -> Stored {
    let position = load_position(slot);
    let velocity = load_velocity(slot);
    let first = recall(back_of(tagged_entry(max(position.w, 1u))), slot);
    let identity = descendant(first);
    let age = stored_age(identity, position.w, velocity.w);
    adopt_keys(age);
    var motion = Motion(bitcast<vec3<f32>>(position.xyz), bitcast<vec3<f32>>(velocity.xyz));
    var anchor = anchor_of(first);
    if OWNS_ANCHOR {
        anchor = bitcast<vec3<f32>>(load_attribute(first_attribute(slot, emitter.trail_points) + ANCHOR).xyz);
    } else {
        motion.position += range.shift;
    }
    return Stored(Subject(first, identity, life_of(identity), age, anchor, slot), motion, vec2(position.w, velocity.w));
}

// Returns whether a particle died. One whose death is to be told is left as it was.
fn step_slot(item: u32, end: u32) -> bool {
    let stored = load_stored(range.base + min(item, max(end, 1u) - 1u));
    let is_used = (item < end) & (stored.tags.x != 0u);
    let died = !wide_less(stored.subject.age, stored.subject.life);
    let motion = run_ticks(stored, interval().length, interval().substeps);
    if is_used & !(TELLS_DEATHS & died) {
        let tagged = vec4(bitcast<vec3<u32>>(motion.position), select(stored.tags.x, 0u, died));
        store_state(stored.subject.slot, tagged, vec4(bitcast<vec3<u32>>(motion.velocity), stored.tags.y));
    }
    return is_used & died;
}

// Runs it up to its death, which may lie in the tick after the step's last.
fn lay_to_rest(slot: u32) {
    let stored = load_stored(slot);
    let instant = range.unstepped - wide_sub(stored.subject.age, stored.subject.life).x;
    let motion = run_ticks(stored, instant, interval().substeps + 1u);
    tell_death(stored.subject, Moment(instant, motion, motion.velocity, vec3(0.0)));
    store_state(slot, vec4(0u), vec4(0u));
}

fn run_ticks(stored: Stored, end: u32, substeps: u32) -> Motion {
    let identity = stored.subject.identity;
    let acceleration = acceleration_of(identity);
    let drag = drag_on(identity);
    var motion = stored.motion;
    // A newborn waits out the ticks before it moves as steps of no length.
    var reached = range.unstepped - min(wide_saturate(time_in_motion(identity, stored.subject.age)), range.unstepped);
    var tick = Tick(interval().first_tick, interval().tick_rounding);
    var substep = 0u;
    loop {
        let until = max(min(tick.end, end), reached);
        motion = integrate(motion, acceleration, drag, DRAG, until - reached);
        reached = until;
        substep++;
        if substep == substeps {
            break;
        }
        tick = next_tick(tick);
    }
    return motion;
}
