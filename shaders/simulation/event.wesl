// A particle tells of its birth, its collisions, its flights and its death: to the host, and to its children.
//
// For the children, each chunk has a list of events, with room for all that one round can bring. `child_births.wesl`
// reads it in the same round. An event has as many of the rows below as its readers need.

import package::common::batch::range;
import package::common::features::LOCAL;
import package::common::heading::without_heading;
import package::common::placement::{carriage, in_world, way_in_world};
import package::common::random::Identity;
import package::common::slot::{
    BEARS_AT_COLLISION, BEARS_AT_DEATH, BEARS_IN_LIFE, INHERITS_COLOR, Motion, TINT, first_attribute,
};
import package::common::streams::{MOST_CHUNKS, load_attribute};
import package::common::wide::{Wide, seconds, wide_sub};
import package::emitter::birth::{birth_color, color_at};
import package::emitter::course::{HAS_TARGET, course_of, on_course};
import package::emitter::own::{ORBITS, emitter};
import super::report::{Report, report};

override REPORTS_BIRTHS: bool;
override REPORTS_COLLISIONS: bool;
override REPORTS_DEATHS: bool;
// Some child takes its colour, or the normal of its contact.
override BEQUEATHS_COLOR: bool;
override BEQUEATHS_NORMAL: bool;

const TELLS_DEATHS = BEARS_AT_DEATH | REPORTS_DEATHS;
const TELLS_COLLISIONS = BEARS_AT_COLLISION | REPORTS_COLLISIONS;

// The kinds. The first three are those of a report too.
const BIRTH = 0u;
const COLLISION = 1u;
const DEATH = 2u;
const FLIGHT = 3u;

// Its position and its entry; its velocity and the instant; its anchor, and the kind under the collision's number;
// its first ancestor's id and number.
const PLACE_ROW = 0u;
const VELOCITY_ROW = 1u;
const ANCHOR_ROW = 2u;
const LINEAGE_ROW = 3u;
// The normal or, for a flight, the acceleration and the drag.
const NORMAL_ROW = 4u;
// Its colour and its life. A flight's colour lacks its curve.
const COLOR_ROW = 5u;
// Only of a flight: its age, and the nanoseconds that it covers before and after; what keys its draws; its `Course`.
const SPAN_ROW = 6u;
const DRAWS_ROW = 7u;
const COURSE_ROWS = 8u;

struct Events {
    counts: array<atomic<u32>, MOST_CHUNKS>,
    rows: array<vec4<u32>>,
}

@group(0) @binding(9) var<storage, read_write> events: Events;

// Whom an event is about.
struct Subject {
    first: Identity,
    identity: Identity,
    life: Wide,
    // At `range.now`.
    age: Wide,
    anchor: vec3<f32>,
    slot: u32,
}

struct Moment {
    // Counted from the stored state.
    instant: u32,
    motion: Motion,
    // The velocity just before.
    before: vec3<f32>,
    normal: vec3<f32>,
}

fn event_row(vector: vec3<f32>, word: u32) -> vec4<u32> {
    return vec4(bitcast<vec3<u32>>(vector), word);
}

fn age_then(subject: Subject, moment: Moment) -> Wide {
    return wide_sub(subject.age, Wide(range.unstepped - moment.instant, 0u));
}

fn shown_then(subject: Subject, moment: Moment, velocity: vec3<f32>) -> Motion {
    let course = course_of(subject.identity, seconds(subject.life));
    let motion = Motion(moment.motion.position, without_heading(velocity));
    return on_course(motion, subject.anchor, course, seconds(age_then(subject, moment)), ORBITS, HAS_TARGET);
}

fn tell_host(kind: u32, subject: Subject, moment: Moment) {
    let ago = Wide(range.unstepped - moment.instant, 0u);
    let shown = shown_then(subject, moment, moment.before);
    var velocity = shown.velocity;
    if LOCAL {
        velocity = way_in_world(velocity + carriage(ago).slope.xyz) * range.scale;
    }
    let position = in_world(subject.anchor + shown.position, ago);
    report(Report(position, range.reporter, velocity, kind, way_in_world(moment.normal), emitter.index, wide_sub(range.now, ago), subject.identity.id), ago.x);
}

fn inherited_color(subject: Subject) -> vec3<f32> {
    if !INHERITS_COLOR {
        return vec3(1.0);
    }
    return bitcast<vec3<f32>>(load_attribute(first_attribute(subject.slot, emitter.trail_points) + TINT).xyz);
}

// Writes the rows that all events have, and returns the first.
fn begin_event(kind: u32, subject: Subject, instant: u32, motion: Motion) -> u32 {
    let first = (range.base * emitter.events_per_slot + atomicAdd(&events.counts[range.counter], 1u)) * emitter.event_rows;
    events.rows[first + PLACE_ROW] = event_row(motion.position, subject.first.entry);
    events.rows[first + VELOCITY_ROW] = event_row(motion.velocity, instant);
    events.rows[first + ANCHOR_ROW] = event_row(subject.anchor, kind);
    events.rows[first + LINEAGE_ROW] = vec4(subject.first.id, subject.first.number);
    return first;
}

fn bear_burst(kind: u32, subject: Subject, moment: Moment) {
    let first = begin_event(kind, subject, moment.instant, shown_then(subject, moment, moment.motion.velocity));
    if BEQUEATHS_NORMAL {
        events.rows[first + NORMAL_ROW] = event_row(moment.normal, 0u);
    }
    if BEQUEATHS_COLOR {
        let share = seconds(age_then(subject, moment)) / max(seconds(subject.life), 1e-9);
        events.rows[first + COLOR_ROW] = event_row(inherited_color(subject) * color_at(subject.identity, share).rgb, 0u);
    }
}

// It covers the children after so many nanoseconds `before` its instant, and up to so many `after`.
fn tell_flight(subject: Subject, flight: Moment, drag: f32, before: u32, after: u32) {
    let first = begin_event(FLIGHT, subject, flight.instant, Motion(flight.motion.position, without_heading(flight.motion.velocity)));
    let age = age_then(subject, flight);
    let left = wide_sub(subject.life, age);
    events.rows[first + NORMAL_ROW] = event_row(flight.normal, bitcast<u32>(drag));
    // None comes at its death.
    let dies = (left.y == 0u) & (left.x <= after);
    events.rows[first + SPAN_ROW] = vec4(age, before, after - u32(dies));
    if BEQUEATHS_COLOR {
        let color = inherited_color(subject) * birth_color(subject.identity).rgb;
        events.rows[first + COLOR_ROW] = event_row(color, bitcast<u32>(seconds(subject.life)));
        events.rows[first + DRAWS_ROW] = vec4(subject.identity.number, subject.identity.key);
    }
    if ORBITS | HAS_TARGET {
        let course = course_of(subject.identity, seconds(subject.life));
        events.rows[first + COURSE_ROWS] = bitcast<vec4<u32>>(course.orbit);
        events.rows[first + COURSE_ROWS + 1u] = bitcast<vec4<u32>>(course.goal);
        events.rows[first + COURSE_ROWS + 2u] = bitcast<vec4<u32>>(course.journey);
    }
}

// A stream's first child comes with its parent.
fn tell_birth(subject: Subject, motion: Motion) {
    let moment = Moment(range.unstepped - subject.age.x, motion, motion.velocity, vec3(0.0));
    if REPORTS_BIRTHS {
        tell_host(BIRTH, subject, moment);
    }
    if BEARS_IN_LIFE {
        tell_flight(subject, moment, 0.0, 1u, 0u);
    }
}

// `number` counts its collisions from 0.
fn tell_collision(subject: Subject, moment: Moment, number: u32) {
    if REPORTS_COLLISIONS {
        tell_host(COLLISION, subject, moment);
    }
    if BEARS_AT_COLLISION & (number < emitter.bearing_collisions) {
        bear_burst(COLLISION | (number << 8u), subject, moment);
    }
}

fn tell_death(subject: Subject, moment: Moment) {
    if REPORTS_DEATHS {
        tell_host(DEATH, subject, moment);
    }
    if BEARS_AT_DEATH {
        bear_burst(DEATH, subject, moment);
    }
}
