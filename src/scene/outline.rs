//! The outlines of a scene's parts.
//!
//! It serves the `motes` binary, and is no part of the promised interface.
#![allow(missing_docs)]

use glam::{Quat, Vec3};

use super::curve::{bracket, vector_at};
pub use super::wire::Wire;
use super::{Collider, Emitter, Field, Key, Light, Prop, Scene, spline};
use crate::time::Time;

const LINES_IN_A_LEG: u32 = 12;

pub fn emitter(wire: &mut Wire, emitter: &Emitter, scene: &Scene, time: Time) {
    if let Some(wrap) = emitter.wrap {
        wire.cuboid(wrap.center, wrap.half_size, Quat::IDENTITY);
    }
    if let Some(domain) = scene.domain.filter(|_| emitter.matter.is_some()) {
        wire.cuboid(domain.center, domain.half_size, Quat::IDENTITY);
    }
    if let Some(target) = &emitter.target {
        target.shape.behaviour().outline(wire, target.center);
    }
    // A child's place is that of its parent's particles.
    if emitter.parent.is_some() {
        return;
    }
    let [low, high] =
        [emitter.position.min + emitter.offset.min, emitter.position.max + emitter.offset.max];
    let rest = low.midpoint(high);
    emitter.path.iter().for_each(|key| wire.cross(rest + key.value, 0.25 * wire.mark));
    for [from, to] in emitter.path.array_windows() {
        let lines = if emitter.smooth_path { LINES_IN_A_LEG } else { 1 };
        let time = |line: u32| from.time + (to.time - from.time) * line as f32 / lines as f32;
        let point = |line| rest + path_at(emitter, time(line).into());
        (0..lines).for_each(|line| wire.line(point(line), point(line + 1)));
    }
    let center = rest + path_at(emitter, scene.seconds_in_loop(time));
    if low != high {
        wire.cuboid(center, (high - low) / 2.0, Quat::IDENTITY);
    }
    match &emitter.shape {
        Some(shape) => shape.behaviour().outline(wire, center),
        None => wire.cross(center, wire.mark),
    }
    for radius in
        emitter.orbit.iter().flat_map(|orbit| [Some(orbit.radius), orbit.end_radius]).flatten()
    {
        wire.circle(center, Vec3::Z, radius.max);
        if radius.min != radius.max {
            wire.circle(center, Vec3::Z, radius.min);
        }
    }
}

fn path_at(Emitter { path, smooth_path, .. }: &Emitter, seconds: f64) -> Vec3 {
    let Some((from, to, share)) = bracket(path, seconds) else { return Vec3::ZERO };
    if !smooth_path || from == to {
        return path[from].value.lerp(path[to].value, share as f32);
    }
    path[from].value
        + spline::offset(path, from, (path[to].time - path[from].time).into(), share).as_vec3()
}

/// Adds what `draw` gives about the origin, as it is turned and placed at so many `seconds`.
fn placed(
    wire: &mut Wire,
    (center, path): (Vec3, &[Key<Vec3>]),
    degrees: Vec3,
    seconds: f64,
    draw: impl FnOnce(&mut Wire),
) {
    let first = wire.lines.len();
    draw(wire);
    let (turn, place) = (super::placement::turn(degrees), center + vector_at(path, seconds));
    wire.lines[first..].as_flattened_mut().iter_mut().for_each(|end| *end = turn * *end + place);
    path.array_windows().for_each(|[from, to]| wire.line(center + from.value, center + to.value));
}

pub fn field(wire: &mut Wire, field: &Field, scene: &Scene, time: Time) {
    let (sign, seconds) = (
        field.strength.iter().map(|key| key.value).sum::<f32>().signum(),
        scene.seconds_in_loop(time),
    );
    let degrees = if field.rotation_keys.is_empty() {
        field.rotation
    } else {
        vector_at(&field.rotation_keys, seconds)
    };
    placed(wire, (field.center, &field.center_keys), degrees, seconds, |wire| {
        wire.cross(Vec3::ZERO, 0.5 * wire.mark);
        field.kind.behaviour().outline(wire, Vec3::ZERO, sign);
    });
}

pub fn collider(wire: &mut Wire, collider: &Collider, scene: &Scene, time: Time) {
    let seconds = scene.seconds_in_loop(time);
    let degrees = vector_at(collider.turn_keys(), seconds);
    placed(wire, (collider.center, &collider.center_keys), degrees, seconds, |wire| {
        collider.solid().outline(wire, Vec3::ZERO);
    });
}

pub fn light(wire: &mut Wire, light: &Light) {
    light.kind.behaviour().outline(wire);
}

pub fn prop(wire: &mut Wire, prop: &Prop) {
    let [middle, half_size] = prop.mesh.padded_box();
    let turn = super::placement::turn(prop.rotation);
    wire.cuboid(prop.transform().transform_point3(middle), half_size * prop.scale, turn);
}
