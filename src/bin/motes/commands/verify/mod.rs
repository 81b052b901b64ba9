//! `motes verify`

mod experiments;
mod json;
mod plot;
mod text;

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::Args;
use motes::Time;
use motes::scene::Preset;
use motes::verify::{Settings, verify};

use self::experiments::ExperimentArgs;
use self::text::{LEGEND, Table};
use crate::args::{IntegratorArgs, PictureArgs, SceneArgs};
use crate::failure::{Failure, Outcome};
use crate::footprint::{self, Pictures};
use crate::gpu::GpuArgs;
use crate::terminal::{self, Bar};
use crate::{output, values};

/// With no scene named, none has more than this, so that a slow adapter gets through them.
const SURVEY_PARTICLES: u64 = 20_000;
/// The same for those that act on each other.
const COUPLED_SURVEY_PARTICLES: u64 = 2_000;

#[derive(Args)]
pub struct VerifyArgs {
    /// Presets' names, scene files or Particle Designer effects [default: every preset, and the experiments]
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Print a list with an object for each scene
    #[arg(long)]
    json: bool,
    /// Write the worst difference between the two pictures; with several scenes, one for each
    #[arg(long, value_name = "OUT.png")]
    difference: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    changes: SceneArgs,
    #[command(flatten)]
    integrator: IntegratorArgs,
    /// The number of instants at which to compare
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = clap::value_parser!(u32).range(1..=100_000), help_heading = "Time")]
    instants: u32,
    /// Seek to A before playing
    #[arg(long, value_name = "A", value_parser = values::time, default_value = "0", help_heading = "Time")]
    from: Time,
    /// Play until B [default: for two and a quarter lives]
    #[arg(long, value_name = "B", value_parser = values::time, help_heading = "Time")]
    to: Option<Time>,
    /// Compare only the state at T, reached by seeking
    #[arg(long, value_name = "T", value_parser = values::time, conflicts_with_all = ["from", "to"], help_heading = "Time")]
    time: Option<Time>,
    #[command(flatten)]
    experiments: ExperimentArgs,
    #[command(flatten)]
    gpu: GpuArgs,
}

pub fn run(args: &VerifyArgs) -> Outcome {
    let presets: Vec<PathBuf> = Preset::ALL.iter().map(|preset| preset.name().into()).collect();
    let has_presets = args.scenes.is_empty() && args.experiments.experiments.is_none();
    let names = if has_presets { &presets } else { &args.scenes };
    let is_survey = has_presets && args.changes.particles.is_none();
    // A program that reads the list of scenes must find nothing else in it, unless it asks.
    let chosen = args.experiments.chosen(is_survey && !args.json)?;
    let differences = args.difference.as_ref().map_or(Vec::new(), |path| paths_for(path, names));
    let load = |name: &PathBuf| {
        let (scene, inputs) = args.changes.load(name)?;
        inputs.spare(differences.iter().cloned())?;
        let most = if scene.is_coupled() { COUPLED_SURVEY_PARTICLES } else { SURVEY_PARTICLES };
        if is_survey && scene.peak().alive > most {
            return Ok(scene.with_particles(most)?);
        }
        Ok(scene)
    };
    let scenes = names.iter().map(load).collect::<Outcome<Vec<_>>>()?;
    if let Some(path) = &args.difference {
        output::extension(path, &["png"])?;
        output::check_writable(differences.clone())?;
    }
    if args.to.is_some_and(|to| to < args.from) {
        return Err(Failure::input("--to comes before --from", "swap them"));
    }
    let mut gpu = args.gpu.open()?;
    let pictures = Some(Pictures { held: 2, ..Pictures::new(args.picture) });
    let left = scenes.iter().map(|scene| footprint::left_for_pools(gpu.memory, scene, pictures));
    gpu.memory = left.collect::<Outcome<Vec<_>>>()?.into_iter().fold(gpu.memory, u64::min);
    let settings = Settings::default()
        .options(args.integrator.options(&gpu))
        .instants(NonZeroU32::new(args.instants).unwrap_or(NonZeroU32::MIN))
        .between(args.time.unwrap_or(args.from), args.time.or(args.to))
        .renderer(args.picture.renderer())
        .size(args.picture.size);

    let labels: Vec<String> = names.iter().map(|name| name.display().to_string()).collect();
    let table = (!args.json && !names.is_empty()).then(|| Table::new(&labels));
    table.iter().try_for_each(|table| terminal::print(&table.headings()))?;
    let (mut objects, mut remarks, mut failed, mut written) =
        (Vec::new(), String::new(), 0, Ok(()));
    for (index, (label, scene)) in labels.iter().zip(&scenes).enumerate() {
        let bar = Bar::new(label);
        let report = verify(&gpu.device, &gpu.queue, scene, settings, |share| bar.set(share))?;
        drop(bar);
        match &table {
            Some(table) => terminal::print(&table.row(label, scene, &report))?,
            None => terminal::note(&format!("{label}: {}", text::verdict(&report))),
        }
        // A picture that cannot be written must not take the report with it.
        if let (Some(path), Some(picture)) = (differences.get(index), &report.difference) {
            written = written.and(output::write_png(path, picture));
        }
        objects.push(json::to_json(label, &report));
        remarks.extend(
            text::remarks(scene, &report, args.scenes.is_empty())
                .iter()
                .map(|remark| format!("\n{label}: {remark}")),
        );
        failed += usize::from(!report.passed());
    }

    if table.is_some() {
        let (adapter, gap) =
            (gpu.adapter.get_info().name, if remarks.is_empty() { "" } else { "\n" });
        let end = if chosen.is_empty() { "" } else { "\n" };
        terminal::print(&format!("\n{LEGEND}\nadapter:      {adapter}{gap}{remarks}{end}"))?;
    }
    let mut failures =
        Vec::from_iter((failed > 0).then(|| format!("{failed} of {} scenes", scenes.len())));
    if !chosen.is_empty() {
        let found = experiments::run(&gpu, &chosen, args.json)?;
        let failed = found.iter().filter(|own| own["passed"] == false).count();
        failures.extend((failed > 0).then(|| format!("{failed} of {} experiments", found.len())));
        objects.extend(found);
    }
    if args.json {
        terminal::print_json(&objects)?;
    }
    match failures[..] {
        [] => written,
        _ => written.and(Err(Failure::check(format!("{} failed", failures.join(" and "))))),
    }
}

/// Among several scenes, `diff.png` and `ring` give `diff-ring.png`, and a second `ring` gives
/// `diff-ring-2.png`.
fn paths_for(path: &Path, scenes: &[PathBuf]) -> Vec<PathBuf> {
    if scenes.len() == 1 {
        return vec![path.to_owned()];
    }
    let mut taken = HashSet::new();
    let path_for = |scene: &PathBuf| {
        let [stem, scene] =
            [path, scene].map(|path| path.file_stem().unwrap_or_default().display());
        let (mut name, mut number) = (format!("{stem}-{scene}.png"), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{stem}-{scene}-{number}.png");
        }
        path.with_file_name(name)
    };
    scenes.iter().map(path_for).collect()
}
