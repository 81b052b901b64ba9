//! What a step against triangles costs, beside one against a sphere. The colliders take turns, and each
//! figure is the median of the ratios within a round.

mod gpu;

use std::f32::consts::{PI, TAU};

use motes::glam::{Vec2, Vec3};
use motes::measure::{Bench, Workload};
use motes::scene::{Collider, ColliderKind, Heights, Mesh};
use motes::{Options, Result, Scene};

const ROUNDS: usize = 15;
const PARTICLES: u64 = 200_000;

/// Each with the radius of its ball, and how far below the origin that lies.
const SCENES: [(&str, &str, [f32; 2]); 3] = [
    (
        "swarm, a few of which meet a ball",
        "life = 3.2\nvelocity = { min = [-0.5, -0.5, -0.5], max = [0.5, 0.5, 0.5] }\nforce = [0, -0.2, 0]",
        [0.5, 1.0],
    ),
    (
        "rain, all of which bounces off",
        "life = 1.5\nposition = { shape = 'disc', radius = 3, center = [0, 4, 0] }\nforce = [0, -9.8, 0]",
        [5.0, 5.0],
    ),
    (
        "debris, half of which slides or rests",
        "life = 3\nposition = { shape = 'disc', radius = 3, center = [0, 1, 0] }\nforce = [0, -9.8, 0]",
        [20.0, 20.0],
    ),
];

/// Of about so many triangles, with a radius of 1.
fn ball(triangles: u32) -> Result<Mesh> {
    let rows = (triangles as f32 / 4.0).sqrt().ceil() as u32;
    let vertex = |column: u32, row: u32| {
        let around = Vec2::from_angle(TAU * (column % (2 * rows)) as f32 / (2 * rows) as f32);
        let down = Vec2::from_angle(PI * row as f32 / rows as f32);
        // Its poles lie aside, where few particles come.
        (around * down.y).extend(down.x)
    };
    let cells = (0..2 * rows * rows).map(|cell| (cell / rows, cell % rows));
    Mesh::new(cells.flat_map(|(x, y)| {
        [vertex(x, y + 1), vertex(x + 1, y)]
            .map(|aside| [vertex(x, y), aside, vertex(x + 1, y + 1)])
    }))
}

/// The top of such a ball.
fn dome(side: u32) -> Result<Heights> {
    let height = |index: u32| {
        let place =
            Vec2::new((index % side) as f32, (index / side) as f32) * 2.0 / (side - 1) as f32 - 1.0;
        ((1.0 - place.length_squared()).max(0.0).sqrt() * 65535.0) as u16
    };
    Heights::new([side; 2], (0..side * side).map(height).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = gpu::open(motes::OPTIONAL_FEATURES)?;
    let names = ["10k triangles", "100k", "1M", "height field of 100k"];
    let meshes = [ball(10_000)?, ball(100_000)?, ball(1_000_000)?];
    println!("{:40}{:>10}  times that: {}", "", "sphere ms", names.join(", "));
    for (name, keys, [radius, depth]) in SCENES {
        let kinds = meshes
            .iter()
            .map(|mesh| ColliderKind::mesh(mesh.clone(), Vec3::splat(radius), Vec3::ZERO));
        let dome =
            ColliderKind::heightfield(dome(225)?, Vec3::new(2.0, 1.0, 2.0) * radius, Vec3::ZERO);
        let start = |kind: ColliderKind| {
            let scene = Scene::parse(&format!("[[emitter]]\nrate = 1000\n{keys}"))?
                .with_particles(PARTICLES)?;
            let collider = Collider::new(kind).center(Vec3::NEG_Y * depth).friction(0.3);
            Bench::new(&device, &queue, &scene.colliders([collider]), Options::default(), [64, 64])
        };
        let mut benches = [ColliderKind::sphere(radius)]
            .into_iter()
            .chain(kinds)
            .chain([dome])
            .map(start)
            .collect::<Result<Vec<_>>>()?;
        let mut round = || {
            benches
                .iter_mut()
                .map(|bench| Ok(bench.time(Workload::Step, 1)?.wall.as_secs_f64()))
                .collect()
        };
        let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(|_| round()).collect::<Result<_>>()?;
        let median = |of: &dyn Fn(&[f64]) -> f64| {
            let mut values: Vec<f64> = rounds.iter().map(|round| of(round)).collect();
            values.sort_by(f64::total_cmp);
            values[ROUNDS / 2]
        };
        let ratios: String = (1..=names.len())
            .map(|own| format!("{:8.1}", median(&|round| round[own] / round[0])))
            .collect();
        println!("{name:40}{:10.1}{ratios}", median(&|round| 1e3 * round[0]));
    }
    Ok(())
}
