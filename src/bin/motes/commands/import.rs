//! `motes import`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use motes::import::{Effect, Options, YAxis};

use crate::failure::{Failure, Outcome};
use crate::output::{self, Draft, Inputs};
use crate::terminal;

#[derive(Args)]
pub struct ImportArgs {
    /// A Particle Designer effect: .plist or .pex
    file: PathBuf,
    /// The scene file to write; the sprite of NAME.toml goes beside it as NAME-sprite.png
    #[arg(short, long, value_name = "SCENE")]
    output: PathBuf,
    /// Which way y points in the effect, if its motion comes out upside down
    #[arg(long, value_enum, value_name = "WAY", ignore_case = true)]
    y_axis: Option<Way>,
    /// Replace the scene file and its sprite if they exist
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Way {
    /// As in cocos2d
    Up,
    /// As in Starling
    Down,
}

/// Reads an effect, and prints its warnings.
pub fn load(path: &Path, options: &Options) -> Outcome<(Effect, Inputs)> {
    let effect = Effect::load(path, options)?;
    for warning in effect.warnings() {
        terminal::note(&format!("warning: {}: {warning}", path.display()));
    }
    let texture = output::folder_of(path).join(effect.texture_name());
    Ok((effect, Inputs::new([path, &*texture])))
}

pub fn run(args: &ImportArgs) -> Outcome {
    output::extension(&args.output, &["toml"])?;
    // Plain NAME.png is often the effect's own texture, or will be a picture of the scene.
    // A scene file reads a backslash as the end of a folder's name.
    let stem = args.output.file_stem().unwrap_or_default().to_string_lossy().replace('\\', "-");
    let options = Options::default().sprite_name(format!("{stem}-sprite.png"));
    let options = match args.y_axis {
        Some(Way::Up) => options.y_axis(YAxis::Up),
        Some(Way::Down) => options.y_axis(YAxis::Down),
        None => options,
    };
    let (effect, inputs) = load(&args.file, &options)?;

    // The scene comes last, so that it is never there without its sprite.
    let sprite = effect.sprite().map(|(name, png)| (args.output.with_file_name(name), png));
    let files: Vec<_> =
        sprite.into_iter().chain([(args.output.clone(), effect.source().as_bytes())]).collect();
    let taken = files.iter().rev().find(|(path, _)| output::is_taken(path));
    if let Some((path, _)) = taken.filter(|_| !args.force) {
        return Err(Failure::input(
            format!("{} exists already", path.display()),
            "choose another name, or replace it with --force",
        ));
    }
    inputs
        .spare(files.iter().map(|(path, _)| path.clone()).filter(|path| output::is_taken(path)))?;
    write_together(&files)?;
    let names: Vec<_> = files.iter().rev().map(|(path, _)| path.display().to_string()).collect();
    terminal::note(&format!("wrote {}", names.join(" and ")));
    Ok(())
}

/// No file takes its name until all are written.
fn write_together(files: &[(PathBuf, &[u8])]) -> Outcome {
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let mut draft = Draft::new(path)?;
        match draft.writer().write_all(bytes).and_then(|()| draft.writer().flush()) {
            Ok(()) => drafts.push(draft),
            failed => return draft.finish(failed),
        }
    }
    drafts.into_iter().try_for_each(|draft| draft.finish(Ok(())))
}
