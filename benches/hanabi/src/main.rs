//! Times bevy_hanabi and Motes in turn on each workload, and prints the ratios.
//! `scripts/compare` builds both and runs this.

mod peer;
mod workloads;

use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use bevy_motes::motes::Scene;

use crate::peer::{Peer, Work};
use crate::workloads::{SIZE, Workload};

const USAGE: &str = "usage: hanabi-bench PATH_TO_MOTES|--in-bevy [SWARM_PARTICLES=1000000] [ROUNDS=5] [INSTANCES=1]";
/// The frames of each kind that either side times in a round.
const FRAMES: u32 = 3;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let number = |index: usize, default: u32| {
        arguments
            .get(index)
            .map_or(Some(default), |text| text.parse().ok())
            .filter(|&number| number > 0)
            .ok_or(USAGE)
    };
    let (motes, particles, rounds, instances) =
        (arguments.get(1).ok_or(USAGE)?, number(2, 1_000_000)?, number(3, 5)?, number(4, 1)?);

    let mut peer = Peer::new();
    let [idle_step, idle_frame] = [Work::Step, Work::Frame].map(|work| peer.time(work, 30));
    let adapter = peer.adapter();
    println!("{}x{} into Rgba8Unorm on {adapter}, with instances: {instances}", SIZE.x, SIZE.y);
    println!(
        "Bevy's time with no effect is subtracted: {idle_step:.2} ms a step, {idle_frame:.2} ms a frame\n"
    );
    println!("{:34}{:>10}{:>10}  Motes is this many times as fast", "", "other ms", "Motes ms");
    let counts = [
        (Workload::Swarm, particles),
        (Workload::Sparks, 200_000),
        (Workload::Mist, 500_000),
        (Workload::Smoke, 4_000),
        (Workload::Cubes, 100_000),
    ];
    let mut frames = Vec::new();
    for (workload, particles) in
        counts.into_iter().take(if instances == 1 { counts.len() } else { 1 })
    {
        let (preset, count) = (workload.scene(), [particles, instances]);
        if motes == "--in-bevy" {
            frames.push((in_bevy(&mut peer, (workload, particles), rounds, idle_frame)?, preset));
            continue;
        }
        peer.fill(workload, particles, instances);
        // Each round has a pair of times for every row: the other's, then Motes'.
        let mut all = Vec::new();
        for _ in 0..rounds {
            let step = peer.time(Work::Step, FRAMES) - idle_step;
            let auto = bench([motes, &adapter, preset], count, "auto")?;
            let frame = peer.time(Work::Frame, FRAMES) - idle_frame;
            let quads = bench([motes, &adapter, preset], count, "quads")?;
            all.push([
                [frame, auto("frame_ms")],
                [frame, quads("frame_ms")],
                [step, auto("step_ms")],
                [auto("touch_ms"), auto("step_ms")],
            ]);
        }
        let lit = peer.lit_pixels().filter(|&lit| lit > 0).ok_or("hanabi drew no picture")?;
        println!("{preset}, {particles} particles; hanabi lit {lit} pixels");
        let rows =
            ["frame with auto", "frame with quads", "step", "step, against the touch kernel"];
        let ratios: Vec<f64> = (0..)
            .zip(rows)
            .map(|(row, name)| print_row(name, &all.iter().map(|own| own[row]).collect::<Vec<_>>()))
            .collect();
        frames.push((ratios[0], preset));
    }
    frames.sort_by(|first, second| first.0.total_cmp(&second.0));
    let ((worst, at_worst), (best, at_best)) = (frames[0], frames[frames.len() - 1]);
    println!("\nframes with auto: {worst:.2} at worst ({at_worst}), {best:.2} at best ({at_best})");
    Ok(())
}

/// Plays both in turn in the one app, and returns the median ratio of their frames.
fn in_bevy(
    peer: &mut Peer,
    (workload, particles): (Workload, u32),
    rounds: u32,
    idle: f64,
) -> Outcome<f64> {
    let name = workload.scene();
    let scene = if name.ends_with(".toml") { Scene::load(name) } else { Scene::preset(name) };
    let scene = scene?.with_particles(particles.into())?;
    let (mut pairs, mut lit) = (Vec::new(), [0; 2]);
    for _ in 0..rounds {
        peer.fill(workload, particles, 1);
        let other = peer.time(Work::Frame, FRAMES) - idle;
        lit[0] = peer.lit_pixels().filter(|&lit| lit > 0).ok_or("hanabi drew no picture")?;
        peer.fill_with_motes(scene.clone());
        pairs.push([other, peer.time(Work::Frame, FRAMES) - idle]);
        lit[1] = peer.lit_pixels().filter(|&lit| lit > 0).ok_or("Motes drew no picture")?;
    }
    println!("{name}, {particles} particles; hanabi lit {} pixels, and Motes {}", lit[0], lit[1]);
    Ok(print_row("frame", &pairs))
}

/// Returns the median of the ratios.
fn print_row(name: &str, pairs: &[[f64; 2]]) -> f64 {
    let column = |value: fn(&[f64; 2]) -> f64| pairs.iter().map(value).collect::<Vec<f64>>();
    let (other, motes, ratios) =
        (column(|pair| pair[0]), column(|pair| pair[1]), column(|pair| pair[0] / pair[1]));
    let [least, most] =
        [f64::min, f64::max].map(|pick| ratios.iter().copied().fold(ratios[0], pick));
    println!(
        "  {name:32}{:10.2}{:10.2}  {:.2} (rounds: {least:.2} to {most:.2})",
        median(&other),
        median(&motes),
        median(&ratios)
    );
    median(&ratios)
}

/// Runs `motes bench` on the peer's adapter, and gives its figures by key.
fn bench(
    [motes, adapter, preset]: [&str; 3],
    [particles, instances]: [u32; 2],
    renderer: &str,
) -> Outcome<impl Fn(&str) -> f64 + use<>> {
    let mut command = Command::new(motes);
    command.args(["bench", preset, "--json", "--adapter", adapter, "--renderer", renderer]);
    command.args(["--particles", &particles.to_string(), "--rounds", &FRAMES.to_string()]);
    command.args(["--instances", &instances.to_string()]);
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run {motes}: {error}"))?;
    let report: serde_json::Value =
        serde_json::from_slice(&output.stdout).map_err(|_| "`motes bench` gave no report")?;
    Ok(move |key: &str| report[key].as_f64().unwrap_or(f64::NAN))
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}
