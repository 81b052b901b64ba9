//! `motes bench`

mod args;
mod plot;
mod sweep;
mod timing;

use motes::measure::{Bench, Workload};
use serde_json::{Map, json};

pub use self::args::BenchArgs;
use self::timing::{Measured, measure};
use super::adapters;
use crate::args::renderer_name;
use crate::failure::Outcome;
use crate::footprint::{self, Pictures};
use crate::terminal::{self, Bar};

/// A workload, its key in the JSON and its name in the table.
const WORKLOADS: [(Workload, &str, &str); 5] = [
    (Workload::Step, "step_ms", "step"),
    (Workload::Touch, "touch_ms", "bare touch kernel"),
    (Workload::Copy, "copy_ms", "buffer copy"),
    (Workload::Frame, "frame_ms", "frame"),
    (Workload::ClosedFormFrame, "closed_form_frame_ms", "closed-form frame"),
];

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
            "substeps": scene.substeps(),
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
