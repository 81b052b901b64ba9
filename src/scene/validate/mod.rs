//! The rules between the parts of a scene. Those for one key are in its declaration.

mod births;
mod limits;
mod names;

pub(crate) use self::births::{LONGEST_FAMILY_LIFE, MOST_BIRTHS_IN_A_LIFE};
pub(crate) use self::limits::MOST_SORTED_SPRITES;
use super::colliders::COLLIDER;
use super::fields::FIELD;
use super::keys::{Keys, Kind, Rules, Section};
use super::lights::LIGHT;
use super::{Camera, Emitter, Hdr, Light, Prop, Scene, coupling};
use crate::error::Result;

pub(super) const FEWER: &str = "remove some, or make two scenes";

impl Scene {
    /// Checks a scene that was built or changed in code, by the rules for files.
    pub fn validate(&self) -> Result<()> {
        let mut rules = Rules::new(Vec::new());
        let mut driven = None;
        if !self.parameters.is_empty() || self.all_drivers().next().is_some() {
            driven.insert(self.clone()).drive_all(&mut rules);
        }
        values(driven.as_ref().unwrap_or(self), &mut rules);
        limits::check_code(&mut rules, self);
        Ok(rules.finish()?)
    }
}

/// The rules for a scene whose driven keys have their values.
pub(super) fn values(scene: &Scene, rules: &mut Rules) {
    rules.enter(Section::ROOT, Scene::ROOT);
    let lists = [
        ("emitter", scene.emitters.len()),
        ("field", scene.fields.len()),
        ("collider", scene.colliders.len()),
        ("light", scene.lights.len()),
        ("prop", scene.props.len()),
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
        coupling::check_emitter(rules, scene, index);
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
    lights(&scene.lights, rules);
    for (index, prop) in scene.props.iter().enumerate() {
        rules.enter(Section("prop", Some(index)), Prop::KEYS);
        prop.check(rules);
    }
    limits::check(rules, scene);
    // The arithmetic of families needs numbers that are within their bounds.
    if rules.is_clean() {
        (0..scene.emitters.len()).for_each(|index| births::family_size(rules, scene, index));
        coupling::check_whole(rules, scene);
    }
}

/// Checks the light that a host gives, by the rules for a scene's.
pub(crate) fn lighting(ambient: glam::Vec3, all: &[Light]) -> Result<()> {
    let mut rules = Rules::new(Vec::new());
    rules.enter(Section::ROOT, Scene::WORLD);
    rules.check_field("ambient", &ambient);
    rules.enter(Section::ROOT, Scene::ROOT);
    list_fits(&mut rules, "light", all.len());
    lights(all, &mut rules);
    Ok(rules.finish()?)
}

fn lights(all: &[Light], rules: &mut Rules) {
    for (index, light) in all.iter().enumerate() {
        rules.enter(Section("light", Some(index)), LIGHT.known(light.kind.variant()));
        light.check(rules);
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
