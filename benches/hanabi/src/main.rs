//! Times bevy_hanabi and Motes in turn on the swarm workload, and prints the ratios.
//! `scripts/compare` builds both and runs this.

mod peer;
mod swarm;

use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use crate::peer::{Peer, Work};

const USAGE: &str =
    "usage: hanabi-bench PATH_TO_MOTES [PARTICLES=1000000] [ROUNDS=5] [INSTANCES=1]";
/// The frames of each kind that either side times in a round.
const FRAMES: u32 = 5;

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
    eprintln!("filling hanabi's pool");
    peer.fill(particles, instances);

    // Each row holds a pair of times for every round: the yardstick's, then Motes'.
    let mut rows = [
        "step, against hanabi",
        "frame with auto, against hanabi",
        "frame with quads, against hanabi",
        "step, against the touch kernel",
    ]
    .map(|name| (name, Vec::new()));
    for round in 1..=rounds {
        eprintln!("round {round} of {rounds}");
        let step = peer.time(Work::Step, FRAMES) - idle_step;
        let auto = bench(motes, &peer.adapter(), [particles, instances], "auto")?;
        let frame = peer.time(Work::Frame, FRAMES) - idle_frame;
        let quads = bench(motes, &peer.adapter(), [particles, instances], "quads")?;
        let pairs = [
            [step, auto("step_ms")],
            [frame, auto("frame_ms")],
            [frame, quads("frame_ms")],
            [auto("touch_ms"), auto("step_ms")],
        ];
        rows.iter_mut().zip(pairs).for_each(|((_, all), pair)| all.push(pair));
    }

    println!(
        "swarm, {particles} particles (instances: {instances}) at {}x{}, on {}",
        swarm::SIZE.x,
        swarm::SIZE.y,
        peer.adapter()
    );
    println!("hanabi lit {} pixels", peer.lit_pixels().ok_or("hanabi drew no picture")?);
    println!(
        "Bevy's time with no effect is subtracted: {idle_step:.2} ms a step, {idle_frame:.2} ms a frame\n"
    );
    println!("{:34}{:>10}{:>10}  Motes is this many times as fast", "", "other ms", "Motes ms");
    for (name, pairs) in rows {
        let column = |value: fn(&[f64; 2]) -> f64| pairs.iter().map(value).collect::<Vec<f64>>();
        let (other, motes, ratios) =
            (column(|pair| pair[0]), column(|pair| pair[1]), column(|pair| pair[0] / pair[1]));
        let [least, most] =
            [f64::min, f64::max].map(|pick| ratios.iter().copied().fold(ratios[0], pick));
        println!(
            "{name:34}{:10.2}{:10.2}  {:.2} (rounds: {least:.2} to {most:.2})",
            median(&other),
            median(&motes),
            median(&ratios)
        );
    }
    Ok(())
}

/// Runs `motes bench` on the peer's adapter, and gives its figures by key.
fn bench(
    motes: &str,
    adapter: &str,
    [particles, instances]: [u32; 2],
    renderer: &str,
) -> Outcome<impl Fn(&str) -> f64 + use<>> {
    let mut command = Command::new(motes);
    command.args(["bench", "swarm", "--json", "--adapter", adapter, "--renderer", renderer]);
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
