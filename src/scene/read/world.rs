//! Reads a `[[field]]` and a `[[collider]]`. What cannot be read gets a stand-in that is valid.

use glam::Vec3;

use super::keys_or;
use super::table::Table;
use super::values::FromField;
use crate::scene::{Collider, ColliderKind, Field, FieldKind, ForceCode, format};

pub(super) fn field(table: Table<'_>) -> (Table<'_>, Field) {
    let (table, name) = table.variant(&format::FIELD);
    let kind = name.and_then(|name| field_kind(&table, name));
    let mut field = Field::new(kind.unwrap_or(FieldKind::Radial), 1.0);
    let keys = keys_or(&table, "strength", &mut field.strength[0].value);
    if !keys.is_empty() {
        field.strength = keys;
    }
    table.set("name", &mut field.name);
    table.set("mute", &mut field.mute);
    table.set("center", &mut field.center);
    table.set("variation", &mut field.variation);
    field.only = table.get("only");
    (table, field)
}

fn field_kind(table: &Table<'_>, name: &str) -> Option<FieldKind> {
    let axis = || table.get("axis").unwrap_or(Vec3::Y);
    Some(match name {
        "attractor" => FieldKind::Attractor { softening: table.get("softening").unwrap_or(0.01) },
        "vortex" => FieldKind::Vortex {
            axis: axis(),
            radius: table.get("radius").unwrap_or(1.0),
            pull: table.get("pull").unwrap_or(0.0),
        },
        "wind" => FieldKind::Wind { velocity: table.require("velocity").unwrap_or(Vec3::X) },
        "radial" => FieldKind::Radial,
        "tangential" => FieldKind::Tangential { axis: axis() },
        "noise" => FieldKind::Noise {
            size: table.get("size").unwrap_or(1.0),
            octaves: table.get("octaves").unwrap_or(1),
            speed: table.get("speed").unwrap_or(0.0),
        },
        _ => {
            let code = table.required("code")?;
            let source = String::from_field(code)?;
            match ForceCode::compile(&source) {
                Ok(code) => FieldKind::Wgsl(code),
                Err((error, offset)) => code.within(&source, offset).fault(error)?,
            }
        }
    })
}

pub(super) fn collider(table: Table<'_>) -> (Table<'_>, Collider) {
    let (table, name) = table.variant(&format::COLLIDER);
    let radius = || table.require("radius").unwrap_or(1.0);
    let mut collider = Collider::new(match name {
        Some("plane") => ColliderKind::Plane { normal: table.get("normal").unwrap_or(Vec3::Y) },
        Some("sphere") => ColliderKind::Sphere { radius: radius() },
        Some("box") => ColliderKind::Box {
            half_size: table.require("half_size").unwrap_or(Vec3::ONE),
            rotation: table.get("rotation").unwrap_or(Vec3::ZERO),
        },
        Some(_) => ColliderKind::Capsule {
            axis: table.get("axis").unwrap_or(Vec3::Y),
            half_length: table.require("half_length").unwrap_or(1.0),
            radius: radius(),
        },
        None => ColliderKind::Sphere { radius: 1.0 },
    });
    table.set("name", &mut collider.name);
    table.set("mute", &mut collider.mute);
    table.set("center", &mut collider.center);
    if name != Some("plane") {
        table.set("hollow", &mut collider.hollow);
    }
    table.set("restitution", &mut collider.restitution);
    table.set("friction", &mut collider.friction);
    table.set("kill", &mut collider.kill);
    collider.only = table.get("only");
    (table, collider)
}
