//! Keys over the scene's time.

use motes::Mode;
use motes::glam::{Vec3, vec4};
use motes::verify::Settings;

use crate::support::*;

#[test]
fn a_particle_comes_when_the_rates_integral_reaches_its_id() {
    // The integral is 25 t² up to 2 s, and then grows by 100 a second.
    let scene = emitter("rate = [{ time = 0, value = 0 }, { time = 2, value = 100 }]; life = 9");
    in_both_modes(&scene, |simulation| {
        let particles = particles_at(simulation, 3.005);
        assert_eq!(ids(&particles), Vec::from_iter(0..=200));
        for particle in &particles {
            let id = particle.id as f32;
            let birth = if id <= 100.0 { (id / 25.0).sqrt() } else { 1.0 + id / 100.0 };
            assert_near(particle.age, 3.005 - birth, 1e-6);
        }
        let late = particles_at(simulation, 1000.005);
        assert_eq!((late[0].id, late.len()), (99_001, 900));
        assert_same(&particles_at(simulation, 3.005), &particles);
    });
}

#[test]
fn colour_size_and_speed_are_those_of_the_instant_of_birth() {
    let keys = |[from, to]: [&str; 2]| {
        format!("[{{ time = 0, value = {from} }}, {{ time = 2, value = {to} }}]")
    };
    let [color, size, speed] = [["'#ff0000'", "'#0000ff'"], ["2", "6"], ["1", "3"]].map(keys);
    let scene = emitter(&format!(
        "rate = 10; life = 9; velocity = [1, 0, 0]; color = {color}; size = {size}; speed = {speed}"
    ));
    in_both_modes(&scene, |simulation| {
        let particles = particles_at(simulation, 2.95);
        assert_eq!(particles.len(), 30);
        for particle in particles {
            let share = (particle.id as f32 / 20.0).min(1.0);
            assert_at(particle.position, Vec3::X * (1.0 + 2.0 * share) * particle.age);
            assert_near(particle.size, 2.0 + 4.0 * share, 1e-5);
            assert!(
                particle.color.abs_diff_eq(vec4(1.0 - share, 0.0, share, 1.0), 1e-5),
                "{particle:?}"
            );
        }
    });
}

#[test]
fn a_field_moves_and_turns_by_its_keys() {
    let spring = "kind = 'wgsl'; code = 'fn force(p: Probe) -> vec3f {return -p.position;}'";
    let mut follower = at_rate(
        &format!(
            "count = 1; life = 9; [[field]]; {spring}; center = [{{ time = 0, value = [0, 0, 0] }}, {{ time = 4, value = [4, 0, 0] }}]"
        ),
        240,
    );
    assert_near(lone(&mut follower, 2.0).position.x, 2.0 - 2_f32.sin(), 1e-4);

    let push = "kind = 'wgsl'; code = 'fn force(p: Probe) -> vec3f {return vec3(1, 0, 0);}'";
    let mut turned = at_rate(
        &format!(
            "count = 1; life = 9; [[field]]; {push}; rotation = [{{ time = 0, value = [0, 0, 0] }}, {{ time = 1, value = [0, 0, 90] }}]"
        ),
        240,
    );
    let (found, expected) = (lone(&mut turned, 1.0).velocity, std::f32::consts::FRAC_2_PI);
    assert!(found.abs_diff_eq(Vec3::new(expected, expected, 0.0), 1e-4), "{found}");
}

#[test]
fn a_keyed_collider_lends_its_speed_and_is_sought_like_anything_else() {
    let keys = "count = 1; life = 9; position = [0, 1, 0]; [[collider]]; kind = 'plane'; restitution = 1; \
        center = [{ time = 0, value = [0, 0, 0] }, { time = 4, value = [0, 8, 0] }]";
    let [mut played, mut sought] = [keys; 2].map(|keys| at_rate(keys, 25));
    play(&mut played, 47, 1.5);
    // It is hit at 0.5 s, by a wall that moves at 2.
    let particle = lone(&mut played, 1.5);
    assert!(particle.velocity.abs_diff_eq(4.0 * Vec3::Y, 1e-4), "{particle:?}");
    assert_near(particle.position.y, 5.0, 1e-4);
    seek(&mut sought, 3.0);
    assert_eq!(lone(&mut sought, 1.5), particle);
}

#[test]
fn keys_repeat_with_a_loop_and_verify() {
    let source = "loop = 2; [[emitter]]; life = 1.5; velocity = [0, 1, 0]; \
        rate = [{ time = 0, value = 0 }, { time = 1, value = 200, ease = 'in-out' }, { time = 2, value = 0 }]; \
        size = [{ time = 0, value = { min = 1, max = 2 } }, { time = 2, value = 9 }]";
    let (gpu, scene) = (Gpu::new(), motes::Scene::parse(&source.replace("; ", "\n")).unwrap());
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let [early, late] = [0.7, 4.7].map(|time| particles_at(&mut simulation, time));
    assert!(early.len() > 100 && early.len() == late.len());
    assert!(
        early
            .iter()
            .zip(&late)
            .all(|(one, other)| (one.position, one.size) == (other.position, other.size))
    );
    let report = gpu.verify(&scene, Settings::default());
    assert!(report.passed() && report.pictures.lit() > 0, "{report:?}");
}
