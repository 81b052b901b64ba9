//! Reads an `[[emitter]]`.

use glam::{Vec3, Vec4};

use super::files::Files;
use super::table::{Field, FromField, Table, choices};
use super::{
    Births, Blend, Column, Emitter, Event, FadeUnit, Flipbook, Mesh, Orbit, Order, Parent, Pixels,
    Points, Shape, SizeUnit, Space, Sprite, Trail, Wrap, text,
};
use crate::error::InputError;

type Result<T> = std::result::Result<T, InputError>;

#[rustfmt::skip]
pub(super) const KEYS: &[&str] = &[
    "name", "every", "count", "rate", "points", "start", "stop", "capacity", "rate_over_distance",
    "replay", "parent", "on", "max_events", "inherit_velocity", "inherit_color", "space",
    "position", "offset", "path", "velocity", "speed", "angle", "orbit", "outward", "spread", "hold", "hold_sweep",
    "force", "force_from_velocity", "drag", "collision_radius", "wrap",
    "life", "fade", "fade_in", "fade_unit", "size", "size_unit", "size_over_life", "color",
    "color_over_life", "opacity_over_life", "intensity", "rotation", "spin", "end_rotation", "stretch",
    "sprite", "mipmaps", "flipbook", "trail", "blend", "order",
];
const SHAPES: [(&str, &[&str]); 7] = [
    ("sphere", &["radius", "hollow"]),
    ("disc", &["radius", "normal", "hollow"]),
    ("box", &["half_size", "hollow"]),
    ("cone", &["radius", "height", "axis", "hollow"]),
    ("line", &["from", "to"]),
    ("mesh", &["file", "scale"]),
    ("image", &["file", "width", "each"]),
];
const BESIDE_THE_SCENE: &str = "its path starts from the scene file's folder";

choices!(Blend: "alpha" => Alpha, "add" => Add, "premultiplied" => Premultiplied);
choices!(Order: "birth" => Birth, "depth" => Depth, "none" => None);
choices!(Space: "world" => World, "local" => Local);
choices!(FadeUnit: "seconds" => Seconds, "life" => Life);
choices!(SizeUnit: "pixels" => Pixels, "world" => World);
choices!(Event: "death" => Death, "collision" => Collision, "life" => Life);

pub(super) fn emitter(table: &Table<'_>, files: Files<'_>) -> Result<Emitter> {
    let name: String = table.get("name")?.unwrap_or_default();
    let mut emitter = Emitter::new(name, Births::Host);
    motion(table, files, &mut emitter)?;
    births(table, files, &mut emitter)?;
    look(table, files, &mut emitter)?;
    Ok(emitter)
}

fn births(table: &Table<'_>, files: Files<'_>, emitter: &mut Emitter) -> Result<()> {
    emitter.births = schedule(table, files, emitter.shape.as_ref())?;
    table.set("start", &mut emitter.start)?;
    emitter.stop = table.get("stop")?;
    emitter.capacity = table.get("capacity")?;
    table.set("rate_over_distance", &mut emitter.rate_over_distance)?;
    table.set("replay", &mut emitter.replay)?;
    if table.field("parent").or(table.field("on")).is_some() {
        let usual =
            if matches!(emitter.births, Births::Rate(_)) { Event::Life } else { Event::Death };
        let name = table.require("parent", "parent = \"sparks\"")?;
        emitter.parent = Some(Parent { name, on: table.get_or("on", usual)? });
    }
    emitter.max_events = table.get("max_events")?;
    match &emitter.births {
        Births::Points(points) if points.get(0, Column::Life, 0).is_some() => {
            table.set("life", &mut emitter.life)
        }
        _ => table.require("life", "life = 2").map(|life| emitter.life = life),
    }
}

fn schedule(table: &Table<'_>, files: Files<'_>, shape: Option<&Shape>) -> Result<Births> {
    let mut kinds =
        ["count", "rate", "points"].into_iter().filter(|key| table.field(key).is_some());
    let first = kinds.next();
    if let (Some(first), Some(second)) = (first, kinds.next()) {
        let problem = format!("an emitter cannot have both `{first}` and `{second}`");
        return Err(table.error_at(second, problem, "keep one, or make two emitters"));
    }
    let one_each = match shape {
        Some(Shape::Image { pixels, each: true, .. }) if first.is_none() => Some(pixels.count()),
        _ => None,
    };
    let every = table.get("every")?;
    if let Some(count) = table.get("count")?.or(one_each) {
        return Ok(Births::Bursts { count, every });
    }
    if every.is_some() {
        let cure = "add a `count` for each burst, or remove `every`";
        return Err(table.error_at(
            "every",
            "`every` repeats bursts, and there is no `count`",
            cure,
        ));
    }
    if let Some(field) = table.field("points") {
        return Ok(Births::Points(files.read(
            field,
            BESIDE_THE_SCENE,
            Points::LARGEST_FILE,
            Points::decode,
        )?));
    }
    let rate = table.get("rate")?.or(table.field("rate_over_distance").map(|_| 0.0));
    Ok(rate.map_or(Births::Host, Births::Rate))
}

fn motion(table: &Table<'_>, files: Files<'_>, emitter: &mut Emitter) -> Result<()> {
    match table.field("position").filter(|field| field.has("shape")) {
        Some(field) => {
            let (center, shape) = shape(field, files)?;
            (emitter.position, emitter.shape) = (center.into(), Some(shape));
        }
        None => table.set("position", &mut emitter.position)?,
    }
    table.set("space", &mut emitter.space)?;
    table.set("offset", &mut emitter.offset)?;
    table.set("path", &mut emitter.path)?;
    table.set("velocity", &mut emitter.velocity)?;
    emitter.speed = table.get("speed")?;
    table.set("angle", &mut emitter.angle)?;
    emitter.orbit = table.get("orbit")?;
    table.set("outward", &mut emitter.outward)?;
    table.set("spread", &mut emitter.spread)?;
    table.set("inherit_velocity", &mut emitter.inherit_velocity)?;
    table.set("hold", &mut emitter.hold)?;
    table.set("hold_sweep", &mut emitter.hold_sweep)?;
    table.set("force", &mut emitter.force)?;
    table.set("force_from_velocity", &mut emitter.force_from_velocity)?;
    table.set("drag", &mut emitter.drag)?;
    table.set("collision_radius", &mut emitter.collision_radius)?;
    emitter.wrap = table.get("wrap")?;
    Ok(())
}

/// A shape and its centre.
fn shape(field: Field<'_>, files: Files<'_>) -> Result<(Vec3, Shape)> {
    let common = ["shape", "center"];
    let all: Vec<&str> =
        SHAPES.iter().flat_map(|(_, keys)| *keys).chain(&common).copied().collect();
    let table = field.table(&all)?;
    let (name, keys) = table
        .required("shape", "shape = \"sphere\"")?
        .choice(&SHAPES.map(|entry| (entry.0, entry)))?;
    table.allow_only(&format!("the shape \"{name}\""), &[keys, &common])?;
    let (hollow, radius) =
        (table.get_or("hollow", false)?, || table.require("radius", "radius = 1"));
    let shape = match name {
        "sphere" => Shape::Sphere { radius: radius()?, hollow },
        "disc" => {
            Shape::Disc { radius: radius()?, normal: table.get_or("normal", Vec3::Y)?, hollow }
        }
        "box" => {
            Shape::Box { half_size: table.require("half_size", "half_size = [1, 1, 1]")?, hollow }
        }
        "cone" => Shape::Cone {
            radius: radius()?,
            height: table.require("height", "height = 1")?,
            axis: table.get_or("axis", Vec3::Y)?,
            hollow,
        },
        "line" => Shape::Line {
            from: table.require("from", "from = [-1, 0, 0]")?,
            to: table.require("to", "to = [1, 0, 0]")?,
        },
        "mesh" => Shape::Mesh {
            mesh: files.read(
                table.required("file", "file = \"teapot.obj\"")?,
                BESIDE_THE_SCENE,
                Mesh::LARGEST_FILE,
                Mesh::decode,
            )?,
            scale: table.get_or("scale", 1.0)?,
        },
        _ => {
            let decode = |bytes: &[u8]| Pixels::checked(&Sprite::decode(bytes)?);
            Shape::Image {
                pixels: files.read(
                    table.required("file", "file = \"logo.png\"")?,
                    BESIDE_THE_SCENE,
                    Sprite::LARGEST_FILE,
                    decode,
                )?,
                width: table.get_or("width", 1.0)?,
                each: table.get_or("each", false)?,
            }
        }
    };
    Ok((table.get_or("center", Vec3::ZERO)?, shape))
}

fn look(table: &Table<'_>, files: Files<'_>, emitter: &mut Emitter) -> Result<()> {
    table.set("fade", &mut emitter.fade)?;
    table.set("fade_in", &mut emitter.fade_in)?;
    table.set("fade_unit", &mut emitter.fade_unit)?;
    table.set("size", &mut emitter.size)?;
    table.set("size_unit", &mut emitter.size_unit)?;
    table.set("size_over_life", &mut emitter.size_over_life)?;
    match table.field("color").filter(|field| field.has("gradient")) {
        Some(field) => {
            let table = field.table(&["gradient", "per"])?;
            table.set("gradient", &mut emitter.gradient)?;
            emitter.color = Vec4::ONE.into();
            table.set("per", &mut emitter.color.per)?;
        }
        None => table.set("color", &mut emitter.color)?,
    }
    table.set("color_over_life", &mut emitter.color_over_life)?;
    table.set("opacity_over_life", &mut emitter.opacity_over_life)?;
    table.set("inherit_color", &mut emitter.inherit_color)?;
    table.set("intensity", &mut emitter.intensity)?;
    table.set("rotation", &mut emitter.rotation)?;
    table.set("spin", &mut emitter.spin)?;
    emitter.end_rotation = table.get("end_rotation")?;
    table.set("stretch", &mut emitter.stretch)?;
    if let Some(field) = table.field("sprite") {
        emitter.sprite = sprite(field, files)?;
    }
    emitter.mipmaps = table.get("mipmaps")?;
    emitter.flipbook = table.get("flipbook")?;
    emitter.trail = table.get("trail")?;
    table.set("blend", &mut emitter.blend)?;
    table.set("order", &mut emitter.order)
}

fn sprite(field: Field<'_>, files: Files<'_>) -> Result<Sprite> {
    let name = String::from_field(field)?;
    if let Some(sprite) = Sprite::built_in(&name) {
        return Ok(sprite);
    }
    let advice = text::suggest(&name, &Sprite::BUILT_IN);
    files.read(
        field,
        &format!("name a PNG beside the scene, or a built-in sprite; {advice}"),
        Sprite::LARGEST_FILE,
        Sprite::decode,
    )
}

impl FromField for Orbit {
    fn from_field(field: Field<'_>) -> Result<Self> {
        let table = field.table(&["radius", "end_radius", "angle", "speed"])?;
        let mut orbit = Self::new(1.0, 0.0);
        orbit.radius = table.require("radius", "radius = 1")?;
        orbit.end_radius = table.get("end_radius")?;
        table.set("angle", &mut orbit.angle)?;
        table.set("speed", &mut orbit.speed)?;
        Ok(orbit)
    }
}

impl FromField for Wrap {
    fn from_field(field: Field<'_>) -> Result<Self> {
        let table = field.table(&["center", "half_size"])?;
        Ok(Self::new(
            table.get_or("center", Vec3::ZERO)?,
            table.require("half_size", "half_size = [5, 0, 5]")?,
        ))
    }
}

impl FromField for Flipbook {
    fn from_field(field: Field<'_>) -> Result<Self> {
        let table = field.table(&["columns", "rows", "frames", "fps", "blend", "random_start"])?;
        let mut flipbook = Self::new(table.get_or("columns", 1)?, table.get_or("rows", 1)?);
        table.set("frames", &mut flipbook.frames)?;
        flipbook.fps = table.get("fps")?;
        table.set("blend", &mut flipbook.blend)?;
        table.set("random_start", &mut flipbook.random_start)?;
        Ok(flipbook)
    }
}

impl FromField for Trail {
    fn from_field(field: Field<'_>) -> Result<Self> {
        let table = field.table(&["length", "segments", "width"])?;
        let mut trail = Self::new(table.require("length", "trail = { length = 0.5 }")?);
        table.set("segments", &mut trail.segments)?;
        table.set("width", &mut trail.width)?;
        Ok(trail)
    }
}
