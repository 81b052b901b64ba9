//! Faults of the device come back as errors. wgpu panics on any that is left uncaptured.

use std::time::Duration;

use motes::glam::Vec3;
use motes::{
    Burst, Camera, Canvas, Drift, Error, Mode, Options, Scene, Simulation, Snapshot, Spawn, Time,
    View,
};

use crate::support::*;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

#[test]
fn a_device_without_compute_is_unsupported() {
    let gpu = Gpu::with_limits(wgpu::Limits::downlevel_webgl2_defaults());
    let started = Simulation::new(&gpu.device, &gpu.queue, &Scene::preset("ring").unwrap());
    for error in
        [started.err(), View::new(&gpu.device, FORMAT).err(), Snapshot::new(&gpu.device).err()]
    {
        assert!(
            matches!(&error, Some(Error::Unsupported(why)) if why.contains("compute")),
            "{error:?}"
        );
    }
}

#[test]
fn a_lost_device_is_an_error_of_every_call() {
    let scene = emitter("name = 'e'; rate = 9000; life = 1; blend = 'add'");
    let gpu = Gpu::unshared();
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let (mut view, mut snapshot) =
        (View::new(&gpu.device, FORMAT).unwrap(), Snapshot::new(&gpu.device).unwrap());
    let (mut canvas, mut drift) =
        (Canvas::new(&gpu.device, [8, 8]).unwrap(), Drift::new(&gpu.device).unwrap());
    let mut frame = |simulation: &mut Simulation| {
        let mut encoder = gpu.encoder();
        let outcomes = [
            simulation.advance(&mut encoder, Duration::from_millis(20)).map(drop),
            view.prepare(&mut encoder, &[simulation], &Camera::of_scene(&scene.camera, [64, 64])),
            snapshot.capture(&mut encoder, simulation),
            drift.measure(&mut encoder, simulation),
        ];
        gpu.queue.submit([encoder.finish()]);
        outcomes
    };
    assert!((0..5).flat_map(|_| frame(&mut simulation)).all(|outcome| outcome.is_ok()));
    gpu.device.destroy();
    // Buffers that are mapped already may serve for a few frames more.
    let last = (0..9).map(|_| frame(&mut simulation)).last().unwrap();
    let others = [
        simulation.seek_and_wait(Time::from_seconds(9.0), |_| ()),
        simulation.particles().map(drop),
        simulation.audit().map(drop),
        simulation.spawn(Spawn::default()).map(drop),
        simulation.first().unwrap().fire("e", Burst::of(5)),
        canvas.picture(&simulation).map(drop),
        Simulation::new(&gpu.device, &gpu.queue, &scene).map(drop),
        View::new(&gpu.device, FORMAT).map(drop),
    ];
    for (index, outcome) in last.into_iter().chain(others).enumerate() {
        assert!(matches!(outcome, Err(Error::DeviceLost)), "call {index}: {outcome:?}");
    }
}

#[test]
fn a_lack_of_memory_is_an_error_and_the_simulation_goes_on() {
    let gpu = Gpu::unshared();
    let scene = emitter("name = 'e'; rate = 1000; rate_over_distance = 1000; life = 1");
    let options = Options::default().memory_limit(120_000);
    let mut simulation =
        Simulation::with_options(&gpu.device, &gpu.queue, &scene, options).unwrap();
    let second = simulation.spawn(Spawn::default()).unwrap();
    let is_too_large = |outcome| matches!(outcome, Err(Error::TooLarge { available: 120_000, .. }));
    assert!(is_too_large(simulation.spawn(Spawn::default()).map(drop)));
    assert!(is_too_large(simulation.first().unwrap().fire("e", Burst::of(5000))));
    assert!(is_too_large(simulation.first().unwrap().set_rate("e", 1e6)));
    assert_eq!(particles_at(&mut simulation, 1.5).len(), 2000);

    // Nothing foretells births by distance, so they fail in the frame.
    simulation.instance(second).unwrap().move_to(Vec3::X * 50.0).unwrap();
    assert!(is_too_large(simulation.seek_and_wait(Time::from_seconds(1.6), |_| ())));
    assert_clean(&simulation);
    let counts = simulation.counts();
    assert!(counts.dropped > 45_000 && counts.bytes <= 120_000, "{counts:?}");
    assert_eq!(particles_at(&mut simulation, 4.0).len(), 2000);
    assert_clean(&simulation);
}
