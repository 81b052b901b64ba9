//! The rules for the names of a scene's parts, and for the keys that use them.

use crate::scene::Scene;
use crate::scene::keys::{Rules, Section};
use crate::spelling::suggest;

const LONGEST_NAME: usize = 200;

/// Checks the last of `names`, which are those of one of the scene's lists so far.
pub fn check_own<'a>(
    rules: &mut Rules,
    list: &str,
    mut names: impl DoubleEndedIterator<Item = &'a String>,
) {
    let Some(own) = names.next_back() else { return };
    let cure = format!("keep it to {LONGEST_NAME} bytes");
    rules.require(own.len() <= LONGEST_NAME, &["name"], "the `name` is too long", &cure);
    let is_unique = own.is_empty() || names.all(|other| other != own);
    rules.require(is_unique, &["name"], &format!("two {list} are called \"{own}\""), "rename one");
}

pub fn check_only(rules: &mut Rules, scene: &Scene, names: Option<&[String]>) {
    const MOST: usize = 1000;
    let names = names.unwrap_or_default();
    rules.require(names.len() <= MOST, &["only"], "`only` is too long", "name each emitter once");
    names.iter().take(MOST).for_each(|name| check_emitter(rules, scene, "only", name));
}

pub fn check_emitter(rules: &mut Rules, scene: &Scene, key: &'static str, name: &str) {
    let names = scene.emitters.iter().map(|emitter| emitter.name.as_str());
    let names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
    let is_unread = |index: usize| {
        scene.emitters[index].name.is_empty()
            && rules.is_spoilt_in(Section("emitter", Some(index)), "name")
    };
    if names.contains(&name) || rules.is_spoilt(key) || (0..scene.emitters.len()).any(is_unread) {
        return;
    }
    let cure =
        if names.is_empty() { "give that emitter a `name`".into() } else { suggest(name, &names) };
    rules.require(false, &[key], &format!("no emitter is called \"{name}\""), &cure);
}
