//! From a [`Scene`] to a scene file, and the files that it names.

mod emitter;
mod values;

use std::io::{self, Write};
use std::path::Path;

use self::values::{Pairs, ToToml};
use super::format::{self, Tagged};
use super::{Collider, ColliderKind, Field, FieldKind, Key, Projection, Scene};
use crate::error::{Error, Result};

impl Scene {
    /// Writes a scene file that [`load`](Self::load) reads back as this scene. Sprites, points and
    /// meshes go beside it, under names that are made from its own and from their contents. A
    /// fired emitter that takes each pixel of an image reads back as a stream with a rate of 0,
    /// which acts the same.
    ///
    /// Each file is written under a temporary name, and the scene last, so a failure leaves an
    /// older version whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.validate()?;
        let path = path.as_ref();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // The reader takes a backslash for the end of a folder's name.
        let mut assets = Assets { stem: stem.replace('\\', "-"), files: Vec::new() };
        let text = scene(self, &mut assets);
        for (name, bytes) in &assets.files {
            let asset = path.with_file_name(name);
            if !std::fs::read(&asset).is_ok_and(|present| present == *bytes) {
                write_whole(&asset, bytes)?;
            }
        }
        write_whole(path, text.as_bytes())
    }
}

fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // A link stays a link.
        let path = &path.canonicalize().unwrap_or_else(|_| path.into());
        // Renaming would replace it all the same.
        if path.metadata().is_ok_and(|older| older.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        // `File::create_new` gives the usual permissions, not a temporary file's private ones.
        let mut file = tempfile::Builder::new()
            .prefix(".motes-")
            .make_in(folder, |path| std::fs::File::create_new(path))?;
        if let Ok(older) = path.metadata() {
            file.as_file().set_permissions(older.permissions()).ok();
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(|source| Error::Write { path: path.into(), source })
}

/// The files that the scene names.
struct Assets {
    stem: String,
    files: Vec<(String, Vec<u8>)>,
}

impl Assets {
    /// The name for a file of these bytes. It depends on them, so it never takes another's place.
    fn add(&mut self, bytes: Vec<u8>, extension: &str) -> String {
        let fnv = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = bytes.iter().fold(0xcbf2_9ce4_8422_2325, fnv);
        let name = format!("{}-{hash:016x}.{extension}", self.stem);
        if self.files.iter().all(|(known, _)| *known != name) {
            self.files.push((name.clone(), bytes));
        }
        name
    }
}

fn scene(scene: &Scene, assets: &mut Assets) -> String {
    let mut root = Pairs::new(format::ROOT);
    root.set("seed", &scene.seed).set("tick_rate", &scene.tick_rate);
    root.set("loop", &scene.loop_period).set("keep_light", &scene.keep_light);
    let mut world = Pairs::new(format::WORLD);
    world.set("gravity", &scene.gravity).set("background", &scene.background);

    let mut sections = vec![("[camera]", camera(scene)), ("[world]", world)];
    sections.retain(|(_, pairs)| !pairs.lines().is_empty());
    if let Some(hdr) = &scene.hdr {
        let mut pairs = Pairs::new(format::HDR);
        pairs.set("exposure", &hdr.exposure).set("tone_map", &hdr.tone_map);
        pairs.set("bloom", &hdr.bloom).set("bloom_radius", &hdr.bloom_radius);
        sections.push(("[hdr]", pairs));
    }
    sections.extend(scene.emitters.iter().map(|own| ("[[emitter]]", emitter::pairs(own, assets))));
    sections.extend(scene.fields.iter().map(|own| ("[[field]]", field(own))));
    sections.extend(scene.colliders.iter().map(|own| ("[[collider]]", collider(own))));
    let sections =
        sections.iter().map(|(heading, pairs)| format!("\n{heading}\n{}", pairs.lines()));
    format!("format = {}\n{}{}", format::VERSION, root.lines(), sections.collect::<String>())
}

fn camera(scene: &Scene) -> Pairs {
    fn keys_or<T: ToToml>(pairs: &mut Pairs, name: &str, keys: &Vec<Key<T>>, rest: Option<T>) {
        if keys.is_empty() {
            pairs.set(name, &rest)
        } else {
            pairs.set(name, keys)
        };
    }
    let (camera, keys, mut pairs) = (scene.camera, &scene.camera_keys, Pairs::new(format::CAMERA));
    pairs.set("projection", &camera.projection).set("up", &camera.up);
    pairs.set("near", &camera.near).set("far", &camera.far);
    pairs.set("reference_height", &camera.reference_height);
    keys_or(&mut pairs, "eye", &keys.eye, Some(camera.eye));
    keys_or(&mut pairs, "target", &keys.target, Some(camera.target));
    keys_or(&mut pairs, "fov", &keys.fov, Some(camera.fov));
    let says_height = camera.projection == Projection::Orthographic
        || camera.height != super::Camera::default().height;
    keys_or(&mut pairs, "height", &keys.height, says_height.then_some(camera.height));
    pairs
}

/// The pairs of the variant called `name`, which start with its choice.
fn variant(tagged: &'static Tagged, name: &str) -> Pairs {
    let own = tagged.variants.iter().filter(|variant| variant.name == name);
    let mut pairs = Pairs::new(tagged.common.iter().chain(own.flat_map(|variant| variant.own)));
    pairs.set(tagged.common[0].name, &name);
    pairs
}

fn named(name: &str) -> Option<&str> {
    Some(name).filter(|name| !name.is_empty())
}

fn field(field: &Field) -> Pairs {
    let mut pairs = variant(
        &format::FIELD,
        match field.kind {
            FieldKind::Attractor { .. } => "attractor",
            FieldKind::Vortex { .. } => "vortex",
            FieldKind::Wind { .. } => "wind",
            FieldKind::Radial => "radial",
            FieldKind::Tangential { .. } => "tangential",
            FieldKind::Noise { .. } => "noise",
            FieldKind::Wgsl(_) => "wgsl",
        },
    );
    match &field.kind {
        FieldKind::Attractor { softening } => pairs.set("softening", softening),
        FieldKind::Vortex { axis, radius, pull } => {
            pairs.set("axis", axis).set("radius", radius).set("pull", pull)
        }
        FieldKind::Wind { velocity } => pairs.set("velocity", velocity),
        FieldKind::Radial => &mut pairs,
        FieldKind::Tangential { axis } => pairs.set("axis", axis),
        FieldKind::Noise { size, octaves, speed } => {
            pairs.set("size", size).set("octaves", octaves).set("speed", speed)
        }
        FieldKind::Wgsl(code) => pairs.set("code", &code.source()),
    };
    match field.strength[..] {
        [key] if key == Key::new(0.0, key.value) => pairs.set("strength", &key.value),
        _ => pairs.set("strength", &field.strength),
    };
    pairs.set("name", &named(&field.name)).set("center", &field.center);
    pairs.set("variation", &field.variation).set("only", &field.only).set("mute", &field.mute);
    pairs
}

fn collider(collider: &Collider) -> Pairs {
    let name = match collider.kind {
        ColliderKind::Plane { .. } => "plane",
        ColliderKind::Sphere { .. } => "sphere",
        ColliderKind::Box { .. } => "box",
        ColliderKind::Capsule { .. } => "capsule",
    };
    let mut pairs = variant(&format::COLLIDER, name);
    match &collider.kind {
        ColliderKind::Plane { normal } => pairs.set("normal", normal),
        ColliderKind::Sphere { radius } => pairs.set("radius", radius),
        ColliderKind::Box { half_size, rotation } => {
            pairs.set("half_size", half_size).set("rotation", rotation)
        }
        ColliderKind::Capsule { axis, half_length, radius } => {
            pairs.set("axis", axis).set("half_length", half_length).set("radius", radius)
        }
    };
    if collider.hollow {
        pairs.set("hollow", &true);
    }
    pairs.set("name", &named(&collider.name)).set("center", &collider.center);
    pairs.set("restitution", &collider.restitution).set("friction", &collider.friction);
    pairs.set("kill", &collider.kill).set("only", &collider.only).set("mute", &collider.mute);
    pairs
}
