//! What each effect costs, on `swarm` with that one addition. The variants take turns, and each
//! figure is a median. An argument keeps only the variants whose names hold it.

mod gpu;

use motes::measure::{Bench, Workload};
use motes::scene::Preset;
use motes::{Options, Renderer, Scene};

const ROUNDS: usize = 5;
const WORKLOADS: [Workload; 3] = [Workload::Step, Workload::Prepare, Workload::Frame];
/// A name, and what is added to the end of the preset's emitter.
const VARIANTS: [(&str, &str); 9] = [
    ("plain", ""),
    ("depth order", "order = 'depth'"),
    ("drag", "drag = 0.1"),
    ("an attractor", "[[field]]\nkind = 'attractor'\nstrength = 0.01\nsoftening = 1"),
    ("noise", "[[field]]\nkind = 'noise'\nstrength = 0.1"),
    ("a plane", "[[collider]]\nkind = 'plane'\ncenter = [0, -1, 0]"),
    ("a sphere", "[[collider]]\nkind = 'sphere'\ncenter = [0, -1, 0]\nradius = 0.5"),
    ("trails of 3 segments", "trail = { length = 0.1, segments = 3 }"),
    (
        "a sorted child of each",
        "[[emitter]]\nparent = 'embers'\nrate = 0.3\nlife = 3.2\nsize = 8\nsprite = 'square'\nblend = 'alpha'",
    ),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = gpu::open(motes::OPTIONAL_FEATURES)?;
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut benches = Vec::new();
    for (name, keys) in
        VARIANTS.into_iter().filter(|(name, _)| *name == "plain" || name.contains(&filter))
    {
        let scene = Scene::parse(&format!("{}{keys}", Preset::named("swarm")?.source()))?;
        let mut bench = Bench::new(&device, &queue, &scene, Options::default(), [1280, 720])?;
        bench.set_renderer(Renderer::Quads);
        // The first time compiles pipelines.
        bench.time(Workload::Frame, 1)?;
        benches.push((name, bench, WORKLOADS.map(|_| Vec::new())));
    }
    for _ in 0..ROUNDS {
        for (_, bench, times) in &mut benches {
            for (workload, times) in WORKLOADS.into_iter().zip(times) {
                times.push(bench.time(workload, 1)?.wall);
            }
        }
    }
    println!("{:22}{:>10}{:>10}{:>10}  (milliseconds, with quads)", "", "step", "prepare", "draw");
    for (name, _, times) in benches {
        let [step, prepare, frame] = times.map(|mut times| {
            times.sort();
            1e3 * times[ROUNDS / 2].as_secs_f64()
        });
        println!("{name:22}{step:10.1}{prepare:10.1}{:10.1}", frame - step - prepare);
    }
    Ok(())
}
