//! The features that an emitter's shaders are compiled with. They say only what is on or off, so
//! that an edit of any other number compiles nothing.

use super::{Integrator, Options};
use crate::gpu::flags::{Flags, LevelFlags, LineFlags};
use crate::layout::shapes;
use crate::scene::{Births, Collider, Emitter, Event, Facing, FadeUnit, Scene, Space};
use crate::schedule::Distributions;
use crate::time::nanos;

/// The longest life, in nanoseconds, that leaves room in a slot's 40 bits for a step beyond it.
const LONGEST_STORED_LIFE: i64 = (1 << 40) - (1 << 33);

pub fn is_long_lived(emitter: &Emitter) -> bool {
    nanos(emitter.life.max) + emitter.draining_time() > LONGEST_STORED_LIFE
}

/// The flags of the emitter at `index`, whose `levels` are its ancestors and itself.
pub fn flags(scene: &Scene, index: usize, levels: &[Distributions], options: Options) -> Flags {
    let lineage = scene.lineage(index);
    let (first, emitter) = (&scene.emitters[lineage[0]], &scene.emitters[index]);
    let local = first.space == Space::Local;
    let line = LineFlags {
        bursts: matches!(first.births, Births::Bursts { .. }),
        drops: first.capacity.is_some(),
        loops: scene.loop_period.is_some(),
        first_replays: first.replay,
        local,
        carried: local && !first.path.is_empty(),
        carried_smoothly: local && first.smooth_path,
        ancestors: lineage.len() as u32 - 1,
        long_lived: is_long_lived(first),
        euler: options.integrator == Integrator::Euler,
        extrapolated: scene.lack_of_closed_form(index).is_some(),
        trails: emitter.trail.is_some(),
        drains: emitter.draining_time() > 0,
        aligned: emitter.stretch != 0.0 || emitter.facing == Facing::Velocity,
        facing: emitter.facing as u32,
        is_mesh: emitter.mesh.is_some(),
        oriented: !emitter.orientation.is(glam::Vec3::ZERO),
        tumbles: emitter.tumbles(),
        spins: emitter.spins(),
        stores_pose: scene.stores_pose(index),
        keeps_turn: emitter.keeps_birth_turn(),
        fade_by_life: emitter.fade_unit == FadeUnit::Life,
        fades_in: emitter.fade_in > 0.0,
        size_curve: !emitter.size_over_life.is_empty(),
        opacity_curve: !emitter.opacity_over_life.is_empty(),
        has_end_rotation: emitter.end_rotation.is_some(),
        ..LineFlags::default()
    };
    let mut flags = Flags { line, ..Flags::default() };
    for (level, distributions) in levels.iter().enumerate() {
        flags.levels[level] = level_flags(scene, &lineage, level, distributions);
    }
    flags.levels[0].path &= !local;
    flags
}

fn level_flags(
    scene: &Scene,
    lineage: &[usize],
    level: usize,
    distributions: &Distributions,
) -> LevelFlags {
    let (index, emitter) = (lineage[level], &scene.emitters[lineage[level]]);
    let sub_emitter = lineage.get(level + 1).map(|&sub_emitter| &scene.emitters[sub_emitter]);
    let sub_emitter_on =
        sub_emitter.and_then(|sub_emitter| sub_emitter.parent.as_ref()).map(|parent| parent.on);
    let forces: Vec<_> = scene.fields_of(index).map(|(_, field)| field.kind.behaviour()).collect();
    LevelFlags {
        level: level as u32,
        varied: distributions.varied,
        replay: emitter.replay,
        has_speed: emitter.speed.is_some(),
        force_from_velocity: emitter.force_from_velocity != 0.0,
        outward: !emitter.outward.is(0.0),
        spread: emitter.spread != 0.0,
        path: !emitter.path.is_empty(),
        smooth_path: emitter.smooth_path,
        inherits_normal: emitter.inherit_normal,
        hold: !emitter.hold.is(0.0) || emitter.hold_sweep != glam::Vec3::ZERO,
        drag: !emitter.drag.is(0.0),
        gradient: !emitter.gradient.is_empty(),
        color_curve: !emitter.color_over_life.is_empty(),
        varied_curves: has_varied_curves(emitter),
        angled: !emitter.angle.is(0.0),
        orbits: emitter.orbit.is_some(),
        has_end_radius: emitter.orbit.is_some_and(|orbit| orbit.end_radius.is_some()),
        clamped_life: emitter.life.clamp || emitter.life.min < 0.0,
        clamped_curves: has_clamped_curves(emitter),
        form: distributions.figure.form,
        hollow: distributions.figure.is_hollow,
        in_turn: distributions.figure.in_turn,
        shape_colors: distributions.figure.is_colored(),
        any_form: false,
        fields: !forces.is_empty(),
        predicts: forces.iter().any(|force| force.reads_velocity()),
        winds: forces.iter().any(|force| force.is_drag()),
        collides: scene.colliders_of(index).next().is_some(),
        meets_triangles: scene.colliders_of(index).any(|(_, own)| own.geometry().is_some()),
        wraps: emitter.wrap.is_some(),
        child_on_collision: sub_emitter_on == Some(Event::Collision),
        child_on_life: sub_emitter_on == Some(Event::Life),
        child_inherits_color: sub_emitter.is_some_and(|sub_emitter| sub_emitter.inherit_color),
    }
}

/// `flags` for a stage that makes births. It runs once in a life, so it leaves to the parameters all
/// that costs little, and most emitters share one pipeline.
pub fn of_births(mut flags: Flags) -> Flags {
    (flags.line.moves, flags.line.bursts) = (true, true);
    let first = &mut flags.levels[0];
    (first.varied, first.clamped_life, first.outward, first.spread) = (u32::MAX, true, true, true);
    if !shapes::READ_TEXELS.contains(&first.form) {
        (first.any_form, first.form, first.hollow) = (true, 0, false);
    }
    flags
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
    let of_level = |level| {
        let fields: u64 =
            scene.fields_of(level).map(|(_, field)| field.kind.behaviour().cost()).sum();
        let cost = |(_, own): (usize, &Collider)| if own.geometry().is_some() { 100 } else { 12 };
        1 + fields + scene.colliders_of(level).map(cost).sum::<u64>()
    };
    scene.lineage(index).into_iter().map(of_level).max().unwrap_or(1)
}
