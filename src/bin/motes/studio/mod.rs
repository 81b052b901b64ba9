//! `motes view`: the studio.
//!
//! The `editor` holds the scene. The `panels` around it ask for a picture, with no GPU and no
//! window of their own, and the `stage` makes it. The `window` runs the three in turn.

mod editor;
mod panels;
mod request;
mod stage;
mod window;

use std::path::PathBuf;

use clap::Args;
use motes::Time;

use self::editor::Editor;
use self::panels::Panels;
use crate::args::{IntegratorArgs, ModeArgs, PictureArgs, SceneArgs};
use crate::failure::Outcome;
use crate::gpu::GpuArgs;
use crate::values;

const DEFAULT_SCENE: &str = "nebula";

#[derive(Args)]
pub struct ViewArgs {
    /// A preset's name, a scene file or a Particle Designer effect [default: nebula, at a count that the adapter can play]
    scene: Option<PathBuf>,
    /// Start at T seconds
    #[arg(long, value_name = "T", value_parser = values::time, default_value = "0")]
    time: Time,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Start with compute and closed form side by side
    #[arg(long)]
    compare: bool,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    changes: SceneArgs,
    #[command(flatten)]
    mode: ModeArgs,
    #[command(flatten)]
    integrator: IntegratorArgs,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(args: ViewArgs) -> Outcome {
    let mut panels = args.panels()?;
    if let Some(folder) = editor::recovery_folder() {
        panels.editor.keep_edits_in(folder);
    }
    window::run(panels, args.picture.size, args.gpu)
}

impl ViewArgs {
    fn panels(&self) -> Outcome<Panels> {
        let name = self.scene.clone().unwrap_or(DEFAULT_SCENE.into());
        Ok(Panels::new(Editor::open(&name)?, self))
    }

    #[cfg(test)]
    fn of(words: &[&str]) -> Self {
        <crate::args::Cli as clap::Parser>::parse_from([&["motes"], words].concat()).view
    }
}
