//! The options of `motes export`.

use std::path::PathBuf;

use clap::Args;

use crate::args::{IntegratorArgs, ModeArgs, SceneArgs};
use crate::frames::TimeArgs;
use crate::gpu::GpuArgs;
use crate::supervision::SupervisionArgs;

#[derive(Args)]
pub struct ExportArgs {
    /// A preset's name, a scene file or a Particle Designer effect
    pub(super) scene: PathBuf,
    /// The .csv, .npy or .ply to write; for a sequence, #### or %04d in it is the frame number
    #[arg(short, long, value_name = "OUT")]
    pub(super) output: PathBuf,
    /// Write the events that the emitters `report` from --from up to --to, as .csv or .npy
    #[arg(long, conflicts_with_all = ["time", "play", "fps"])]
    pub(super) events: bool,
    #[command(flatten)]
    pub(super) changes: SceneArgs,
    #[command(flatten)]
    pub(super) mode: ModeArgs,
    #[command(flatten)]
    pub(super) integrator: IntegratorArgs,
    #[command(flatten)]
    pub(super) time: TimeArgs,
    #[command(flatten)]
    pub(super) gpu: GpuArgs,
    #[command(flatten)]
    pub(super) supervision: SupervisionArgs,
}
