//! From a [`Scene`] to a scene file, and the files that it names.

use std::path::Path;

use super::keys::{Entry, Keys, Pairs, SavedFiles};
use super::root::VERSION;
use super::{Camera, Emitter, Hdr, Prop, Scene, parameters};
use crate::draft;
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
        let saved = SavedFiles { stem: stem.replace('\\', "-"), ..SavedFiles::default() };
        // No driven key has its default in a probe, so each is written.
        let text = parameters::write_drivers(self, scene(&self.probe(1.0, |_| true), &saved));
        let write = |path: &Path, bytes: &[u8]| {
            draft::write(path, bytes).map_err(|source| Error::Write { path: path.into(), source })
        };
        for (name, bytes) in saved.files.into_inner() {
            let file = path.with_file_name(name);
            if !std::fs::read(&file).is_ok_and(|present| present == bytes) {
                write(&file, &bytes)?;
            }
        }
        write(path, text.as_bytes())
    }
}

fn scene(scene: &Scene, files: &SavedFiles) -> String {
    let lines = |entries: &'static [Entry], write: &dyn Fn(&mut Pairs<'_>)| {
        let mut pairs = Pairs::new(entries, files);
        write(&mut pairs);
        pairs.lines()
    };
    let mut sections = vec![
        ("[camera]", lines(Camera::KEYS, &|pairs| scene.camera_keys.write(&scene.camera, pairs))),
        ("[world]", lines(Scene::WORLD, &|pairs| scene.write_keys(pairs))),
    ];
    sections.retain(|(_, lines)| !lines.is_empty());
    for hdr in scene.hdr.iter() {
        sections.push(("[hdr]", lines(Hdr::KEYS, &|pairs| hdr.write_keys(pairs))));
    }
    for emitter in &scene.emitters {
        sections.push(("[[emitter]]", lines(Emitter::KEYS, &|pairs| emitter.write(pairs))));
    }
    sections.extend(scene.fields.iter().map(|own| ("[[field]]", own.pairs(files).lines())));
    sections.extend(scene.colliders.iter().map(|own| ("[[collider]]", own.pairs(files).lines())));
    sections.extend(scene.lights.iter().map(|own| ("[[light]]", own.pairs(files).lines())));
    for prop in &scene.props {
        sections.push(("[[prop]]", lines(Prop::KEYS, &|pairs| prop.write_keys(pairs))));
    }
    let sections = sections.iter().map(|(heading, lines)| format!("\n{heading}\n{lines}"));
    let root = lines(Scene::ROOT, &|pairs| scene.write_keys(pairs));
    format!("format = {VERSION}\n{root}{}", sections.collect::<String>())
}
