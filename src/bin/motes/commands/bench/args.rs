//! The options of `motes bench`.

use std::path::PathBuf;

use clap::Args;

use crate::args::{IntegratorArgs, PictureArgs, SceneArgs};
use crate::gpu::GpuArgs;

#[derive(Args)]
pub struct BenchArgs {
    /// A preset's name, a scene file or a Particle Designer effect
    #[arg(default_value = "swarm")]
    pub(super) scene: PathBuf,
    /// Print one object
    #[arg(long)]
    pub(super) json: bool,
    /// Time every mode and renderer at counts from 10k up to --particles, or until frames are slow,
    /// and find how many particles this adapter holds at 60 fps
    #[arg(long, conflicts_with = "renderer")]
    pub(super) sweep: bool,
    /// Draw the sweep as a plot
    #[arg(long, value_name = "OUT.svg", requires = "sweep")]
    pub(super) plot: Option<PathBuf>,
    /// Share the particles among N instances of the scene
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "sweep", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub(super) instances: u32,
    /// How often to time each piece of work; they take turns
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub(super) rounds: u32,
    #[command(flatten)]
    pub(super) picture: PictureArgs,
    #[command(flatten)]
    pub(super) changes: SceneArgs,
    #[command(flatten)]
    pub(super) integrator: IntegratorArgs,
    #[command(flatten)]
    pub(super) gpu: GpuArgs,
}
