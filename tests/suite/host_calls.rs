//! The classic calls: adding particles and setting gravity.

use std::time::Duration;

use motes::glam::{Vec3, Vec4};
use motes::{Drift, Error, Integrator, Mode, Options, Particle, Scene, Simulation};

use crate::support::*;

fn host_scene() -> Scene {
    emitter("name = 'host'; life = 1")
}

fn resting(x: f32, life: f64) -> Particle {
    Particle::at(Vec3::X * x).life(life)
}

#[test]
fn an_added_particle_follows_the_formulas() {
    let gpu = Gpu::new();
    for mode in MODES {
        let mut simulation = gpu.start(&host_scene(), mode);
        simulation.set_gravity(Vec3::new(0.0, -10.0, 0.0)).unwrap();
        seek(&mut simulation, 0.123);
        let particle = Particle::at(Vec3::new(1.0, 2.0, 3.0))
            .velocity(Vec3::X)
            .force(Vec3::new(0.0, 6.0, 1.0))
            .size(8.0)
            .life(2.5)
            .fade(2.0);
        simulation
            .first()
            .unwrap()
            .add_particles("host", &[particle.color(Vec4::new(1.0, 0.5, 0.0, 0.5))])
            .unwrap();
        play(&mut simulation, 50, 2.123);
        let [found] = simulation.particles().unwrap()[..] else { panic!("one particle") };
        assert!(found.position.abs_diff_eq(Vec3::new(3.0, -6.0, 5.0), 1e-4), "{found:?}");
        assert!(found.velocity.abs_diff_eq(Vec3::new(1.0, -8.0, 2.0), 1e-4), "{found:?}");
        assert!(found.color.abs_diff_eq(Vec4::new(1.0, 0.5, 0.0, 0.125), 1e-6), "{found:?}");
        assert_eq!(found.size, 8.0);
        assert!(particles_at(&mut simulation, 2.623).is_empty());
    }
}

#[test]
fn the_pool_grows_keeps_order_and_levels_off() {
    let gpu = Gpu::new();
    for mode in MODES {
        let mut simulation = gpu.start(&host_scene(), mode);
        simulation.first().unwrap().add_particles("host", &[resting(0.0, 1e6)]).unwrap();
        let mut bytes = Vec::new();
        for frame in 0..200 {
            let batch: Vec<Particle> =
                (1..=700).map(|index| resting((700 * frame + index) as f32, 0.1)).collect();
            simulation.first().unwrap().add_particles("host", &batch).unwrap();
            seek(&mut simulation, f64::from(frame + 1) / 50.0);
            bytes.push(simulation.counts().bytes);
        }
        let particles = simulation.particles().unwrap();
        assert_eq!(
            ids(&particles),
            [0].into_iter().chain(196 * 700 + 1..=200 * 700).collect::<Vec<_>>()
        );
        assert!(particles.iter().all(|particle| particle.position.x == particle.id as f32));
        assert_eq!(bytes[50], bytes[199]);
        assert_clean(&simulation);
    }
}

#[test]
fn a_change_of_gravity_acts_from_its_instant() {
    let gpu = Gpu::new();
    for mode in MODES {
        let mut scene = emitter("every = 0.75; count = 1; life = 5");
        scene.gravity = Vec3::new(0.0, -2.0, 0.0);
        let mut simulation = gpu.start(&scene, mode);
        // Between two ticks.
        let before = particles_at(&mut simulation, 0.505);
        simulation.set_gravity(Vec3::new(4.0, 0.0, 0.0)).unwrap();
        assert!(
            particles_at(&mut simulation, 0.505)[0].position.abs_diff_eq(before[0].position, 1e-6)
        );
        let after = particles_at(&mut simulation, 1.005);
        assert!(
            after[0].position.abs_diff_eq(Vec3::new(0.5, -0.505 * 0.505 - 1.01 * 0.5, 0.0), 1e-5),
            "{after:?}"
        );
        assert!(
            after[1].position.abs_diff_eq(Vec3::new(2.0 * 0.255 * 0.255, 0.0, 0.0), 1e-5),
            "{after:?}"
        );
    }
}

#[test]
fn many_advances_in_one_encoder_each_take_effect() {
    let gpu = Gpu::new();
    let scene = Scene::preset("billow").unwrap();
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let mut encoder = gpu.encoder();
    for _ in 0..300 {
        simulation.advance(&mut encoder, Duration::from_millis(11)).unwrap();
    }
    gpu.queue.submit([encoder.finish()]);
    assert!(
        simulation.particles().unwrap() == particles_at(&mut gpu.start(&scene, Mode::Compute), 3.3)
    );
}

#[test]
fn counts_come_back_from_the_gpu() {
    let mut simulation = Gpu::new().start(&emitter("rate = 600; life = 1"), Mode::Compute);
    play(&mut simulation, 60, 2.0);
    let (counts, audit) = (simulation.counts(), simulation.audit().unwrap());
    assert_eq!((counts.alive, counts.born, counts.free), (600, 1201, audit.free));
    assert_eq!(counts.bytes, 40 * (counts.alive + counts.free));
}

#[test]
fn the_live_error_shows_eulers_drift() {
    let gpu = Gpu::new();
    let scene = emitter("count = 300; life = 3; force = [0, 6, 0]");
    // Semi-implicit Euler runs ahead by a t dt / 2.
    for (integrator, expected) in
        [(Integrator::Exact, 0.0), (Integrator::Euler, 6.0 * 2.0 / 60.0 / 2.0)]
    {
        let options = Options::default().integrator(integrator);
        let mut simulation =
            Simulation::with_options(&gpu.device, &gpu.queue, &scene, options).unwrap();
        seek(&mut simulation, 2.0);
        let (mut drift, mut encoder) = (Drift::new(&gpu.device).unwrap(), gpu.encoder());
        drift.measure(&mut encoder, &simulation).unwrap();
        gpu.queue.submit([encoder.finish()]);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert_near(drift.largest().unwrap(), expected, 1.6e-4);
    }
}

#[test]
fn bad_calls_are_errors_and_change_nothing() {
    let gpu = Gpu::new();
    let mut scene = host_scene();
    scene.emitters.extend(emitter("name = 'stream'; rate = 0; life = 1").emitters);
    let options = Options::default().memory_limit(1_000_000);
    let mut simulation =
        Simulation::with_options(&gpu.device, &gpu.queue, &scene, options).unwrap();
    let good = resting(0.0, 1.0);
    for (name, bad) in
        [("host", resting(f32::NAN, 1.0)), ("host", resting(0.0, -1.0)), ("nobody", good)]
    {
        assert!(matches!(
            simulation.first().unwrap().add_particles(name, &[good, bad]),
            Err(Error::Input(_))
        ));
    }
    assert!(matches!(
        simulation.first().unwrap().add_particles("host", &vec![good; 100_000]),
        Err(Error::TooLarge { .. })
    ));
    assert!(simulation.set_gravity(Vec3::INFINITY).is_err());
    assert!(particles_at(&mut simulation, 0.1).is_empty());
}
