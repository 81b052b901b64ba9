//! The events of a range of time, as a table.

use std::io::{self, Seek, Write};
use std::ops::Range;
use std::time::Duration;

use motes::{Mode, ParticleEvent, Scene, Simulation, Time};

use super::{ExportArgs, npy};
use crate::failure::{Failure, Outcome};
use crate::footprint;
use crate::gpu::Gpu;
use crate::output::{self, Draft, Inputs};
use crate::terminal::{self, Bar};

const FLOAT_COLUMNS: [&str; 9] = ["x", "y", "z", "vx", "vy", "vz", "nx", "ny", "nz"];
const LONGEST_KIND: usize = "collision".len();
const MOST_TICKS: f64 = 1e7;
/// The room for events and the ticks of one advance. Room costs time, so the next is tried only
/// if some event was lost.
const ATTEMPTS: [(u32, u32); 3] = [(1 << 15, 30), (1 << 18, 1), (1 << 22, 1)];

pub fn run(args: &ExportArgs, scene: &Scene, inputs: &Inputs) -> Outcome {
    let is_csv = output::extension(&args.output, &["csv", "npy"])? == "csv";
    if scene.emitters.iter().all(|emitter| emitter.report.is_empty() || emitter.mute) {
        let problem = format!("{} reports no events", args.scene.display());
        let cure = "give an emitter that is not muted a `report`, such as `report = [\"birth\", \"collision\", \"death\"]`";
        return Err(Failure::input(problem, cure));
    }
    if args.mode.mode() == Mode::ClosedForm {
        return Err(Failure::input("the closed form has no events", "leave out --mode"));
    }
    let span = args.time.span(scene, &args.output)?;
    if (span.end.seconds() - span.start.seconds()) * f64::from(scene.tick_rate) > MOST_TICKS {
        let problem =
            format!("events are written for up to {} ticks", terminal::count(MOST_TICKS as u64));
        return Err(Failure::input(problem, "lower --to or raise --from"));
    }
    let name = args.output.display();
    inputs.spare([args.output.clone()])?;
    if args.time.skips(&args.output) {
        terminal::note(&format!("skipped {name}, which exists"));
        return Ok(());
    }
    output::check_writable([args.output.clone()])?;

    let mut gpu = args.gpu.open()?;
    gpu.memory = footprint::left_for_pools(gpu.memory, scene, None)?;
    let options = args.integrator.options(&gpu);
    let _warmup = gpu.warm_up(scene, options)?;
    for (capacity, ticks) in ATTEMPTS {
        let options = options.event_capacity(capacity);
        let mut simulation = Simulation::with_options(&gpu.device, &gpu.queue, scene, options)?;
        let mut draft = Draft::new(&args.output)?;
        let file = draft.writer();
        let (mut rows, mut written) = (0, file.write_all(&header(is_csv, 0)));
        let is_whole = play(&gpu, &mut simulation, &span, ticks, |event| {
            rows += 1;
            if written.is_ok() {
                written = if is_csv { write_line(file, event) } else { write_record(file, event) };
            }
        })?;
        if is_whole {
            let header = header(is_csv, rows);
            let written =
                written.and_then(|()| file.rewind()).and_then(|()| file.write_all(&header));
            draft.finish(written)?;
            let (count, Range { start, end }) = (terminal::count(rows), span);
            terminal::note(&format!("wrote {name} with {count} events from {start} up to {end}"));
            return Ok(());
        }
    }
    Err(Failure::input(
        format!("one tick of {} has more events than there is room for", args.scene.display()),
        "lower --particles, raise `tick_rate`, or `report` fewer kinds",
    ))
}

/// Gives `take` the events of `span` in order, unless some are lost. Returns whether none was.
fn play(
    gpu: &Gpu,
    simulation: &mut Simulation,
    span: &Range<Time>,
    ticks: u32,
    mut take: impl FnMut(&ParticleEvent),
) -> Outcome<bool> {
    let tick = Duration::from_secs(1) / simulation.scene().tick_rate;
    // An event comes once its tick has ended.
    let (last, bar) = (span.end + 2 * tick, Bar::new("playing"));
    simulation.seek_and_wait(span.start, |_| ())?;
    while simulation.time() < last && simulation.counts().lost_events == 0 {
        let left = Duration::from_nanos((last.nanos() - simulation.time().nanos()) as u64);
        let mut elapsed = Some(left.min(ticks * tick));
        while let Some(step) = elapsed {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let progress = simulation.advance(&mut encoder, step);
            gpu.queue.submit([encoder.finish()]);
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| {
                Failure::system(
                    error.to_string(),
                    "try another adapter: `motes adapters` lists them",
                )
            })?;
            elapsed = (!progress?.arrived).then_some(Duration::ZERO);
        }
        simulation.events().filter(|event| span.contains(&event.time)).for_each(|own| take(&own));
        let seconds = |time: Time| time.seconds() - span.start.seconds();
        bar.set((seconds(simulation.time()) / seconds(last)) as f32);
    }
    Ok(simulation.counts().lost_events == 0)
}

fn header(is_csv: bool, rows: u64) -> Vec<u8> {
    if is_csv {
        return format!("time,kind,emitter,id,{}\n", FLOAT_COLUMNS.join(",")).into_bytes();
    }
    let kind = format!("<U{LONGEST_KIND}");
    npy::header(
        &[("time", "<f8"), ("kind", &kind), ("emitter", "<u4"), ("id", "<u8")],
        &FLOAT_COLUMNS,
        rows,
    )
}

fn floats(event: &ParticleEvent) -> impl Iterator<Item = f32> {
    [event.position, event.velocity, event.normal].into_iter().flat_map(|own| own.to_array())
}

fn write_line(file: &mut impl Write, event: &ParticleEvent) -> io::Result<()> {
    write!(file, "{},{},{},{}", event.time.seconds(), event.kind.name(), event.emitter, event.id)?;
    floats(event).try_for_each(|float| write!(file, ",{float}"))?;
    writeln!(file)
}

fn write_record(file: &mut impl Write, event: &ParticleEvent) -> io::Result<()> {
    let letters = event.kind.name().chars().chain(std::iter::repeat('\0')).take(LONGEST_KIND);
    file.write_all(&event.time.seconds().to_le_bytes())?;
    letters.map(u32::from).try_for_each(|letter| file.write_all(&letter.to_le_bytes()))?;
    file.write_all(&event.emitter.to_le_bytes())?;
    file.write_all(&event.id.to_le_bytes())?;
    floats(event).try_for_each(|float| file.write_all(&float.to_le_bytes()))
}
