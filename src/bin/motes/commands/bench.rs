//! `motes bench`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use motes::measure::{Bench, Timing, Workload};
use serde::Serialize;
use serde_json::{Map, json};

use super::adapters;
use crate::args::{IntegratorArgs, PictureArgs, SceneArgs};
use crate::failure::Outcome;
use crate::gpu::GpuArgs;
use crate::terminal::{self, Bar};

/// A workload, its key in the JSON and its name in the table.
const WORKLOADS: [(Workload, &str, &str); 5] = [
    (Workload::Step, "step_ms", "step"),
    (Workload::Touch, "touch_ms", "bare touch kernel"),
    (Workload::Copy, "copy_ms", "buffer copy"),
    (Workload::Frame, "frame_ms", "frame"),
    (Workload::ClosedFormFrame, "closed_form_frame_ms", "closed-form frame"),
];
/// Work is repeated until it takes about this long, to hide the cost of waiting for the GPU.
const SHORTEST_SAMPLE: Duration = Duration::from_millis(25);
const MOST_REPEATS: u32 = 64;

#[derive(Args)]
pub struct BenchArgs {
    /// A preset's name or a scene file
    #[arg(default_value = "swarm")]
    scene: PathBuf,
    /// Print one object
    #[arg(long)]
    json: bool,
    /// How often to time each piece of work; they take turns
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    rounds: u32,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    changes: SceneArgs,
    #[command(flatten)]
    integrator: IntegratorArgs,
    #[command(flatten)]
    gpu: GpuArgs,
}

/// Milliseconds for one piece of work.
#[derive(Clone, Copy, Serialize)]
struct Spread {
    min: f64,
    median: f64,
    max: f64,
}

impl Spread {
    fn of(mut samples: Vec<f64>) -> Option<Self> {
        samples.sort_by(f64::total_cmp);
        let (min, max, count) = (*samples.first()?, *samples.last()?, samples.len());
        Some(Self { min, median: f64::midpoint(samples[(count - 1) / 2], samples[count / 2]), max })
    }
}

struct Measured {
    wall: Spread,
    gpu: Option<Spread>,
}

/// Times each of `workloads` in turn, `rounds` times over, so that noise falls on all alike.
fn measure(
    bench: &mut Bench,
    workloads: &[Workload],
    rounds: u32,
    bar: &Bar,
) -> Outcome<Vec<Measured>> {
    let mut samples: Vec<(u32, Vec<Timing>)> = Vec::new();
    for &workload in workloads {
        // The first time compiles pipelines and faults memory in.
        bench.time(workload, 1)?;
        let once = bench.time(workload, 1)?.wall;
        samples.push((
            (SHORTEST_SAMPLE.div_duration_f64(once).ceil() as u32).clamp(1, MOST_REPEATS),
            Vec::new(),
        ));
    }
    for round in 0..rounds {
        for (&workload, (repeats, timings)) in workloads.iter().zip(&mut samples) {
            timings.push(bench.time(workload, *repeats)?);
        }
        bar.set((round + 1) as f32 / rounds as f32);
    }
    let summarise = |(repeats, timings): (u32, Vec<Timing>)| {
        let each = |total: Duration| 1e3 * total.as_secs_f64() / f64::from(repeats);
        Some(Measured {
            wall: Spread::of(timings.iter().map(|timing| each(timing.wall)).collect())?,
            gpu: Spread::of(timings.iter().filter_map(|timing| timing.gpu.map(each)).collect()),
        })
    };
    Ok(samples.into_iter().filter_map(summarise).collect())
}

pub fn run(args: &BenchArgs) -> Outcome {
    let scene = args.changes.load(&args.scene)?;
    let gpu = args.gpu.open()?;
    let bar = Bar::new("timing");
    let mut bench = Bench::new(
        &gpu.device,
        &gpu.queue,
        &scene,
        args.integrator.options(&gpu),
        args.picture.size,
    )?;
    let measured =
        measure(&mut bench, &WORKLOADS.map(|(workload, ..)| workload), args.rounds, &bar)?;
    drop(bar);

    let (info, alive, counts) =
        (gpu.adapter.get_info(), bench.alive(), bench.simulation().counts());
    let slots = counts.alive + counts.free;
    let bytes_per_slot = counts.bytes as f64 / slots.max(1) as f64;
    let [width, height] = args.picture.size;
    if args.json {
        let by_key = |value: fn(&Measured) -> serde_json::Value| -> Map<_, _> {
            WORKLOADS
                .iter()
                .zip(&measured)
                .map(|((_, key, _), measured)| ((*key).into(), value(measured)))
                .collect()
        };
        let mut report = json!({
            "scene": args.scene.display().to_string(),
            "adapter": info.name,
            "backend": info.backend.to_str(),
            "driver": adapters::driver(&info),
            "size": args.picture.size,
            "alive": alive,
            "slots": slots,
            "bytes_per_slot": bytes_per_slot,
            "rounds": args.rounds,
            "spread": by_key(|measured| json!(measured.wall)),
            "gpu": by_key(|measured| json!(measured.gpu.map(|gpu| gpu.median))),
        });
        for (key, median) in by_key(|measured| json!(measured.wall.median)) {
            report[key] = median;
        }
        return terminal::print_json(&report);
    }

    let mut rows = vec![terminal::row(["", "median ms", "min", "max", "GPU ms", "M particles/s"])];
    for ((.., name), Measured { wall, gpu }) in WORKLOADS.iter().zip(&measured) {
        let [median, min, max] = [wall.median, wall.min, wall.max].map(|ms| format!("{ms:.3}"));
        let gpu = gpu.map_or("-".into(), |gpu| format!("{:.3}", gpu.median));
        rows.push(terminal::row([
            name,
            &median,
            &min,
            &max,
            &gpu,
            &format!("{:.1}", alive as f64 / wall.median / 1e3),
        ]));
    }
    terminal::print(&format!(
        "{} on {} ({}, {})\n{} alive in {} slots of {bytes_per_slot:.0} bytes ({}), drawn at {width}x{height}\n\n{}\n\n\
         The step takes {:.2} times as long as touching its memory.",
        args.scene.display(),
        info.name,
        info.backend,
        adapters::driver(&info),
        terminal::count(alive),
        terminal::count(slots),
        terminal::bytes(counts.bytes),
        terminal::table(&rows, 1),
        measured[0].wall.median / measured[1].wall.median,
    ))
}
