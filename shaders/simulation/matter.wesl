// A tick of matter. `begin_tick` takes each particle's fields, and counts it on the grid. Each `substep` then takes
// its velocity from the grid, moves it, and gives the grid its momentum and its stress. `travel.wesl` ends the tick.
//
// Walls and colliders stop the particles themselves, by the sweep that every emitter has, so nothing leaks. The way that a
// particle was kept from going is a spring, whose force is how the others feel the wall. Coulomb's law in that sweep
// then gives static friction too. Marking the nodes inside a collider would be off by half a cell, and blind to thin walls.
//
// Of a slot's attributes:
// - PULL is its acceleration in a substep and, after the tick, its mean one in the world's units with a 1;
// - SPAN is its first substep and the end of its last, its share of a particle, and the instant at which it was killed;
// - SPRING is that spring or the normal that killed it, and its strain;
// - AFFINE is the gradient of its velocity between ticks, and STRESS its shear.

import package::common::batch::{load_batch, locate, range};
import package::common::features::{PLANAR, SHEARS};
import package::common::geometry::with_length;
import package::common::identity::back_of;
import package::common::slot::{
    AFFINE, BEARS_AT_COLLISION, COLLISIONS, POSE, PULL, SPAN, SPRING, STORES_POSE, STRESS, coast, first_attribute, tagged_entry,
};
import package::common::streams::{load_attribute, load_position, load_velocity};
import package::common::threads::WORKGROUP_SIZE;
import package::common::wide::nanoseconds;
import package::emitter::birth::{acceleration_of, drag_on, hold_of, life_of};
import package::emitter::driven::{adopt_keys, adopt_living_rows, recall};
import package::emitter::life::{COLLIDES, HAS_DRAG, move_under, pull_during, within_domain};
import package::emitter::own::{emitter, load_emitter};
import super::event::{Subject, event_row};
import super::field::Pull;
import super::grid::{grid, list_blocks, load_grid};
import super::interval::interval;
import super::pool::{store_attribute, store_position, store_velocity};
import super::slot_state::{instant_of, load_slot_state, state};
import super::substance::{Shear, as_matrix, pressure_at, sheared, strained};
import super::sweep::{SHORTEST_HOP, shortened};
import super::transfer::{Flow, Stencil, count_particle, gather, particles_in_cell, scatter, stencil_at};
import super::world::keep_few;

// In a fuller cell each particle counts for less, so that no sum can overflow.
const MOST_IN_A_CELL = 16.0;
// In cells and substeps. Only what a host has pushed too hard gets there.
const FASTEST = 0.5;
const STEEPEST = 0.25;
// With these, a lone particle does not bounce.
const WALL_STIFFNESS = 0.4;
const WALL_DAMPING = 0.6;

struct Parcel {
    subject: Subject,
    attributes: u32,
    // 0 if there is none.
    tag: u32,
}

fn open_parcel(thread: vec3<u32>) -> Parcel {
    load_batch();
    load_emitter();
    load_grid(thread);
    let item = locate(thread.x);
    adopt_living_rows();
    keep_few();
    let slot = range.base + min(item, range.items - 1u);
    let attributes = first_attribute(slot, emitter.trail_points);
    let position = load_position(slot);
    let identity = recall(back_of(tagged_entry(max(position.w, 1u))), slot);
    load_slot_state(slot, attributes, position, identity);
    adopt_keys(state.age);
    let subject = Subject(identity, identity, life_of(identity), state.age, state.anchor, slot);
    return Parcel(subject, attributes, select(0u, position.w, item < range.items));
}

fn flattened(vector: vec3<f32>) -> vec3<f32> {
    return vec3(vector.xy, select(vector.z, 0.0, PLANAR));
}

fn limited(vector: vec3<f32>, most: f32) -> vec3<f32> {
    return clamp(vector, vec3(-most), vec3(most));
}

fn own_stencil() -> Stencil {
    return stencil_at(flattened((state.motion.position - (emitter.domain_low - state.anchor)) / emitter.cell + 0.25));
}

fn floats_of(row: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(load_attribute(row));
}

fn store_floats(row: u32, vector: vec3<f32>, number: f32) {
    store_attribute(row, bitcast<vec4<u32>>(vec4(vector, number)));
}

// The instant at which a substep begins.
fn instant_at(number: u32) -> u32 {
    return min(u32(f32(number) * grid.seconds * 1e9), interval().length);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn begin_tick(@builtin(global_invocation_id) thread: vec3<u32>) {
    let parcel = open_parcel(thread);
    if parcel.tag == 0u {
        return;
    }
    let identity = parcel.subject.identity;
    let end = select(min(instant_of(parcel.subject.life), interval().length), 0u, state.killed_at > 0.0);
    let start = min(instant_of(nanoseconds(hold_of(identity))), end);
    // A nanosecond of rounding must not cost it a substep.
    let substeps = vec2<f32>(vec2(start, end)) * (f32(grid.substeps) / f32(interval().length));
    let span = vec2(u32(ceil(substeps.x - 1e-3)), u32(substeps.y + 1e-3));
    store_attribute(parcel.attributes + SPAN, vec4(span, 0u, 0u));
    if span.x >= span.y {
        return;
    }
    state.motion.position = within_domain(state.motion.position);
    store_position(parcel.subject.slot, event_row(state.motion.position, parcel.tag));

    let pull = pull_during(Pull(acceleration_of(identity), drag_on(identity)), parcel.subject, start, end);
    var acceleration = pull.acceleration;
    if HAS_DRAG {
        let duration = f32(end - start) * 1e-9;
        acceleration = (coast(state.motion, pull.acceleration, pull.drag, true, duration).velocity - state.motion.velocity) / duration;
    }
    store_floats(parcel.attributes + PULL, flattened(acceleration) * (grid.seconds * grid.seconds / emitter.cell), 0.0);
    let stencil = own_stencil();
    count_particle(stencil);
    list_blocks(stencil.corner);
}

// Moves it by as much of `wanted` as the walls and the colliders let it, in the substep that ends with `number`. Returns the rest.
fn advect(wanted: vec3<f32>, number: u32, subject: Subject) -> vec3<f32> {
    let here = state.motion.position;
    let room = mat2x3(emitter.domain_low - state.anchor - here, emitter.domain_high - state.anchor - here) * (1.0 / emitter.cell);
    let inside = clamp(wanted, room[0], room[1]);
    let along = select(vec3(0.0), inside, inside == wanted);
    let way = inside - along + shortened(along, emitter.wall_friction * distance(wanted, inside));
    var rest = select(wanted - way, vec3(0.0), all(inside == wanted));
    if COLLIDES {
        let start = instant_at(number - 1u);
        let end = max(instant_at(number), start + 1u);
        let duration = f32(i32(end - start)) * 1e-9;
        let velocity = way * (emitter.cell / duration);
        state.motion.velocity = velocity;
        move_under(Pull(), start, end, subject, false);
        // Being pushed out of a collider is no part of it.
        let denied = way - (state.motion.position - here) / emitter.cell;
        rest += with_length(denied, min(length(denied), distance(velocity, state.motion.velocity) * (duration / emitter.cell)));
    } else {
        state.motion.position += way * emitter.cell;
    }
    state.motion.position = within_domain(state.motion.position);
    return limited(flattened(rest), FASTEST);
}

// A particle keeps a quarter of a cell from what it touches. Friction acts over there, or the wall would seem half a cell nearer.
fn way_to_wall(flow: Flow, spring: vec3<f32>) -> vec3<f32> {
    return select(with_length(flow.outward, 0.25 * saturate(2.0 * length(flow.outward))), vec3(0.0), all(spring == vec3(0.0)));
}

// The share of the matter about a particle that walls leave room for. Of colliders, it knows only those that it touches.
fn openness(spring: vec3<f32>) -> f32 {
    let place = state.motion.position + state.anchor;
    let distances = mat2x3(place - emitter.domain_low, emitter.domain_high - place) * (1.0 / emitter.cell);
    let low = flattened(saturate(0.886 - distances[0] / 2.2));
    let high = flattened(saturate(0.886 - distances[1] / 2.2));
    let shares = 1.0 - 0.5 * (low * low * low + high * high * high);
    return min(shares.x * shares.y * shares.z, select(0.652, 1.0, all(spring == vec3(0.0))));
}

// Leaves what the next tick, and those who read it, need.
fn end_tick(parcel: Parcel, flow: Flow, substeps: u32) {
    let before = load_velocity(parcel.subject.slot);
    let velocity = flow.velocity * (emitter.cell / grid.seconds);
    store_velocity(parcel.subject.slot, event_row(velocity, before.w));
    store_floats(parcel.attributes + PULL, (velocity - bitcast<vec3<f32>>(before.xyz)) / (f32(substeps) * grid.seconds), 1.0);
    store_floats(parcel.attributes + AFFINE, flow.gradient[0], flow.divergence);
    store_floats(parcel.attributes + AFFINE + 1u, flow.gradient[1], 0.0);
    store_floats(parcel.attributes + AFFINE + 2u, flow.gradient[2], 0.0);
    if STORES_POSE {
        store_floats(parcel.attributes + POSE, flow.outward, 0.0);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn substep(@builtin(global_invocation_id) thread: vec3<u32>) {
    let parcel = open_parcel(thread);
    let number = grid.number - 1u;
    var span = load_attribute(parcel.attributes + SPAN);
    if (parcel.tag == 0u) | (span.x >= span.y) | (number > span.y) {
        return;
    }
    if number == 0u {
        span.z = bitcast<u32>(min(MOST_IN_A_CELL / max(particles_in_cell(own_stencil()), 1.0), 1.0));
        store_attribute(parcel.attributes + SPAN, span);
    }
    if number < span.x {
        return;
    }
    let pull = floats_of(parcel.attributes + PULL).xyz;
    let kept = floats_of(parcel.attributes + SPRING);
    var spring = kept.xyz;
    var strain = kept.w;
    var shear: Shear;
    if SHEARS {
        shear = Shear(floats_of(parcel.attributes + STRESS).xyz, floats_of(parcel.attributes + STRESS + 1u).xyz);
    }
    var own: Flow;
    var arm = vec3(0.0);
    if number == span.x {
        own.velocity = flattened(state.motion.velocity) * (grid.seconds / emitter.cell);
        let first = parcel.attributes + AFFINE;
        own.gradient = mat3x3(floats_of(first).xyz, floats_of(first + 1u).xyz, floats_of(first + 2u).xyz);
        own.divergence = floats_of(first).w;
    } else {
        own = gather(own_stencil());
        own.velocity = limited(own.velocity, FASTEST);
        strain = strained(strain, own, openness(spring));
        if SHEARS {
            shear = sheared(shear, own.gradient, pressure_at(strain, own.divergence));
            store_floats(parcel.attributes + STRESS, shear.normal, 0.0);
            store_floats(parcel.attributes + STRESS + 1u, shear.across, 0.0);
        }
        let falling = length(pull) * (emitter.cell / (grid.seconds * grid.seconds));
        state.gentlest_hit = select(1e30, max(falling * SHORTEST_HOP, 0.01 * emitter.cell / grid.seconds), all(spring == vec3(0.0)));
        state.end = 0xffffffffu;
        arm = way_to_wall(own, spring);
        spring = advect(own.velocity + own.gradient * arm + spring, number, parcel.subject);
        if COLLIDES & (state.end != 0xffffffffu) {
            span = vec4(span.x, number, span.z, max(state.end, 1u));
            spring = state.contact;
            store_attribute(parcel.attributes + SPAN, span);
        }
        store_position(parcel.subject.slot, event_row(state.motion.position, parcel.tag));
        store_floats(parcel.attributes + SPRING, spring, strain);
        if BEARS_AT_COLLISION {
            store_attribute(parcel.attributes + COLLISIONS, vec4(state.collisions));
        }
    }
    if number == span.y {
        end_tick(parcel, own, span.y - span.x);
        return;
    }
    let damping = select(WALL_DAMPING * (spring - kept.xyz), vec3(0.0), all(spring == vec3(0.0)));
    let push = -WALL_STIFFNESS * spring - damping;
    let velocity = limited(own.velocity + pull + push, FASTEST);
    let gradient = own.gradient + 4.0 * (mat3x3(push * arm.x, push * arm.y, push * arm.z) - as_matrix(shear));
    let stencil = own_stencil();
    let bounded_gradient = mat3x3(limited(gradient[0], STEEPEST), limited(gradient[1], STEEPEST), limited(gradient[2], STEEPEST));
    scatter(stencil, velocity, bounded_gradient, pressure_at(strain, own.divergence), emitter.density, bitcast<f32>(span.z));
    list_blocks(stencil.corner);
}
