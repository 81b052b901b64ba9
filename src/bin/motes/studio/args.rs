//! The options of `motes view`.

use std::path::PathBuf;

use clap::Args;
use motes::Time;

use crate::args::{IntegratorArgs, ModeArgs, PictureArgs, SceneArgs};
use crate::gpu::GpuArgs;
use crate::values;

#[derive(Args)]
pub struct ViewArgs {
    /// A preset's name, a scene file or a Particle Designer effect [default: the start page, beside a nebula]
    pub(super) scene: Option<PathBuf>,
    /// Start at T seconds
    #[arg(long, value_name = "T", value_parser = values::time, default_value = "0")]
    pub(super) time: Time,
    /// Start paused
    #[arg(long)]
    pub(super) paused: bool,
    /// Start with compute and closed form side by side
    #[arg(long)]
    pub(super) compare: bool,
    #[command(flatten)]
    pub(super) picture: PictureArgs,
    #[command(flatten)]
    pub(super) changes: SceneArgs,
    #[command(flatten)]
    pub(super) mode: ModeArgs,
    #[command(flatten)]
    pub(super) integrator: IntegratorArgs,
    #[command(flatten)]
    pub(super) gpu: GpuArgs,
}
