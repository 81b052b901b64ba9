//! Slips in naming a command, which the parser would take for a scene's name.

use std::path::Path;

use clap::Command;

use crate::args::Named;
use crate::failure::Failure;

/// What is wrong with `words`, which follow the program's name, if it is such a slip.
pub fn find(command: &Command, words: &[String], is_refused: bool) -> Option<Failure> {
    let names = || command.get_subcommands().map(Command::get_name).chain(["help"]);
    let first = words.first().filter(|first| names().all(|name| name != *first))?;
    let distance = |name: &&str| strsim::osa_distance(name, &first.to_lowercase());
    let nearest = names().min_by_key(distance).filter(|name| distance(name) <= 2);
    if let Some(name) =
        nearest.filter(|_| !first.starts_with('-') && Named::find(Path::new(first)).is_err())
    {
        let problem = format!("`{first}` is no command, preset or file");
        return Some(Failure::input(problem, format!("did you mean `motes {name}`?")));
    }
    let late = names().find(|name| is_refused && words.iter().any(|word| word == name))?;
    let cure = format!("write `motes {late}`, and then the scene and the options");
    Some(Failure::input(format!("the command `{late}` must come first"), cure))
}
