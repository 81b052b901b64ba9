//! The experiments on particles that act on each other: their options, and their report.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use motes::verify::{Check, Experiment};
use serde_json::{Value, json};

use super::plot;
use crate::failure::{Failure, Outcome};
use crate::gpu::Gpu;
use crate::output;
use crate::terminal::{self, Bar};

#[derive(Args)]
#[command(next_help_heading = "Experiments")]
pub struct ExperimentArgs {
    /// Hold matter and neighbours against measurements and formulas, in place of the presets: by these experiments, or by all
    #[arg(long, value_name = "NAME", num_args = 0.., value_delimiter = ',', value_parser = PossibleValuesParser::new(Experiment::ALL.iter().map(|own| own.name())))]
    pub experiments: Option<Vec<String>>,
    /// Plot each experiment, as OUT-NAME.svg
    #[arg(long, value_name = "OUT.svg", requires = "experiments")]
    plot: Option<PathBuf>,
}

impl ExperimentArgs {
    /// Those that are asked for, each with the path of its plot. A survey of the presets has them all.
    pub fn chosen(&self, is_survey: bool) -> Outcome<Vec<(Experiment, Option<PathBuf>)>> {
        let is_chosen = |own: &&Experiment| {
            self.experiments.as_ref().map_or(is_survey, |names| {
                names.is_empty() || names.iter().any(|name| name == own.name())
            })
        };
        let plot_of = |own: Experiment| {
            self.plot.as_ref().map(|path| {
                path.with_file_name(format!(
                    "{}-{}.svg",
                    path.file_stem().unwrap_or_default().display(),
                    own.name()
                ))
            })
        };
        let chosen: Vec<_> =
            Experiment::ALL.iter().filter(is_chosen).map(|&own| (own, plot_of(own))).collect();
        if let Some(path) = &self.plot {
            output::extension(path, &["svg"])?;
            output::check_writable(Vec::from_iter(
                chosen.iter().filter_map(|(_, path)| path.clone()),
            ))?;
        }
        Ok(chosen)
    }
}

fn figure(number: f64) -> String {
    if number < 1e-3 { format!("{number:.1e}") } else { format!("{:.1}%", 100.0 * number) }
}

/// Runs them, and returns an object for each. Unless `is_quiet`, it prints a line for each check.
pub fn run(
    gpu: &Gpu,
    chosen: &[(Experiment, Option<PathBuf>)],
    is_quiet: bool,
) -> Outcome<Vec<Value>> {
    let line = |[name, result, found, limit, what]: [&str; 5]| match is_quiet {
        true => Ok(()),
        false => {
            terminal::print(&format!("{name:<11}  {result:<6}  {found:>7}  {limit:>7}  {what}"))
        }
    };
    line(["experiment", "result", "found", "limit", "of"])?;
    let run = |(experiment, path): &(Experiment, Option<PathBuf>)| {
        let (name, bar) = (experiment.name(), Bar::new(experiment.name()));
        let finding = experiment.run(&gpu.device, &gpu.queue, |share| bar.set(share))?;
        drop(bar);
        for own @ Check { what, found, limit, .. } in &finding.checks {
            line([
                name,
                if own.passed() { "pass" } else { "FAIL" },
                &figure(*found),
                &figure(*limit),
                what,
            ])?;
        }
        if let Some(path) = path {
            let text = plot::svg(name, &finding).map_err(|error| {
                Failure::system(format!("cannot draw the plot: {error}"), "leave out --plot")
            })?;
            output::write_text(path, &text)?;
        }
        let check = |own: &Check| json!({ "what": own.what, "found": own.found, "limit": own.limit, "passed": own.passed() });
        Ok(
            json!({ "experiment": name, "passed": finding.passed(), "checks": Vec::from_iter(finding.checks.iter().map(check)) }),
        )
    };
    chosen.iter().map(run).collect()
}
