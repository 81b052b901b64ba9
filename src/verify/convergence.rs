//! The check for motion that no formula gives: its error must shrink as the tick does.

use std::collections::HashMap;

use glam::Vec3;

use super::report::Convergence;
use crate::error::Result;
use crate::inspect::{Sample, Sampler};
use crate::mode::Mode;
use crate::scene::Scene;
use crate::simulation::{Options, Simulation};
use crate::time::Time;

/// The error is the integrator's and not the pool's, so a few particles show it.
const MOST_PARTICLES: u64 = 5000;
/// Chaotic motion spreads any error in the end, so the young are compared where there are any.
const YOUNG: f32 = 1.0;

/// `scene` with none that act on each other, and with few others if it has more and they can be scaled.
pub fn thinned(written: &Scene) -> Scene {
    let mut scene = written.clone();
    for (index, emitter) in scene.emitters.iter_mut().enumerate() {
        emitter.mute |= written.coupling_of(index).is_some();
    }
    let is_large = scene.peak().alive > MOST_PARTICLES;
    is_large.then(|| scene.with_particles(MOST_PARTICLES).ok()).flatten().unwrap_or(scene)
}

/// Runs `scene` at one, two and four times its tick rate, and compares each of `emitters` at the
/// first of `times` at which it has young particles, or else any.
pub async fn measure(
    (device, queue): (&wgpu::Device, &wgpu::Queue),
    (scene, options): (&Scene, Options),
    emitters: &[usize],
    times: &[Time],
    sampler: &mut Sampler,
) -> Result<Vec<Convergence>> {
    let mut scene = thinned(scene);
    // Near the limits on ticks, the three rates start lower.
    let allows = |rate: &u32| Scene { tick_rate: 4 * rate, ..scene.clone() }.validate().is_ok();
    let Some(coarsest) = [1, 2, 4].map(|part| scene.tick_rate / part).into_iter().find(allows)
    else {
        return Ok(Vec::new());
    };
    scene.tick_rate = coarsest;
    // For each rate, each time and each emitter.
    let mut runs: Vec<Vec<Vec<Vec<Sample>>>> = Vec::new();
    for _ in 0..3 {
        let mut simulation =
            Simulation::with_options(device, queue, &scene, options.mode(Mode::Compute))?;
        let mut run = Vec::new();
        for &time in times {
            simulation.reach(time, |_| ()).await?;
            let mut of_emitters = Vec::new();
            for &emitter in emitters {
                let mut particles = Vec::new();
                sampler.read_all(&simulation, emitter, |batch| particles.extend(batch)).await?;
                of_emitters.push(particles);
            }
            run.push(of_emitters);
        }
        runs.push(run);
        scene.tick_rate *= 2;
    }
    let finest_rate = f64::from(scene.tick_rate / 2);
    let of_emitter = |(place, &emitter): (usize, &usize)| {
        let tries = [YOUNG, f32::MAX]
            .into_iter()
            .flat_map(|oldest| (0..times.len()).map(move |time| (oldest, time)));
        let mut compared = tries.filter_map(|(oldest, time)| {
            compare([0, 1, 2].map(|run| &runs[run][time][place][..]), oldest, finest_rate)
        });
        compared.next().map(|[coarse, fine, rounding]| Convergence {
            emitter,
            coarse,
            fine,
            rounding,
        })
    };
    Ok(emitters.iter().enumerate().filter_map(of_emitter).collect())
}

/// The medians of how far a particle moves with each halving of the tick, and of what rounding can
/// do. The few that graze a collider differ by much, and say nothing; nor do those at rest.
fn compare(
    [coarse, middle, fine]: [&[Sample]; 3],
    oldest: f32,
    tick_rate: f64,
) -> Option<[f64; 3]> {
    let by_id = |all: &[Sample]| {
        all.iter().map(|particle| (particle.id, particle.position)).collect::<HashMap<u64, Vec3>>()
    };
    let (coarse, fine) = (by_id(coarse), by_id(fine));
    let row = |particle: &Sample| {
        let [from_coarse, from_fine] = [coarse.get(&particle.id)?, fine.get(&particle.id)?]
            .map(|other| f64::from(other.distance(particle.position)));
        let scale = particle.position.length() + particle.velocity.length() * particle.age;
        // A child has its ancestors' ticks behind it too.
        let ticks = f64::from(particle.age.max(YOUNG)) * tick_rate + 100.0;
        Some([from_coarse, from_fine, ticks * f64::from(scale.max(1.0)) / f64::from(1 << 24)])
    };
    let mut rows: Vec<[f64; 3]> = middle
        .iter()
        .filter(|particle| particle.age <= oldest && particle.velocity != Vec3::ZERO)
        .filter_map(row)
        .collect();
    let half = rows.len().checked_sub(1)? / 2;
    Some([0, 1, 2].map(|column| {
        rows.select_nth_unstable_by(half, |a, b| a[column].total_cmp(&b[column])).1[column]
    }))
}
