// A flight against one triangle.
//
// A triangle has a skin that is far thicker than rounding. With that it is a convex solid which
// overlaps its neighbours, so no crack is left between them, and a position tells which side a
// particle is on. Its own plane is tried before any other, so that a particle which slides over a flat
// mesh does not stumble on the edges.

import package::common::geometry::{rotate, undone, with_length};
import package::common::parameters::Collider;
import package::common::slot::{Motion, coast};
import package::simulation::sweep::{MOVING_COLLIDERS, material_of, sweep, time_to_plane, velocity_of};
import super::touch::{Touch, search, touches, was_pushed};

// As a share of the largest coordinate.
const SKIN = 4e-6;
// Tangent planes on the way to an edge or a corner.
const MOST_APPROACHES = 12u;
// The texels in a full row.
const GEOMETRY_WIDTH = 4096u;

// See `src/simulation/geometry.rs`.
@group(0) @binding(8) var geometry: texture_2d<u32>;

fn geometry_texel(index: u32) -> vec4<u32> {
    return textureLoad(geometry, vec2(index % GEOMETRY_WIDTH, index / GEOMETRY_WIDTH), 0);
}

// A flight in a collider's own space, and what it has met so far.
struct Flight {
    motion: Motion,
    acceleration: vec3<f32>,
    skin: f32,
    // How far its centre stays from a triangle.
    radius: f32,
    // It lies within `margin` of the straight line `chord`.
    chord: vec3<f32>,
    margin: vec3<f32>,
    is_near: bool,
    // That of the contact which ends it, if one does.
    normal: vec3<f32>,
    // The nearest triangle that it starts within the radius of, and the way from that.
    nearest: f32,
    way_out: vec3<f32>,
}

var<private> flight: Flight;

fn begin_flight(collider: Collider, has_drag: bool) {
    let back = undone(collider.rotation);
    let own_velocity = velocity_of(collider);
    let position = rotate(back, sweep.motion.position - collider.center);
    flight.motion = Motion(position, rotate(back, sweep.motion.velocity - own_velocity));
    flight.acceleration = rotate(back, sweep.acceleration - sweep.drag * own_velocity);
    let reach = length(collider.half_size);
    flight.skin = SKIN * (reach + length(collider.center));
    if MOVING_COLLIDERS {
        // What the turn bends the flight by in this space.
        let spin = length(collider.spin);
        let bend = spin * (spin * min(length(position), reach) + 2.0 * length(flight.motion.velocity));
        flight.skin += 4.0 * bend * sweep.flight * sweep.flight;
    }
    flight.radius = max(sweep.radius, flight.skin);
    flight.normal = vec3(0.0);
    flight.nearest = flight.radius;

    // From afar, a flight would round by more than the skin. It ends nearby, and the next is exact.
    let gap = length(position) - 1.5 * (reach + flight.radius);
    let away = with_length(position, 1.0);
    flight.is_near = gap < 0.5 * reach;
    let arrival = time_to_plane(gap, dot(flight.motion.velocity, away), dot(flight.acceleration, away), has_drag);
    sweep.flight = select(min(sweep.flight, arrival), sweep.flight, flight.is_near);
    // One that a triangle holds still can meet no other.
    let is_still = all(flight.motion.velocity == vec3(0.0)) & all(flight.acceleration == vec3(0.0));
    flight.is_near &= !is_still | all(touches[0].normal == vec3(0.0));

    flight.chord = coast(flight.motion, flight.acceleration, sweep.drag, has_drag, sweep.flight).position - position;
    let bulge = abs(flight.acceleration - sweep.drag * flight.motion.velocity) * (sweep.flight * sweep.flight / 8.0);
    flight.margin = bulge + (flight.radius + flight.skin);
}

fn end_flight(collider: Collider) {
    if any(flight.normal != vec3(0.0)) {
        search.touch = Touch(rotate(collider.rotation, flight.normal), material_of(collider), velocity_of(collider));
        search.time = sweep.flight;
        search.least_way = flight.skin / 16.0;
    }
    // It goes less far than to the nearest triangle, and so through no other.
    let depth = flight.radius - flight.nearest;
    if (depth > 0.25 * flight.skin) & (!was_pushed | (flight.nearest < 0.5 * flight.skin)) {
        search.push = rotate(collider.rotation, flight.way_out) * min(depth, max(0.9 * flight.nearest, flight.skin));
    }
}

fn from_edge(offset: vec3<f32>, edge: vec3<f32>) -> vec3<f32> {
    return offset - edge * saturate(dot(offset, edge) / max(dot(edge, edge), 1e-30));
}

fn shorter(first: vec3<f32>, second: vec3<f32>) -> vec3<f32> {
    return select(first, second, dot(second, second) < dot(first, first));
}

// When it comes to rest on a plane that it is `gap` above. What only grazes it by rounding goes on.
fn time_to_touch(motion: Motion, normal: vec3<f32>, gap: f32, left: f32, has_drag: bool) -> f32 {
    let rising = dot(motion.velocity, normal);
    let lift = dot(flight.acceleration, normal);
    let allowed = select(max(gap, 0.0) + flight.skin / 16.0, gap, gap > flight.skin / 8.0);
    let is_blocked = time_to_plane(allowed, rising, lift, has_drag) < left;
    return select(1e30, time_to_plane(max(gap, 0.0), rising, lift, has_drag), is_blocked);
}

fn meet_triangle(a: vec3<f32>, b: vec3<f32>, c: vec3<f32>, has_drag: bool) {
    let facing = with_length(cross(b - a, c - a), 1.0);
    let height = dot(flight.motion.position - a, facing);
    // One that was born on it takes the side that it moves to.
    let side = select(height, dot(flight.motion.velocity, facing), abs(height) < flight.skin / 8.0);
    let face = select(-facing, facing, side >= 0.0);
    let above = abs(height) - flight.radius;
    var time = select(0.0, time_to_touch(flight.motion, face, above, sweep.flight, has_drag), above > -0.25 * flight.skin);

    var approaches = 0u;
    // It has two exits, like the loop of the flights in `emitter/life.wesl`.
    while time <= sweep.flight {
        let motion = coast(flight.motion, flight.acceleration, sweep.drag, has_drag, time);
        let p = motion.position;
        let sides = vec3(dot(cross(b - a, p - a), facing), dot(cross(c - b, p - b), facing), dot(cross(a - c, p - c), facing));
        let is_over = all(sides >= vec3(0.0)) & any(sides > vec3(0.0));
        let arm = shorter(shorter(from_edge(p - a, b - a), from_edge(p - b, c - b)), from_edge(p - c, a - c));
        let distance = select(length(arm), dot(p - a, face), is_over);
        let gap = distance - flight.radius;
        let is_touching = gap <= flight.skin / 8.0;
        let is_on_face = (min(above, dot(p - a, face) - flight.radius) > -0.25 * flight.skin) & is_touching;
        let is_flat = is_over | is_on_face | (distance < flight.skin / 8.0);
        let normal = select(arm / max(distance, 1e-30), face, is_flat);
        if (time == 0.0) & (distance < flight.nearest) {
            flight.nearest = distance;
            flight.way_out = normal;
        }
        // A flight that its plane has ended needs no second look.
        let wait = select(time_to_touch(motion, normal, gap, sweep.flight - time, has_drag), 0.0, is_on_face);
        time += wait;
        approaches++;
        let is_in_time = time <= sweep.flight;
        let ends_flight = is_in_time & (is_touching | (approaches == MOST_APPROACHES));
        if ends_flight {
            sweep.flight = time;
            flight.normal = select(vec3(0.0), normal, is_touching);
        }
        if ends_flight | !is_in_time {
            break;
        }
    }
}
