//! How a frame scales, and what the optional features gain. Each figure is the median ratio of two frames that take turns.
//! An argument keeps only the figures whose names hold it.

mod gpu;
mod turns;

use std::time::Duration;

use motes::measure::{Bench, Timing, Workload};
use motes::scene::Varied;
use motes::{Options, Result, Scene, Time};

const ROUNDS: usize = 11;

/// Starts so many instances of a scene.
type Start<'a> = &'a dyn Fn(&Scene, u32) -> Result<Bench>;
type Figure = fn(Start<'_>) -> Result<[Bench; 2]>;

const FIGURES: [(&str, Figure); 6] = [
    ("20M against 2M", tenfold),
    ("10k alive in a fresh pool of 10M, against the full pool", nearly_empty),
    ("the 100th lifetime with random lives, against the first", aged),
    ("the camera inside the cloud, against outside", inside),
    ("1,000 instances of 1,000, against one of 1M", thousand),
    ("10,000 instances of 100, against 1,000 of 100", ten_thousand),
];

fn swarm(particles: u64) -> Result<Scene> {
    Scene::preset("swarm")?.with_particles(particles)
}

fn tenfold(start: Start<'_>) -> Result<[Bench; 2]> {
    Ok([start(&swarm(20_000_000)?, 1)?, start(&swarm(2_000_000)?, 1)?])
}

fn nearly_empty(start: Start<'_>) -> Result<[Bench; 2]> {
    let full = swarm(10_000_000)?;
    // The timed frame ends at the first tick, a thousandth of a life after this.
    let mut late = full.clone();
    late.emitters[0].start = 1.0 / 60.0 - 0.0032;
    let mut fresh = start(&late, 1)?;
    fresh.start_at(Time::ZERO);
    Ok([fresh, start(&full, 1)?])
}

fn aged(start: Start<'_>) -> Result<[Bench; 2]> {
    let mut scene = Scene::preset("swarm")?;
    scene.emitters[0].life = Varied::between(0.2, 3.2);
    let scene = scene.with_particles(1_000_000)?;
    let mut old = start(&scene, 1)?;
    let simulation = old.simulation();
    while simulation.time() < Time::from_seconds(100.0 * 3.2) {
        simulation.seek_and_wait(simulation.time() + Duration::from_millis(133), |_| ())?;
    }
    Ok([old, start(&scene, 1)?])
}

fn inside(start: Start<'_>) -> Result<[Bench; 2]> {
    let outside = swarm(1_000_000)?;
    let mut inside = outside.clone();
    inside.camera.eye.z = 0.8;
    Ok([start(&inside, 1)?, start(&outside, 1)?])
}

fn thousand(start: Start<'_>) -> Result<[Bench; 2]> {
    Ok([start(&swarm(1000)?, 1000)?, start(&swarm(1_000_000)?, 1)?])
}

fn ten_thousand(start: Start<'_>) -> Result<[Bench; 2]> {
    Ok([start(&swarm(100)?, 10_000)?, start(&swarm(100)?, 1000)?])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = gpu::open(motes::OPTIONAL_FEATURES)?;
    let start = |scene: &Scene, instances| {
        Bench::with_instances(&device, &queue, scene, Options::default(), [1280, 720], instances)
    };
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (name, figure) in FIGURES.into_iter().filter(|(name, _)| name.contains(&filter)) {
        compare(name, figure(&start)?)?;
    }
    let plain = gpu::open(wgpu::Features::empty())?;
    for preset in ["swarm", "sparks", "mist"] {
        let name = format!("{preset} without the optional features, against with them");
        if name.contains(&filter) {
            let scene = Scene::preset(preset)?;
            let without = Bench::new(&plain.0, &plain.1, &scene, Options::default(), [1280, 720])?;
            compare(&name, [without, start(&scene, 1)?])?;
        }
    }
    Ok(())
}

fn compare(name: &str, [mut first, mut second]: [Bench; 2]) -> Result<()> {
    let mut round = || Ok([first.time(Workload::Frame, 1)?, second.time(Workload::Frame, 1)?]);
    let rounds = (0..=ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?;
    let [wall, cpu] = [|timing: Timing| timing.wall, |timing: Timing| timing.cpu].map(|part| {
        turns::median_ratio(rounds.iter().map(|pair| pair.map(|own| 1e3 * part(own).as_secs_f64())))
    });
    println!("{name}: {wall}; the CPU's share: {cpu}");
    Ok(())
}
