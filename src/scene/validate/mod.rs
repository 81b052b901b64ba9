//! The rules that every scene obeys, from a file or from code.

mod births;
mod emitter;
mod rules;
mod world;

use glam::{Vec3, Vec4};

pub(crate) use self::births::{LONGEST_FAMILY_LIFE, MOST_BIRTHS_A_SECOND, MOST_BIRTHS_IN_A_LIFE};
pub(super) use self::rules::{Rules, Section};
pub(crate) use self::world::{MOST_COLLIDERS, MOST_FIELDS};
pub(crate) use super::format::Bounds;
use super::format::Kind;
use super::{Camera, Hdr, Projection, Scene, suggest};
use crate::error::InputError;

/// The one draw of a depth sort binds them all.
pub(crate) const MOST_SORTED_SPRITES: usize = 8;
pub(super) const FEWER: &str = "remove some, or make two scenes";
const LONGEST_NAME: usize = 200;

pub(crate) fn check_vector(key: &str, vector: Vec3) -> Result<(), InputError> {
    vector.to_array().into_iter().try_for_each(|number| Bounds::ANY.check(key, number))
}

/// Checks the values of a particle that a host adds.
pub(crate) fn check_particle(
    vectors: [Vec3; 3],
    [size, life, fade]: [f64; 3],
    color: Vec4,
) -> Result<(), InputError> {
    for (key, vector) in ["position", "velocity", "force"].into_iter().zip(vectors) {
        check_vector(key, vector)?;
    }
    for (key, number) in [("size", size), ("life", life), ("fade", fade)] {
        Bounds::NOT_NEGATIVE.check(key, number)?;
    }
    check_color("color", color)
}

pub(crate) fn check_color(key: &str, color: Vec4) -> Result<(), InputError> {
    color.to_array().into_iter().try_for_each(|channel| Bounds::COLOR.check(key, channel))
}

pub(super) fn scene(scene: &Scene, rules: &mut Rules) {
    rules.section = Section::Root;
    let lists = [
        ("emitter", scene.emitters.len()),
        ("field", scene.fields.len()),
        ("collider", scene.colliders.len()),
    ];
    // The rules that follow compare the members of these lists in pairs.
    if lists.map(|(key, length)| list_fits(rules, key, length)).contains(&false) {
        return;
    }
    rules.value("tick_rate", scene.tick_rate);
    rules.value("loop", scene.loop_period);
    rules.require(
        !scene.emitters.is_empty(),
        &["emitter"],
        "the scene has no emitter",
        "add an [[emitter]] with, for example, `rate = 100` and `life = 2`",
    );
    rules.section = Section::World;
    rules.value("gravity", scene.gravity);
    rules.value("background", scene.background);
    camera(rules, scene);
    scene.hdr.iter().for_each(|settings| hdr(rules, settings));
    for (index, own) in scene.emitters.iter().enumerate() {
        rules.section = Section::Emitter(index);
        let earlier = scene.emitters[..index].iter().map(|emitter| &emitter.name);
        name(rules, "emitters", &own.name, earlier);
        emitter::check(rules, own);
        births::check(rules, scene, index);
    }
    births::looping(rules, scene);
    world::check(rules, scene);
    if let Some(&index) = scene.sorted_sprites().get(MOST_SORTED_SPRITES) {
        let problem = format!("over {MOST_SORTED_SPRITES} different sprites are in depth order");
        rules.section = Section::Emitter(index);
        rules.require(false, &["order"], &problem, "join some in a flipbook");
    }
    // The arithmetic of families needs numbers that are within their bounds.
    if rules.is_clean() {
        (0..scene.emitters.len()).for_each(|index| births::family_size(rules, scene, index));
    }
}

fn list_fits(rules: &mut Rules, key: &'static str, length: usize) -> bool {
    let Kind::List { most, .. } = rules.entry(key).kind else { return true };
    rules.require(length <= most, &[key], &too_many(key, length, most), FEWER);
    length <= most
}

pub(super) fn too_many(key: &str, length: usize, most: usize) -> String {
    format!("there are {length} of [[{key}]], and a scene takes {most}")
}

fn name<'a>(
    rules: &mut Rules,
    kind: &str,
    own: &str,
    mut earlier: impl Iterator<Item = &'a String>,
) {
    let cure = format!("keep it to {LONGEST_NAME} bytes");
    rules.require(own.len() <= LONGEST_NAME, &["name"], "the `name` is too long", &cure);
    let is_unique = own.is_empty() || earlier.all(|other| other != own);
    rules.require(is_unique, &["name"], &format!("two {kind} are called \"{own}\""), "rename one");
}

fn names_emitter(rules: &mut Rules, scene: &Scene, key: &'static str, name: &str) {
    let names = scene.emitters.iter().map(|emitter| emitter.name.as_str());
    let names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
    let is_unread = |index: usize| {
        scene.emitters[index].name.is_empty() && rules.is_spoilt(Section::Emitter(index), "name")
    };
    if names.contains(&name)
        || rules.is_spoilt(rules.section, key)
        || (0..scene.emitters.len()).any(is_unread)
    {
        return;
    }
    let cure =
        if names.is_empty() { "give that emitter a `name`".into() } else { suggest(name, &names) };
    rules.require(false, &[key], &format!("no emitter is called \"{name}\""), &cure);
}

fn camera(rules: &mut Rules, scene: &Scene) {
    rules.section = Section::Camera;
    let keys = &scene.camera_keys;
    rules.curve("eye", &keys.eye);
    rules.curve("target", &keys.target);
    rules.curve("fov", &keys.fov);
    rules.curve("height", &keys.height);
    let Camera { projection, eye, target, up, fov, height, near, far, reference_height } =
        keys.apply(scene.camera, 0.0);
    for (key, vector) in [("eye", eye), ("target", target), ("up", up)] {
        rules.value(key, vector);
    }
    rules.value("fov", fov);
    rules.value("height", height);
    rules.value("reference_height", reference_height);
    let is_perspective =
        projection == Projection::Perspective && !rules.is_spoilt(Section::Camera, "projection");
    for (key, depth) in [("near", near), ("far", far)] {
        rules.within(key, depth, if is_perspective { Bounds::POSITIVE } else { Bounds::ANY });
    }
    let cure = "raise `far` or lower `near`";
    rules.require(near < far, &["far", "near"], "`far` must lie beyond `near`", cure);
    let forward = (target - eye).normalize_or_zero();
    rules.require(
        forward != Vec3::ZERO,
        &["eye", "target"],
        "`eye` and `target` are the same point",
        "move one of them",
    );
    rules.require(
        forward.cross(up.normalize_or_zero()).length() > 1e-6,
        &["up", "eye", "target"],
        "`up` must not be zero or lie along the line of sight",
        "when looking straight down, use `up = [0, 0, -1]`",
    );
}

pub(super) fn hdr(rules: &mut Rules, hdr: &Hdr) {
    rules.section = Section::Hdr;
    rules.value("exposure", hdr.exposure);
    rules.value("bloom", hdr.bloom);
    rules.value("bloom_radius", hdr.bloom_radius);
}
