//! `motes export`

mod args;
mod events;
mod npy;
mod particles;

use motes::Simulation;

pub use self::args::ExportArgs;
use self::particles::Format;
use crate::failure::Outcome;
use crate::frames::Layout;
use crate::{footprint, output};

pub fn run(args: &ExportArgs) -> Outcome {
    args.supervision.start();
    let (scene, inputs) = args.changes.load(&args.scene)?;
    if args.events {
        return events::run(args, &scene, &inputs);
    }
    let format = match output::extension(&args.output, &["csv", "npy", "ply"])? {
        "csv" => Format::Csv,
        "npy" => Format::Npy,
        _ => Format::Ply,
    };
    let frames = args.time.frames(&scene, &args.output, Layout::Files)?;
    frames.check(&inputs)?;
    if frames.all_exist() {
        frames.announce(0);
        return Ok(());
    }
    let mut gpu = args.gpu.open()?;
    gpu.memory = footprint::left_for_pools(gpu.memory, &scene, None)?;
    let options = args.integrator.options(&gpu).mode(args.mode.mode());
    let _warmup = gpu.warm_up(&scene, options)?;
    let mut simulation = Simulation::with_options(&gpu.device, &gpu.queue, &scene, options)?;
    let written = frames.visit(&mut simulation, |simulation, time, path, report| {
        simulation.seek_and_wait(time, |_| ())?;
        particles::write(simulation, &path, format, report)
    })?;
    frames.announce(written);
    Ok(())
}
