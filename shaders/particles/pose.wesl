// How a particle is turned in space. A sprite lies in its own xy plane.

import package::common::batch::range;
import package::common::features::LOCAL;
import package::common::geometry::{NO_TURN, arc_from_y, compose, euler_turn, rotate, turn_by, undone, with_length};
import package::common::random::{ORIENTATION, TUMBLE};
import package::common::slot::{EXTRAPOLATED, STORES_POSE};
import package::emitter::birth::{birth_turn, hold_of};
import package::emitter::own::{INHERITS_NORMAL, draw, emitter};
import package::emitter::shape::shape_point;
import super::particle::Particle;
import super::view::turns_of;

// One of these.
override FACING: u32;
const CAMERA = 0u;
const FIXED = 1u;
const AXIS = 2u;
const MOTION = 3u;
const SURFACE = 4u;

override IS_MESH: bool;
override ORIENTED: bool;
override TUMBLES: bool;
override SPINS: bool;

// About a unit `axis`, by the angle that `way` has with x.
fn turn_toward(axis: vec3<f32>, way: vec2<f32>) -> vec4<f32> {
    let unit = select(with_length(vec3(way, 0.0), 1.0).xy, vec2(1.0, 0.0), all(abs(way) < vec2(1e-6)));
    let half = select(normalize(vec2(1.0 + unit.x, unit.y)), vec2(0.0, 1.0), unit.x < -0.999999);
    return vec4(axis * half.y, half.x);
}

// Takes its emitter's directions to the world's, but for a contact's.
fn instance_turn(particle: Particle) -> vec4<f32> {
    if LOCAL {
        return range.orientation;
    }
    return birth_turn(particle.identity);
}

fn contact_turn(particle: Particle) -> vec4<f32> {
    if INHERITS_NORMAL {
        return arc_from_y(particle.pose.xyz);
    }
    return NO_TURN;
}

// The direction that it faces or stands along, before `instance_turn`.
fn own_normal(particle: Particle) -> vec3<f32> {
    if FACING != SURFACE {
        return rotate(contact_turn(particle), emitter.normal);
    }
    let of_shape = with_length(shape_point(particle.identity).normal, 1.0);
    let own = select(of_shape, emitter.normal, all(of_shape == vec3(0.0)));
    return select(particle.pose.xyz, own, all(particle.pose.xyz == vec3(0.0)));
}

fn normal_of(particle: Particle) -> vec3<f32> {
    return rotate(instance_turn(particle), own_normal(particle));
}

// For a sprite that faces the camera, it counts from the camera's axes.
fn facing_turn(particle: Particle, to_eye: vec3<f32>) -> vec4<f32> {
    if FACING == CAMERA {
        return select(NO_TURN, compose(instance_turn(particle), contact_turn(particle)), IS_MESH);
    }
    if (FACING == FIXED) | (FACING == SURFACE) {
        let normal = own_normal(particle);
        // A sprite stays upright.
        let pitch = turn_toward(vec3(-1.0, 0.0, 0.0), vec2(length(normal.xz), normal.y));
        let upright = compose(turn_toward(vec3(0.0, 1.0, 0.0), normal.zx), pitch);
        return compose(instance_turn(particle), select(upright, arc_from_y(normal), IS_MESH));
    }
    let along = arc_from_y(select(normal_of(particle), with_length(particle.velocity, 1.0), FACING == MOTION));
    if IS_MESH & (FACING == MOTION) {
        return along;
    }
    return compose(along, turn_toward(vec3(0.0, 1.0, 0.0), rotate(undone(along), to_eye).zx));
}

// `to_eye` has a length of 1.
fn turn_of(particle: Particle, to_eye: vec3<f32>) -> vec4<f32> {
    var turn = facing_turn(particle, to_eye);
    if SPINS {
        turn = compose(turn, turn_by(vec3(0.0, 0.0, turns_of(particle))));
    }
    if ORIENTED {
        turn = compose(turn, euler_turn(draw(ORIENTATION, emitter.orientation, particle.identity).xyz));
    }
    if TUMBLES {
        let time = select(max(particle.age - hold_of(particle.identity), 0.0), particle.pose.w, STORES_POSE & EXTRAPOLATED);
        turn = compose(turn, turn_by(draw(TUMBLE, emitter.tumble, particle.identity).xyz * time));
    }
    return turn;
}
