//! The `motes` command line and studio.

mod args;
mod commands;
mod examples;
mod failure;
mod frames;
mod gpu;
mod memory;
mod output;
mod studio;
mod terminal;
mod toml_json;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::args::{Cli, Command};
use crate::failure::Outcome;

fn main() -> ExitCode {
    // Mesa's layer for choosing a GPU prints errors on a machine with no desktop. We choose anyway.
    if cfg!(target_os = "linux")
        && ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT"]
            .iter()
            .all(|name| std::env::var_os(name).is_none())
    {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    let cli = Cli::from_arg_matches(&examples::add(Cli::command()).get_matches())
        .unwrap_or_else(|error| error.exit());
    match run(cli.command.unwrap_or(Command::View(cli.view))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure.report()),
    }
}

fn run(command: Command) -> Outcome {
    match command {
        Command::View(args) => studio::run(args),
        Command::Render(args) => commands::render::run(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Verify(args) => commands::verify::run(&args),
        Command::Bench(args) => commands::bench::run(&args),
        Command::Import(args) => commands::import::run(&args),
        Command::Check(args) => commands::scenes::check(&args),
        Command::New(args) => commands::scenes::new(&args),
        Command::Schema => commands::schema::run(),
        Command::Completions(args) => commands::completions::run(&args),
        Command::Presets => commands::scenes::presets(),
        Command::Adapters(args) => commands::adapters::run(&args),
    }
}
