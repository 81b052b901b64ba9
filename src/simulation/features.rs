//! The features that an emitter's shaders are compiled with. They say only what is on or off, so
//! that an edit of any other number compiles nothing.

use super::bearing::{Bearing, travels};
use super::{Integrator, Options};
use crate::gpu::flags::{EmitterFlags, Flags};
use crate::layout::shapes;
use crate::scene::{
    Births, Collider, Domain, Emitter, Event, EventKind, Facing, FadeUnit, Scene, Space, Substance,
};
use crate::schedule::{Distributions, Seed};
use crate::time::nanos;

/// The longest life, in nanoseconds, that leaves room in a slot's 40 bits for a step beyond it.
const LONGEST_STORED_LIFE: i64 = (1 << 40) - (1 << 33);

pub fn is_long_lived(emitter: &Emitter) -> bool {
    nanos(emitter.life.max) + emitter.draining_time() > LONGEST_STORED_LIFE
}

/// The flags of the emitter at `index`, but for those that depend on its size or on parameters.
pub fn flags(scene: &Scene, index: usize, options: Options) -> EmitterFlags {
    let (first, emitter) = (&scene.emitters[scene.lineage(index)[0]], &scene.emitters[index]);
    let (local, child) = (first.space == Space::Local, emitter.parent.is_some());
    let own = EmitterFlags {
        bursts: matches!(first.births, Births::Bursts { .. }),
        drops: first.capacity.is_some(),
        loops: scene.loop_period.is_some(),
        timed: matches!(emitter.births, Births::Keyed(_)),
        first_replays: first.replay,
        local,
        carried: local && !first.path.is_empty(),
        carried_smoothly: local && first.smooth_path,
        child,
        long_lived: is_long_lived(emitter),
        euler: options.integrator == Integrator::Euler,
        aligned: emitter.stretch != 0.0 || emitter.facing == Facing::Velocity,
        facing: emitter.facing as u32,
        is_mesh: emitter.mesh.is_some(),
        oriented: !emitter.orientation.is(glam::Vec3::ZERO),
        tumbles: emitter.tumbles(),
        spins: emitter.spins(),
        keeps_turn: emitter.keeps_birth_turn(),
        speed_curve: !emitter.color_over_speed.is_empty(),
        fade_by_life: emitter.fade_unit == FadeUnit::Life,
        fades_in: emitter.fade_in > 0.0,
        size_curve: !emitter.size_over_life.is_empty(),
        opacity_curve: !emitter.opacity_over_life.is_empty(),
        has_end_rotation: emitter.end_rotation.is_some(),
        path: !emitter.path.is_empty() && (child || !local),
        ..of_birth_values(emitter, &Distributions::new(scene, index, Seed::of(scene.seed)))
    };
    match options.has_state() && scene.is_simulated(index) {
        true => {
            with_coupling(with_parent(with_step(own, scene, index), scene, index), scene, index)
        }
        false => own,
    }
}

fn of_birth_values(emitter: &Emitter, distributions: &Distributions) -> EmitterFlags {
    let Distributions { figure, target, .. } = distributions;
    EmitterFlags {
        varied: distributions.varied,
        replay: emitter.replay && emitter.parent.is_some(),
        has_speed: emitter.birth_ranges().2.is_some(),
        keyed_color: !emitter.color_keys.is_empty(),
        keyed_size: !emitter.size_keys.is_empty(),
        keyed_speed: !emitter.speed_keys.is_empty(),
        force_from_velocity: emitter.force_from_velocity != 0.0,
        outward: !emitter.outward.is(0.0),
        spread: emitter.spread != 0.0,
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
        form: figure.form,
        hollow: figure.is_hollow,
        in_turn: figure.in_turn,
        shape_colors: figure.is_colored,
        target_form: target.form,
        target_hollow: target.is_hollow,
        target_in_turn: target.in_turn,
        target_colors: target.is_colored,
        ..EmitterFlags::default()
    }
}

fn with_step(flags: EmitterFlags, scene: &Scene, index: usize) -> EmitterFlags {
    let (emitter, bearing) = (&scene.emitters[index], Bearing::of(scene, index));
    let forces: Vec<_> = scene.fields_of(index).map(|(_, field)| field.kind.behaviour()).collect();
    let reports = |kind| emitter.report.contains(&kind) && !emitter.mute;
    let collides = scene.colliders_of(index).next().is_some();
    let reads_origin =
        scene.user_forces(index).any(|code| code.extras().any(|own| own == "birth_position"));
    EmitterFlags {
        extrapolated: travels(scene, index),
        trails: emitter.trail.is_some(),
        drains: emitter.draining_time() > 0,
        stores_pose: scene.stores_pose(index),
        keeps_origin: emitter.trail.is_some() || reads_origin,
        fields: !forces.is_empty(),
        predicts: forces.iter().any(|force| force.reads_velocity()),
        winds: forces.iter().any(|force| force.is_drag()),
        collides,
        meets_triangles: scene.colliders_of(index).any(|(_, own)| own.geometry().is_some()),
        moving_colliders: scene.colliders_of(index).any(|(_, own)| own.is_keyed()),
        wraps: emitter.wrap.is_some(),
        bears_at_death: bearing.at_death,
        bears_at_collision: bearing.collisions > 0 && collides,
        bears_in_life: bearing.has_streams(),
        bequeaths_color: bearing.color,
        bequeaths_normal: bearing.normal,
        dense_streams: bearing
            .periods
            .first()
            .copied()
            .into_iter()
            .chain(emitter.births.child_period().filter(|_| flags.child))
            .any(|period| period < 2 << 32),
        reports_births: reports(EventKind::Birth),
        reports_collisions: reports(EventKind::Collision) && collides,
        reports_deaths: reports(EventKind::Death),
        ..flags
    }
}

fn with_coupling(flags: EmitterFlags, scene: &Scene, index: usize) -> EmitterFlags {
    let Emitter { matter, flock, contact, .. } = scene.emitters[index];
    let (kind, of_grid) = (matter.map(|own| own.kind), of_grid(scene));
    EmitterFlags {
        matter: matter.is_some(),
        sand: kind == Some(Substance::Sand),
        goo: kind == Some(Substance::Goo),
        planar: matter.is_some() && of_grid.planar,
        mixed: matter.is_some() && of_grid.mixed,
        flocks: flock.is_some(),
        touches: contact.is_some(),
        ..flags
    }
}

/// Those of the stage that resolves the scene's grid.
pub fn of_grid(scene: &Scene) -> EmitterFlags {
    let [lightest, heaviest] = scene.densities();
    EmitterFlags {
        planar: scene.domain.is_some_and(Domain::is_plane),
        mixed: lightest != heaviest,
        ..EmitterFlags::default()
    }
}

/// Adds what a child needs to read its parent's events.
fn with_parent(flags: EmitterFlags, scene: &Scene, index: usize) -> EmitterFlags {
    let emitter = &scene.emitters[index];
    let Some((number, own)) = scene.parent_of(index).zip(emitter.parent.as_ref()) else {
        return flags;
    };
    let (parent, is_stream) = (&scene.emitters[number], own.on == Event::Life);
    let winds = scene.fields_of(number).any(|(_, field)| field.kind.behaviour().is_drag());
    let parent_color_curve =
        is_stream && emitter.inherit_color && !parent.color_over_life.is_empty();
    EmitterFlags {
        inherits_color: emitter.inherit_color,
        // As `shaders/simulation/event.wesl` numbers them.
        born_of: match own.on {
            Event::Collision => 1,
            Event::Death => 2,
            Event::Life => 3,
        },
        parent_drags: is_stream && (winds || !parent.drag.is(0.0)),
        parent_orbits: is_stream && parent.orbit.is_some(),
        parent_has_target: is_stream && parent.target.is_some(),
        parent_color_curve,
        varied_curves: flags.varied_curves || parent_color_curve && has_varied_curves(parent),
        clamped_curves: flags.clamped_curves || parent_color_curve && has_clamped_curves(parent),
        ..flags
    }
}

/// A slot's elements of `attributes`, without its trail's points; see `shaders/common/slot.wesl`.
pub fn attributes(flags: &EmitterFlags, is_explicit: bool) -> u32 {
    let count = |all: &[bool]| all.iter().filter(|&&own| own).count() as u32;
    let has_lineage = flags.child && is_explicit;
    let changing = count(&[flags.stores_pose, flags.keeps_origin]);
    let coupled = count(&[flags.matter || flags.flocks || flags.touches])
        + 5 * u32::from(flags.matter)
        + 2 * u32::from(flags.sand || flags.goo);
    flags.birth_rows
        + coupled
        + count(&[
            flags.inherits_color,
            flags.reanchors || has_lineage,
            has_lineage,
            flags.bears_at_collision,
        ])
        + if flags.extrapolated { 2 * changing + 2 } else { changing }
}

/// `flags` for a stage that makes births. It runs once in a life, so it leaves to the parameters all
/// that costs little, and most emitters share one pipeline.
pub fn of_births(mut flags: Flags) -> Flags {
    let own = &mut flags.emitter;
    (own.moves, own.bursts) = (true, true);
    (own.varied, own.clamped_life, own.outward, own.spread) = (u32::MAX, true, true, true);
    if !shapes::READ_TEXELS.contains(&own.form) {
        (own.any_form, own.form, own.hollow) = (true, 0, false);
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
    let fields: u64 = scene.fields_of(index).map(|(_, field)| field.kind.behaviour().cost()).sum();
    let cost = |(_, own): (usize, &Collider)| if own.geometry().is_some() { 100 } else { 12 };
    1 + fields + scene.colliders_of(index).map(cost).sum::<u64>()
}
