//! The forces between neighbours, against a sum over all pairs by the formulas of `docs/matter.md`.

use glam::DVec3;

use super::finding::Finding;
use super::lab::{Lab, worst};
use crate::error::Result;
use crate::inspect::Sample;

/// A tick of this takes one substep.
const SCENE: &str = "[[emitter]]
    count = 3000
    life = 100
    position = { shape = 'box', half_size = [5, 3, 4] }
    velocity = { min = [-2, -2, -2], max = [2, 2, 2] }
    flock = { radius = 1, spacing = 0.5, separation = 6, alignment = 2, cohesion = 3, speed = { min = 0, max = 8 } }
    contact = { radius = 0.15, stiffness = 400, damping = 0.3 }";
const SUBSTEP: f64 = 1.0 / 60.0;

fn acceleration(own: &Sample, all: &[Sample]) -> DVec3 {
    let midway = |own: &Sample| own.position.as_dvec3() + own.velocity.as_dvec3() * 0.5 * SUBSTEP;
    let (mut pushed, mut steered, mut weights) = (DVec3::ZERO, DVec3::ZERO, 0.0_f64);
    for other in all.iter().filter(|other| other.id != own.id) {
        let (offset, relative) =
            (midway(other) - midway(own), other.velocity.as_dvec3() - own.velocity.as_dvec3());
        let (way, distance) = offset.normalize_and_length();
        let weight = (1.0 - distance).max(0.0);
        (steered, weights) = (steered + weight * (2.0 * relative + 3.0 * offset), weights + weight);
        pushed -= way * 6.0 * (1.0 - distance / 0.5).max(0.0);
        if distance < 0.3 {
            pushed -= way
                * (400.0 * (0.3 - distance) - 0.3 * 800_f64.sqrt() * relative.dot(way))
                    .clamp(0.0, 400.0 * 0.3);
        }
    }
    pushed + steered / weights.max(1.0)
}

pub async fn forces(lab: &mut Lab<'_>) -> Result<Finding> {
    let states = lab.play(SCENE, SUBSTEP, 1).await?;
    let (before, after) = (&states[0].1, &states[1].1);
    let pair = |(own, later): (&Sample, &Sample)| {
        let expected = acceleration(own, before);
        (
            expected.length(),
            ((later.velocity.as_dvec3() - own.velocity.as_dvec3()) / SUBSTEP).distance(expected),
        )
    };
    let pairs = Vec::from_iter(before.iter().zip(after).map(pair));
    let [strongest, error] =
        [worst(pairs.iter().map(|own| own.0)), worst(pairs.iter().map(|own| own.1))];
    // The rounding of a position, 2⁻²² out there, is magnified by the stiffness.
    Ok(Finding::new([
        "acceleration over all pairs in f64, m/s²",
        "error, millionths of the strongest",
    ])
    .check("the largest error, as a share of the strongest", error / strongest, 2e-5)
    .dots(
        "every tenth particle",
        pairs.iter().step_by(10).map(|&(size, error)| (size, 1e6 * error / strongest)),
    ))
}
