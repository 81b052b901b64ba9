//! Particles a second on `swarm` and on the everyday workloads, with the GPU waited on.

mod gpu;

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use motes::measure::{Bench, Workload};
use motes::{Options, Renderer, Scene};

const COUNTS: [(&str, u64); 4] =
    [("10k", 10_000), ("100k", 100_000), ("1M", 1_000_000), ("4M", 4_000_000)];
const WORKLOADS: [(&str, Workload); 4] = [
    ("touch", Workload::Touch),
    ("step", Workload::Step),
    ("compute frame", Workload::Frame),
    ("closed-form frame", Workload::ClosedFormFrame),
];
const EVERYDAY: [&str; 3] = ["sparks", "mist", "smoke"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = gpu::open(motes::OPTIONAL_FEATURES)?;
    let swarm = Scene::preset("swarm")?;

    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .configure_from_args();
    for (label, particles) in COUNTS {
        let scene = swarm.with_particles(particles)?;
        // Made on first use, so that a filter skips the sizes that it leaves out.
        let mut bench = None;
        let start = || {
            Bench::new(&device, &queue, &scene, Options::default(), [1280, 720])
                .expect("the scene fits")
        };
        let mut group = criterion.benchmark_group("swarm");
        group.throughput(Throughput::Elements(particles)).sampling_mode(SamplingMode::Flat);
        for (name, workload) in WORKLOADS {
            group.bench_function(BenchmarkId::new(name, label), |bencher| {
                let bench = bench.get_or_insert_with(start);
                bencher.iter_custom(|repeats| {
                    bench.time(workload, repeats as u32).expect("the GPU runs").wall
                });
            });
        }
        group.finish();
    }
    for preset in EVERYDAY {
        let (scene, mut bench) = (Scene::preset(preset)?, None);
        let start = || {
            Bench::new(&device, &queue, &scene, Options::default(), [1280, 720])
                .expect("the scene fits")
        };
        let mut group = criterion.benchmark_group(preset);
        group.throughput(Throughput::Elements(scene.peak().alive));
        group.sampling_mode(SamplingMode::Flat);
        for (name, renderer) in [("auto", Renderer::Auto), ("quads", Renderer::Quads)] {
            group.bench_function(BenchmarkId::new("frame", name), |bencher| {
                let bench = bench.get_or_insert_with(start);
                bench.set_renderer(renderer);
                bencher.iter_custom(|repeats| {
                    bench.time(Workload::Frame, repeats as u32).expect("the GPU runs").wall
                });
            });
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}
