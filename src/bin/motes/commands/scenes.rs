//! `motes check`, `motes new` and `motes presets`, which need no GPU.

use std::path::PathBuf;

use clap::Args;
use motes::Scene;
use motes::scene::{Births, Collider, Event, Parent, Points, Preset, Sprite};

use crate::args::SceneArgs;
use crate::failure::{Failure, Outcome};
use crate::{output, terminal};

#[derive(Args)]
pub struct CheckArgs {
    /// A preset's name, a scene file or a Particle Designer effect
    scene: PathBuf,
    #[command(flatten)]
    changes: SceneArgs,
}

#[derive(Args)]
pub struct NewArgs {
    /// The scene file to write; it must not exist
    file: PathBuf,
    /// The preset to start from
    #[arg(long, value_name = "NAME", default_value = "pulse")]
    preset: String,
}

pub fn check(args: &CheckArgs) -> Outcome {
    let (scene, _) = args.changes.load(&args.scene)?;
    for (index, emitter) in scene.emitters.iter().enumerate() {
        match &emitter.births {
            Births::Host if !emitter.fill => terminal::note(&format!(
                "note: emitter {index} has no `count`, `rate` or `points`, so only a host program can fire it"
            )),
            Births::Points(points) => note_columns(index, points),
            _ => {}
        }
        if emitter.mesh.is_some() && emitter.trail.is_none() && emitter.sprite != Sprite::disc() {
            terminal::note(&format!(
                "note: emitter {index} has a `mesh`, so its `sprite` is not drawn; use `texture`"
            ));
        }
        if emitter.target.as_ref().is_some_and(|own| f64::from(own.arrive.min) > emitter.life.max) {
            terminal::note(&format!("note: emitter {index} dies before it arrives at its target"));
        }
        if let Some(parent) = emitter.parent.as_ref().filter(|parent| never_comes(&scene, parent)) {
            terminal::note(&format!(
                "note: emitter {index} is born of collisions, and no `[[collider]]` meets {:?}",
                parent.name
            ));
        }
    }
    if scene.is_coupled() {
        terminal::note(&format!("note: a tick takes {} substeps", scene.substeps()));
    }
    for (name, value) in &scene.parameters {
        terminal::note(&format!("note: the parameter {name:?} is {value}"));
    }
    let (peak, emitters) = (scene.peak(), scene.emitters.len());
    terminal::print(&format!(
        "{} is valid: {emitters} emitter{}, about {} alive at the peak ({})",
        args.scene.display(),
        if emitters == 1 { "" } else { "s" },
        terminal::count(peak.alive),
        motes::Time::from_seconds((peak.time.seconds() * 1e3).round() / 1e3)
    ))
}

/// Whether children wait for a collision that nothing can cause.
fn never_comes(scene: &Scene, parent: &Parent) -> bool {
    let meets = |collider: &Collider| {
        !collider.mute && collider.only.as_ref().is_none_or(|only| only.contains(&parent.name))
    };
    parent.on == Event::Collision && !scene.colliders.iter().any(meets)
}

/// Tells what became of each column of a points file, since none that is skipped is an error.
fn note_columns(emitter: usize, points: &Points) {
    const MOST_NAMED: usize = 30;
    let quoted = |name: &str| {
        format!("`{}`", name[..name.floor_char_boundary(40)].replace(char::is_control, " "))
    };
    let (mut used, mut skipped) = (Vec::new(), Vec::new());
    for (name, meaning) in points.columns() {
        match meaning {
            Some(own) if own.eq_ignore_ascii_case(name) => used.push(quoted(name)),
            Some(own) => used.push(format!("{} as {}", quoted(name), quoted(own))),
            None => skipped.push(quoted(name)),
        }
    }
    if skipped.len() > MOST_NAMED {
        let more = skipped.split_off(MOST_NAMED).len();
        skipped.push(format!("{more} more"));
    }
    terminal::note(&format!("note: emitter {emitter} reads the columns {}", used.join(", ")));
    if !skipped.is_empty() {
        terminal::note(&format!("note: emitter {emitter} skips {}", skipped.join(", ")));
    }
    let is_own = |own: &str| points.columns().any(|(name, _)| name.eq_ignore_ascii_case(own));
    if is_own("r") && !is_own("g") && !is_own("b") {
        terminal::note(
            "note: `r` is read as red; if it is a radius, name it `size`, or `_r` to skip it",
        );
    }
}

pub fn new(args: &NewArgs) -> Outcome {
    let preset = Preset::named(&args.preset)?;
    let name = args.file.display();
    if output::is_taken(&args.file) {
        return Err(Failure::input(
            format!("{name} exists already"),
            "choose another name, or remove it first",
        ));
    }
    output::extension(&args.file, &["toml"])?;
    for (file, bytes) in preset.files() {
        let path = args.file.with_file_name(file);
        if !output::is_taken(&path) {
            output::write_bytes(&path, bytes)?;
        } else if !output::real_path(&path)
            .and_then(std::fs::read)
            .is_ok_and(|present| present == *bytes)
        {
            let problem =
                format!("the preset needs its own {}, and another is there", path.display());
            return Err(Failure::input(problem, "start the scene in another folder"));
        }
    }
    output::write_text(&args.file, preset.source())?;
    terminal::note(&format!(
        "wrote {name} from the preset {}; open it with `motes view {name}`",
        preset.name()
    ));
    Ok(())
}

pub fn presets() -> Outcome {
    let row = |preset: &Preset| {
        let alive = preset.scene()?.peak().alive;
        Ok(terminal::row([
            preset.name(),
            preset.summary(),
            &format!("{} alive", terminal::count(alive)),
        ]))
    };
    terminal::print(&terminal::table(&Preset::ALL.iter().map(row).collect::<Outcome<Vec<_>>>()?, 2))
}
