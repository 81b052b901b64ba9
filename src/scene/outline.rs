//! The outlines of a scene's parts.
//!
//! It serves the `motes` binary, and is no part of the promised interface.
#![allow(missing_docs)]

use glam::{Quat, Vec3};

pub use super::wire::Wire;
use super::{Collider, Emitter, Field, Scene};
use crate::time::Time;

pub fn emitter(wire: &mut Wire, emitter: &Emitter, scene: &Scene, time: Time) {
    if let Some(wrap) = emitter.wrap {
        wire.cuboid(wrap.center, wrap.half_size, Quat::IDENTITY);
    }
    // A child's place is that of its parent's particles.
    if emitter.parent.is_some() {
        return;
    }
    let [low, high] =
        [emitter.position.min + emitter.offset.min, emitter.position.max + emitter.offset.max];
    let rest = low.midpoint(high);
    for (index, key) in emitter.path.iter().enumerate() {
        wire.cross(rest + key.value, 0.25 * wire.mark);
        wire.line(rest + emitter.path[index.saturating_sub(1)].value, rest + key.value);
    }
    let center = rest + path_at(emitter, scene, time);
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

/// A path is keyed, eased and looped as a camera's eye is.
fn path_at(emitter: &Emitter, scene: &Scene, time: Time) -> Vec3 {
    let mut keyed = Scene::default();
    (keyed.camera.eye, keyed.loop_period) = (Vec3::ZERO, scene.loop_period);
    keyed.camera_keys.eye.clone_from(&emitter.path);
    keyed.camera_at(time).eye
}

pub fn field(wire: &mut Wire, field: &Field) {
    let sign = field.strength.iter().map(|key| key.value).sum::<f32>().signum();
    wire.cross(field.center, 0.5 * wire.mark);
    field.kind.behaviour().outline(wire, field.center, sign);
}

pub fn collider(wire: &mut Wire, collider: &Collider) {
    collider.kind.behaviour().outline(wire, collider.center);
}
