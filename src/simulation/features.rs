//! What an emitter's shaders are compiled with: constants for the features that it uses, and code
//! that calls just its fields and colliders.
//!
//! Both say only what is on or off, so that an edit of any other number compiles nothing.

use std::fmt::Write;

use super::{Integrator, Options};
use crate::gpu::shaders::{Code, Features};
use crate::scene::{
    Births, Blend, ColliderKind, Emitter, Event, FadeUnit, FieldKind, Scene, SizeUnit, Space,
};
use crate::schedule::Draws;
use crate::time::nanos;

/// The longest life, in nanoseconds, that leaves room in a slot's 40 bits for a step beyond it.
const LONGEST_STORED_LIFE: i64 = (1 << 40) - (1 << 33);

pub fn is_long_lived(emitter: &Emitter) -> bool {
    nanos(emitter.life.max) > LONGEST_STORED_LIFE
}

/// A bit for each level of `lineage` that `uses` something.
fn mask(lineage: &[usize], uses: impl Fn(usize) -> bool) -> u32 {
    lineage.iter().enumerate().map(|(level, &index)| u32::from(uses(index)) << level).sum()
}

/// The constants for reading the emitter at `index`, whose `levels` are its ancestors and itself.
pub fn features(scene: &Scene, index: usize, levels: &[Draws<'_>], options: Options) -> Features {
    let lineage = scene.lineage(index);
    let (first, emitter) = (&scene.emitters[lineage[0]], &scene.emitters[index]);
    let of_levels =
        |uses: fn(&Emitter) -> bool| mask(&lineage, |level| uses(&scene.emitters[level]));
    let has_field = |is: fn(&FieldKind) -> bool| {
        mask(&lineage, |level| scene.fields_of(level).any(|(_, field)| is(&field.kind)))
    };
    let born_on = |event| {
        mask(&lineage, |level| {
            scene.emitters[level].parent.as_ref().is_some_and(|parent| parent.on == event)
        })
    };
    let by_level = |bits: usize, value: fn(&Draws<'_>) -> u32| {
        levels
            .iter()
            .enumerate()
            .fold(0, |all, (level, draws)| all | value(draws) << (bits * level))
    };
    let (is_local, ancestors) = (first.space == Space::Local, lineage.len() as u32 - 1);
    Features::default()
        .with("EXPLICIT", false)
        .with("VARIED", by_level(0, |draws| draws.varied))
        .with("PER_BURST", levels[0].per_burst)
        .with("BURSTS", matches!(first.births, Births::Bursts { .. }))
        .with("DROPS", first.capacity.is_some())
        .with("LOOPS", scene.loop_period.is_some())
        .with("LOCAL", is_local)
        .with("CARRIED", is_local && !first.path.is_empty())
        .with("MOVES", false)
        .with("ANCESTORS", ancestors)
        .with("FIRST_LEVEL", ancestors)
        .with("REPLAY", of_levels(|emitter| emitter.replay))
        .with("HAS_SPEED", of_levels(|emitter| emitter.speed.is_some()))
        .with("FORCE_FROM_VELOCITY", of_levels(|emitter| emitter.force_from_velocity != 0.0))
        .with("OUTWARD", of_levels(|emitter| !emitter.outward.is(0.0)))
        .with("SPREAD", of_levels(|emitter| emitter.spread != 0.0))
        .with("PATH", of_levels(|emitter| !emitter.path.is_empty()) & !u32::from(is_local))
        .with(
            "HOLD",
            of_levels(|emitter| !emitter.hold.is(0.0) || emitter.hold_sweep != glam::Vec3::ZERO),
        )
        .with("DRAG", of_levels(|emitter| !emitter.drag.is(0.0)))
        .with("GRADIENT", of_levels(|emitter| !emitter.gradient.is_empty()))
        .with("COLOR_CURVE", of_levels(|emitter| !emitter.color_over_life.is_empty()))
        .with("VARIED_CURVES", of_levels(has_varied_curves))
        .with("CLAMPED_CURVES", of_levels(has_clamped_curves))
        .with("CLAMPED_LIFE", of_levels(|emitter| emitter.life.clamp || emitter.life.min < 0.0))
        .with("ANGLED", of_levels(|emitter| !emitter.angle.is(0.0)))
        .with("ORBITS", of_levels(|emitter| emitter.orbit.is_some()))
        .with(
            "HAS_END_RADIUS",
            of_levels(|emitter| emitter.orbit.is_some_and(|orbit| orbit.end_radius.is_some())),
        )
        .with("HOLLOW", by_level(1, |draws| draws.figure.is_hollow.into()))
        .with("SHAPES", by_level(4, |draws| draws.figure.form as u32))
        .with("FIELDS", has_field(|_| true))
        .with(
            "PREDICTS",
            has_field(|kind| matches!(kind, FieldKind::Wgsl(code) if code.reads_velocity())),
        )
        .with("WINDS", has_field(|kind| matches!(kind, FieldKind::Wind { .. })))
        .with("COLLIDES", mask(&lineage, |level| scene.colliders_of(level).next().is_some()))
        .with("WRAPS", of_levels(|emitter| emitter.wrap.is_some()))
        .with("INHERITS_COLOR", of_levels(|emitter| emitter.inherit_color))
        .with("ON_COLLISION", born_on(Event::Collision))
        .with("ON_LIFE", born_on(Event::Life))
        .with("PREVIEWED", scene.lack_of_closed_form(index).is_some())
        .with("LONG_LIVED", is_long_lived(first))
        .with("EULER", options.integrator == Integrator::Euler)
        .with("FADE_BY_LIFE", emitter.fade_unit == FadeUnit::Life)
        .with("FADES_IN", emitter.fade_in > 0.0)
        .with("SIZE_CURVE", !emitter.size_over_life.is_empty())
        .with("OPACITY_CURVE", !emitter.opacity_over_life.is_empty())
        .with("TRAILS", emitter.trail.is_some())
        .with("BLANK_SPRITE", emitter.sprite.is_blank())
        .with("PREMULTIPLIED", emitter.blend == Blend::Premultiplied)
        .with("WORLD_SIZE", emitter.size_unit == SizeUnit::World)
        .with("TURNED", emitter.is_turned())
        .with("HAS_END_ROTATION", emitter.end_rotation.is_some())
        .with("STRETCHED", emitter.stretch != 0.0)
        .with("FLIPBOOK", emitter.flipbook.is_some())
        .with("HAS_MIPMAPS", emitter.has_mipmaps())
}

fn has_varied_curves(emitter: &Emitter) -> bool {
    let mut scalars = emitter.size_over_life.iter().chain(&emitter.opacity_over_life);
    scalars.any(|key| key.value.min != key.value.max)
        || emitter.color_over_life.iter().any(|key| key.value.min != key.value.max)
}

fn has_clamped_curves(emitter: &Emitter) -> bool {
    emitter.size_over_life.iter().any(|key| key.value.clamp)
        || emitter.color_over_life.iter().any(|key| key.value.clamp)
}

/// What a tick of the emitter at `index` costs, in ticks of a constant acceleration.
pub fn tick_cost(scene: &Scene, index: usize) -> u64 {
    let of_field = |kind: &FieldKind| match kind {
        FieldKind::Noise { octaves, .. } => 24 * u64::from(*octaves),
        FieldKind::Wgsl(_) => 24,
        _ => 2,
    };
    let of_level = |level| {
        let fields: u64 = scene.fields_of(level).map(|(_, field)| of_field(&field.kind)).sum();
        1 + fields + 12 * scene.colliders_of(level).count() as u64
    };
    scene.lineage(index).into_iter().map(of_level).max().unwrap_or(1)
}

/// The functions that `shaders/travel.wgsl` lacks. Their numbers are all in the uniform.
pub fn code(scene: &Scene, index: usize) -> Code {
    let lineage = scene.lineage(index);
    let mut code = Code::default();
    let mut body = String::new();
    for (number, field) in scene.fields.iter().enumerate() {
        let levels = mask(&lineage, |level| scene.fields_of(level).any(|(own, _)| own == number));
        if levels == 0 {
            continue;
        }
        let acceleration = match &field.kind {
            FieldKind::Attractor { .. } => "attractor(field, here.position)".into(),
            FieldKind::Vortex { .. } => "vortex(field, here.position)".into(),
            FieldKind::Wind { .. } => "field.axis".into(),
            FieldKind::Radial => "with_length(here.position, 1.0)".into(),
            FieldKind::Tangential { .. } => {
                "with_length(cross(field.axis, here.position), 1.0)".into()
            }
            FieldKind::Noise { .. } => "noise(field, here.position, time)".into(),
            FieldKind::Wgsl(force) => {
                code.text += &force.prefixed(&format!("user{number}_"));
                code.is_users = true;
                format!("user{number}_force(here)")
            }
        };
        let is_wind = matches!(field.kind, FieldKind::Wind { .. });
        let (is_keyed, varies) = (field.strength.len() > 1, field.variation != 0.0);
        let _ = writeln!(
            body,
            "if uses({levels}u) {{
                let field = world.fields[{number}];
                here.position = probe.position - field.center;
                var strength = strength_of(field, {is_keyed}, {varies}, who, time);
                if {is_wind} {{ strength = max(strength, 0.0); pull.drag += strength; }}
                pull.acceleration += strength * ({acceleration});
            }}",
        );
    }
    let _ = writeln!(
        code.text,
        "fn pull_of_fields(own: Pull, probe: Probe, who: Identity, time: Wide) -> Pull {{
            var pull = own; var here = probe; {body} return pull;
        }}
        fn meet_colliders(action: u32) {{"
    );
    for (number, collider) in scene.colliders.iter().enumerate() {
        let levels =
            mask(&lineage, |level| scene.colliders_of(level).any(|(own, _)| own == number));
        if levels == 0 {
            continue;
        }
        let kinds = match (&collider.kind, collider.hollow) {
            (ColliderKind::Plane { .. }, _) => vec!["PLANE".into()],
            (_, false) => vec!["SOLID".into()],
            (ColliderKind::Box { .. }, true) => {
                (0..6).map(|wall| format!("WALLS + {wall}u")).collect()
            }
            (_, true) => vec![String::from("ROUND_HOLLOW")],
        };
        for kind in kinds {
            let _ = writeln!(
                code.text,
                "if uses({levels}u) {{ meet(action, world.colliders[{number}], {kind}); }}"
            );
        }
    }
    code.text += "}\n";
    code
}

/// The code of a scene with every kind of field and collider.
#[cfg(test)]
pub fn code_of_everything() -> String {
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
    code(&Scene::parse(&source).unwrap(), 0).text
}
