//! `motes completions`

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;
use motes::scene::Preset;

use crate::failure::Outcome;
use crate::terminal;

#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell to complete commands and options in
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &CompletionsArgs, command: Command) -> Outcome {
    let mut script = Vec::new();
    let command = if args.shell == Shell::Zsh { without_scene(command) } else { command };
    clap_complete::generate(args.shell, &mut with_hints(command), "motes", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end())
}

/// zsh's script would take every command for the scene of a bare `motes SCENE`.
fn without_scene(command: Command) -> Command {
    let options = command.get_arguments().filter(|arg| !arg.is_positional()).cloned();
    let bare = Command::new("motes").version(env!("CARGO_PKG_VERSION")).args(options);
    bare.subcommands(command.get_subcommands().cloned())
}

/// Without these, shells offer file names for every value.
fn with_hints(command: Command) -> Command {
    let hinted = |arg: Arg| match arg.get_value_hint() {
        _ if arg.get_id() == "preset" => {
            arg.value_parser(PossibleValuesParser::new(Preset::ALL.iter().map(|own| own.name())))
        }
        ValueHint::Unknown if arg.get_action().takes_values() => arg.value_hint(ValueHint::Other),
        _ => arg,
    };
    command.mut_args(hinted).mut_subcommands(with_hints)
}
