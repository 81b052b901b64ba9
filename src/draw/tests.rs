//! Tests that editing a scene compiles only what a new feature needs.

use super::SceneView;
use crate::gpu::{self, Context};
use crate::scene::{Emitter, Sprite};
use crate::{Drift, Options, Scene, Simulation, Time};

/// Each `<a|b|c>` is a number that differs between three scenes.
const RICH: &str = "
seed = <1|2|3>
tick_rate = <60|30|90>
[world]
gravity = [0, <-1|0|-9>, 0]
[hdr]
bloom = <0.1|0.3|0.9>
bloom_radius = <0.1|0.3|0.05>
exposure = <0|1|-2>
[[emitter]]
name = 'dust'
rate = <20|400000|3000>
capacity = <100|1000000|50>
life = { min = <0.5|-1|0.1>, max = <1|2|9>, clamp = true }
velocity = { min = [-1, -1, <-1|0|1>], max = [1, <1|2|3>, 1] }
color = [1, <1|0.001|0.5>, 0, <1|0.01|0.5>]
size = <200|1|8>
blend = 'add'
[[emitter]]
name = 'rockets'
count = <1|7|30>
every = <0.5|0.01|2>
life = <0.02|0.05|1>
position = { shape = 'sphere', radius = <0.1|0|2> }
drag = <1|0.1|5>
order = 'depth'
trail = { length = <0.1|2|0.01>, segments = <4|16|1>, width = <1|2|0.5> }
[[emitter]]
parent = 'rockets'
count = <1|5|2>
life = <1|0.3|2>
order = 'none'
size = <2|90|5>
[[field]]
kind = 'noise'
only = ['rockets']
strength = <1|0|-4>
size = <1|0.2|3>
octaves = <2|1|5>
speed = <0|1|2>
[[collider]]
kind = 'plane'
only = ['rockets']
center = [0, <-1|0|-3>, 0]
restitution = <0|0.5|1>
friction = <0|0.5|1>
";

fn rich(choice: usize) -> Scene {
    let parts = RICH.split(['<', '>']).enumerate();
    let chosen = parts.map(|(at, part)| part.split('|').nth(at % 2 * choice).unwrap());
    Scene::parse(&chosen.collect::<String>()).unwrap()
}

#[test]
fn numbers_compile_nothing_and_features_compile_once() {
    let (device, queue) = gpu::test_device();
    let options = Options::default().few_instances(true);
    let mut simulation = Simulation::with_options(&device, &queue, &rich(0), options).unwrap();
    let mut view = SceneView::new(&device, wgpu::TextureFormat::Rgba8Unorm).unwrap();
    let mut drift = Drift::new(&device).unwrap();
    let mut compiled = |scene: &Scene| {
        let before = simulation.context.pipelines.compiled();
        simulation.restart(scene, options).unwrap();
        let mut encoder = gpu::encoder(&device);
        simulation.seek(&mut encoder, Time::from_seconds(0.01)).unwrap();
        view.prepare(&mut encoder, &simulation, [64, 48]).unwrap();
        drift.measure(&mut encoder, &simulation).unwrap();
        queue.submit([encoder.finish()]);
        assert!(!simulation.particles().unwrap().is_empty());
        simulation.context.pipelines.compiled() - before
    };
    let plain = |choice| Scene { hdr: None, ..rich(choice) };
    assert!(compiled(&rich(0)) > 0);
    assert_eq!([1, 2].map(|choice| compiled(&rich(choice))), [0, 0]);
    assert!(compiled(&plain(0)) > 0);
    assert_eq!([plain(1), plain(2), rich(1)].map(|scene| compiled(&scene)), [0, 0, 0]);

    let mut dragged = rich(0);
    dragged.emitters[0].drag = 1.0.into();
    assert!(compiled(&dragged) > 0);
    assert_eq!([rich(0), dragged].map(|scene| compiled(&scene)), [0, 0]);
}

#[test]
fn like_emitters_share_pipelines_and_sprites_outlast_a_restart() {
    let (device, queue) = gpu::test_device();
    let first = Emitter::stream("first", 10.0);
    let second = Emitter::stream("second", 900.0).life(3.0).stretch(0.1).mipmaps(false);
    let scene = Scene::new([first, second]);
    let mut simulation = Simulation::new(&device, &queue, &scene).unwrap();
    // Births and a step.
    assert_eq!(Context::of(&device).pipelines.compiled(), 2);
    Simulation::new(&device, &queue, &scene).unwrap();
    assert_eq!(Context::of(&device).pipelines.compiled(), 2);

    let texture = |simulation: &Simulation, index: usize| {
        simulation.appearances[index].sprites.sprites[0].texture.clone()
    };
    let disc = texture(&simulation, 0);
    assert_eq!(texture(&simulation, 1), disc);
    let mut edited = scene.clone();
    edited.emitters[1].sprite = Sprite::glow();
    simulation.restart(&edited, Options::default()).unwrap();
    assert!(texture(&simulation, 0) == disc && texture(&simulation, 1) != disc);
    edited.emitters[0].mipmaps = Some(true);
    simulation.restart(&edited, Options::default()).unwrap();
    assert_eq!(texture(&simulation, 0).texture().mip_level_count(), 7);
}
