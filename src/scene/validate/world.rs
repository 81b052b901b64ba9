//! The rules for fields and colliders.

use super::{Bounds, Rules, Section, name, names_emitter};
use crate::scene::{Collider, ColliderKind, Field, FieldKind, Scene};

pub(crate) const MOST_FIELDS: usize = 12;
pub(crate) const MOST_COLLIDERS: usize = 16;

pub(super) fn check(rules: &mut Rules, scene: &Scene) {
    for (index, own) in scene.fields.iter().enumerate() {
        rules.section = Section::Field(index);
        name(rules, "fields", &own.name, scene.fields[..index].iter().map(|field| &field.name));
        only(rules, scene, own.only.as_deref());
        field(rules, own);
    }
    for (index, own) in scene.colliders.iter().enumerate() {
        rules.section = Section::Collider(index);
        let earlier = scene.colliders[..index].iter().map(|collider| &collider.name);
        name(rules, "colliders", &own.name, earlier);
        only(rules, scene, own.only.as_deref());
        collider(rules, own);
    }
}

fn only(rules: &mut Rules, scene: &Scene, names: Option<&[String]>) {
    const MOST: usize = 1000;
    let names = names.unwrap_or_default();
    rules.require(names.len() <= MOST, &["only"], "`only` is too long", "name each emitter once");
    names.iter().take(MOST).for_each(|name| names_emitter(rules, scene, "only", name));
}

fn field(rules: &mut Rules, field: &Field) {
    rules.value("center", field.center);
    let has_key = !field.strength.is_empty();
    rules.require(has_key, &["strength"], "`strength` has no key", "write a number");
    rules.curve("strength", &field.strength);
    rules.value("variation", field.variation);
    match field.kind {
        FieldKind::Attractor { softening } => rules.value("softening", softening),
        FieldKind::Vortex { axis, radius, pull } => {
            rules.value("radius", radius);
            rules.value("pull", pull);
            rules.direction("axis", axis);
        }
        FieldKind::Wind { velocity } => {
            for key in &field.strength {
                rules.within("strength", key.value, Bounds::NOT_NEGATIVE);
            }
            rules.value("velocity", velocity);
        }
        FieldKind::Tangential { axis } => rules.direction("axis", axis),
        FieldKind::Noise { size, octaves, speed } => {
            rules.value("size", size);
            rules.value("octaves", octaves);
            rules.value("speed", speed);
        }
        FieldKind::Radial | FieldKind::Wgsl(_) => {}
    }
}

fn collider(rules: &mut Rules, collider: &Collider) {
    rules.value("center", collider.center);
    rules.value("restitution", collider.restitution);
    rules.value("friction", collider.friction);
    match collider.kind {
        ColliderKind::Plane { normal } => {
            let cure = "turn its `normal` round";
            rules.require(!collider.hollow, &["hollow", "kind"], "a plane cannot be hollow", cure);
            rules.direction("normal", normal);
        }
        ColliderKind::Sphere { radius } => rules.value("radius", radius),
        ColliderKind::Box { half_size, rotation } => {
            rules.value("half_size", half_size);
            rules.value("rotation", rotation);
        }
        ColliderKind::Capsule { axis, half_length, radius } => {
            rules.value("radius", radius);
            rules.value("half_length", half_length);
            rules.direction("axis", axis);
        }
    }
}
