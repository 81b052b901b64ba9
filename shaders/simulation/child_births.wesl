// Makes children from the events of one of their parent's chunks. Only the GPU knows how many those are, so each
// thread goes on until it has passed the last.

import package::common::batch::{load_batch, locate, range, stage_words};
import package::common::geometry::{arc_from_y, rotate};
import package::common::identity::identify;
import package::common::random::{COLOR_KEYS, Identity};
import package::common::slot::{
    ANCHOR, HAS_LINEAGE, INHERITS_COLOR, LINEAGE, Motion, OWNS_ANCHOR, REANCHORS, STORES_POSE, TINT, coast, wraps_in,
};
import package::common::streams::{MOST_CHUNKS, indices, order_word};
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::{Wide, is_negative, seconds, wide_add, wide_less, wide_sub};
import package::emitter::birth::{birth_position, birth_velocity, descendant, life_of};
import package::emitter::course::{Course, on_course};
import package::emitter::curve::along;
import package::emitter::driven::{adopt_edition, adopt_keys};
import package::emitter::own::{INHERITS_NORMAL, emitter, load_emitter};
import super::event::{
    ANCHOR_ROW, COLOR_ROW, COURSE_ROWS, DRAWS_ROW, FLIGHT, LINEAGE_ROW, NORMAL_ROW, PLACE_ROW, SPAN_ROW, Subject, VELOCITY_ROW, event_row,
};
import super::making::{be_born, needs_slot, store_in_slot};
import super::pool::take_slot;
import super::slot_state::bounded;
import super::stream::{age_at_child, children_by};
import super::world::world;

// The kind of event that it is born of.
override BORN_OF: u32;
override PARENT_DRAGS: bool;
override PARENT_ORBITS: bool;
override PARENT_HAS_TARGET: bool;
override PARENT_COLOR_CURVE: bool;

// The parent's chunk, and how it lies against the range.
struct ParentChunk {
    first_event: u32,
    counter: u32,
    entries: u32,
    // The parents that have children in the range: the first one's entry, their number, and the place in the range of
    // the first one's first child, which may lie before it.
    first_entry: u32,
    parents: u32,
    first_child: u32,
    // 1 if the events are of a tick that has yet to end, so that the slots are only lent.
    is_provisional: u32,
    keeps_dead: u32,
}

struct ParentEvents {
    counts: array<u32, MOST_CHUNKS>,
    rows: array<vec4<u32>>,
}

@group(2) @binding(0) var<storage, read> parent_events: ParentEvents;

fn parent_chunk() -> ParentChunk {
    let first = stage_words[0];
    let second = stage_words[1];
    return ParentChunk(first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w);
}

fn floats_at(row: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(parent_events.rows[row]);
}

// The parent at the instant of one child, and that child's place among its siblings.
struct ParentState {
    is_due: bool,
    place: u32,
    instant: u32,
    motion: Motion,
    normal: vec3<f32>,
    color: vec3<f32>,
}

fn of_burst(event: u32, nth: u32, motion: Motion, instant: u32, kind: u32) -> ParentState {
    let place = (kind >> 8u) * emitter.burst_count + nth;
    var parent_state = ParentState(place < emitter.children_per_parent, place, instant, motion, vec3(0.0), vec3(1.0));
    if INHERITS_NORMAL | STORES_POSE {
        parent_state.normal = floats_at(event + NORMAL_ROW).xyz;
    }
    if INHERITS_COLOR {
        parent_state.color = floats_at(event + COLOR_ROW).rgb;
    }
    return parent_state;
}

fn of_flight(event: u32, nth: u32, start: Motion, instant: u32, anchor: vec3<f32>) -> ParentState {
    let span = parent_events.rows[event + SPAN_ROW];
    let since = wide_sub(span.xy, Wide(span.z, 0u));
    let place = select(children_by(emitter.child_period, since), 0u, is_negative(since)) + nth;
    let age = age_at_child(emitter.child_period, place);
    let flown = i32(wide_sub(age, span.xy).x);
    // `after` is -1 for one that is held until its death.
    let end = wide_add(span.xy, Wide(span.w, select(0u, 0xffffffffu, i32(span.w) < 0)));
    let is_due = (place < emitter.children_per_parent) & !wide_less(end, age);

    let pull = floats_at(event + NORMAL_ROW);
    var motion = coast(start, pull.xyz, pull.w, PARENT_DRAGS, f32(max(flown, 0)) * 1e-9);
    motion = wrapped(motion, anchor);
    if PARENT_ORBITS | PARENT_HAS_TARGET {
        let course = Course(floats_at(event + COURSE_ROWS), floats_at(event + COURSE_ROWS + 1u), floats_at(event + COURSE_ROWS + 2u));
        motion = on_course(motion, anchor, course, seconds(age), PARENT_ORBITS, PARENT_HAS_TARGET);
    }
    var color = vec4(1.0);
    if INHERITS_COLOR {
        color = floats_at(event + COLOR_ROW);
    }
    if PARENT_COLOR_CURVE {
        let draws = parent_events.rows[event + DRAWS_ROW];
        var parent: Identity;
        parent.number = draws.xy;
        parent.key = draws.zw;
        color *= along(emitter.parent_color_curve, seconds(age) / max(color.w, 1e-9), COLOR_KEYS, parent);
    }
    return ParentState(is_due, place, instant + u32(flown), motion, vec3(0.0), color.rgb);
}

fn wrapped(motion: Motion, anchor: vec3<f32>) -> Motion {
    let offset = motion.position + (anchor - (emitter.parent_wrap_center + world.wrap_offset.xyz));
    return Motion(motion.position - wraps_in(offset, emitter.parent_wrap_half_size), motion.velocity);
}

// The `nth` child of the event whose rows start at `event`, if it has one in the range.
fn bear(event: u32, nth: u32) {
    let place = parent_events.rows[event + PLACE_ROW];
    let velocity = parent_events.rows[event + VELOCITY_ROW];
    let home = parent_events.rows[event + ANCHOR_ROW];
    let motion = Motion(bitcast<vec3<f32>>(place.xyz), bitcast<vec3<f32>>(velocity.xyz));
    var anchor = bitcast<vec3<f32>>(home.xyz);
    var parent_state: ParentState;
    if BORN_OF == FLIGHT {
        parent_state = of_flight(event, nth, motion, velocity.w, anchor);
    } else {
        parent_state = of_burst(event, nth, wrapped(motion, anchor), velocity.w, home.w);
    }
    let parent = place.w - parent_chunk().first_entry + select(0u, parent_chunk().entries, place.w < parent_chunk().first_entry);
    let index = parent * emitter.children_per_parent + parent_state.place + parent_chunk().first_child;
    let is_ours = ((home.w & 0xffu) == BORN_OF) & parent_state.is_due & (parent < parent_chunk().parents) & (index < range.count);

    var first = identify(range.count - 1u - index);
    let lineage = parent_events.rows[event + LINEAGE_ROW];
    first.id = lineage.xy;
    first.number = lineage.zw;
    let identity = descendant(first);
    let age = Wide(range.unstepped - parent_state.instant, 0u);
    adopt_keys(age);
    let life = life_of(identity);
    if !(is_ours & needs_slot(age, life, parent_chunk().keeps_dead)) {
        return;
    }
    var own = Motion(birth_position(identity, age), birth_velocity(identity, age));
    if INHERITS_NORMAL {
        let upright = arc_from_y(parent_state.normal);
        own = Motion(rotate(upright, own.position), rotate(upright, own.velocity));
    }
    own.position = bounded(parent_state.motion.position + own.position, vec3(0.0));
    own.velocity = bounded(own.velocity + emitter.inherit_velocity * parent_state.motion.velocity, vec3(0.0));
    if REANCHORS {
        anchor += own.position;
        own.position = vec3(0.0);
    } else if !OWNS_ANCHOR {
        own.position += anchor - range.anchor;
        anchor = range.anchor;
    }

    let slot = take_slot(parent_chunk().is_provisional == 1u);
    if INHERITS_COLOR {
        store_in_slot(range.base + slot, TINT, event_row(parent_state.color, 0u));
    }
    if OWNS_ANCHOR {
        store_in_slot(range.base + slot, ANCHOR, event_row(anchor, 0u));
    }
    if HAS_LINEAGE {
        store_in_slot(range.base + slot, LINEAGE, lineage);
    }
    atomicStore(&indices[order_word(first.entry)], slot);
    be_born(Subject(first, identity, life, age, anchor, range.base + slot), own, parent_state.normal);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn child_births(@builtin(global_invocation_id) thread: vec3<u32>) {
    load_batch();
    load_emitter();
    let item = locate(thread.x);
    adopt_edition();
    let count = select(0u, parent_events.counts[parent_chunk().counter], item < range.items);
    let stride = vec2(range.items / emitter.fan_out, range.items % emitter.fan_out);
    // The event, and the child of it.
    var at = vec2(item / emitter.fan_out, item % emitter.fan_out);
    // The test at the end spares a software driver a turn; see `emitter/life.wesl`.
    while at.x < count {
        bear((parent_chunk().first_event + at.x) * emitter.parent_event_rows, at.y);
        at += stride;
        at = select(at, vec2(at.x + 1u, at.y - emitter.fan_out), at.y >= emitter.fan_out);
        if at.x >= count {
            break;
        }
    }
}
