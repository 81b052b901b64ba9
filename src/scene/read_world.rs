//! Reads a `[[field]]` and a `[[collider]]`.

use glam::Vec3;

use super::table::{FromField, Table};
use super::{Collider, ColliderKind, Field, FieldKind, ForceCode};
use crate::error::InputError;

type Result<T> = std::result::Result<T, InputError>;
/// Each kind's name and its own keys.
type Kinds<const N: usize> = [(&'static str, &'static [&'static str]); N];

/// The keys of every kind come first.
#[rustfmt::skip]
pub(super) const FIELD_KEYS: &[&str] = &[
    "kind", "name", "center", "only", "strength", "variation",
    "softening", "axis", "radius", "pull", "velocity", "size", "octaves", "speed", "code",
];
#[rustfmt::skip]
pub(super) const COLLIDER_KEYS: &[&str] = &[
    "kind", "name", "center", "only", "restitution", "friction", "kill",
    "normal", "radius", "half_size", "rotation", "axis", "half_length", "hollow",
];
const FIELDS: Kinds<7> = [
    ("attractor", &["softening"]),
    ("vortex", &["axis", "radius", "pull"]),
    ("wind", &["velocity"]),
    ("radial", &[]),
    ("tangential", &["axis"]),
    ("noise", &["size", "octaves", "speed"]),
    ("wgsl", &["code"]),
];
const COLLIDERS: Kinds<4> = [
    ("plane", &["normal"]),
    ("sphere", &["radius", "hollow"]),
    ("box", &["half_size", "rotation", "hollow"]),
    ("capsule", &["axis", "half_length", "radius", "hollow"]),
];

/// The table's kind, once it is known to have only that kind's keys and the `common` ones.
fn kind<const N: usize>(
    table: &Table<'_>,
    kinds: Kinds<N>,
    common: &[&str],
) -> Result<&'static str> {
    let field = table.required("kind", &format!("kind = \"{}\"", kinds[0].0))?;
    let (name, keys) = field.choice(&kinds.map(|kind| (kind.0, kind)))?;
    table.allow_only(&format!("the kind \"{name}\""), &[keys, common]).map(|()| name)
}

pub(super) fn field(table: &Table<'_>) -> Result<Field> {
    let axis = || table.get_or("axis", Vec3::Y);
    let kind = match kind(table, FIELDS, &FIELD_KEYS[..6])? {
        "attractor" => FieldKind::Attractor { softening: table.get_or("softening", 0.01)? },
        "vortex" => FieldKind::Vortex {
            axis: axis()?,
            radius: table.get_or("radius", 1.0)?,
            pull: table.get_or("pull", 0.0)?,
        },
        "wind" => FieldKind::Wind { velocity: table.require("velocity", "velocity = [1, 0, 0]")? },
        "radial" => FieldKind::Radial,
        "tangential" => FieldKind::Tangential { axis: axis()? },
        "noise" => FieldKind::Noise {
            size: table.get_or("size", 1.0)?,
            octaves: table.get_or("octaves", 1)?,
            speed: table.get_or("speed", 0.0)?,
        },
        _ => {
            let code = table.required(
                "code",
                "code = 'fn force(p: Probe) -> vec3<f32> { return -p.position; }'",
            )?;
            let source = String::from_field(code)?;
            let place = |(error, offset)| code.place_within(error, &source, offset);
            FieldKind::Wgsl(ForceCode::compile(&source).map_err(place)?)
        }
    };
    let mut field = Field::new(kind, 1.0);
    match table.field("strength") {
        Some(keys) if keys.holds_tables() => field.strength = FromField::from_field(keys)?,
        _ => table.set("strength", &mut field.strength[0].value)?,
    }
    table.set("name", &mut field.name)?;
    table.set("center", &mut field.center)?;
    table.set("variation", &mut field.variation)?;
    field.only = table.get("only")?;
    Ok(field)
}

pub(super) fn collider(table: &Table<'_>) -> Result<Collider> {
    let radius = || table.require("radius", "radius = 1");
    let mut collider = Collider::new(match kind(table, COLLIDERS, &COLLIDER_KEYS[..7])? {
        "plane" => ColliderKind::Plane { normal: table.get_or("normal", Vec3::Y)? },
        "sphere" => ColliderKind::Sphere { radius: radius()? },
        "box" => ColliderKind::Box {
            half_size: table.require("half_size", "half_size = [1, 1, 1]")?,
            rotation: table.get_or("rotation", Vec3::ZERO)?,
        },
        _ => ColliderKind::Capsule {
            axis: table.get_or("axis", Vec3::Y)?,
            half_length: table.require("half_length", "half_length = 1")?,
            radius: radius()?,
        },
    });
    table.set("name", &mut collider.name)?;
    table.set("center", &mut collider.center)?;
    table.set("hollow", &mut collider.hollow)?;
    table.set("restitution", &mut collider.restitution)?;
    table.set("friction", &mut collider.friction)?;
    table.set("kill", &mut collider.kill)?;
    collider.only = table.get("only")?;
    Ok(collider)
}
