//! The outline of each kind of part.

use motes::glam::{EulerRot, Quat, Vec3};
use motes::scene::{Collider, ColliderKind, Emitter, Field, FieldKind, Shape};
use motes::{Scene, Time};

use super::wire::{Wire, across};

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
        Some(own) => shape(wire, own, center),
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

fn shape(wire: &mut Wire, shape: &Shape, center: Vec3) {
    match *shape {
        Shape::Sphere { radius, .. } => wire.sphere(center, radius),
        Shape::Disc { radius, normal, .. } => wire.circle(center, normal, radius),
        Shape::Box { half_size, .. } => wire.cuboid(center, half_size, Quat::IDENTITY),
        Shape::Cone { radius, height, axis, .. } => {
            wire.circle(center, axis, radius);
            for side in across(axis).into_iter().flat_map(|side| [side, -side]) {
                wire.line(center + side * radius, center + axis.normalize_or_zero() * height);
            }
        }
        Shape::Line { from, to, .. } => wire.line(center + from, center + to),
        Shape::Mesh { scale, .. } => {
            Vec3::AXES.into_iter().for_each(|axis| wire.arrow(center, axis * scale))
        }
        Shape::Image { width, .. } => {
            [0.5, -0.5].into_iter().for_each(|side| wire.arrow(center, Vec3::X * width * side))
        }
        _ => wire.cross(center, wire.mark),
    }
}

pub fn field(wire: &mut Wire, field: &Field) {
    let (center, mark) = (field.center, wire.mark);
    let sign = field.strength.iter().map(|key| key.value).sum::<f32>().signum();
    wire.cross(center, 0.5 * mark);
    match field.kind {
        FieldKind::Attractor { softening, .. } => {
            wire.sphere(center, softening);
            rays(wire, center, softening + mark, -sign);
        }
        FieldKind::Radial { .. } => rays(wire, center, mark, sign),
        FieldKind::Vortex { axis, radius, .. } => swirl(wire, center, axis * sign, radius),
        FieldKind::Tangential { axis, .. } => swirl(wire, center, axis * sign, 3.0 * mark),
        FieldKind::Wind { velocity, .. } => {
            let way = velocity.normalize_or_zero() * 5.0 * mark;
            for side in across(way).into_iter().flat_map(|side| [side, -side]) {
                wire.arrow(center + side * mark - way / 2.0, way);
            }
        }
        // Two eddies that touch.
        FieldKind::Noise { size, .. } => {
            for side in [Vec3::X, Vec3::NEG_X] {
                wire.arc(
                    center + side * size / 2.0,
                    [-side, side.cross(Vec3::Z)].map(|way| way * size / 2.0),
                    0.75,
                );
            }
        }
        _ => wire.cuboid(center, Vec3::splat(mark), Quat::IDENTITY),
    }
}

/// Arrows that point outward or, with a `sign` below 0, inward.
fn rays(wire: &mut Wire, center: Vec3, distance: f32, sign: f32) {
    for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let half = way * sign * wire.mark;
        wire.arrow(center + way * (distance + wire.mark) - half, 2.0 * half);
    }
}

fn swirl(wire: &mut Wire, center: Vec3, axis: Vec3, radius: f32) {
    let axis = axis.normalize_or_zero();
    wire.circle(center, axis, radius);
    wire.line(center - axis * radius, center + axis * radius);
    for side in across(axis).into_iter().flat_map(|side| [side, -side]) {
        wire.arrow(center + side * radius, axis.cross(side) * 2.0 * wire.mark);
    }
}

pub fn collider(wire: &mut Wire, collider: &Collider) {
    let (center, mark) = (collider.center, wire.mark);
    match collider.kind {
        ColliderKind::Plane { normal, .. } => {
            let [first, second] = across(normal).map(|way| way * 12.0 * mark);
            for share in [-1.0, -0.5, 0.0, 0.5, 1.0] {
                wire.line(center + first * share - second, center + first * share + second);
                wire.line(center + second * share - first, center + second * share + first);
            }
            wire.arrow(center, normal.normalize_or_zero() * 3.0 * mark);
        }
        ColliderKind::Sphere { radius, .. } => wire.sphere(center, radius),
        ColliderKind::Box { half_size, rotation, .. } => {
            let [x, y, z] = rotation.to_array().map(f32::to_radians);
            wire.cuboid(center, half_size, Quat::from_euler(EulerRot::XYZEx, x, y, z));
        }
        ColliderKind::Capsule { axis, half_length, radius, .. } => {
            let axis = axis.normalize_or_zero();
            for (way, side) in [axis, -axis].into_iter().zip([1.0, -1.0]) {
                let end = center + way * half_length;
                wire.circle(end, axis, radius);
                for rim in across(axis).map(|rim| rim * radius * side) {
                    wire.arc(end, [rim, way * radius], 0.5);
                    wire.line(end + rim, center - way * half_length + rim);
                }
            }
        }
        _ => wire.cross(center, mark),
    }
}
