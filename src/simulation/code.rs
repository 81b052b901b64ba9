//! The WGSL that calls just an emitter's fields and colliders, for which
//! `shaders/level/generated.wesl` stands in. Their numbers are all in the uniform.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::roster::{ColliderSort, FieldSort, Level, Roster, Whom};
use crate::gpu::prune::USERS_PREFIX;
use crate::gpu::shader::Code;
use crate::layout::MOST_LEVELS;
use crate::scene::Scene;
use crate::scene::fields::Shader;

pub fn code(scene: &Scene, roster: &Roster) -> Code {
    let mut code = Code::default();
    let fields = roster.levels.iter().flat_map(|level| &level.fields);
    for number in fields.filter_map(|(sort, _)| sort.shader.err()).collect::<BTreeSet<_>>() {
        if let Shader::Users(force) = scene.fields[number].kind.behaviour().shader() {
            code.text += &force.prefixed(&format!("{USERS_PREFIX}{number}_"));
            code.is_users = true;
        }
    }
    code.text += "fn keep_few() { few.wrap_offset = world.wrap_offset.xyz;\n";
    for (list, numbers) in ["fields", "colliders"].iter().zip(&roster.few) {
        for (place, number) in numbers.iter().enumerate() {
            let _ = writeln!(code.text, "few.{list}[{place}] = world.{list}[{number}];");
        }
    }
    code.text += "}\n";
    for level in 0..MOST_LEVELS {
        let own = roster.levels.get(level);
        let [pulls, meetings] =
            own.map_or_else(Default::default, |own| [pulls(own, level), meetings(own)]);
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

/// `body` with each of `whom` in `list` as `part`, if `test` passes for the one at `number`.
fn for_each(list: &str, whom: &Whom, test: &str, body: &str) -> String {
    match whom {
        Whom::One(place) => format!("{{ let part = few.{list}[{place}]; {body} }}\n"),
        Whom::Many(places) => format!(
            "for (var place = {}u; place < {}u; place++) {{
                let number = on_roster(place);
                if {test} {{ let part = world.{list}[number]; {body} }}
            }}\n",
            places.start, places.end
        ),
    }
}

fn pulls(own: &Level, level: usize) -> String {
    let pull = |(FieldSort { shader, is_drag, is_keyed, varies }, whom): &(FieldSort, Whom)| {
        let acceleration = match shader {
            Ok(kind) => format!("any_field({kind}u, part, here.position, time)"),
            Err(number) => format!("{USERS_PREFIX}{number}_force(here)"),
        };
        let body = format!(
            "here.position = probe.position + (state.anchor - part.center);
            var strength = level{level}_strength_of(part, {is_keyed}, {varies}, identity, time);
            if {is_drag} {{ strength = max(strength, 0.0); pull.drag += strength; }}
            pull.acceleration += strength * ({acceleration});"
        );
        for_each("fields", whom, "true", &body)
    };
    own.fields.iter().map(pull).collect()
}

fn meetings(own: &Level) -> String {
    let meeting = |(sort, whom): &(ColliderSort, Whom)| {
        let (is_needed, body) = match sort {
            ColliderSort::Mesh => ("action == FORESEE", "sweep_mesh(part, has_drag);".into()),
            ColliderSort::Heightfield => {
                ("action == FORESEE", "sweep_heightfield(part, has_drag);".into())
            }
            ColliderSort::Solid(kind, surfaces) => {
                let meet = |(surface, is_room): &(u32, bool)| {
                    format!("meet(action, part, {kind}u, {surface}u, {is_room}, has_drag);")
                };
                ("true", surfaces.iter().map(meet).collect::<String>())
            }
        };
        let test = "is_in_reach(world.colliders[number].center, world.colliders[number].reach)";
        format!("if {is_needed} {{ {} }}\n", for_each("colliders", whom, test, &body))
    };
    own.colliders.iter().map(meeting).collect()
}

#[cfg(test)]
pub fn code_of_everything() -> Code {
    let scene = everything();
    code(&scene, &Roster::new(&scene, 0))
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
    let terrain = crate::scene::Sprite::puff().to_png();
    let mut scene = Scene::from_memory(&source, &[("terrain.png", &terrain)]).unwrap();
    scene.colliders.push(scene.colliders[scene.colliders.len() - 2].clone());
    scene.fields[0].variation = 1.0;
    scene
}
