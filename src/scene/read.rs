//! From the text of a scene file to a validated [`Scene`].

use glam::Vec4;

use super::files::Files;
use super::table::{Field, FromField, Table, choices};
use super::validate::{self, Section};
use super::{Camera, CameraKeys, Ease, Hdr, Key, Projection, Scene, hdr, read_emitter, read_world};
use crate::error::InputError;

type Result<T> = std::result::Result<T, InputError>;

/// The newest version of the file format that this code reads.
const FORMAT: u64 = 1;

pub(super) const LARGEST_FILE: u64 = 4 << 20;

const SCENE_KEYS: &[&str] = &[
    "format",
    "seed",
    "tick_rate",
    "camera",
    "world",
    "hdr",
    "emitter",
    "field",
    "collider",
    "loop",
    "keep_light",
];
const WORLD_KEYS: &[&str] = &["gravity", "background"];
const CAMERA_KEYS: &[&str] =
    &["projection", "eye", "target", "up", "fov", "height", "near", "far", "reference_height"];

choices!(Projection: "perspective" => Perspective, "orthographic" => Orthographic, "clip" => Clip);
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
    let list = |key, keys| {
        let tables = root.field(key).map(|field| field.tables(keys, &format!("[[{key}]]")));
        tables.unwrap_or(Ok(Vec::new()))
    };
    let emitters = list("emitter", read_emitter::KEYS)?;
    let fields = list("field", read_world::FIELD_KEYS)?;
    let colliders = list("collider", read_world::COLLIDER_KEYS)?;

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
        emitters.iter().map(|table| read_emitter::emitter(table, files)).collect::<Result<_>>()?;
    scene.fields = fields.iter().map(read_world::field).collect::<Result<_>>()?;
    scene.colliders = colliders.iter().map(read_world::collider).collect::<Result<_>>()?;
    scene.loop_period = root.get("loop")?;
    root.set("keep_light", &mut scene.keep_light)?;

    validate::scene(&scene).map_err(|fault| {
        let table = match fault.section {
            Section::Root => None,
            Section::Camera => camera.as_ref(),
            Section::World => world.as_ref(),
            Section::Hdr => hdr.as_ref(),
            Section::Emitter(index) => emitters.get(index),
            Section::Field(index) => fields.get(index),
            Section::Collider(index) => colliders.get(index),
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

pub(super) fn read_curve<T: FromField>(field: Field<'_>) -> Result<Vec<Key<T>>> {
    const EXAMPLE: &str = "[{ time = 0, value = 1 }, { time = 1, value = 0 }]";
    let read_key = |table: &Table<'_>| {
        let mut key = Key::new(table.require("time", EXAMPLE)?, table.require("value", EXAMPLE)?);
        table.set("ease", &mut key.ease)?;
        Ok(key)
    };
    field.tables(&["time", "value", "ease"], EXAMPLE)?.iter().map(read_key).collect()
}
