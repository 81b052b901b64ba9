//! A dam break, the volume of water in a tank, and the momentum of a blob.

use glam::DVec3;

use super::finding::Finding;
use super::lab::{GRAVITY, Lab, mean, quantile, worst};
use crate::error::Result;
use crate::inspect::Sample;

/// The front Z = x / a against T = t √(2g / a), for a column a wide and 2a high: J. C. Martin and W. J. Moyce, "An experimental
/// study of the collapse of liquid columns on a rigid horizontal plane", 1952.
const MARTIN_AND_MOYCE: [(f64, f64); 15] = [
    (0.41, 1.11),
    (0.84, 1.22),
    (1.19, 1.44),
    (1.43, 1.67),
    (1.63, 1.89),
    (1.83, 2.11),
    (1.98, 2.33),
    (2.20, 2.56),
    (2.32, 2.78),
    (2.51, 3.00),
    (2.65, 3.22),
    (2.83, 3.44),
    (2.98, 3.67),
    (3.11, 3.89),
    (3.33, 4.11),
];

pub async fn dam_break(lab: &mut Lab<'_>) -> Result<Finding> {
    const SCENE: &str = "world.gravity = [0, -9.81, 0]
        domain = { center = [0.5, 0.25, 0], half_size = [0.5, 0.25, 0.04], cell = 0.02 }
        [[emitter]]
        matter = { kind = 'water' }
        fill = true
        life = 100
        position = { shape = 'box', center = [0.1, 0.2, 0], half_size = [0.1, 0.2, 0.04] }";
    // A particle stands for the water up to a quarter of a cell from it.
    let (width, margin) = (0.2, 0.005);
    let front = |(time, all): &(f64, Vec<Sample>)| {
        (
            time * (2.0 * GRAVITY / width).sqrt(),
            (quantile(all.iter().map(|own| own.position.x), 0.999) + margin) / width,
        )
    };
    let fronts: Vec<_> = lab.play(SCENE, 0.35, 21).await?.iter().map(front).collect();
    let front_at = |time: f64| {
        let [(start, from), (end, to)] =
            *fronts.array_windows().find(|[_, next]| next.0 >= time)?;
        Some(from + (to - from) * (time - start) / (end - start))
    };
    // Their gate took time to lift.
    let error = |shift: f64| {
        worst(
            MARTIN_AND_MOYCE
                .map(|(time, front)| front_at(time - shift).unwrap_or(f64::NAN) / front - 1.0),
        )
    };
    let shift = (0..=30)
        .map(|own| f64::from(own) / 100.0)
        .min_by(|one, other| error(*one).total_cmp(&error(*other)))
        .unwrap_or(0.0);
    Ok(Finding::new(["time T = t √(2g / a)", "front Z = x / a"])
        .check(format!("the front's error, with a shift of {shift}"), error(shift), 0.1)
        .line("Motes, shifted", fronts.iter().map(|&(time, front)| (time + shift, front)))
        .dots("Martin and Moyce, 1952", MARTIN_AND_MOYCE))
}

/// Water that lies level has its centre of mass at half its depth, which gives its volume with no word from the solver.
pub async fn volume(lab: &mut Lab<'_>) -> Result<Finding> {
    let (depth, mut runs) = (0.15, Vec::new());
    for water in [
        "center = [0, 0.075, 0], half_size = [0.125, 0.075, 0.0625]",
        "center = [-0.0625, 0.25, 0], half_size = [0.0625, 0.15, 0.0625]",
    ] {
        let scene = format!(
            "world.gravity = [0, -9.81, 0]
            domain = {{ center = [0, 0.3, 0], half_size = [0.125, 0.3, 0.0625], cell = 0.025 }}
            [[emitter]]
            matter = {{ kind = 'water' }}
            fill = true
            life = 100
            position = {{ shape = 'box', {water} }}"
        );
        let change = |(time, all): &(f64, Vec<Sample>)| {
            (*time, 2.0 * mean(all.iter().map(|own| own.position.y.into())) / depth - 1.0)
        };
        runs.push(Vec::from_iter(lab.play(&scene, 10.0, 100).await?.iter().map(change)));
    }
    // Until then, waves lift the centre of mass.
    runs[1].retain(|&(time, _)| time >= 3.0);
    let percent = |run: &[(f64, f64)]| {
        Vec::from_iter(run.iter().map(|&(time, change)| (time, 100.0 * change)))
    };
    Ok(Finding::new(["seconds", "change of volume, %"])
        .check("the change at rest, over 10 s", worst(runs[0].iter().map(|own| own.1)), 0.03)
        .check(
            "the change after a splash, from 3 to 10 s",
            worst(runs[1].iter().map(|own| own.1)),
            0.03,
        )
        .line("at rest", percent(&runs[0]))
        .line("after a splash", percent(&runs[1])))
}

pub async fn momentum(lab: &mut Lab<'_>) -> Result<Finding> {
    const SCENE: &str = "world.gravity = [0, -9.81, 0]
        domain = { half_size = [1.5, 1, 0.8], cell = 0.04 }
        [[emitter]]
        matter = { kind = 'water' }
        fill = true
        life = 100
        position = { shape = 'sphere', center = [-0.7, 0, 0], radius = 0.16 }
        velocity = { min = [1.5, 2, -0.7], max = [3.5, 4, 1.3] }
        outward = -0.3";
    let states = lab.play(SCENE, 0.5, 30).await?;
    let mean_velocity = |all: &[Sample]| {
        all.iter().map(|own| own.velocity.as_dvec3()).sum::<DVec3>() / all.len() as f64
    };
    let first = mean_velocity(&states[0].1);
    let error = |(time, all): &(f64, Vec<Sample>)| {
        (*time, mean_velocity(all).distance(first - DVec3::Y * GRAVITY * *time) / first.length())
    };
    let errors = Vec::from_iter(states.iter().map(error));
    Ok(Finding::new(["seconds", "error in momentum, millionths"])
        .check(
            "the error against p + m g t, as a share of p",
            worst(errors.iter().map(|own| own.1)),
            1e-4,
        )
        .line("a churning blob, thrown", errors.iter().map(|&(time, error)| (time, 1e6 * error))))
}
