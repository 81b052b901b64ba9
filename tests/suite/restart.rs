//! Starting a simulation over with another scene.

use motes::{Canvas, Error, Mode, Options, Scene, Simulation, Spawn};

use crate::support::*;

const SPRAY: &str = "rate = 300; life = { min = 0.2, max = 1 }; size = 9; order = 'depth'
    velocity = { min = [-1, -1, 0], max = [1, 1, 0] }";

#[test]
fn a_restart_gives_the_bits_of_a_new_simulation() {
    let gpu = Gpu::new();
    let mut simulation = gpu.start(&emitter(SPRAY), Mode::Compute);
    let mut canvas = Canvas::new(&gpu.device, [96, 64]).unwrap();
    let edits = [
        (emitter(&SPRAY.replace("300", "2000")).seed(4), Mode::Compute),
        (emitter(&format!("{SPRAY}; sprite = 'glow'; trail = {{ length = 0.2 }}")), Mode::Compute),
        (emitter(SPRAY), Mode::ClosedForm),
    ];
    for (scene, mode) in edits {
        simulation.spawn(Spawn::at(motes::glam::Vec3::X)).unwrap();
        simulation.set_gravity(motes::glam::Vec3::Y).unwrap();
        advance(&mut simulation, 0.4);
        canvas.picture(&simulation).unwrap();

        simulation.restart(&scene, Options::default().mode(mode).few_instances(true)).unwrap();
        let mut fresh = gpu.start(&scene, mode);
        let expected = particles_at(&mut fresh, 1.31);
        assert!(expected.len() > 100);
        assert_same(&particles_at(&mut simulation, 1.31), &expected);
        assert!(canvas.picture(&simulation).unwrap() == gpu.picture(&fresh, [96, 64]));
        assert_eq!(simulation.counts().bytes, fresh.counts().bytes);
        assert_clean(&simulation);
    }
}

#[test]
fn an_id_from_before_a_restart_names_no_later_instance() {
    let (gpu, scene) = (Gpu::new(), emitter(SPRAY));
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let old = simulation.spawn(Spawn::default()).unwrap();
    simulation.restart(&scene, Options::default()).unwrap();
    let new = simulation.spawn(Spawn::default()).unwrap();
    assert!(matches!(simulation.instance(old), Err(Error::NoInstance(_))));
    assert!(simulation.instance(new).is_ok() && simulation.first().is_ok());
    assert_eq!(new.number(), 1);
}

#[test]
fn a_refused_scene_changes_nothing() {
    let (gpu, scene) = (Gpu::new(), emitter(SPRAY));
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let (before, options) = (particles_at(&mut simulation, 0.7), Options::default());
    let trailed = emitter("rate = 1; life = 1; trail = { length = 1 }");

    let refusal = simulation.restart(&Scene::default(), options);
    assert!(matches!(refusal, Err(Error::Input(_))));
    let refusal = simulation.restart(&trailed, options.mode(Mode::ClosedForm));
    assert!(matches!(refusal, Err(Error::Input(_))));
    let refusal = simulation.restart(&scene, options.memory_limit(1000));
    assert!(matches!(refusal, Err(Error::TooLarge { available: 1000, .. })));

    assert_eq!(simulation.scene(), &scene);
    assert_same(&simulation.particles().unwrap(), &before);
}

#[test]
fn old_pools_make_way_though_a_view_has_drawn_them() {
    let (gpu, scene) = (Gpu::unshared(), emitter("rate = 100; life = 5000"));
    let bytes = Simulation::bytes_needed(&gpu.device, &scene, Options::default()).unwrap();
    let options = Options::default().memory_limit(bytes);
    let mut simulation =
        Simulation::with_options(&gpu.device, &gpu.queue, &scene, options).unwrap();
    let mut canvas = Canvas::new(&gpu.device, [32, 32]).unwrap();
    seek(&mut simulation, 0.1);
    let before = canvas.picture(&simulation).unwrap();

    simulation.restart(&scene, options).unwrap();
    assert!(gpu.allocated() < 3 * bytes / 2, "{} for {bytes}", gpu.allocated());
    seek(&mut simulation, 0.1);
    assert!(canvas.picture(&simulation).unwrap() == before);
}
