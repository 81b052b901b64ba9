//! `motes export`

mod events;
mod npy;
mod particles;

use std::path::PathBuf;

use clap::Args;
use motes::Simulation;

use self::particles::Format;
use crate::args::{IntegratorArgs, ModeArgs, SceneArgs};
use crate::failure::Outcome;
use crate::frames::{Layout, TimeArgs};
use crate::gpu::GpuArgs;
use crate::{footprint, output};

#[derive(Args)]
pub struct ExportArgs {
    /// A preset's name, a scene file or a Particle Designer effect
    scene: PathBuf,
    /// The .csv, .npy or .ply to write; for a sequence, #### or %04d in it is the frame number
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write the events that the emitters `report` from --from up to --to, as .csv or .npy
    #[arg(long, conflicts_with_all = ["time", "play", "fps"])]
    events: bool,
    #[command(flatten)]
    changes: SceneArgs,
    #[command(flatten)]
    mode: ModeArgs,
    #[command(flatten)]
    integrator: IntegratorArgs,
    #[command(flatten)]
    time: TimeArgs,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(args: &ExportArgs) -> Outcome {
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
