//! `motes render`

use std::path::PathBuf;

use clap::Args;
use motes::{Canvas, Simulation};

use crate::args::{IntegratorArgs, ModeArgs, PictureArgs, SceneArgs};
use crate::failure::Outcome;
use crate::frames::TimeArgs;
use crate::gpu::GpuArgs;
use crate::output;

#[derive(Args)]
pub struct RenderArgs {
    /// A preset's name or a scene file
    scene: PathBuf,
    /// The PNG to write; for a sequence, #### or %04d in it is the frame number
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureArgs,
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

pub fn run(args: &RenderArgs) -> Outcome {
    let scene = args.changes.load(&args.scene)?;
    output::extension(&args.output, &["png"])?;
    let frames = args.time.frames(&scene, &args.output)?;
    let gpu = args.gpu.open()?;
    let mut canvas = Canvas::new(&gpu.device, args.picture.size)?;
    canvas.view().set_renderer(args.picture.renderer());
    args.picture.warn_about(&scene);
    let options = args.integrator.options(&gpu).mode(args.mode.mode());
    let mut simulation = Simulation::with_options(&gpu.device, &gpu.queue, &scene, options)?;
    frames.write_each(&mut simulation, |simulation, path, _| {
        output::write_png(path, &canvas.picture(simulation)?)
    })
}
