//! The WGSL that calls just an emitter's fields and colliders, for which
//! `shaders/level/generated.wesl` stands in. Their numbers are all in the uniform.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::gpu::shader::{Code, USERS_PREFIX};
use crate::scene::{ColliderKind, FieldKind, MOST_LEVELS, Scene};

pub fn code(scene: &Scene, index: usize) -> Code {
    let lineage = scene.lineage(index);
    let mut code = Code::default();
    let fields = lineage.iter().flat_map(|&own| scene.fields_of(own));
    for number in fields.map(|(number, _)| number).collect::<BTreeSet<_>>() {
        if let FieldKind::Wgsl(force) = &scene.fields[number].kind {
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
            "fn level{level}_pull_of_fields(own: Pull, probe: Probe, who: Identity, time: Wide) -> Pull {{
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
        let acceleration = match &field.kind {
            FieldKind::Attractor { .. } => "attractor(field, here.position)".into(),
            FieldKind::Vortex { .. } => "vortex(field, here.position)".into(),
            FieldKind::Wind { .. } => "field.axis".into(),
            FieldKind::Radial => "with_length(here.position, 1.0)".into(),
            FieldKind::Tangential { .. } => {
                "with_length(cross(field.axis, here.position), 1.0)".into()
            }
            FieldKind::Noise { .. } => "noise(field, here.position, time)".into(),
            FieldKind::Wgsl(_) => format!("{USERS_PREFIX}{number}_force(here)"),
        };
        let is_wind = matches!(field.kind, FieldKind::Wind { .. });
        let (is_keyed, varies) = (field.strength.len() > 1, field.variation != 0.0);
        let _ = writeln!(
            text,
            "{{
                let field = world.fields[{number}];
                here.position = probe.position + (it.anchor - field.center);
                var strength = level{level}_strength_of(field, {is_keyed}, {varies}, who, time);
                if {is_wind} {{ strength = max(strength, 0.0); pull.drag += strength; }}
                pull.acceleration += strength * ({acceleration});
            }}",
        );
    }
    text
}

fn meetings(scene: &Scene, index: usize) -> String {
    let mut text = String::new();
    for (number, collider) in scene.colliders_of(index) {
        let kinds = match (&collider.kind, collider.hollow) {
            (ColliderKind::Plane { .. }, _) => vec!["PLANE".into()],
            (_, false) => vec!["SOLID".into()],
            (ColliderKind::Box { .. }, true) => {
                (0..6).map(|wall| format!("WALLS + {wall}u")).collect()
            }
            (_, true) => vec![String::from("ROUND_HOLLOW")],
        };
        for kind in kinds {
            let _ = writeln!(text, "meet(action, world.colliders[{number}], {kind}, has_drag);");
        }
    }
    text
}

/// The code of a scene with every kind of field and collider.
#[cfg(test)]
pub fn code_of_everything() -> Code {
    let fields = [
        "attractor'",
        "vortex'",
        "wind'\nvelocity = [1, 0, 0]",
        "radial'\nvariation = 1",
        "tangential'",
        "noise'\noctaves = 2",
        "wgsl'\ncode = 'fn force(p: Probe) -> vec3f { return p.velocity; }'",
    ];
    let colliders = [
        "plane'",
        "sphere'\nradius = 1",
        "sphere'\nradius = 1\nhollow = true",
        "box'\nhalf_size = [1, 1, 1]\nhollow = true",
    ];
    let tables = |table, kinds: &[&str]| {
        kinds.iter().map(|kind| format!("[[{table}]]\nkind = '{kind}\n")).collect::<String>()
    };
    let source = format!(
        "[[emitter]]\nlife = 1\n{}{}",
        tables("field", &fields),
        tables("collider", &colliders)
    );
    code(&Scene::parse(&source).unwrap(), 0)
}
