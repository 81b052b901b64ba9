//! The WGSL that calls just an emitter's fields and colliders, for which
//! `shaders/emitter/generated.wesl` stands in. Their numbers are all in the uniform.

use std::fmt::Write;

use super::roster::{ColliderSort, FieldSort, Roster, Whom};
use crate::gpu::prune::USERS_PREFIX;
use crate::gpu::shader::Code;
use crate::layout::{Collider, Field};
use crate::scene::fields::Shader;
use crate::scene::{ForceCode, Scene};

/// For the emitter at `index`, whose edition has so many `driven_rows` before its fields.
pub fn code(scene: &Scene, index: usize, roster: &Roster, driven_rows: usize) -> Code {
    let mut code = Code::default();
    for (number, force) in roster.fields.iter().filter_map(|(sort, _)| users(scene, sort)) {
        code.text += &force.prefixed(&format!("{USERS_PREFIX}{number}_"), &scene.parameters);
        code.is_users = true;
    }
    let (mut kept, mut moved, mut row) =
        ([String::new(), String::new()], String::new(), driven_rows);
    let mut source = |list: &str, number: usize, is_driven: bool, bytes: usize| match is_driven {
        true => {
            row += bytes / 16;
            format!("driven_{list}({}u)", row - bytes / 16)
        }
        false => format!("world.{list}s[{number}]"),
    };
    for (place, &number) in roster.few[0].iter().enumerate() {
        let own =
            source("field", number, !scene.fields[number].drivers.is_empty(), size_of::<Field>());
        let _ = writeln!(kept[0], "few.fields[{place}] = {own};");
    }
    for (place, &number) in roster.few[1].iter().enumerate() {
        let collider = &scene.colliders[number];
        let own = source("collider", number, !collider.drivers.is_empty(), size_of::<Collider>());
        let [moves, turns] =
            [&collider.center_keys[..], collider.turn_keys()].map(|keys| !keys.is_empty());
        let _ = match collider.is_keyed() {
            true => writeln!(
                moved,
                "few.colliders[{place}] = keyed_collider({own}, {moves}, {turns}, start, end);"
            ),
            false => writeln!(kept[1], "few.colliders[{place}] = {own};"),
        };
    }
    let [fields, colliders] = kept;
    let [pulls, meetings] = [pulls(scene, index, roster), meetings(roster)];
    let _ = writeln!(
        code.text,
        "fn keep_few() {{ few.wrap_offset = world.wrap_offset.xyz; {fields} {colliders} }}
        fn move_keyed_colliders(start: u32, end: u32) {{ {moved} }}
        fn pull_of_fields(own: Pull, probe: Probe, identity: Identity, time: Wide) -> Pull {{
            if !COPIES_UNIFORMS {{ {fields} }}
            var pull = own; {pulls} return pull;
        }}
        fn meet_colliders(action: u32, has_drag: bool) {{
            if !COPIES_UNIFORMS {{ {colliders} }}
            {meetings}
        }}"
    );
    code
}

/// The number and the code of a field that is a user's.
fn users(scene: &Scene, sort: &FieldSort) -> Option<(usize, ForceCode)> {
    let number = sort.shader.err()?;
    match scene.fields[number].kind.behaviour().shader() {
        Shader::Users(code) => Some((number, code.clone())),
        Shader::Own(_) => None,
    }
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

fn pulls(scene: &Scene, index: usize, roster: &Roster) -> String {
    let pull = |(sort, whom): &(FieldSort, Whom)| {
        let FieldSort { is_drag, is_keyed, varies, moves, turns, is_turned, .. } = sort;
        let turn = |vector: &str, rotation: &str| {
            if *is_turned { format!("rotate({rotation}, {vector})") } else { vector.into() }
        };
        let inward = |vector: &str| turn(vector, "undone(field.rotation)");
        let call = match (users(scene, sort), sort.shader) {
            (Some((number, code)), _) => user_call(scene, index, (number, &code), inward),
            (None, kind) => {
                format!("let way = any_field({}u, field, offset, time);", kind.unwrap_or_default())
            }
        };
        let body = format!(
            "let field = keyed_field(part, {moves}, {turns}, time);
            let offset = {};
            var strength = strength_of(field, {is_keyed}, {varies}, identity, time);
            if {is_drag} {{ strength = max(strength, 0.0); pull.drag += strength; }}
            {call} pull.acceleration += strength * {};",
            inward("probe.position + (state.anchor - field.center)"),
            turn("way", "field.rotation"),
        );
        for_each("fields", whom, "true", &body)
    };
    roster.fields.iter().map(pull).collect()
}

/// Statements that give `way`. `inward` takes a vector into the field's axes.
fn user_call(
    scene: &Scene,
    index: usize,
    (number, code): (usize, &ForceCode),
    inward: impl Fn(&str) -> String,
) -> String {
    let (prefix, inputs, all) = (
        format!("{USERS_PREFIX}{number}_"),
        code.inputs(&scene.parameters),
        scene.force_inputs(index),
    );
    let values = inputs.values(|own, channel| {
        let place = all.0.iter().position(|(name, _)| *name == inputs.0[own].0).unwrap_or_default();
        format!("emitter.force_inputs[{place}][{channel}]")
    });
    let setting = if values.is_empty() {
        values
    } else {
        format!("{prefix}parameters = {prefix}MotesParameters({values});")
    };
    let extra = |name| {
        if name == "id" { "identity.id.x".into() } else { inward("state.origin - field.center") }
    };
    let (velocity, extras) =
        (inward("probe.velocity"), code.extras().map(extra).collect::<Vec<String>>().join(","));
    format!(
        "{setting} let way = {prefix}force({prefix}Probe(offset, {velocity}, probe.age, probe.life, probe.time, probe.random, {extras}));"
    )
}

fn meetings(roster: &Roster) -> String {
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
    roster.colliders.iter().map(meeting).collect()
}

#[cfg(test)]
pub fn code_of_everything() -> Code {
    let scene = everything();
    code(&scene, 0, &Roster::new(&scene, 0), 0)
}

#[test]
fn no_two_kinds_of_field_share_a_salt() {
    let salts = everything().fields.into_iter().map(|field| field.kind.behaviour().numbers().salt);
    assert_eq!(
        salts.collect::<std::collections::BTreeSet<_>>().len(),
        crate::scene::format::FIELD.variants.len()
    );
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
    let mut scene = Scene::from_memory(
        &source,
        &[("terrain.png", &terrain), ("flow.fga", b"1,1,1,0,0,0,1,1,1,0,1,0")],
    )
    .unwrap();
    scene.colliders.push(scene.colliders[scene.colliders.len() - 2].clone());
    scene.fields[0].variation = 1.0;
    let keys = vec![
        crate::scene::Key::new(0.0, glam::Vec3::X),
        crate::scene::Key::new(1.0, glam::Vec3::Y),
    ];
    (scene.fields[0].center_keys, scene.fields[0].rotation_keys) = (keys.clone(), keys.clone());
    (scene.colliders[0].center_keys, scene.colliders[0].rotation_keys) = (keys.clone(), keys);
    let driver = crate::scene::Driver::new("center", "place");
    (scene.fields[1].drivers, scene.colliders[1].drivers) = (vec![driver.clone()], vec![driver]);
    scene
}
