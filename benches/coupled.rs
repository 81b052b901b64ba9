//! How the cost of a substep grows, for matter and for flocks. Each figure is the median ratio of two scenes that take turns.

mod gpu;
mod turns;

use motes::measure::{Bench, Workload};
use motes::{Options, Scene};

const ROUNDS: usize = 9;

/// A slab of water `length` long, in a domain of a `width`. With no gravity, it takes few substeps.
fn water(length: f32, width: f32) -> String {
    format!(
        "domain = {{ half_size = [{}, {width}, {width}], cell = 0.05 }}
        [[emitter]]
        matter = {{ kind = 'water' }}
        fill = true
        life = 1e4
        position = {{ shape = 'box', half_size = [{length}, 0.3, 0.3] }}",
        length.max(width)
    )
}

fn flock(count: u32, half_size: [f32; 3]) -> String {
    format!(
        "[[emitter]]\ncount = {count}\nlife = 1e4\nflock = {{ radius = 1 }}\nposition = {{ shape = 'box', half_size = {half_size:?} }}"
    )
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = gpu::open(motes::OPTIONAL_FEATURES)?;
    for (name, sources) in [
        (
            "230,000 of water, against 23,000 in a tenth of the volume",
            [water(5.0, 0.3), water(0.5, 0.3)],
        ),
        (
            "23,000 of water in a domain 280 times as large, against a full one",
            [water(0.5, 2.3), water(0.5, 0.3)],
        ),
        (
            "a flock of 200,000, against 20,000 in a tenth of the volume",
            [flock(200_000, [100.0, 8.0, 8.0]), flock(20_000, [10.0, 8.0, 8.0])],
        ),
        (
            "a flock of 20,000 in one cell, against one that is spread",
            [flock(20_000, [0.3; 3]), flock(20_000, [10.0, 8.0, 8.0])],
        ),
    ] {
        let (mut pair, mut rounds) = (Vec::new(), Vec::new());
        for source in sources {
            let scene = Scene::parse(&source)?;
            pair.push((
                Bench::new(&device, &queue, &scene, Options::default(), [16, 16])?,
                f64::from(scene.substeps()),
            ));
        }
        for _ in 0..=ROUNDS {
            let [first, second] = [0, 1].map(|own| {
                pair[own]
                    .0
                    .time(Workload::Step, 1)
                    .map(|timing| 1e3 * timing.wall.as_secs_f64() / pair[own].1)
            });
            rounds.push([first?, second?]);
        }
        println!("{name}: {}", turns::median_ratio(rounds));
    }
    Ok(())
}
