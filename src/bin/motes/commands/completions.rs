//! `motes completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::args::Cli;
use crate::failure::Outcome;
use crate::terminal;

#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell to complete commands and options in
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &CompletionsArgs) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "motes", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end())
}
