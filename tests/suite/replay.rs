//! Particles that act on each other repeat bit for bit, and seek from checkpoints.

use std::time::Duration;

use motes::glam::Vec3;
use motes::{Mode, Options, Scene, Simulation, Time};

use crate::matter::{GRAVITY, PLANE, filled};
use crate::support::*;

/// Lives end between ticks, and slots are used again.
fn scenes() -> [Scene; 2] {
    let stream = "name = 'a'; rate = 370; life = { min = 0.2, max = 0.5 }; position = { min = [0, 0.2, 0], max = [0.2, 0.4, 0.1] }; velocity = [-1, 0, 0]";
    let child = "[[emitter]]; parent = 'a'; count = 2; life = 0.1";
    [
        format!("{stream}; matter = {{ kind = 'water' }}; [[emitter]]; {}; {child}; {PLANE}; {GRAVITY}", filled("'sand'", [-0.3, 0.0, 0.1, 0.2])),
        format!("{stream}; flock = {{ radius = 0.3 }}; contact = {{ radius = 0.02 }}; {child}; [[collider]]; kind = 'plane'"),
    ]
    .map(|keys| emitter(&keys))
}

/// The submissions that it takes.
fn calls_to(simulation: &mut Simulation, seconds: f64) -> u32 {
    let mut calls = 0;
    simulation.seek_and_wait(Time::from_seconds(seconds), |_| calls += 1).unwrap();
    calls
}

#[test]
fn the_bits_are_the_same_at_any_frame_rate_by_seeking_and_on_any_tuning() {
    for scene in scenes() {
        let expected = particles_at(&mut Gpu::new().start(&scene, Mode::Compute), 0.91);
        assert!(expected.iter().any(|own| own.emitter as usize == scene.emitters.len() - 1));
        for (gpu, fps) in Gpu::all().zip([23, 60, 144]) {
            let mut simulation = gpu.start(&scene, Mode::Compute);
            play(&mut simulation, fps, 0.91);
            let played = simulation.particles().unwrap();
            assert_eq!(ids(&played), ids(&expected));
            for time in [0.3, 1.2, 0.6] {
                seek(&mut simulation, time);
            }
            assert_same(&particles_at(&mut simulation, 0.91), &played);
            assert_clean(&simulation);
        }
        for fps in [23, 144] {
            let mut simulation = Gpu::new().start(&scene, Mode::Compute);
            play(&mut simulation, fps, 0.91);
            assert_same(&simulation.particles().unwrap(), &expected);
        }
    }
}

#[test]
fn a_seek_back_starts_from_a_checkpoint_within_their_memory() {
    let (gpu, [_, scene]) = (Gpu::new(), scenes());
    let [none, few, many] = [0, 200_000, 1 << 28].map(|bytes| {
        let options = Options::default().checkpoint_memory(bytes);
        let mut simulation =
            Simulation::with_options(&gpu.device, &gpu.queue, &scene, options).unwrap();
        seek(&mut simulation, 4.0);
        (calls_to(&mut simulation, 3.8), simulation.particles().unwrap())
    });
    assert!(
        many.0 * 5 < none.0 && many.0 <= few.0 && few.0 < none.0,
        "{} {} {}",
        none.0,
        few.0,
        many.0
    );
    assert_same(&few.1, &none.1);
    assert_same(&many.1, &none.1);
}

#[test]
fn a_change_by_the_host_outdates_the_checkpoints_and_acts_at_any_frame_rate() {
    let (gpu, [scene, _]) = (Gpu::new(), scenes());
    let [mut slow, fast] = [20, 170].map(|fps| {
        let mut simulation = gpu.start(&scene, Mode::Compute);
        play(&mut simulation, fps, 0.41);
        simulation.set_gravity(Vec3::X).unwrap();
        play(&mut simulation, fps, 0.7);
        simulation
    });
    assert_same(&slow.particles().unwrap(), &fast.particles().unwrap());
    let mut fresh = gpu.start(&scene, Mode::Compute);
    fresh.set_gravity(Vec3::X).unwrap();
    fresh.first().unwrap().restart();
    assert_same(&particles_at(&mut slow, 0.6), &particles_at(&mut fresh, 0.6));
}

#[test]
fn a_seek_passes_over_all_that_is_before_an_empty_moment() {
    let scene = emitter(
        "count = 50; every = 1; life = 0.6; replay = true; position = { shape = 'sphere', radius = 1 }; flock = { radius = 1 }",
    );
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    let first = particles_at(&mut simulation, 0.5);
    assert_eq!(calls_to(&mut simulation, Duration::from_secs(30 * 86_400).as_secs_f64() + 0.5), 1);
    let later = simulation.particles().unwrap();
    assert!(
        first.len() == 50
            && first.iter().map(|own| own.position).eq(later.iter().map(|own| own.position))
    );
}
