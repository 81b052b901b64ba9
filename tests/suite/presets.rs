//! The presets against the model that they reproduce.

use motes::glam::{Vec3, Vec3Swizzles, Vec4Swizzles};
use motes::scene::{Emitter, Facing, Preset, SizeUnit};
use motes::verify::Settings;
use motes::{Integrator, Mode, Options, Scene};

use crate::support::*;

fn small(name: &str) -> Scene {
    let scene = Scene::preset(name).unwrap();
    if name == "swarm" { scene.with_particles(20_000).unwrap() } else { scene }
}

#[test]
fn every_classic_verifies_and_euler_fails_where_there_is_acceleration() {
    let gpu = Gpu::new();
    for name in CLASSICS.iter().map(Preset::name) {
        let report = gpu.verify(&small(name), Settings::default());
        assert!(
            report.passed() && report.particles > 0 && report.pictures.lit() > 0,
            "{name}: {report:?}"
        );
        assert!(report.played_to.seconds() >= 2.0 * small(name).emitters[0].life.max);

        let euler = Settings::default().options(Options::default().integrator(Integrator::Euler));
        let coasts = ["pulse", "explosion", "explosion-shrink"].contains(&name);
        assert_eq!(gpu.verify(&small(name), euler).passed(), coasts, "{name}");
    }
}

#[test]
fn the_gallery_scales_in_world_sizes() {
    let is_solid = |own: &Emitter| {
        own.mesh.is_some()
            || own.ribbon.is_some()
            || own.facing != Facing::Camera
            || own.matter.is_some()
    };
    for preset in GALLERY {
        let scene = preset.scene().unwrap();
        assert!(scene.keep_light, "{}", preset.name());
        assert!(
            scene
                .emitters
                .iter()
                .all(|emitter| emitter.size_unit == SizeUnit::World || is_solid(emitter)),
            "{}",
            preset.name()
        );
        let alive = scene.with_particles(2_000_000).unwrap().peak().alive;
        assert!(alive.abs_diff(2_000_000) < 100_000, "{}: {alive}", preset.name());
    }
}

#[test]
fn every_scene_of_the_gallery_is_simulated_and_verifies() {
    let gpu = Gpu::tuned_as(wgpu::DeviceType::Cpu, Default::default());
    for preset in GALLERY {
        let scene = preset.scene().unwrap().with_particles(1000).unwrap();
        let end = scene.is_coupled().then(|| motes::Time::from_seconds(0.2));
        let settings = Settings::default().between(motes::Time::ZERO, end);
        let report = gpu.verify(&scene, settings.instants(2.try_into().unwrap()));
        assert!(
            report.passed() && report.particles > 0 && report.pictures.lit() > 0,
            "{}: {report:?}",
            preset.name()
        );
    }
}

#[test]
fn peaks_follow_from_the_schedules_and_scale() {
    let peaks = [
        ("cannon", 7),
        ("billow", 2200),
        ("billow-up", 2200),
        ("pulse", 700),
        ("ring", 100),
        ("explosion", 1000),
        ("swarm", 1_000_000),
    ];
    for (name, alive) in peaks {
        let scene = Scene::preset(name).unwrap();
        assert_eq!(scene.peak().alive, alive, "{name}");
        assert!(
            scene.with_particles(2_000_000).unwrap().peak().alive.abs_diff(2_000_000) < 50,
            "{name}"
        );
    }
    assert_eq!(emitter("every = 1; count = 1000; life = { min = 1, max = 3 }").peak().alive, 2500);
    assert_eq!(
        emitter("count = 5; life = 1; [[emitter]]; count = 7; start = 2; life = 1").peak().alive,
        7
    );
}

#[test]
fn an_emitter_that_keeps_its_count_is_not_scaled_and_nor_are_its_children() {
    let text = "keep_light = true
        [[emitter]]\nname = 'kept'\ncount = 10\nlife = 9\nkeep_count = true
        [[emitter]]\nparent = 'kept'\nrate = 1\nlife = 9
        [[emitter]]\ncount = 100\nlife = 9";
    let scene = Scene::parse(text).unwrap();
    let scaled = scene.with_particles(10_000).unwrap();
    assert_eq!(scaled.emitters[..2], scene.emitters[..2]);
    assert!(scaled.peak().alive.abs_diff(10_000) <= 100, "{:?}", scaled.peak());
}

#[test]
fn the_ring_stays_a_circle() {
    let particles = particles_at(&mut Gpu::new().start(&small("ring"), Mode::Compute), 0.5);
    assert_eq!(particles.len(), 100);
    for particle in particles {
        assert_near(particle.position.xy().length(), 0.5 - 0.75 * 0.25, 1e-5);
        assert_eq!(particle.position.z, 0.0);
    }
}

#[test]
fn every_wave_of_the_explosion_replays_the_same_particles() {
    let mut simulation = Gpu::new().start(&small("explosion-shrink"), Mode::Compute);
    let [first, second] = [0.25, 3.25].map(|time| particles_at(&mut simulation, time));
    assert!(first.len() == second.len() && first.len().abs_diff(750) < 50);
    let shift = second[0].position - first[0].position;
    assert!(shift.length() > 0.01 && first[0].color.xyz() != second[0].color.xyz());
    for (early, late) in first.iter().zip(&second) {
        assert_eq!(
            (early.id + 3000, early.life, early.velocity),
            (late.id, late.life, late.velocity)
        );
        assert!((late.position - early.position).abs_diff_eq(shift, 1e-5));
        assert!(
            early.color.xyz() == first[0].color.xyz()
                && early.color.xyz().cmpge(Vec3::splat(0.5)).all()
        );
        let left = 1.0 - 0.25 / early.life;
        assert_near(early.size, 40.0 * left * left, 1e-4);
        assert_near(early.color.w, 0.5 * left, 1e-6);
    }
}

#[test]
fn wide_ranges_a_capacity_and_a_late_start_verify() {
    let range = "{ min = [-300, -1, -1], max = [1000, 1, 1] }";
    let scene = emitter(&format!(
        "every = 0.07; count = 37; capacity = 200; start = -0.3; position = {range}; velocity = {range}; force = {range}; \
         speed = {{ min = 0, max = 3, per = 'burst' }}; force_from_velocity = 0.3; life = {{ min = 0, max = 0.9 }}; \
         fade = {{ min = 0, max = 0.01 }}; size = {{ min = 0, max = 9 }}; size_over_life = [{{ time = 0.1, value = 0, ease = 'in' }}, \
         {{ time = 0.3, value = 2, ease = 'in-out' }}, {{ time = 0.6, value = 1 }}, {{ time = 0.9, value = 3 }}]; \
         [[emitter]]; rate = 70; start = 500; life = 0.5; speed = 1"
    ));
    let report = Gpu::new().verify(&scene, Settings::default());
    assert!(
        report.passed() && report.particles > 100 && report.played_to.seconds() > 501.0,
        "{report:?}"
    );
}
