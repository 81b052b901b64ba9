//! The command line as a whole: its commands, each of which has its own options.

use clap::{Parser, Subcommand};

use crate::commands::{bench, completions, export, import, render, scenes, verify};
use crate::gpu::BackendArgs;
use crate::studio;

/// A GPU particle simulator that can show it is right.
#[derive(Parser)]
#[command(name = "motes", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: studio::ViewArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Watch and edit a scene (the default)
    View(studio::ViewArgs),
    /// Write a picture, a sequence, a video or a flipbook
    Render(render::RenderArgs),
    /// Write the particles as CSV, npy or PLY
    Export(export::ExportArgs),
    /// Compare compute with the closed form
    Verify(verify::VerifyArgs),
    /// Time a steady state on this adapter
    Bench(bench::BenchArgs),
    /// Convert a Particle Designer effect to a scene file
    Import(import::ImportArgs),
    /// Validate a scene, without a GPU
    Check(scenes::CheckArgs),
    /// Start a scene file from a preset
    New(scenes::NewArgs),
    /// Print the JSON Schema of the scene file, for editors
    Schema,
    /// List the presets
    Presets,
    /// List the adapters, the default first
    Adapters(BackendArgs),
    /// Print a script that completes commands in a shell
    Completions(completions::CompletionsArgs),
}
