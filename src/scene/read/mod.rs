//! From the text of a scene file to a validated [`Scene`].

mod emitter;
mod files;
mod syntax;
mod table;
mod values;
mod world;

use std::path::Path;

use glam::Vec4;

pub use self::files::Reader;
use self::table::{Reading, Table};
use self::values::FromField;
use super::format::{self, Kind};
use super::validate::{self, Rules, Section};
use super::{Hdr, Key, Projection, Scene, text};
use crate::error::InputError;

const LARGEST_FILE: u64 = 4 << 20;

/// The text of a scene file.
pub fn read_text(path: &Path) -> crate::Result<String> {
    Ok(text::read(path, LARGEST_FILE, text::decode)?)
}

/// Reads `source`, and the `files` that it names.
fn scene(source: &str, files: &mut Reader<'_>) -> Result<Scene, InputError> {
    text::check_length(source.len() as u64, LARGEST_FILE)?;
    let (document, mended) = syntax::parse(source.trim_start_matches('\u{feff}'))?;
    let reading = Reading::new(document.raw(), mended);
    let root = Table::root(&reading, document.as_table());
    if !is_readable(&root) {
        reading.finish()?;
    }
    let root = root.allow(format::ROOT, |key| format!("unknown key `{key}`"));
    let camera = root.section("camera", Section::Camera);
    let world = root.section("world", Section::World);
    let hdr = root.section("hdr", Section::Hdr);
    let emitters = root.sections("emitter", Section::Emitter);

    let mut scene = Scene::default();
    root.set("seed", &mut scene.seed);
    root.set("tick_rate", &mut scene.tick_rate);
    scene.loop_period = root.get("loop");
    root.set("keep_light", &mut scene.keep_light);
    camera.iter().for_each(|table| read_camera(table, &mut scene));
    scene.hdr = hdr.as_ref().map(read_hdr);
    if let Some(table) = &world {
        table.set("gravity", &mut scene.gravity);
        scene.background = table.get::<Vec4>("background").unwrap_or_default().truncate();
    }
    scene.emitters = emitters.iter().map(|table| emitter::read(table, files)).collect();
    let (fields, colliders): (Vec<Table<'_>>, Vec<Table<'_>>);
    (fields, scene.fields) =
        root.sections("field", Section::Field).into_iter().map(world::field).unzip();
    (colliders, scene.colliders) =
        root.sections("collider", Section::Collider).into_iter().map(world::collider).unzip();

    let mut rules = Rules::new(reading.spoilt.take());
    if !reading.is_full() {
        validate::scene(&scene, &mut rules);
    }
    let tables = [&camera, &world, &hdr].into_iter().flatten();
    let tables = tables.chain(&emitters).chain(&fields).chain(&colliders);
    for fault in rules.faults {
        let table = tables.clone().find(|table| table.section == fault.section);
        reading.add(table.unwrap_or(&root).offset_of(fault.key), fault.error);
    }
    reading.finish().map(|()| scene)
}

/// Comes before all else: a newer format's keys would be reported as unknown, and lists past their
/// limits would take long.
fn is_readable(root: &Table<'_>) -> bool {
    let (newest, version) = (format::VERSION, root.get::<u64>("format"));
    if let Some(version) = version.filter(|version| !(1..=newest).contains(version)) {
        let problem = format!("this version of Motes reads format {newest}, not {version}");
        root.fault("format", problem, format!("update Motes, or write `format = {newest}`"));
        return false;
    }
    format::ROOT.iter().all(|entry| {
        let Kind::List { most, .. } = entry.kind else { return true };
        let length = root.field(entry.name).map_or(0, |field| field.length());
        if length > most {
            root.fault(entry.name, validate::too_many(entry.name, length, most), validate::FEWER);
        }
        length <= most
    })
}

fn read_camera(table: &Table<'_>, scene: &mut Scene) {
    let (camera, keys) = (&mut scene.camera, &mut scene.camera_keys);
    table.set("projection", &mut camera.projection);
    table.set("up", &mut camera.up);
    table.set("near", &mut camera.near);
    table.set("far", &mut camera.far);
    camera.reference_height = table.get("reference_height");
    if camera.projection == Projection::Orthographic {
        table.required("height");
    }
    keys.eye = keys_or(table, "eye", &mut camera.eye);
    keys.target = keys_or(table, "target", &mut camera.target);
    keys.fov = keys_or(table, "fov", &mut camera.fov);
    keys.height = keys_or(table, "height", &mut camera.height);
    *camera = keys.apply(*camera, 0.0);
}

/// Reads a list of keys, or else a constant into `rest`.
fn keys_or<T: FromField>(table: &Table<'_>, name: &'static str, rest: &mut T) -> Vec<Key<T>> {
    if table.field(name).is_some_and(|field| field.holds_tables()) {
        return table.get(name).unwrap_or_default();
    }
    table.set(name, rest);
    Vec::new()
}

fn read_hdr(table: &Table<'_>) -> Hdr {
    let mut hdr = Hdr::default();
    table.set("exposure", &mut hdr.exposure);
    table.set("bloom", &mut hdr.bloom);
    table.set("bloom_radius", &mut hdr.bloom_radius);
    table.set("tone_map", &mut hdr.tone_map);
    hdr
}
