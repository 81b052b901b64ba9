//! The outlines of a scene's parts, and where those stand.
//!
//! It serves the `motes` binary, and is no part of the promised interface.
#![allow(missing_docs)]

use glam::{Quat, Vec3};

use super::curve::{bracket, vector_at};
pub use super::placement::exact_turn;
pub use super::wire::Wire;
use super::{Collider, Domain, Emitter, Field, Key, Light, Prop, Scene, Shape, Target, spline};
use crate::time::Time;

const LINES_IN_A_LEG: u32 = 12;

/// Where a part is now and at each of its keys, and how it is turned now.
#[derive(Debug)]
pub struct Track {
    pub now: Vec3,
    pub keys: Vec<Vec3>,
    pub turn: Quat,
}

impl Track {
    pub fn at(now: Vec3) -> Self {
        Self { now, keys: Vec::new(), turn: Quat::IDENTITY }
    }

    pub fn of_emitter(emitter: &Emitter, seconds: f64) -> Self {
        let track = Self::new(rest(emitter), &emitter.path, Vec3::ZERO, seconds);
        let turn = emitter.shape.as_ref().map_or(Quat::IDENTITY, Shape::turn);
        Self { now: rest(emitter) + path_at(emitter, seconds), turn, ..track }
    }

    pub fn of_target(target: &Target) -> Self {
        Self { turn: target.shape.turn(), ..Self::at(target.center) }
    }

    pub fn of_field(field: &Field, seconds: f64) -> Self {
        let keys = &field.rotation_keys;
        let degrees = if keys.is_empty() { field.rotation } else { vector_at(keys, seconds) };
        Self::new(field.center, &field.center_keys, degrees, seconds)
    }

    pub fn of_collider(collider: &Collider, seconds: f64) -> Self {
        let degrees = vector_at(collider.turn_keys(), seconds);
        Self::new(collider.center, &collider.center_keys, degrees, seconds)
    }

    pub fn of_light(light: &Light) -> Self {
        let (place, radius) = light.kind.behaviour().place();
        Self::at(radius.map_or(Vec3::ZERO, |_| place))
    }

    pub fn of_prop(prop: &Prop) -> Self {
        Self::new(prop.center, &[], prop.rotation, 0.0)
    }

    fn new(center: Vec3, offsets: &[Key<Vec3>], degrees: Vec3, seconds: f64) -> Self {
        Self {
            now: center + vector_at(offsets, seconds),
            keys: offsets.iter().map(|key| center + key.value).collect(),
            turn: super::placement::turn(degrees),
        }
    }
}

/// The middle of an emitter's births, but for its path.
fn rest(Emitter { position, offset, .. }: &Emitter) -> Vec3 {
    (position.min + offset.min).midpoint(position.max + offset.max)
}

pub fn domain(wire: &mut Wire, domain: &Domain) {
    wire.cuboid(domain.center, domain.half_size, Quat::IDENTITY);
}

pub fn emitter(wire: &mut Wire, emitter: &Emitter, scene: &Scene, time: Time) {
    if let Some(wrap) = emitter.wrap {
        wire.cuboid(wrap.center, wrap.half_size, Quat::IDENTITY);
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
    let rest = rest(emitter);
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

/// Adds what `draw` gives about the origin, as `track` turns and places it.
fn placed(wire: &mut Wire, track: &Track, draw: impl FnOnce(&mut Wire)) {
    let first = wire.lines.len();
    draw(wire);
    let ends = wire.lines[first..].as_flattened_mut();
    ends.iter_mut().for_each(|end| *end = track.turn * *end + track.now);
    wire.lines.extend(track.keys.array_windows());
}

pub fn field(wire: &mut Wire, field: &Field, scene: &Scene, time: Time) {
    let sign = field.strength.iter().map(|key| key.value).sum::<f32>().signum();
    placed(wire, &Track::of_field(field, scene.seconds_in_loop(time)), |wire| {
        wire.cross(Vec3::ZERO, 0.5 * wire.mark);
        field.kind.behaviour().outline(wire, Vec3::ZERO, sign);
    });
}

pub fn collider(wire: &mut Wire, collider: &Collider, scene: &Scene, time: Time) {
    placed(wire, &Track::of_collider(collider, scene.seconds_in_loop(time)), |wire| {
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

/// After how many times its `direction` a ray first meets `prop`.
pub fn meeting(prop: &Prop, origin: Vec3, direction: Vec3) -> Option<f32> {
    let to_mesh = prop.transform().inverse();
    let (origin, direction) =
        (to_mesh.transform_point3(origin), to_mesh.transform_vector3(direction));
    let meet = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner - origin);
        let shares = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|own| own.dot(direction)));
        let along = a.dot(b.cross(c)) / shares.element_sum();
        ((shares / shares.element_sum()).cmpge(Vec3::ZERO).all() && along > 0.0).then_some(along)
    };
    prop.mesh.triangles().iter().filter_map(meet).reduce(f32::min)
}
