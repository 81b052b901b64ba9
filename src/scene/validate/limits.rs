//! The limits on what one shader holds of a whole scene.

use crate::error::InputError;
use crate::layout::{FEW_COLLIDERS, FEW_FIELDS, MOST_FORCE_INPUTS, MOST_WORLD_KEYS};
use crate::scene::colliders::COLLIDER;
use crate::scene::fields::FIELD;
use crate::scene::keys::{Rules, Section};
use crate::scene::{Emitter, FieldKind, Order, Scene};

/// The one draw of a depth sort binds them all.
pub(crate) const MOST_SORTED_SPRITES: usize = 8;
/// Each is compiled into the shader that calls it.
const MOST_USER_FUNCTIONS: usize = 12;
/// A record has two texels for them.
const MOST_SHADE_INPUTS: usize = 8;

pub(super) fn check(rules: &mut Rules, scene: &Scene) {
    if let Some(&(index, _)) = scene.sorted_sprites().get(MOST_SORTED_SPRITES) {
        let problem = format!(
            "over {MOST_SORTED_SPRITES} different sprites are in depth order, with their normal maps"
        );
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        rules.require(false, &["order"], &problem, "join some in a flipbook");
    }
    let shades = |index: &usize| {
        scene.emitters[*index].shade.is_some() && scene.emitters[*index].order == Order::Depth
    };
    if let Some(index) = (0..scene.emitters.len()).filter(shades).nth(MOST_USER_FUNCTIONS) {
        let problem = format!("over {MOST_USER_FUNCTIONS} emitters in depth order have a `shade`");
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        rules.require(false, &["shade"], &problem, "give some another `order`");
    }
    let (mut functions, mut keys, mut changing) = (0, 0, 0);
    let too_many_keys = format!("the fields and colliders have over {MOST_WORLD_KEYS} keys in all");
    for (index, field) in scene.fields.iter().enumerate() {
        rules.enter(Section("field", Some(index)), FIELD.known(field.kind.variant()));
        functions += usize::from(matches!(field.kind, FieldKind::Wgsl(_)));
        keys += field.strength_keys().len() + field.center_keys.len() + field.rotation_keys.len();
        changing += usize::from(!field.drivers.is_empty());
        if functions > MOST_USER_FUNCTIONS {
            let problem = format!("over {MOST_USER_FUNCTIONS} fields are of the kind \"wgsl\"");
            return rules.require(false, &["kind"], &problem, "join some in one function");
        }
        if keys > MOST_WORLD_KEYS {
            return rules.require(
                false,
                &["strength"],
                &too_many_keys,
                "make some of them constant",
            );
        }
        if changing > FEW_FIELDS {
            return rules.require(
                false,
                &["kind"],
                &format!("parameters drive over {FEW_FIELDS} fields"),
                "make some of them constant",
            );
        }
    }
    changing = 0;
    for (index, collider) in scene.colliders.iter().enumerate() {
        rules.enter(Section("collider", Some(index)), COLLIDER.known(collider.kind.variant()));
        keys += collider.center_keys.len() + collider.turn_keys().len();
        changing += usize::from(collider.is_keyed() || !collider.drivers.is_empty());
        if keys > MOST_WORLD_KEYS {
            return rules.require(false, &["center"], &too_many_keys, "make some of them constant");
        }
        if changing > FEW_COLLIDERS {
            let cure = "make some of them constant; a host can move any number";
            return rules.require(
                false,
                &["kind"],
                &format!("over {FEW_COLLIDERS} colliders follow keys or parameters"),
                cure,
            );
        }
    }
    for (index, emitter) in
        scene.emitters.iter().enumerate().filter(|_| !scene.parameters.is_empty())
    {
        rules.enter(Section("emitter", Some(index)), Emitter::KEYS);
        let problem =
            format!("the forces on this emitter read over {MOST_FORCE_INPUTS} parameters");
        rules.require(
            scene.force_inputs(index).0.len() <= MOST_FORCE_INPUTS,
            &["name"],
            &problem,
            "join some in a vector",
        );
        let numbers =
            emitter.shade.as_ref().map_or(0, |code| code.inputs(&scene.parameters).numbers().len());
        let problem = format!(
            "`shade` reads {numbers} numbers of parameters, and a pixel is given {MOST_SHADE_INPUTS}"
        );
        rules.require(
            numbers <= MOST_SHADE_INPUTS,
            &["shade"],
            &problem,
            "read fewer; a vector is 3, and a colour 4",
        );
    }
}

/// Code that was made without its scene has yet to be compiled with the parameters that it reads.
pub(super) fn check_code(rules: &mut Rules, scene: &Scene) {
    let mut check = |section, key, outcome: Result<(), InputError>| {
        if let Err(error) = outcome {
            rules.enter(section, &[][..]);
            rules.require(false, &[key], error.problem(), error.cure());
        }
    };
    for (index, field) in scene.fields.iter().enumerate() {
        if let FieldKind::Wgsl(code) = &field.kind {
            check(Section("field", Some(index)), "code", code.check(&scene.parameters));
        }
    }
    for (index, code) in scene
        .emitters
        .iter()
        .enumerate()
        .filter_map(|(index, own)| Some((index, own.shade.as_ref()?)))
    {
        check(Section("emitter", Some(index)), "shade", code.check(&scene.parameters));
    }
}
