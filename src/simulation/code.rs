//! The WGSL that calls just an emitter's fields and colliders, for which
//! `shaders/level/generated.wesl` stands in. Their numbers are all in the uniform.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::gpu::prune::USERS_PREFIX;
use crate::gpu::shader::Code;
use crate::layout::MOST_LEVELS;
use crate::scene::Scene;
use crate::scene::colliders::Bend;
use crate::scene::fields::Shader;

pub fn code(scene: &Scene, index: usize) -> Code {
    let lineage = scene.lineage(index);
    let mut code = Code::default();
    let fields = lineage.iter().flat_map(|&own| scene.fields_of(own));
    for number in fields.map(|(number, _)| number).collect::<BTreeSet<_>>() {
        if let Shader::Users(force) = scene.fields[number].kind.behaviour().shader() {
            code.text += &force.prefixed(&format!("{USERS_PREFIX}{number}_"));
            code.is_users = true;
        }
    }
    for level in 0..MOST_LEVELS {
        let [pulls, meetings] = lineage
            .get(level)
            .map_or_else(Default::default, |&own| [pulls(scene, own, level), meetings(scene, own)]);
        let _ = writeln!(
            code.text,
            "fn level{level}_pull_of_fields(own: Pull, probe: Probe, identity: Identity, time: Wide) -> Pull {{
                var pull = own; var here = probe; {pulls} return pull;
            }}
            fn level{level}_meet_colliders(action: u32, has_drag: bool) {{ {meetings} }}"
        );
    }
    code
}

fn pulls(scene: &Scene, index: usize, level: usize) -> String {
    let mut text = String::new();
    for (number, field) in scene.fields_of(index) {
        let force = field.kind.behaviour();
        let acceleration = match force.shader() {
            Shader::Own(kind) => format!("any_field({kind}u, field, here.position, time)"),
            Shader::Users(_) => format!("{USERS_PREFIX}{number}_force(here)"),
        };
        let is_drag = force.is_drag();
        let (is_keyed, varies) = (field.strength.len() > 1, field.variation != 0.0);
        let _ = writeln!(
            text,
            "{{
                let field = world.fields[{number}];
                here.position = probe.position + (state.anchor - field.center);
                var strength = level{level}_strength_of(field, {is_keyed}, {varies}, identity, time);
                if {is_drag} {{ strength = max(strength, 0.0); pull.drag += strength; }}
                pull.acceleration += strength * ({acceleration});
            }}",
        );
    }
    text
}

fn meetings(scene: &Scene, index: usize) -> String {
    let mut text = String::new();
    for (number, collider) in scene.colliders_of(index) {
        let kind = collider.kind.behaviour().numbers(glam::Quat::IDENTITY).shader;
        for surface in collider.surfaces() {
            let (own, is_round_room) = (surface.number, matches!(surface.bend, Bend::Inward(_)));
            let _ = writeln!(
                text,
                "meet(action, world.colliders[{number}], {kind}u, {own}u, {is_round_room}, has_drag);"
            );
        }
    }
    text
}

#[cfg(test)]
pub fn code_of_everything() -> Code {
    code(&everything(), 0)
}

#[test]
fn no_two_kinds_of_field_share_a_salt() {
    let salts = everything().fields.into_iter().map(|field| field.kind.behaviour().numbers().salt);
    assert_eq!(salts.collect::<BTreeSet<_>>().len(), crate::scene::format::FIELD.variants.len());
}

/// A scene with every kind of field and collider, solid and hollow.
#[cfg(test)]
fn everything() -> Scene {
    use crate::scene::format::{COLLIDER, FIELD, Kind, Presence};
    let mut source = String::from("[[emitter]]\nlife = 1\n");
    for (heading, tagged) in [("field", FIELD), ("collider", COLLIDER)] {
        for variant in tagged.variants {
            let has_flags = variant.own.iter().any(|entry| matches!(entry.kind, Kind::Flag));
            for is_on in [false, true].into_iter().take(1 + usize::from(has_flags)) {
                source += &format!("[[{heading}]]\nkind = '{}'\n", variant.name);
                for entry in variant.own {
                    if entry.presence == Presence::Required {
                        source += &format!("{} = {}\n", entry.name, entry.value());
                    } else if matches!(entry.kind, Kind::Flag) {
                        source += &format!("{} = {is_on}\n", entry.name);
                    }
                }
            }
        }
    }
    let mut scene = Scene::parse(&source).unwrap();
    scene.fields[0].variation = 1.0;
    scene
}
