//! `motes bench`

mod plot;
mod sweep;
mod timing;

use std::path::PathBuf;

use clap::Args;
use motes::measure::{Bench, Workload};
use serde_json::{Map, json};

use self::timing::{Measured, measure};
use super::adapters;
use crate::args::{IntegratorArgs, PictureArgs, SceneArgs, renderer_name};
use crate::failure::Outcome;
use crate::footprint::{self, Pictures};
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

#[derive(Args)]
pub struct BenchArgs {
    /// A preset's name, a scene file or a Particle Designer effect
    #[arg(default_value = "swarm")]
    scene: PathBuf,
    /// Print one object
    #[arg(long)]
    json: bool,
    /// Time every mode and renderer at counts from 10k up to --particles, or until frames are slow,
    /// and find how many particles this adapter holds at 60 fps
    #[arg(long, conflicts_with = "renderer")]
    sweep: bool,
    /// Draw the sweep as a plot
    #[arg(long, value_name = "OUT.svg", requires = "sweep")]
    plot: Option<PathBuf>,
    /// Share the particles among N instances of the scene
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "sweep", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    instances: u32,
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

pub fn run(args: &BenchArgs) -> Outcome {
    let (mut scene, inputs) = args.changes.load(&args.scene)?;
    inputs.spare(args.plot.clone())?;
    if args.sweep {
        return sweep::run(args, &scene);
    }
    if args.instances > 1 {
        scene = scene.with_particles(scene.peak().alive.div_ceil(args.instances.into()))?;
    }
    args.picture.warn_about(&scene);
    let (mut gpu, renderer) = (args.gpu.open()?, args.picture.renderer());
    gpu.memory = footprint::left_for_pools(gpu.memory, &scene, Some(Pictures::new(args.picture)))?;
    let bar = Bar::new("timing");
    let mut bench = Bench::with_instances(
        &gpu.device,
        &gpu.queue,
        &scene,
        args.integrator.options(&gpu),
        args.picture.size,
        args.instances,
    )?;
    // The closed form comes last, so that a scene without one just has a row less.
    let work = WORKLOADS.map(|(workload, ..)| (workload, renderer));
    let work = &work[..work.len() - usize::from(!scene.has_closed_form())];
    let measured = measure(&mut bench, work, args.rounds, &bar)?;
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
            "renderer": renderer_name(renderer),
            "instances": args.instances,
            "alive": alive,
            "slots": slots,
            "bytes_per_slot": bytes_per_slot,
            "rounds": args.rounds,
            "closed_form_frame_ms": null,
            "spread": by_key(|measured| json!(measured.wall)),
            "cpu": by_key(|measured| json!(measured.cpu.median)),
            "gpu": by_key(|measured| json!(measured.gpu.map(|gpu| gpu.median))),
        });
        for (key, median) in by_key(|measured| json!(measured.wall.median)) {
            report[key] = median;
        }
        return terminal::print_json(&report);
    }

    let mut rows =
        vec![terminal::row(["", "median ms", "min", "max", "CPU ms", "GPU ms", "M particles/s"])];
    for ((.., name), Measured { wall, cpu, gpu }) in WORKLOADS.iter().zip(&measured) {
        let [median, min, max, cpu] =
            [wall.median, wall.min, wall.max, cpu.median].map(|ms| format!("{ms:.3}"));
        let gpu = gpu.map_or("-".into(), |gpu| format!("{:.3}", gpu.median));
        rows.push(terminal::row([
            name,
            &median,
            &min,
            &max,
            &cpu,
            &gpu,
            &format!("{:.1}", alive as f64 / wall.median / 1e3),
        ]));
    }
    terminal::print(&format!(
        "{} on {} ({}, {})\n{} alive in {} slots of {bytes_per_slot:.0} bytes ({}), drawn at {width}x{height} by {}\n\n{}\n\n\
         The step takes {:.2} times as long as touching its memory.\n\
         `--sweep` tries other counts and renderers, and finds how many particles run at 60 fps.",
        args.scene.display(),
        info.name,
        info.backend,
        adapters::driver(&info),
        terminal::count(alive),
        terminal::count(slots),
        terminal::bytes(counts.bytes),
        renderer_name(renderer),
        terminal::table(&rows, 1),
        measured[0].wall.median / measured[1].wall.median,
    ))
}
