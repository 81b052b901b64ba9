//! `motes bench --sweep`: frame times over counts, modes and renderers.

use motes::measure::{Bench, Workload};
use motes::{Renderer, Scene};
use serde_json::{Map, json};

use super::args::BenchArgs;
use super::plot::{self, FRAME_AT_60_FPS_MS, Series};
use super::timing::measure;
use crate::args::RENDERERS;
use crate::commands::adapters;
use crate::failure::Outcome;
use crate::gpu::Gpu;
use crate::output;
use crate::terminal::{self, Bar};

const FIRST_COUNT: u64 = 10_000;
/// Unless a last count is given, the sweep ends once even `auto` takes this long.
const SLOW_FRAME_MS: f64 = 100.0;
/// A column ends once it takes this long, so that a slow renderer does not hold up the rest.
const SLOWEST_MS: f64 = 2000.0;
/// The count at 60 fps is narrowed down by this many more measurements.
const REFINEMENTS: usize = 3;

struct Sweep<'a> {
    args: &'a BenchArgs,
    scene: &'a Scene,
    gpu: Gpu,
}

impl Sweep<'_> {
    fn medians(&self, particles: u64, work: &[(Workload, Renderer)]) -> Outcome<Vec<f64>> {
        let Self { args, scene, gpu } = self;
        let bar = Bar::new(&format!("{} particles", terminal::count(particles)));
        let scene = scene.with_particles(particles)?;
        let mut bench = Bench::new(
            &gpu.device,
            &gpu.queue,
            &scene,
            args.integrator.options(gpu),
            args.picture.size,
        )?;
        Ok(measure(&mut bench, work, args.rounds, &bar)?
            .iter()
            .map(|measured| measured.wall.median)
            .collect())
    }

    /// Fills in `all`, whose second series is compute mode with `auto`.
    fn fill(&self, all: &mut [Series]) -> Outcome {
        // The baseline's buffers take nearly as much again as the pool.
        let fits = self.gpu.most_particles(self.scene).map_or(u64::MAX, |most| (most / 2).max(1));
        let last = self.args.changes.particles.unwrap_or(fits);
        let ladder =
            (0..8).flat_map(|power| [1, 3].map(|digit| digit * FIRST_COUNT * 10_u64.pow(power)));
        for particles in ladder.take_while(|&particles| particles < last).chain([last]) {
            let took_under = |series: &Series, limit: f64| {
                series.points.last().is_none_or(|&(_, ms)| ms < limit)
            };
            if self.args.changes.particles.is_none() && !took_under(&all[1], SLOW_FRAME_MS) {
                break;
            }
            let going_on = |series: &&mut Series| {
                series.work.1 == Renderer::Auto || took_under(series, SLOWEST_MS)
            };
            let running: Vec<&mut Series> = all.iter_mut().filter(going_on).collect();
            let medians = self.medians(
                particles,
                &running.iter().map(|series| series.work).collect::<Vec<_>>(),
            )?;
            running
                .into_iter()
                .zip(medians)
                .for_each(|(series, ms)| series.points.push((particles, ms)));
        }
        Ok(())
    }

    /// The most particles that were measured at 60 fps, and whether more were measured below it.
    fn most_at_60_fps(&self, frames: &Series) -> Outcome<(u64, bool)> {
        let fast = frames.points.iter().take_while(|(_, ms)| *ms <= FRAME_AT_60_FPS_MS).count();
        let mut low = fast.checked_sub(1).map_or(0, |last| frames.points[last].0);
        let Some(&(mut high, _)) = frames.points.get(fast) else { return Ok((low, false)) };
        for _ in 0..REFINEMENTS {
            let middle = low.midpoint(high).max(1);
            let is_fast = self.medians(middle, &[frames.work])?[0] <= FRAME_AT_60_FPS_MS;
            *(if is_fast { &mut low } else { &mut high }) = middle;
        }
        Ok((low, true))
    }
}

pub fn run(args: &BenchArgs, scene: &Scene) -> Outcome {
    if let Some(path) = &args.plot {
        output::extension(path, &["svg"])?;
        output::check_writable([path.clone()])?;
    }
    scene.with_particles(FIRST_COUNT)?;
    let sweep = Sweep { args, scene, gpu: args.gpu.open()? };
    let series = |name: String, work| Series { name, work, points: Vec::new() };
    let mut all = vec![series("step".into(), (Workload::Step, Renderer::Auto))];
    let closed_form = scene.has_closed_form().then_some(("closed-form", Workload::ClosedFormFrame));
    for (mode, workload) in [("compute", Workload::Frame)].into_iter().chain(closed_form) {
        all.extend(
            RENDERERS
                .map(|(renderer, name)| series(format!("{mode} {name}"), (workload, renderer))),
        );
    }
    sweep.fill(&mut all)?;
    let (at_60_fps, is_limit) = sweep.most_at_60_fps(&all[1])?;

    let (info, [width, height]) = (sweep.gpu.adapter.get_info(), args.picture.size);
    let title = format!("{} at {width}x{height} on {}", args.scene.display(), info.name);
    let cell = |series: &Series, row: usize| series.points.get(row).map(|&(_, ms)| ms);
    let counts = all[0].points.iter().map(|&(particles, _)| particles).enumerate();
    if args.json {
        let row = |(row, particles)| {
            let times = all.iter().map(|series| {
                (series.name.replace([' ', '-'], "_") + "_ms", json!(cell(series, row)))
            });
            times.chain([("particles".into(), json!(particles))]).collect::<Map<_, _>>()
        };
        terminal::print_json(&json!({
            "scene": args.scene.display().to_string(),
            "adapter": info.name,
            "backend": info.backend.to_str(),
            "driver": adapters::driver(&info),
            "size": args.picture.size,
            "particles_at_60_fps": at_60_fps,
            "sweep": counts.map(row).collect::<Vec<_>>(),
        }))?;
    } else {
        let mut rows = vec![
            ["particles".into()]
                .into_iter()
                .chain(all.iter().map(|series| series.name.clone()))
                .collect(),
        ];
        rows.extend(counts.map(|(row, particles)| {
            let times = all
                .iter()
                .map(|series| cell(series, row).map_or("-".into(), |ms| format!("{ms:.2}")));
            [terminal::count(particles)].into_iter().chain(times).collect::<Vec<_>>()
        }));
        let verdict = match (at_60_fps, is_limit) {
            (0, _) => "This adapter did not reach 60 fps at any count tried".into(),
            (count, true) => {
                format!("This adapter holds about {} particles at 60 fps", terminal::count(count))
            }
            (count, false) => format!(
                "This adapter holds at least {} particles at 60 fps",
                terminal::count(count)
            ),
        };
        terminal::print(&format!(
            "{title}, in median milliseconds\n\n{}\n\n{verdict} (compute, auto).",
            terminal::table(&rows, 0)
        ))?;
    }
    match &args.plot {
        Some(path) => output::write_text(path, &plot::svg(&title, &all)?),
        None => {
            terminal::note("note: add `--plot sweep.svg` for a plot");
            Ok(())
        }
    }
}
