//! What follows from an edit, so that one click leaves a valid scene.

use motes::scene::format::{self, Kind};
use serde_json::{Map, Value as Json, json};

use super::leaves::number;
use super::rows::set;
use super::{List, Selection};
use crate::toml_json;

const CHILDS_OWN: [&str; 5] = ["parent", "on", "max_events", "inherit_color", "inherit_normal"];
const NOT_A_CHILDS: [&str; 6] =
    ["every", "points", "start", "stop", "capacity", "rate_over_distance"];
/// The pixels of a world unit at a distance of 1, in a usual picture.
const PIXELS_A_UNIT: f64 = 750.0;

pub fn names(scene: &Json, list: List) -> Vec<String> {
    let parts = scene[list.key()].as_array().into_iter().flatten();
    parts
        .filter_map(|part| Some(part["name"].as_str().filter(|name| !name.is_empty())?.into()))
        .collect()
}

/// Changes what names the emitter `old`. With no `new` name, its children stand alone.
pub fn rename(root: &mut Map<String, Json>, old: &str, new: Option<&str>) {
    let parts = root.values_mut().filter_map(Json::as_array_mut).flatten();
    for part in parts.filter_map(Json::as_object_mut) {
        match (part.get("parent").is_some_and(|parent| parent == old), new) {
            (true, Some(new)) => set(part, "parent", Some(new.into())),
            (true, None) => remove(part, &CHILDS_OWN),
            (false, _) => {}
        }
        let listed = match part.get("only") {
            Some(Json::Array(names)) => names.clone(),
            only => only.into_iter().cloned().collect(),
        };
        if listed.iter().any(|name| name == old) {
            let renamed = listed
                .into_iter()
                .filter_map(|name| if name == old { new.map(Json::from) } else { Some(name) });
            set(part, "only", Some(renamed.collect()));
        }
    }
}

pub fn is(value: &Json, choice: &str) -> bool {
    value.as_str().is_some_and(|own| own.eq_ignore_ascii_case(choice))
}

fn remove(table: &mut Map<String, Json>, keys: &[&str]) {
    table.retain(|key, _| !keys.contains(&key.as_str()));
}

pub fn is_world_sized(emitter: &Map<String, Json>) -> bool {
    emitter.get("size_unit").is_some_and(|unit| is(unit, "world"))
        || emitter.get("facing").is_some_and(|facing| !is(facing, "camera"))
        || ["mesh", "ribbon"].iter().any(|&key| emitter.contains_key(key))
}

/// Mends `scene` after the `edited` part has changed from what it was `before`.
pub fn follow(before: &Json, scene: &mut Json, edited: Selection) {
    match edited {
        Selection::Part(List::Emitter, index) => follow_emitter(before, scene, index),
        Selection::Part(List::Prop, index) => {
            follow_prop(&before["prop"][index], scene.pointer_mut(&format!("/prop/{index}")))
        }
        _ => follow_scene(before, scene),
    }
}

fn follow_prop(old: &Json, prop: Option<&mut Json>) {
    let Some(prop) = prop.and_then(Json::as_object_mut).filter(|own| old.as_object() != Some(own))
    else {
        return;
    };
    match ["mesh", "heightfield"].map(|key| prop.contains_key(key)) {
        [true, true] => {
            remove(prop, &[if old.get("mesh").is_some() { "mesh" } else { "heightfield" }])
        }
        [false, false] => set(prop, "mesh", Some("cube".into())),
        _ => {}
    }
}

/// The keys that a mesh, a ribbon, light or a sorted trail needs or rules out.
fn follow_look(old: &Json, new: &Json, emitter: &mut Map<String, Json>) {
    let gains = |key: &str| old.get(key).is_none() && new.get(key).is_some();
    if gains("mesh") {
        remove(emitter, &["ribbon", "flipbook", "normal_map", "self_shadow"]);
    } else if ["ribbon", "flipbook", "normal_map", "self_shadow"].into_iter().any(gains)
        || new.get("mesh").is_none() && old.get("mesh").is_some()
    {
        remove(emitter, &["mesh", "texture"]);
    }
    if gains("ribbon") {
        remove(emitter, &["self_shadow"]);
    }
    if gains("normal_map") || gains("self_shadow") {
        set(emitter, "lit", Some(true.into()));
    } else if old["lit"] == true && new["lit"] != true {
        remove(emitter, &["normal_map", "self_shadow"]);
    }
    if new["trail"]["sorted"] == true && old["trail"]["sorted"] != true {
        set(emitter, "order", Some("depth".into()));
    }
    if gains("mesh") && new["stretch"].as_f64().is_some_and(|own| own > 0.0) {
        set(emitter, "facing", Some("velocity".into()));
    }
}

fn follow_scene(before: &Json, scene: &mut Json) {
    if scene == before {
        return;
    }
    if let Some(period) = scene["loop"].as_f64() {
        // A whole number of ticks, in a decimal that ends.
        let rate = scene["tick_rate"].as_f64().unwrap_or(60.0);
        let steps =
            (1..=100).map(f64::from).rfind(|steps| 100.0 % steps == 0.0 && rate % steps == 0.0);
        let (steps, ticks) = (steps.unwrap_or(1.0), period * rate);
        if (ticks - ticks.round()).abs() > 1e-9 * ticks {
            scene["loop"] = number((period * steps).round().max(1.0) / steps);
        }
    }
    let Some(camera) = scene.get_mut("camera").and_then(Json::as_object_mut) else { return };
    let projection = camera.get("projection").and_then(Json::as_str).unwrap_or_default();
    if projection.eq_ignore_ascii_case("orthographic") {
        camera.entry("height").or_insert(json!(2));
    }
}

fn follow_emitter(before: &Json, scene: &mut Json, index: usize) {
    let (old, others) = (&before["emitter"][index], names(before, List::Emitter));
    let new = scene["emitter"][index].clone();
    let emitter = scene.get_mut("emitter").and_then(|emitters| emitters.get_mut(index));
    let Some(emitter) = emitter.and_then(Json::as_object_mut).filter(|_| new != *old) else {
        return;
    };
    let gains = |key: &str| old.get(key).is_none() && new.get(key).is_some();
    let loses = |key: &str| old.get(key).is_some() && new.get(key).is_none();
    let turns = |key: &str, name: &str| is(&new[key], name) && !is(&old[key], name);

    if gains("parent") {
        remove(emitter, &NOT_A_CHILDS);
        // A child's position is an offset from its parent.
        match emitter.get_mut("position").and_then(Json::as_object_mut) {
            Some(shape) if shape.contains_key("shape") => remove(shape, &["center"]),
            _ => remove(emitter, &["position"]),
        }
        let parent = others.iter().find(|name| new["name"] != **name);
        set(
            emitter,
            "parent",
            parent.map(|name| name.as_str().into()).or(new.get("parent").cloned()),
        );
    }
    if loses("parent") {
        remove(emitter, &CHILDS_OWN);
    }
    if loses("count") {
        remove(emitter, &["every", "replay"]);
    }
    if gains("rate") || turns("on", "life") {
        remove(emitter, &["count", "every", "points", "replay"]);
        emitter.entry("rate").or_insert(json!(20));
    } else if gains("points") {
        remove(emitter, &["count", "every", "rate", "rate_over_distance", "replay"]);
    } else if gains("count")
        || gains("every")
        || gains("parent")
        || turns("on", "death")
        || turns("on", "collision")
    {
        remove(emitter, &["rate", "points", "rate_over_distance"]);
        emitter.entry("count").or_insert(json!(20));
    }
    if gains("rate") || gains("count") {
        remove(emitter, &["on"]);
    }
    if let Some(book) = emitter.get_mut("flipbook").and_then(Json::as_object_mut) {
        follow_flipbook(&old["flipbook"], book);
    }
    follow_look(old, &new, emitter);
    // A sprite keeps about its size on screen.
    let is_flat = is(&before["camera"]["projection"], "orthographic");
    let pixels = before["camera"]["height"]
        .as_f64()
        .filter(|_| is_flat)
        .map_or(PIXELS_A_UNIT, |height| 720.0 / height);
    if old.as_object().is_some_and(is_world_sized) != is_world_sized(emitter) {
        let factor = if is_world_sized(emitter) { pixels.recip() } else { pixels };
        scale(emitter.entry("size").or_insert(json!(4)), factor);
    }
    if gains("matter") {
        remove(emitter, &["flock", "contact"]);
        add_domain(scene, &new["position"]);
    }
    if let Some(old) = old["name"].as_str().filter(|_| new["name"] != old["name"]) {
        let new = new["name"].as_str().filter(|name| !name.is_empty());
        scene.as_object_mut().into_iter().for_each(|root| rename(root, old, new));
    }
}

/// Matter needs one, and it lies about where that is born.
fn add_domain(scene: &mut Json, position: &Json) {
    let (Some(entry), Some(root)) =
        (Kind::Table(format::ROOT).entry("domain"), scene.as_object_mut())
    else {
        return;
    };
    let mut domain = toml_json::parse(&entry.value());
    if let Some(center) =
        [position, &position["center"], &position["min"]].into_iter().find(|own| own[0].is_number())
    {
        domain["center"] = center.clone();
    }
    root.entry("domain").or_insert(domain);
}

fn follow_flipbook(old: &Json, book: &mut Map<String, Json>) {
    if old.get("frames").is_none() && book.get("frames") == Some(&json!(1)) {
        let side = |key: &str| book.get(key).and_then(Json::as_f64).unwrap_or(1.0);
        set(book, "frames", Some(number(side("columns") * side("rows"))));
    }
    if old["random_start"] != true && book.get("random_start") == Some(&json!(true)) {
        book.entry("fps").or_insert(json!(0));
    }
}

fn scale(value: &mut Json, factor: f64) {
    match value {
        Json::Object(driver) if driver.contains_key("parameter") => {
            scale(driver.entry("times").or_insert(json!(1)), factor)
        }
        Json::Array(keys) => keys
            .iter_mut()
            .filter_map(|key| key.get_mut("value"))
            .for_each(|own| scale(own, factor)),
        Json::Object(range) => range.values_mut().for_each(|end| scale(end, factor)),
        _ => *value = value.as_f64().map_or(value.clone(), |size| number(size * factor)),
    }
}
