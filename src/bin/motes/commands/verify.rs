//! `motes verify`

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::Args;
use motes::scene::Preset;
use motes::verify::{Report, Settings, verify};
use motes::{Scene, Time};
use serde_json::{Value, json};

use crate::args::{IntegratorArgs, PictureArgs, SceneArgs};
use crate::failure::{Failure, Outcome};
use crate::gpu::GpuArgs;
use crate::terminal::{self, Bar};
use crate::{output, values};

/// With no scene named, the gallery runs at this size, so that a slow adapter gets through it.
const SURVEY_PARTICLES: u64 = 20_000;
const LEGEND: &str = "\
compute:      the largest distance from the closed-form shader, and its share of the f32 bound
closed form:  the same for that shader against the f64 reference
pictures:     the lit pixels that are within 4/255 in both modes or, without a closed form,
              by playing and by seeking";

#[derive(Args)]
pub struct VerifyArgs {
    /// Presets' names, scene files or Particle Designer effects [default: every preset]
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
    gpu: GpuArgs,
}

pub fn run(args: &VerifyArgs) -> Outcome {
    let presets: Vec<PathBuf> = Preset::ALL.iter().map(|preset| preset.name().into()).collect();
    let names = if args.scenes.is_empty() { &presets } else { &args.scenes };
    let is_survey = args.scenes.is_empty() && args.changes.particles.is_none();
    let differences = args.difference.as_ref().map_or(Vec::new(), |path| paths_for(path, names));
    let load = |name: &PathBuf| {
        let (scene, inputs) = args.changes.load(name)?;
        inputs.spare(differences.iter().cloned())?;
        if is_survey && !scene.has_closed_form() {
            return Ok(scene.with_particles(SURVEY_PARTICLES)?);
        }
        Ok(scene)
    };
    let scenes = names.iter().map(load).collect::<Outcome<Vec<_>>>()?;
    if let Some(path) = &args.difference {
        output::extension(path, &["png"])?;
    }
    if args.to.is_some_and(|to| to < args.from) {
        return Err(Failure::input("--to comes before --from", "swap them"));
    }
    let gpu = args.gpu.open()?;
    let settings = Settings::default()
        .options(args.integrator.options(&gpu))
        .instants(NonZeroU32::new(args.instants).unwrap_or(NonZeroU32::MIN))
        .between(args.time.unwrap_or(args.from), args.time.or(args.to))
        .renderer(args.picture.renderer())
        .size(args.picture.size);

    let mut reports = Vec::new();
    for (index, (name, scene)) in names.iter().zip(&scenes).enumerate() {
        let label = name.display().to_string();
        let bar = Bar::new(&label);
        let report = verify(&gpu.device, &gpu.queue, scene, settings, |share| bar.set(share))?;
        if let (Some(path), Some(picture)) = (differences.get(index), &report.difference) {
            output::write_png(path, picture)?;
        }
        reports.push((label, report));
    }

    if args.json {
        terminal::print_json(
            &reports.iter().map(|(name, report)| to_json(name, report)).collect::<Vec<_>>(),
        )?;
    } else {
        terminal::print(&to_text(&reports, &scenes, &gpu.adapter.get_info().name))?;
    }
    match reports.iter().filter(|(_, report)| !report.passed()).count() {
        0 => Ok(()),
        failed => Err(Failure::check(format!("{failed} of {} scenes failed", reports.len()))),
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

fn to_json(name: &str, report: &Report) -> Value {
    let Report { compute, closed_form, audit, pictures, .. } = report;
    json!({
        "scene": name,
        "passed": report.passed(),
        "failures": report.failures(),
        "particles": report.particles,
        "instants": report.instants,
        "played_to": report.played_to.seconds(),
        "cut_short": report.cut_short,
        "wrong_ids": compute.wrong_ids + closed_form.wrong_ids,
        "max_position_error": compute.position_error,
        "share_of_bound": compute.share_of_bound,
        "max_reference_error": closed_form.position_error,
        "reference_share_of_bound": closed_form.share_of_bound,
        "max_opacity_error": compute.opacity_error.max(closed_form.opacity_error),
        "without_closed_form": report.without_closed_form.iter().map(|lack| json!({ "emitter": lack.emitter, "reason": lack.reason })).collect::<Vec<_>>(),
        "not_finite": report.not_finite,
        "seeking_differs": report.seeking_differs,
        "convergence": report.convergence.iter().map(|each| json!({ "emitter": each.emitter, "coarse": each.coarse, "fine": each.fine, "rounding": each.rounding })).collect::<Vec<_>>(),
        "pictures": {
            "lit_pixels": pictures.lit(),
            "share_matching": pictures.share_matching(),
            "mean_difference": pictures.mean_difference(),
        },
        "pool": {
            "live": audit.live,
            "free": audit.free,
            "leaked": audit.leaked,
            "doubled": audit.doubled,
            "stray": audit.stray,
        },
    })
}

fn to_text(reports: &[(String, Report)], scenes: &[Scene], adapter: &str) -> String {
    let mut rows = vec![terminal::row([
        "scene",
        "result",
        "particles",
        "ids",
        "compute",
        "closed form",
        "opacity",
        "pictures",
        "pool",
    ])];
    let mut remarks = String::new();
    for ((name, report), scene) in reports.iter().zip(scenes) {
        let has_closed_form = report.without_closed_form.len() < scene.emitters.len();
        let routes = [report.compute, report.closed_form];
        let [compute, closed_form] = routes.map(|route| {
            let error =
                format!("{:.1e} {:>3.0}%", route.position_error, 100.0 * route.share_of_bound);
            if has_closed_form { error } else { "-".into() }
        });
        rows.push(terminal::row([
            name,
            if report.passed() { "pass" } else { "FAIL" },
            &terminal::count(report.particles),
            if routes.iter().all(|route| route.wrong_ids == 0) && !report.seeking_differs {
                "same"
            } else {
                "DIFFER"
            },
            &compute,
            &closed_form,
            &if has_closed_form {
                format!("{:.1e}", routes[0].opacity_error.max(routes[1].opacity_error))
            } else {
                "-".into()
            },
            &match report.pictures.lit() {
                0 => "-".into(),
                _ => format!("{:.2}%", 100.0 * report.pictures.share_matching()),
            },
            if report.audit.is_clean() { "clean" } else { "BROKEN" },
        ]));
        let notes = [
            report.cut_short.then(|| {
                format!(
                    "two and a quarter lives are too long, so it was played to {}; --to sets that",
                    report.played_to
                )
            }),
            (report.particles == 0)
                .then(|| "no particle was alive at any instant, so none was compared".into()),
            (report.particles > 0 && report.pictures.lit() == 0)
                .then(|| "the camera saw no particle, so the pictures show nothing".into()),
        ];
        remarks.extend(
            report
                .failures()
                .into_iter()
                .chain(notes.into_iter().flatten())
                .chain(
                    report
                        .without_closed_form
                        .iter()
                        .map(|own| lack(scene, report, own.emitter, &own.reason)),
                )
                .map(|remark| format!("\n{name}: {remark}")),
        );
    }
    let gap = if remarks.is_empty() { "" } else { "\n" };
    format!("{}\n\n{LEGEND}\nadapter:      {adapter}{gap}{remarks}", terminal::table(&rows, 2))
}

/// Why an emitter has no closed form, and what was found instead.
fn lack(scene: &Scene, report: &Report, index: usize, reason: &str) -> String {
    let name = scene.label(index);
    let found = match report.convergence.iter().find(|each| each.emitter == index) {
        Some(each) if each.fine <= each.rounding => {
            "halving the tick moves its median particle only by rounding".into()
        }
        Some(each) => {
            format!(
                "halving the tick moves its median particle {:.1e}, then {:.1e}",
                each.coarse, each.fine
            )
        }
        None => "no moving particle was there to measure its error".into(),
    };
    format!("{name} has no closed form, because {reason}; {found}")
}
