//! What children, parameters and instances out of view cost. Each figure is the median ratio of two
//! pieces of work that take turns. An argument keeps only the figures whose names hold it.

mod gpu;
mod turns;

use motes::glam::Vec3;
use motes::measure::{Bench, Workload};
use motes::{Options, Result, Scene, Time};

const ROUNDS: usize = 15;
const SPARKS: &str = "life = 2\nvelocity = { min = [-1, -1, -1], max = [1, 1, 1] }\nblend = 'add'";

/// Starts so many instances of a scene with this text.
type Start<'a> = &'a dyn Fn(&str, u32) -> Result<Bench>;
type Figure = fn(Start<'_>) -> Result<[Bench; 2]>;

const FIGURES: [(&str, Workload, Figure); 6] = [
    ("a child's step, against any particle's", Workload::Step, |start| children(start, "")),
    ("a child's step in noise, against any particle's", Workload::Step, |start| {
        children(start, "[[field]]\nkind = 'noise'")
    }),
    ("a step with one child of each, against as many without", Workload::Step, one_child_each),
    ("drawing 10,000 instances with 100 in view, against 100", Workload::Draw, level),
    ("a frame of 10,000 instances with 100 in view, against 100", Workload::Frame, level),
    ("a frame of 1,000 instances with their own values, against none", Workload::Frame, steered),
];

/// Long after the first parents have died.
fn settled(mut bench: Bench) -> Result<Bench> {
    bench.simulation().seek_and_wait(Time::from_seconds(9.0), |_| ())?;
    Ok(bench)
}

fn children(start: Start<'_>, fields: &str) -> Result<[Bench; 2]> {
    let parents = "[[emitter]]\nname = 'a'\nrate = 5000\nlife = 2";
    let born = format!("{parents}\n[[emitter]]\nparent = 'a'\ncount = 100\n{SPARKS}\n{fields}");
    let plain = format!("{parents}\n[[emitter]]\nrate = 500000\n{SPARKS}\n{fields}");
    Ok([settled(start(&born, 1)?)?, settled(start(&plain, 1)?)?])
}

fn one_child_each(start: Start<'_>) -> Result<[Bench; 2]> {
    let parents =
        format!("[[emitter]]\nname = 'a'\nrate = 250000\n{SPARKS}\n[[emitter]]\n{SPARKS}");
    let [born, plain] =
        ["parent = 'a'\ncount = 1", "rate = 250000"].map(|own| format!("{parents}\n{own}"));
    Ok([settled(start(&born, 1)?)?, settled(start(&plain, 1)?)?])
}

fn level(start: Start<'_>) -> Result<[Bench; 2]> {
    let torch = format!(
        "[camera]\neye = [0, 0, 14]\n[[emitter]]\nrate = 50\nsize = 0.2\nsize_unit = 'world'\nsprite = 'glow'\n{SPARKS}"
    );
    let spread = |count: u32| -> Result<Bench> {
        let mut bench = start(&torch, count)?;
        let (simulation, apart) = (bench.simulation(), count as usize / 100);
        for (index, id) in Vec::from_iter(simulation.instances()).into_iter().enumerate() {
            let [column, row, layer] =
                [index / apart % 10, index / apart / 10, index % apart].map(|own| own as f32);
            simulation.instance(id)?.teleport(Vec3::new(
                2.0 * column - 9.0 + 100.0 * layer,
                2.0 * row - 9.0,
                0.0,
            ))?;
        }
        settled(bench)
    };
    Ok([spread(10_000)?, spread(100)?])
}

fn steered(start: Start<'_>) -> Result<[Bench; 2]> {
    let [driven, plain] = ["{ parameter = 'power' }", "1"].map(|value| {
        format!("[parameters]\npower = 1\n[camera]\neye = [0, 0, 6]\n[[emitter]]\nrate = 250\nspeed = {value}\nsize = {value}\n{SPARKS}")
    });
    let mut bench = start(&driven, 1000)?;
    for (index, id) in Vec::from_iter(bench.simulation().instances()).into_iter().enumerate() {
        bench.simulation().instance(id)?.set_parameter("power", 0.5 + index as f64 / 1000.0)?;
    }
    Ok([settled(bench)?, settled(start(&plain, 1000)?)?])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = gpu::open(motes::OPTIONAL_FEATURES)?;
    let start = |source: &str, instances| {
        Bench::with_instances(
            &device,
            &queue,
            &Scene::parse(source)?,
            Options::default(),
            [1280, 720],
            instances,
        )
    };
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (name, workload, figure) in FIGURES.into_iter().filter(|(name, ..)| name.contains(&filter))
    {
        let mut pair = figure(&start)?;
        let mut rounds = Vec::new();
        for _ in 0..=ROUNDS {
            let [first, second] = pair.each_mut().map(|bench| bench.time(workload, 2));
            rounds.push([first?, second?].map(|timing| 500.0 * timing.wall.as_secs_f64()));
        }
        println!("{name}: {}", turns::median_ratio(rounds));
    }
    Ok(())
}
