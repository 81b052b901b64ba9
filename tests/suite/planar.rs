//! The keys of planar effects: angles, orbits, end rotations and clamped ranges.

use std::f32::consts::{FRAC_PI_2, PI};

use motes::glam::{Quat, Vec2, Vec3};
use motes::verify::Settings;
use motes::{Mode, Picture, Sample, Scene, Transform};

use crate::support::*;

fn share(particles: &[Sample], holds: impl Fn(&Sample) -> bool) -> f32 {
    particles.iter().filter(|particle| holds(particle)).count() as f32 / particles.len() as f32
}

/// A picture of 64 pixels, in which a unit is a pixel and the origin is in the middle.
fn flat_picture(keys: &str, mode: Mode, seconds: f64) -> Picture {
    let camera = "[camera]; projection = 'orthographic'; height = 64";
    let scene =
        emitter(&format!("count = 1; sprite = 'square'; size_unit = 'world'; {keys}; {camera}"));
    Gpu::new().picture_at(&scene, mode, seconds, [64, 64])
}

fn is_lit(picture: &Picture, at: Vec2) -> bool {
    pixel(picture, (32.0 + at.x) as u32, (32.0 - at.y) as u32)[0] > 40
}

#[test]
fn an_angle_turns_the_velocity_after_a_speed_that_may_reverse_it() {
    let scene = emitter("count = 1; life = 2; velocity = [3, 0, 4]; speed = -10; angle = 30");
    in_both_modes(&scene, |simulation| {
        let velocity = Vec3::new(-6.0 * 0.75_f32.sqrt(), -3.0, -8.0);
        let particle = lone(simulation, 1.5);
        assert_at(particle.velocity, velocity);
        assert_at(particle.position, velocity * 1.5);
    });
}

#[test]
fn a_burst_can_share_its_angle() {
    let keys = "count = 3; every = 1; life = 9; velocity = [1, 0, 0]; angle = { min = 10, max = 80, per = 'burst' }";
    let particles = particles_at(&mut at_rate(keys, 60), 1.5);
    let angles: Vec<_> = particles
        .iter()
        .map(|particle| particle.velocity.truncate().to_angle().to_degrees())
        .collect();
    assert_eq!(angles, [[angles[0]; 3], [angles[3]; 3]].concat());
    assert!(angles[0] != angles[3] && angles.iter().all(|angle| (10.0..80.0).contains(angle)));
}

#[test]
fn new_draws_are_uniform_and_independent_and_reroll_nothing() {
    let old = "count = 20000; life = 9; velocity = [1, 0, 0]; speed = { min = 1, max = 3 }; size = { min = 1, max = 3 }";
    let new = "angle = { min = -90, max = 90 }; orbit = { radius = { min = 1, max = 3 } }";
    let [before, after] = [old.into(), format!("{old}; {new}")]
        .map(|keys| particles_at(&mut at_rate(&keys, 60), 0.0));
    for (before, after) in before.iter().zip(&after) {
        assert_eq!(before.size, after.size);
        assert_near(after.velocity.length(), before.velocity.x, 1e-5);
    }
    let halves: [fn(&Sample) -> bool; 5] = [
        |particle| particle.size > 2.0,
        |particle| particle.velocity.length() > 2.0,
        |particle| particle.velocity.y > 0.0,
        |particle| particle.position.length() > 2.0,
        |particle| particle.position.y > 0.0,
    ];
    for (index, one) in halves.iter().enumerate() {
        for other in &halves[..index] {
            assert_near(share(&after, |particle| one(particle) && other(particle)), 0.25, 0.012);
        }
    }
}

#[test]
fn an_orbit_adds_to_the_position_and_the_velocity_after_a_hold() {
    let orbit = "orbit = { radius = 10, end_radius = 2, angle = 90, speed = 45 }";
    let scene = emitter(&format!("count = 1; life = 5; hold = 1; velocity = [0, 0, 1]; {orbit}"));
    in_both_modes(&scene, |simulation| {
        let held = lone(simulation, 0.5);
        assert_at(held.position, Vec3::Y * 10.0);
        assert_at(held.velocity, Vec3::ZERO);
        let moving = lone(simulation, 3.0);
        assert_at(moving.position, Vec3::new(-6.0, 0.0, 2.0));
        assert_at(moving.velocity, Vec3::new(2.0, -6.0 * PI / 4.0, 1.0));
    });
}

#[test]
fn an_orbit_turns_with_its_instance_only_in_local_space() {
    let keys = "count = 1; life = 5; orbit = { radius = 2, angle = 0, speed = 90 }";
    let scene = emitter(&format!("{keys}; [[emitter]]; {keys}; space = 'local'"));
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    simulation
        .instance(motes::InstanceId::FIRST)
        .unwrap()
        .teleport(Transform::new(Vec3::ZERO, Quat::from_rotation_x(FRAC_PI_2)))
        .unwrap();
    let particles = particles_at(&mut simulation, 1.0);
    assert_at(particles[0].position, Vec3::Y * 2.0);
    assert_at(particles[1].position, Vec3::Z * 2.0);
}

#[test]
fn a_child_starts_from_its_parents_orbit_and_has_its_own() {
    let parent = "name = 'a'; count = 1; life = 1; orbit = { radius = 4, angle = 0, speed = 90 }";
    let child = "parent = 'a'; count = 1; life = 9; inherit_velocity = 1; orbit = { radius = -1, angle = 0, speed = 90 }";
    let child = lone(&mut at_rate(&format!("{parent}; [[emitter]]; {child}"), 60), 2.0);
    assert_at(child.position, Vec3::new(-4.0 * FRAC_PI_2, 3.0, 0.0));
    assert_at(child.velocity, Vec3::new(-3.0 * FRAC_PI_2, 0.0, 0.0));
}

#[test]
fn a_trail_follows_the_orbit() {
    let keys = "life = 9; size = 6; orbit = { radius = 24, angle = 0, speed = 90 }; trail = { length = 2, segments = 32 }";
    let picture = flat_picture(keys, Mode::Compute, 2.0);
    let at = |degrees: f32| Vec2::from_angle(degrees.to_radians()) * 24.0;
    assert_eq!(
        [180.0, 135.0, 90.0, 270.0].map(|degrees| is_lit(&picture, at(degrees))),
        [true, true, true, false]
    );
    assert!(!is_lit(&picture, Vec2::ZERO) && !is_lit(&picture, at(180.0) / 2.0));
}

#[test]
fn a_sprite_turns_evenly_to_its_end_rotation_and_spins_besides() {
    for mode in MODES {
        // 10 + (70 - 10) / 4 + 5 degrees, so a corner points at 75.
        let keys = "life = 4; size = 40; rotation = 10; end_rotation = 70; spin = 5";
        let picture = flat_picture(keys, mode, 1.0);
        let at = |degrees: f32| Vec2::from_angle(degrees.to_radians()) * 26.0;
        assert_eq!(
            [63.0, 75.0, 87.0].map(|degrees| is_lit(&picture, at(degrees))),
            [false, true, false]
        );
    }
}

#[test]
fn draws_beyond_a_limit_are_moved_to_it() {
    let size =
        "size = 1; size_over_life = [{ time = 0, value = { min = -2, max = 6, clamp = true } }]";
    let color = "color_over_life = [{ time = 0, value = { min = [-1, 0, 2, 1], max = [1, 4, 2, 1], clamp = true } }]";
    let scene = emitter(&format!(
        "count = 40000; life = {{ min = -6, max = 6, clamp = true }}; {size}; {color}"
    ));
    in_both_modes(&scene, |simulation| {
        let particles = particles_at(simulation, 0.0);
        assert_near(particles.len() as f32, 20000.0, 400.0);
        assert_near(share(&particles, |particle| particle.life < 3.0), 0.5, 0.015);
        assert_near(share(&particles, |particle| particle.size == 0.0), 0.25, 0.015);
        assert_near(share(&particles, |particle| particle.size > 4.0), 0.25, 0.015);
        assert_near(share(&particles, |particle| particle.color.x == 0.0), 0.5, 0.015);
        assert_near(share(&particles, |particle| particle.color.y == 1.0), 0.75, 0.015);
        assert_eq!(
            share(&particles, |particle| particle.color.z == 1.0 && particle.life > 0.0),
            1.0
        );
    });
}

#[test]
fn the_peak_counts_only_those_that_live() {
    // A quarter live, for half a second on average.
    let life = "life = { min = -3, max = 1, clamp = true }";
    let stream = emitter(&format!("rate = 8000; {life}"));
    assert_near(stream.peak().alive as f32, 1000.0, 1.0);
    assert_near(stream.with_particles(5000).unwrap().peak().alive as f32, 5000.0, 1.0);
    let family = emitter(&format!(
        "name = 'a'; count = 400; {life}; [[emitter]]; parent = 'a'; count = 10; life = 9"
    ));
    assert_eq!(family.peak().alive, 1000);
    let found = particles_at(&mut Gpu::new().start(&family, Mode::Compute), 2.0);
    assert_near(found.len() as f32, 1000.0, 300.0);
}

#[test]
fn all_of_them_verify_together() {
    let keys = "life = { min = -1, max = 2, clamp = true }; velocity = [1, 0, 0]; blend = 'add'; \
        speed = { min = -0.4, max = 0.2 }; angle = { min = -400, max = 30 }; hold = { min = 0, max = 0.5 }; \
        end_rotation = { min = 0, max = 900 }; \
        orbit = { radius = { min = -0.3, max = 0.5 }, end_radius = { min = 0, max = 0.2 }, speed = { min = -700, max = 90 } }; \
        size_over_life = [{ time = 0, value = { min = -1, max = 1, clamp = true } }, { time = 1, value = 1 }]; \
        color_over_life = [{ time = 0, value = { min = [-1, 0, 0, 0], max = [2, 2, 1, 2], clamp = true } }]";
    let mut scene: Scene = emitter(&format!("rate = 900; {keys}"));
    scene.emitters.extend(points("x,y,z\n0,0,0\n0.1,0,0\n0,0.2,0\n0.2,0.2,0", keys).emitters);
    let report = Gpu::new().verify(&scene, Settings::default().instants(4.try_into().unwrap()));
    assert!(report.passed() && report.particles > 500, "{report:?}");
}
