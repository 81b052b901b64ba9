//! The limits on what one shader holds of a whole scene.

use crate::layout::MOST_STRENGTH_KEYS;
use crate::scene::fields::FIELD;
use crate::scene::keys::{Rules, Section};
use crate::scene::{Emitter, FieldKind, Order, Scene};

/// The one draw of a depth sort binds them all.
pub(crate) const MOST_SORTED_SPRITES: usize = 8;
/// Each is compiled into the shader that calls it.
const MOST_USER_FUNCTIONS: usize = 12;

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
    let (mut functions, mut keys) = (0, 0);
    for (index, field) in scene.fields.iter().enumerate() {
        rules.enter(Section("field", Some(index)), FIELD.known(field.kind.variant()));
        functions += usize::from(matches!(field.kind, FieldKind::Wgsl(_)));
        keys += Some(field.strength.len()).filter(|&own| own > 1).unwrap_or(0);
        if functions > MOST_USER_FUNCTIONS {
            let problem = format!("over {MOST_USER_FUNCTIONS} fields are of the kind \"wgsl\"");
            return rules.require(false, &["kind"], &problem, "join some in one function");
        }
        if keys > MOST_STRENGTH_KEYS {
            let problem =
                format!("the fields' strengths have over {MOST_STRENGTH_KEYS} keys in all");
            return rules.require(false, &["strength"], &problem, "make some of them constant");
        }
    }
}
