//! The `motes` command line and studio.

mod allocator;
mod args;
mod cli;
mod commands;
mod examples;
mod failure;
mod footprint;
mod frames;
mod gpu;
mod lens;
mod memory;
mod output;
mod slips;
mod studio;
mod supervision;
mod terminal;
mod toml_json;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::cli::{Cli, Command};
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
    output::interrupt::outlive_size_limit();
    match parse().and_then(run) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(terminal::report(&failure)),
    }
}

fn parse() -> Outcome<Command> {
    let parser = examples::add(Cli::command());
    let cli = parser.clone().try_get_matches().and_then(|found| Cli::from_arg_matches(&found));
    let words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    if let Some(slip) =
        slips::find(&parser, &words, cli.as_ref().is_err_and(clap::Error::use_stderr))
    {
        return Err(slip);
    }
    let cli = cli.unwrap_or_else(|error| error.exit());
    Ok(cli.command.unwrap_or(Command::View(cli.view)))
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
        Command::Completions(args) => commands::completions::run(&args, Cli::command()),
        Command::Presets => commands::scenes::presets(),
        Command::Adapters(args) => commands::adapters::run(&args),
    }
}
