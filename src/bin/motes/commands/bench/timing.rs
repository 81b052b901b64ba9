//! Timing pieces of work in turn.

use std::time::Duration;

use motes::Renderer;
use motes::measure::{Bench, Timing, Workload};
use serde::Serialize;

use crate::failure::Outcome;
use crate::terminal::Bar;

/// Work is repeated until it takes about this long, to hide the cost of waiting for the GPU.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(10);
const MOST_REPEATS: u32 = 64;

/// Milliseconds for one piece of work.
#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub min: f64,
    pub median: f64,
    pub max: f64,
}

impl Spread {
    fn of(mut samples: Vec<f64>) -> Option<Self> {
        samples.sort_by(f64::total_cmp);
        let (min, max, count) = (*samples.first()?, *samples.last()?, samples.len());
        Some(Self { min, median: f64::midpoint(samples[(count - 1) / 2], samples[count / 2]), max })
    }
}

pub struct Measured {
    pub wall: Spread,
    pub cpu: Spread,
    pub gpu: Option<Spread>,
}

/// Times each of `workloads` in turn, `rounds` times over, so that noise falls on all alike.
pub fn measure(
    bench: &mut Bench,
    workloads: &[(Workload, Renderer)],
    rounds: u32,
    bar: &Bar,
) -> Outcome<Vec<Measured>> {
    let mut samples: Vec<(u32, Vec<Timing>)> = Vec::new();
    for &(workload, renderer) in workloads {
        bench.set_renderer(renderer);
        // The first time compiles pipelines and faults memory in.
        bench.time(workload, 1)?;
        let once = bench.time(workload, 1)?.wall;
        samples.push((
            (SHORTEST_SAMPLE.div_duration_f64(once).ceil() as u32).clamp(1, MOST_REPEATS),
            Vec::new(),
        ));
    }
    for round in 0..rounds {
        for (&(workload, renderer), (repeats, timings)) in workloads.iter().zip(&mut samples) {
            bench.set_renderer(renderer);
            timings.push(bench.time(workload, *repeats)?);
        }
        bar.set((round + 1) as f32 / rounds as f32);
    }
    let summarise = |(repeats, timings): (u32, Vec<Timing>)| {
        let each = |total: Duration| 1e3 * total.as_secs_f64() / f64::from(repeats);
        Some(Measured {
            wall: Spread::of(timings.iter().map(|timing| each(timing.wall)).collect())?,
            cpu: Spread::of(timings.iter().map(|timing| each(timing.cpu)).collect())?,
            gpu: Spread::of(timings.iter().filter_map(|timing| timing.gpu.map(each)).collect()),
        })
    };
    Ok(samples.into_iter().filter_map(summarise).collect())
}
