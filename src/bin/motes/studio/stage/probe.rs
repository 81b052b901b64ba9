//! Answers from the particles themselves: which emitter a click means, and where one has spread to.

use std::ops::ControlFlow;

use motes::glam::{Vec2, Vec3};
use motes::{Sample, Simulation};

use crate::lens::Lens;

/// Reading more back would hold the window up for seconds.
const MOST_READ: u64 = 4_000_000;
/// In points: how near a click must come to a speck.
const LEAST_RADIUS: f32 = 5.0;
/// The share of an emitter's particles on each side that its extent leaves out.
const STRAYS: f32 = 0.02;

fn visit(simulation: &mut Simulation, mut each: impl FnMut(&Sample)) -> Option<()> {
    let read = |simulation: &mut Simulation| {
        simulation.read_particles(|batch| {
            batch.iter().for_each(&mut each);
            ControlFlow::Continue(())
        })
    };
    Some(simulation).filter(|own| own.counts().alive <= MOST_READ).map(read)?.ok()
}

pub fn emitter_at(
    simulation: &mut Simulation,
    lens: &Lens,
    pixel: Vec2,
    reach: f32,
) -> Option<usize> {
    let (emitters, (eye, way)) = (simulation.scene().emitters.clone(), lens.ray(pixel));
    let mut weights = vec![0.0; emitters.len()];
    visit(simulation, |sample| {
        let (index, is_hidden) =
            (sample.emitter as usize, (sample.position - eye).dot(way) > reach);
        if let Some(footprint) = lens.footprint(sample, &emitters[index]).filter(|_| !is_hidden) {
            weights[index] += footprint.widened_to(LEAST_RADIUS).weight_at(pixel);
        }
    })?;
    (0..weights.len())
        .filter(|&index| weights[index] > 0.0)
        .max_by(|&a, &b| weights[a].total_cmp(&weights[b]))
}

pub fn extent_of(simulation: &mut Simulation, emitter: usize) -> Option<[Vec3; 2]> {
    let mut places = Vec::new();
    visit(simulation, |sample| {
        places.extend((sample.emitter as usize == emitter).then_some(sample.position))
    })?;
    let last = places.len().checked_sub(1)?;
    let mut ranked = |axis: usize, share: f32| {
        let rank = (share * last as f32).round() as usize;
        places.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]
    };
    Some([STRAYS, 1.0 - STRAYS].map(|share| Vec3::from([0, 1, 2].map(|axis| ranked(axis, share)))))
}
