//! Many instances of one scene.

use std::time::Duration;

use motes::glam::{Quat, Vec3};
use motes::{
    Burst, Canvas, Error, InstanceId, Mode, Renderer, Sample, Scene, Simulation, Spawn, Transform,
};

use crate::support::*;

const SPRAY: &str = "name = 'e'; rate = 300; life = { min = 0.3, max = 1 }; \
    velocity = { min = [-1, -1, -1], max = [1, 1, 1] }; force = [0, -1, 0]";

/// An instance's particles, as if it were the first.
fn particles_of(simulation: &Simulation, instance: InstanceId) -> Vec<Sample> {
    let mut particles = simulation.particles().unwrap();
    particles.retain(|particle| particle.instance == instance);
    particles.iter_mut().for_each(|particle| particle.instance = InstanceId::FIRST);
    particles
}

#[test]
fn replacing_an_effect_leaves_no_stale_slots() {
    let mut simulation = Gpu::new().empty(&emitter("count = 7; life = 100"), Mode::Compute);
    let mut bytes = Vec::new();
    let mut present = simulation.spawn(Spawn::default()).unwrap();
    for turn in 0..1000 {
        let next = simulation.spawn(Spawn::at(Vec3::X * turn as f32)).unwrap();
        simulation.instance(std::mem::replace(&mut present, next)).unwrap().remove();
        advance(&mut simulation, 0.01);
        assert_eq!(simulation.counts().alive, 7);
        bytes.push(simulation.counts().bytes);
    }
    let particles = simulation.particles().unwrap();
    assert!(particles.len() == 7 && particles.iter().all(|particle| particle.position.x == 999.0));
    assert_eq!(bytes[2], bytes[999]);
    assert_clean(&simulation);
}

#[test]
fn other_effects_do_not_disturb_a_running_one() {
    let (gpu, scene) = (Gpu::new(), emitter(SPRAY));
    for mode in MODES {
        let (mut alone, mut crowded) = (gpu.start(&scene, mode), gpu.start(&scene, mode));
        let mut stranger = gpu.start(&Scene::preset("pulse").unwrap(), mode);
        for frame in 0..60 {
            let other = crowded.spawn(Spawn::at(Vec3::Y)).unwrap();
            match frame % 3 {
                0 => crowded.instance(other).unwrap().fire("e", Burst::of(99)).unwrap(),
                1 => crowded.instance(other).unwrap().set_gravity(Vec3::X).unwrap(),
                _ => crowded.instance(other).unwrap().drain(),
            }
            [&mut alone, &mut crowded, &mut stranger]
                .into_iter()
                .for_each(|each| advance(each, 0.023));
        }
        assert_same(&particles_of(&crowded, InstanceId::FIRST), &alone.particles().unwrap());
        assert_clean(&crowded);
    }
}

#[test]
fn instances_are_unrelated_unless_they_share_a_seed() {
    let keys = "life = 2; velocity = { min = [-1, -1, -1], max = [1, 1, 1] }";
    let rows = format!("x,y,z\n{}", "0,0,0\n".repeat(20_000));
    let gpu = Gpu::new();
    for scene in [emitter(&format!("count = 20000; {keys}")), points(&rows, keys)] {
        let mut simulation = gpu.empty(&scene, Mode::Compute);
        let spawns = [
            Spawn::default(),
            Spawn::default(),
            Spawn::default().seed(5),
            Spawn::default().seed(5),
        ];
        let instances = spawns.map(|spawn| simulation.spawn(spawn).unwrap());
        seek(&mut simulation, 1.0);
        let [first, second, third, fourth] = instances.map(|id| particles_of(&simulation, id));
        // Each component has a variance of 1/3, so this is a correlation, and 0.03 is four sigma.
        let product: f32 =
            first.iter().zip(&second).map(|(a, b)| a.velocity.x * b.velocity.x).sum();
        assert_near(3.0 * product / 20_000.0, 0.0, 0.03);
        assert!(third == fourth && third != first);
        assert!(third == particles_at(&mut gpu.start(&scene.seed(5), Mode::Compute), 1.0));
    }
}

#[test]
fn each_of_many_instances_is_what_it_would_be_alone() {
    let scene = emitter(SPRAY);
    let tiny = wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 16,
        max_compute_workgroups_per_dimension: 7,
        ..Default::default()
    };
    let spawn = |index: u64| {
        let transform = Transform::new(Vec3::X * index as f32, Quat::from_rotation_y(index as f32));
        Spawn::at(transform).seed(index).prewarm(Duration::from_millis(37 * (index % 4)))
    };
    let reference = Gpu::new();
    for (gpu, mode) in
        [(Gpu::new(), MODES[0]), (Gpu::new(), MODES[1]), (Gpu::with_limits(tiny), MODES[0])]
    {
        let mut crowd = gpu.empty(&scene, mode);
        let instances: Vec<_> = (0..100)
            .map(|index| {
                let id = crowd.spawn(spawn(index)).unwrap();
                advance(&mut crowd, 0.015625);
                id
            })
            .collect();
        assert_clean(&crowd);
        for index in [0, 1, 50, 99] {
            let mut alone = reference.empty(&scene, mode);
            alone.spawn(spawn(index)).unwrap();
            let expected = particles_at(&mut alone, (100 - index) as f64 * 0.015625);
            assert_same(&particles_of(&crowd, instances[index as usize]), &expected);
        }
    }
}

#[test]
fn a_one_shot_frees_itself_and_says_so() {
    let mut simulation =
        Gpu::new().empty(&emitter("rate = 100; stop = 0.5; life = 1"), Mode::Compute);
    let [once, kept] = [Spawn::default().one_shot(), Spawn::default()]
        .map(|spawn| simulation.spawn(spawn).unwrap());
    play(&mut simulation, 60, 1.0);
    assert_eq!(simulation.instance(once).unwrap().counts().alive, 49);
    seek(&mut simulation, 1.489);
    assert!(!simulation.is_finished(once) && !simulation.is_finished(kept));
    seek(&mut simulation, 1.49);
    assert!(simulation.is_finished(once) && simulation.is_finished(kept));
    assert_eq!(simulation.instances().collect::<Vec<_>>(), [kept]);
    assert_eq!(simulation.counts().born, 100);
    assert!(matches!(simulation.instance(once), Err(Error::NoInstance(id)) if id == once));
}

#[test]
fn later_instances_paint_on_top() {
    let gpu = Gpu::new();
    for mode in MODES {
        let scene = emitter("name = 'e'; life = 9; sprite = 'square'; color = [1, 1, 1, 0.5]");
        let mut simulation = gpu.start(&scene, mode);
        let second = simulation.spawn(Spawn::default()).unwrap();
        // The first instance's particle is the younger, and still lies below.
        for (instance, tint) in
            [(second, [0.0, 0.0, 1.0, 1.0]), (InstanceId::FIRST, [1.0, 0.0, 0.0, 1.0])]
        {
            simulation
                .instance(instance)
                .unwrap()
                .fire("e", Burst::of(1).tint(tint.into()))
                .unwrap();
            advance(&mut simulation, 0.1);
        }
        assert_color(pixel(&gpu.picture(&simulation, [64, 64]), 32, 32), [0.25, 0.0, 0.5]);
    }
}

#[test]
fn every_renderer_draws_each_instance_in_its_place() {
    let gpu = Gpu::new();
    for space in ["world", "local"] {
        let mut scene = emitter(&format!(
            "count = 40; life = 9; size = 4; sprite = 'square'; blend = 'add'; color = [1, 0, 0, 0.0196078]; space = '{space}'"
        ));
        scene.camera.projection = motes::scene::Projection::Clip;
        for mode in MODES {
            let mut simulation = gpu.empty(&scene, mode);
            for cell in 0..64 {
                let place = Vec3::new((cell % 8) as f32, (cell / 8) as f32, 0.0) / 4.0
                    - Vec3::new(0.875, 0.875, 0.0);
                simulation.spawn(Spawn::at(place)).unwrap();
            }
            seek(&mut simulation, 1.0);
            for renderer in [Renderer::Auto, Renderer::Quads, Renderer::Splat] {
                let mut canvas = Canvas::new(&gpu.device, [64, 64]).unwrap();
                canvas.view().set_renderer(renderer);
                let picture = canvas.picture(&simulation).unwrap();
                for (x, y) in (0..64).flat_map(|x| (0..64).map(move |y| (x, y))) {
                    let is_lit = [x, y].iter().all(|at| (2..6).contains(&(at % 8)));
                    assert_eq!(
                        pixel(&picture, x, y),
                        [200 * u8::from(is_lit), 0, 0],
                        "{renderer:?} {x} {y}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_instance_near_the_camera_hands_its_large_sprites_to_the_quads() {
    let gpu = Gpu::new();
    let scene = emitter(
        "count = 3; life = 9; size = 2; sprite = 'square'; blend = 'add'; color = [1, 1, 1, 0.0196078]",
    );
    let mut simulation = gpu.empty(&scene, Mode::Compute);
    for z in [0.0, 0.875, 0.0] {
        simulation.spawn(Spawn::at(Vec3::Z * z)).unwrap();
    }
    seek(&mut simulation, 1.0);
    let mut canvas = Canvas::new(&gpu.device, [64, 64]).unwrap();
    let picture = canvas.picture(&simulation).unwrap();
    assert_eq!([32, 39, 40].map(|x| pixel(&picture, x, 32)[0]), [45, 15, 0]);
    assert_eq!((canvas.view().drawn().splat, canvas.view().drawn().quads), (6, 3));
}

#[test]
fn an_instance_is_empty_before_its_start_even_if_it_loops_or_was_prewarmed() {
    let looping = Scene::parse("loop = 1\n[[emitter]]\nrate = 10\nlife = 1").unwrap();
    let warm = Spawn::default().prewarm(Duration::from_secs(4)).one_shot();
    for (scene, spawn) in [(looping, Spawn::default()), (emitter("rate = 10; life = 1"), warm)] {
        let mut simulation = Gpu::new().empty(&scene, Mode::Compute);
        seek(&mut simulation, 5.0);
        simulation.spawn(spawn).unwrap();
        let played = particles_at(&mut simulation, 5.25);
        assert_eq!(played.len(), 10);
        for before in [2.0, 4.9] {
            assert_eq!(particles_at(&mut simulation, before).len(), 0);
        }
        assert_same(&particles_at(&mut simulation, 5.25), &played);
        assert_clean(&simulation);
    }
}
