//! The rules between the parts of a scene. Those for one key are in its declaration.

mod births;
mod names;

pub(crate) use self::births::{LONGEST_FAMILY_LIFE, MOST_BIRTHS_IN_A_LIFE};
use super::colliders::COLLIDER;
use super::fields::FIELD;
use super::keys::{Keys, Kind, Rules, Section};
use super::{Camera, Emitter, Hdr, Scene};
use crate::error::Result;

/// The one draw of a depth sort binds them all.
pub(crate) const MOST_SORTED_SPRITES: usize = 8;
pub(super) const FEWER: &str = "remove some, or make two scenes";

impl Scene {
    /// Checks a scene that was built or changed in code, by the rules for files.
    pub fn validate(&self) -> Result<()> {
        let mut rules = Rules::new(Vec::new());
        scene(self, &mut rules);
        Ok(rules.finish()?)
    }
}

pub(super) fn scene(scene: &Scene, rules: &mut Rules) {
    rules.enter(Section::ROOT, Scene::ROOT);
    let lists = [
        ("emitter", scene.emitters.len()),
        ("field", scene.fields.len()),
        ("collider", scene.colliders.len()),
    ];
    // The rules that follow compare the members of these lists in pairs.
    if lists.map(|(key, length)| list_fits(rules, key, length)).contains(&false) {
        return;
    }
    scene.check_keys(rules);
    rules.require(
        !scene.emitters.is_empty(),
        &["emitter"],
        "the scene has no emitter",
        "add an [[emitter]] with, for example, `rate = 100` and `life = 2`",
    );
    rules.enter(Section("world", None), Scene::WORLD);
    scene.check_keys(rules);
    rules.enter(Section("camera", None), Camera::KEYS);
    scene.camera_keys.check(scene.camera, rules);
    rules.enter(Section("hdr", None), Hdr::KEYS);
    scene.hdr.iter().for_each(|hdr| hdr.check_keys(rules));
    for (index, emitter) in scene.emitters.iter().enumerate() {
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        names::check_own(rules, "emitters", scene.emitters[..=index].iter().map(|own| &own.name));
        emitter.check(rules);
        births::check(rules, scene, index);
    }
    births::looping(rules, scene);
    for (index, field) in scene.fields.iter().enumerate() {
        rules.enter(Section("field", Some(index)), FIELD.known(field.kind.variant()));
        names::check_own(rules, "fields", scene.fields[..=index].iter().map(|own| &own.name));
        names::check_only(rules, scene, field.only.as_deref());
        field.check(rules);
    }
    for (index, collider) in scene.colliders.iter().enumerate() {
        rules.enter(Section("collider", Some(index)), COLLIDER.known(collider.kind.variant()));
        names::check_own(rules, "colliders", scene.colliders[..=index].iter().map(|own| &own.name));
        names::check_only(rules, scene, collider.only.as_deref());
        collider.check(rules);
    }
    if let Some(&index) = scene.sorted_sprites().get(MOST_SORTED_SPRITES) {
        let problem = format!("over {MOST_SORTED_SPRITES} different sprites are in depth order");
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        rules.require(false, &["order"], &problem, "join some in a flipbook");
    }
    // The arithmetic of families needs numbers that are within their bounds.
    if rules.is_clean() {
        (0..scene.emitters.len()).for_each(|index| births::family_size(rules, scene, index));
    }
}

fn list_fits(rules: &mut Rules, key: &'static str, length: usize) -> bool {
    let Some(Kind::List { most, .. }) = rules.entry(key).map(|entry| entry.kind) else {
        return true;
    };
    rules.require(length <= most, &[key], &too_many(key, length, most), FEWER);
    length <= most
}

pub(super) fn too_many(key: &str, length: usize, most: usize) -> String {
    format!("there are {length} of [[{key}]], and a scene takes {most}")
}
