//! From the text of a scene file to a validated [`Scene`].

use glam::Vec4;

use super::files::Files;
use super::table::{Field, FromField, Table, choices};
use super::validate::{self, Section};
use super::{
    Births, Blend, Camera, Column, Ease, Emitter, FadeUnit, Key, Order, Points, Projection, Scene,
    Space, Sprite, text,
};
use super::{CameraKeys, Hdr, hdr};
use crate::error::InputError;

type Result<T> = std::result::Result<T, InputError>;

/// The newest version of the file format that this code reads.
const FORMAT: u64 = 1;

const SCENE_KEYS: &[&str] = &["format", "seed", "tick_rate", "camera", "world", "hdr", "emitter"];
const WORLD_KEYS: &[&str] = &["gravity", "background"];
const CAMERA_KEYS: &[&str] =
    &["projection", "eye", "target", "up", "fov", "height", "near", "far", "reference_height"];
const EMITTER_KEYS: &[&str] = &[
    "name",
    "every",
    "count",
    "rate",
    "points",
    "start",
    "stop",
    "capacity",
    "rate_over_distance",
    "space",
    "inherit_velocity",
    "replay",
    "position",
    "offset",
    "velocity",
    "speed",
    "force",
    "force_from_velocity",
    "life",
    "fade",
    "fade_unit",
    "size",
    "size_unit",
    "size_over_life",
    "color",
    "sprite",
    "blend",
    "order",
];

choices!(Projection: "perspective" => Perspective, "orthographic" => Orthographic, "clip" => Clip);
choices!(Blend: "alpha" => Alpha, "add" => Add, "premultiplied" => Premultiplied);
choices!(Order: "birth" => Birth, "none" => None);
choices!(Space: "world" => World, "local" => Local);
choices!(FadeUnit: "seconds" => Seconds, "life" => Life);
choices!(Ease: "linear" => Linear, "in" => In, "out" => Out, "in-out" => InOut);

/// Reads `source`, and the `files` that it names.
pub(super) fn scene(source: &str, files: Files<'_>) -> Result<Scene> {
    let document = toml_edit::Document::parse(source).map_err(|error| {
        let cure = "a scene file is TOML: `key = value` lines under headings such as [[emitter]]";
        InputError::new(error.message().trim(), cure)
            .at(source, error.span().map_or(0, |span| span.start))
    })?;
    check_format(source, document.as_table())?;
    let root = Table::new(source, 0, document.as_table(), SCENE_KEYS)?;
    let camera = root.field("camera").map(|field| field.table(CAMERA_KEYS)).transpose()?;
    let world = root.field("world").map(|field| field.table(WORLD_KEYS)).transpose()?;
    let hdr = root.field("hdr").map(|field| field.table(hdr::KEYS)).transpose()?;
    let emitters = match root.field("emitter") {
        Some(field) => field.tables(EMITTER_KEYS, "[[emitter]]")?,
        None => Vec::new(),
    };

    let mut scene = Scene::default();
    root.set("seed", &mut scene.seed)?;
    if let Some(tick_rate) = root.get::<u64>("tick_rate")? {
        scene.tick_rate = tick_rate.try_into().unwrap_or(u32::MAX);
    }
    if let Some(table) = &camera {
        scene.camera = read_camera(table)?;
        scene.camera_keys = CameraKeys::read(table, &mut scene.camera)?;
    }
    scene.hdr = hdr.as_ref().map(Hdr::read).transpose()?;
    if let Some(table) = &world {
        table.set("gravity", &mut scene.gravity)?;
        scene.background = table.get::<Vec4>("background")?.unwrap_or_default().truncate();
    }
    scene.emitters =
        emitters.iter().map(|table| read_emitter(table, files)).collect::<Result<_>>()?;

    validate::scene(&scene).map_err(|fault| {
        let table = match fault.section {
            Section::Root => None,
            Section::Camera => camera.as_ref(),
            Section::World => world.as_ref(),
            Section::Hdr => hdr.as_ref(),
            Section::Emitter(index) => emitters.get(index),
        };
        fault.error.at(source, table.unwrap_or(&root).offset_of(fault.key))
    })?;
    Ok(scene)
}

/// Comes before all else, because a newer format's keys would otherwise be reported as unknown.
fn check_format(source: &str, root: &toml_edit::Table) -> Result<()> {
    let present: Vec<&str> = root.iter().map(|(key, _)| key).collect();
    let root = Table::new(source, 0, root, &present)?;
    match root.get::<u64>("format")? {
        None | Some(1..=FORMAT) => Ok(()),
        Some(format) => Err(root.error_at(
            "format",
            format!("this version of Motes reads format {FORMAT}, not {format}"),
            format!("update Motes, or write `format = {FORMAT}`"),
        )),
    }
}

fn read_camera(table: &Table<'_>) -> Result<Camera> {
    let mut camera = Camera::default();
    table.set("projection", &mut camera.projection)?;
    table.set("up", &mut camera.up)?;
    table.set("near", &mut camera.near)?;
    table.set("far", &mut camera.far)?;
    camera.reference_height = table.get("reference_height")?;
    if camera.projection == Projection::Orthographic && table.field("height").is_none() {
        camera.height = table.require("height", "height = 2")?;
    }
    Ok(camera)
}

fn read_emitter(table: &Table<'_>, files: Files<'_>) -> Result<Emitter> {
    let name: String = table.get("name")?.unwrap_or_default();
    let mut emitter = Emitter::new(name, read_births(table, files)?);
    table.set("start", &mut emitter.start)?;
    emitter.stop = table.get("stop")?;
    emitter.capacity = table.get("capacity")?;
    table.set("rate_over_distance", &mut emitter.rate_over_distance)?;
    table.set("space", &mut emitter.space)?;
    table.set("inherit_velocity", &mut emitter.inherit_velocity)?;
    table.set("replay", &mut emitter.replay)?;
    table.set("position", &mut emitter.position)?;
    table.set("offset", &mut emitter.offset)?;
    table.set("velocity", &mut emitter.velocity)?;
    emitter.speed = table.get("speed")?;
    table.set("force", &mut emitter.force)?;
    table.set("force_from_velocity", &mut emitter.force_from_velocity)?;
    match &emitter.births {
        Births::Points(points) if points.get(0, Column::Life, 0).is_some() => {
            table.set("life", &mut emitter.life)?
        }
        _ => emitter.life = table.require("life", "life = 2")?,
    }
    table.set("fade", &mut emitter.fade)?;
    table.set("fade_unit", &mut emitter.fade_unit)?;
    table.set("size", &mut emitter.size)?;
    if let Some(field) = table.field("size_unit") {
        field.choice(&[("pixels", ())])?;
    }
    if let Some(field) = table.field("size_over_life") {
        emitter.size_over_life = read_curve(field)?;
    }
    table.set("color", &mut emitter.color)?;
    if let Some(field) = table.field("sprite") {
        emitter.sprite = read_sprite(field, files)?;
    }
    table.set("blend", &mut emitter.blend)?;
    table.set("order", &mut emitter.order)?;
    Ok(emitter)
}

fn read_births(table: &Table<'_>, files: Files<'_>) -> Result<Births> {
    let mut kinds =
        ["count", "rate", "points"].into_iter().filter(|key| table.field(key).is_some());
    if let (Some(first), Some(second)) = (kinds.next(), kinds.next()) {
        let problem = format!("an emitter cannot have both `{first}` and `{second}`");
        return Err(table.error_at(second, problem, "keep one, or make two emitters"));
    }
    let every = table.get("every")?;
    if let Some(count) = table.get("count")? {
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
        let cure = "its path starts from the scene file's folder";
        return Ok(Births::Points(files.read(field, cure, Points::decode)?));
    }
    let rate = table.get("rate")?.or(table.field("rate_over_distance").map(|_| 0.0));
    Ok(rate.map_or(Births::Host, Births::Rate))
}

fn read_curve<T: FromField>(field: Field<'_>) -> Result<Vec<Key<T>>> {
    const EXAMPLE: &str = "[{ time = 0, value = 1 }, { time = 1, value = 0 }]";
    let read_key = |table: &Table<'_>| {
        let mut key = Key::new(table.require("time", EXAMPLE)?, table.require("value", EXAMPLE)?);
        table.set("ease", &mut key.ease)?;
        Ok(key)
    };
    field.tables(&["time", "value", "ease"], EXAMPLE)?.iter().map(read_key).collect()
}

fn read_sprite(field: Field<'_>, files: Files<'_>) -> Result<Sprite> {
    let name = String::from_field(field)?;
    if let Some(sprite) = Sprite::built_in(&name) {
        return Ok(sprite);
    }
    let cure = format!(
        "name a PNG beside the scene, or a built-in sprite; {}",
        text::suggest(&name, &Sprite::BUILT_IN)
    );
    files.read(field, &cure, Sprite::decode)
}
