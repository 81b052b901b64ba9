//! The examples that end each command's help.

use clap::Command;

/// A command's name, a line to type, and what that does. The first have no command.
const EXAMPLES: &[(&str, &str, &str)] = &[
    ("", "motes", "Watch a nebula, at a count that this adapter can play"),
    ("", "motes verify pulse", "Show that a preset is right"),
    ("", "motes new sparks.toml && motes view sparks.toml", "Shape a scene of your own"),
    ("", "motes render sparks.toml --to 3 -o sparks.mp4", "Make a video of it"),
    ("view", "motes view fireworks", "Play a preset; F1 lists the keys"),
    ("view", "motes view sparks.toml --time 2 --paused", "Edit a scene at one instant"),
    ("view", "motes view cannon --compare --integrator euler", "Watch Euler's step drift"),
    ("render", "motes render campfire --time 3 --transparent -o fire.png", "One picture"),
    ("render", "motes render fireworks --to 4 --fps 30 --motion-blur 8 -o show.mp4", "A video"),
    (
        "render",
        "motes render pulse --to 2 --size 128x128 --flipbook 8x8 -o sheet.png",
        "A flipbook",
    ),
    (
        "render",
        "motes render galaxy --from 4 --to 8 --skip-existing -o 'shot/####.exr'",
        "Part of a sequence",
    ),
    ("export", "motes export galaxy --time 2 -o galaxy.ply", "A point cloud"),
    ("export", "motes export pulse --to 1 --fps 24 -o 'cache/####.npy'", "An array for each frame"),
    ("verify", "motes verify swarm --particles 100k", "One preset, with fewer particles"),
    ("verify", "motes verify sparks.toml --json", "A report for a script"),
    ("bench", "motes bench --particles 10M", "Time the benchmark scene"),
    ("bench", "motes bench --sweep --plot sweep.svg", "Find how many particles run at 60 fps"),
    ("import", "motes import fire.plist -o fire.toml", "Writes the sprite beside the scene"),
    (
        "import",
        "motes import snow.pex --y-axis down --force -o snow.toml",
        "Again, the other way up",
    ),
    ("check", "motes check sparks.toml", "Lists every fault with its line"),
    ("new", "motes new rain.toml --preset rain", "`motes presets` lists the others"),
    (
        "schema",
        "motes schema > motes.schema.json",
        "Then start a scene with `#:schema ./motes.schema.json`",
    ),
    ("completions", "source <(motes completions bash)", "In ~/.bashrc"),
    (
        "completions",
        "motes completions zsh > ~/.zfunc/_motes",
        "For zsh, with that folder in fpath",
    ),
    ("completions", "motes completions fish > ~/.config/fish/completions/motes.fish", "For fish"),
];

pub fn add(command: Command) -> Command {
    let with_own = |command: Command, name: &str| {
        let own = EXAMPLES.iter().filter(|(owner, ..)| *owner == name);
        let text: String = own.map(|(_, line, what)| format!("\n  # {what}\n  {line}")).collect();
        if text.is_empty() { command } else { command.after_help(format!("Examples:{text}")) }
    };
    with_own(command, "").mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        with_own(command, &name)
    })
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_example_is_a_valid_command() {
        let commands = EXAMPLES.iter().flat_map(|(_, line, _)| line.split(['&', '(', ')', '>']));
        let commands: Vec<&str> =
            commands.map(str::trim).filter(|part| part.starts_with("motes")).collect();
        assert!(commands.len() >= EXAMPLES.len());
        for command in commands {
            let parsed = Cli::try_parse_from(shlex::split(command).unwrap());
            assert!(parsed.is_ok(), "{command}: {}", parsed.err().unwrap());
        }
    }
}
