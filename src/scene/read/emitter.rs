//! Reads an `[[emitter]]`. What cannot be read keeps its default.

use glam::Vec3;

use super::files::Reader;
use super::table::{Field, Table};
use super::values::FromField;
use crate::scene::{
    Births, Column, Emitter, Event, Flipbook, Orbit, Parent, Shape, Sprite, Trail, Wrap, format,
};

pub(super) fn read(table: &Table<'_>, files: &mut Reader<'_>) -> Emitter {
    let name: String = table.get("name").unwrap_or_default();
    let mut emitter = Emitter::new(name, Births::Host);
    table.set("mute", &mut emitter.mute);
    motion(table, files, &mut emitter);
    births(table, files, &mut emitter);
    look(table, files, &mut emitter);
    emitter
}

fn births(table: &Table<'_>, files: &mut Reader<'_>, emitter: &mut Emitter) {
    emitter.births = schedule(table, files, emitter.shape.as_ref()).unwrap_or(Births::Host);
    table.set("start", &mut emitter.start);
    emitter.stop = table.get("stop");
    emitter.capacity = table.get("capacity");
    table.set("rate_over_distance", &mut emitter.rate_over_distance);
    table.set("replay", &mut emitter.replay);
    if table.has("parent") || table.has("on") {
        let usual =
            if matches!(emitter.births, Births::Rate(_)) { Event::Life } else { Event::Death };
        let on = table.get("on").unwrap_or(usual);
        emitter.parent = table.require("parent").map(|name| Parent { name, on });
    }
    emitter.max_events = table.get("max_events");
    let may_list_lives = match &emitter.births {
        Births::Points(points) => points.has(Column::Life),
        _ => table.has("points"),
    };
    let life = if may_list_lives { table.get("life") } else { table.require("life") };
    emitter.life = life.unwrap_or(emitter.life);
}

fn schedule(table: &Table<'_>, files: &mut Reader<'_>, shape: Option<&Shape>) -> Option<Births> {
    let mut kinds =
        ["count", "rate", "points"].into_iter().filter(|key| table.field(key).is_some());
    let first = kinds.next();
    if let (Some(first), Some(second)) = (first, kinds.next()) {
        let problem = format!("an emitter cannot have both `{first}` and `{second}`");
        table.fault(second, problem, "keep one, or make two emitters");
    }
    let one_each = match shape {
        Some(Shape::Image { pixels, each: true, .. }) if first.is_none() => Some(pixels.count()),
        _ => None,
    };
    let every = table.get("every");
    if table.has("count") || one_each.is_some() {
        return Some(Births::Bursts { count: table.get("count").or(one_each)?, every });
    }
    if every.is_some()
        && !table.field("position").is_some_and(|field| field.has("each") && shape.is_none())
    {
        let cure = "add a `count` for each burst, or remove `every`";
        table.fault("every", "`every` repeats bursts, and there is no `count`", cure);
    }
    if let Some(field) = table.field("points") {
        return files.read(field, &[]).map(Births::Points);
    }
    table.get("rate").or(table.field("rate_over_distance").map(|_| 0.0)).map(Births::Rate)
}

fn motion(table: &Table<'_>, files: &mut Reader<'_>, emitter: &mut Emitter) {
    match table.field("position").filter(|field| field.has("shape")) {
        Some(field) => {
            if let Some((table, name)) = field.variant(&format::SHAPE) {
                table.set("center", &mut emitter.position);
                emitter.shape = shape(&table, name, files);
            }
        }
        None => table.set("position", &mut emitter.position),
    }
    table.set("space", &mut emitter.space);
    table.set("offset", &mut emitter.offset);
    if let Some(short) = emitter.far_offset() {
        let written = table.field("offset").and_then(Field::elements).unwrap_or_default();
        let written: Vec<f64> = written.into_iter().filter_map(f64::from_field).collect();
        emitter.written_offset =
            <[f64; 3]>::try_from(written).ok().map(Into::into).filter(|&exact| exact != short);
    }
    table.set("path", &mut emitter.path);
    table.set("velocity", &mut emitter.velocity);
    emitter.speed = table.get("speed");
    table.set("angle", &mut emitter.angle);
    emitter.orbit = table.get("orbit");
    table.set("outward", &mut emitter.outward);
    table.set("spread", &mut emitter.spread);
    table.set("inherit_velocity", &mut emitter.inherit_velocity);
    table.set("hold", &mut emitter.hold);
    table.set("hold_sweep", &mut emitter.hold_sweep);
    table.set("force", &mut emitter.force);
    table.set("force_from_velocity", &mut emitter.force_from_velocity);
    table.set("drag", &mut emitter.drag);
    table.set("collision_radius", &mut emitter.collision_radius);
    emitter.wrap = table.get("wrap");
}

fn shape(table: &Table<'_>, name: &str, files: &mut Reader<'_>) -> Option<Shape> {
    let hollow = table.get("hollow").unwrap_or(false);
    let length = |key| table.require(key).unwrap_or(1.0);
    let vector = |key| table.require(key).unwrap_or(Vec3::ONE);
    let way = |key| table.get(key).unwrap_or(Vec3::Y);
    Some(match name {
        "sphere" => Shape::Sphere { radius: length("radius"), hollow },
        "disc" => Shape::Disc { radius: length("radius"), normal: way("normal"), hollow },
        "box" => Shape::Box { half_size: vector("half_size"), hollow },
        "cone" => Shape::Cone {
            radius: length("radius"),
            height: length("height"),
            axis: way("axis"),
            hollow,
        },
        "line" => Shape::Line { from: vector("from"), to: vector("to") },
        "mesh" => Shape::Mesh {
            scale: table.get("scale").unwrap_or(1.0),
            mesh: files.read(table.required("file")?, &[])?,
        },
        _ => Shape::Image {
            width: table.get("width").unwrap_or(1.0),
            each: table.get("each").unwrap_or(false),
            pixels: files.read(table.required("file")?, &[])?,
        },
    })
}

fn look(table: &Table<'_>, files: &mut Reader<'_>, emitter: &mut Emitter) {
    table.set("fade", &mut emitter.fade);
    table.set("fade_in", &mut emitter.fade_in);
    table.set("fade_unit", &mut emitter.fade_unit);
    table.set("size", &mut emitter.size);
    table.set("size_unit", &mut emitter.size_unit);
    table.set("size_over_life", &mut emitter.size_over_life);
    let gradient = table.field("color").filter(|field| field.has("gradient"));
    match gradient.and_then(|field| field.table(format::GRADIENT)) {
        Some(table) => {
            table.set("gradient", &mut emitter.gradient);
            table.set("tint", &mut emitter.color);
            table.set("per", &mut emitter.color.per);
        }
        None => table.set("color", &mut emitter.color),
    }
    table.set("color_over_life", &mut emitter.color_over_life);
    table.set("opacity_over_life", &mut emitter.opacity_over_life);
    table.set("inherit_color", &mut emitter.inherit_color);
    table.set("intensity", &mut emitter.intensity);
    table.set("rotation", &mut emitter.rotation);
    emitter.end_rotation = table.get("end_rotation");
    table.set("spin", &mut emitter.spin);
    table.set("stretch", &mut emitter.stretch);
    if let Some(sprite) = table.field("sprite").and_then(|field| sprite(field, files)) {
        emitter.sprite = sprite;
    }
    emitter.mipmaps = table.get("mipmaps");
    emitter.flipbook = table.get("flipbook");
    emitter.trail = table.get("trail");
    table.set("blend", &mut emitter.blend);
    table.set("order", &mut emitter.order);
}

fn sprite(field: Field<'_>, files: &mut Reader<'_>) -> Option<Sprite> {
    Sprite::built_in(&String::from_field(field)?).or_else(|| files.read(field, &Sprite::BUILT_IN))
}

impl FromField for Orbit {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let (table, mut orbit) = (field.table(format::ORBIT)?, Self::new(1.0, 0.0));
        orbit.radius = table.require("radius").unwrap_or(orbit.radius);
        orbit.end_radius = table.get("end_radius");
        table.set("angle", &mut orbit.angle);
        table.set("speed", &mut orbit.speed);
        Some(orbit)
    }
}

impl FromField for Wrap {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let table = field.table(format::WRAP)?;
        Some(Self::new(table.get("center").unwrap_or(Vec3::ZERO), table.require("half_size")?))
    }
}

impl FromField for Flipbook {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let table = field.table(format::FLIPBOOK)?;
        let mut flipbook =
            Self::new(table.get("columns").unwrap_or(1), table.get("rows").unwrap_or(1));
        table.set("frames", &mut flipbook.frames);
        flipbook.fps = table.get("fps");
        table.set("blend", &mut flipbook.blend);
        table.set("random_start", &mut flipbook.random_start);
        Some(flipbook)
    }
}

impl FromField for Trail {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let table = field.table(format::TRAIL)?;
        let mut trail = Self::new(table.require("length").unwrap_or(1.0));
        table.set("segments", &mut trail.segments);
        table.set("width", &mut trail.width);
        Some(trail)
    }
}
