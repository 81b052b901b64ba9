//! Flocks, and soft contact. An experiment in `matter.rs` has their forces against all pairs.

use motes::glam::Vec3;
use motes::{Mode, Sample};

use crate::support::*;

fn run(keys: &str, seconds: f64) -> Vec<Sample> {
    particles_at(&mut Gpu::new().start(&emitter(keys), Mode::Compute), seconds)
}

#[test]
fn a_flock_comes_to_fly_alike_within_its_speeds() {
    let birds = "count = 200; life = 99; position = { shape = 'sphere', radius = 1.5 }; velocity = { min = [-1, -2, -2], max = [2, 2, 2] }";
    let all = run(
        &format!(
            "{birds}; flock = {{ radius = 2, spacing = 0.2, alignment = 5, speed = {{ min = 1, max = 2 }} }}"
        ),
        4.0,
    );
    assert!(all.iter().all(|own| (0.999..2.001).contains(&own.velocity.length())));
    assert!(all.iter().map(|own| own.velocity.normalize()).sum::<Vec3>().length() > 0.9 * 200.0);
}

#[test]
fn a_bird_steers_round_a_collider_that_would_kill_it() {
    let survivors = [0.0, 1.0].map(|ahead| {
        let bird = format!("count = 1; life = 9; position = [-4, 0.3, 0]; velocity = [2, 0, 0]; flock = {{ radius = 1, look_ahead = {ahead} }}");
        run(&format!("{bird}; [[collider]]; kind = 'sphere'; radius = 1; kill = true"), 5.0)
    });
    assert!(survivors[0].is_empty() && survivors[1][0].position.x > 1.0, "{survivors:?}");
}

#[test]
fn a_ball_rests_on_another_as_deep_as_the_stiffness_says() {
    let ball = "count = 1; life = 9; contact = { radius = 0.1, stiffness = 500, damping = 1 }";
    let floor = "[[collider]]; kind = 'plane'; restitution = 0";
    let all = run(
        &format!(
            "{ball}; position = [0, 0.1, 0]; [[emitter]]; {ball}; position = [0, 0.3, 0]; force = [0, -10, 0]; {floor}"
        ),
        2.0,
    );
    assert_near(all[1].position.y - all[0].position.y, 0.2 - 10.0 / 500.0, 1e-3);
}

#[test]
fn two_balls_of_two_emitters_exchange_their_velocities() {
    let ball = "count = 1; life = 9; contact = { radius = 0.1, damping = 0 }";
    let all = run(
        &format!("{ball}; position = [-1, 0, 0]; velocity = [2, 0, 0]; [[emitter]]; {ball}"),
        1.0,
    );
    assert_near(all[0].velocity.x, 0.0, 0.06);
    assert_near(all[0].velocity.x + all[1].velocity.x, 2.0, 1e-4);
}

#[test]
fn balls_pile_up_in_a_box() {
    let balls = "count = 250; life = 9; contact = { radius = 0.05 }; position = { min = [-0.2, 0, -0.2], max = [0.2, 2, 0.2] }";
    let room = "[[collider]]; kind = 'box'; hollow = true; center = [0, 2, 0]; half_size = [0.25, 2, 0.25]; restitution = 0";
    let all = run(&format!("{balls}; [world]; gravity = [0, -10, 0]; {room}"), 2.5);
    // Balls fill from a half to three quarters of a pile.
    let packing = 250.0 * 4.189 * 0.05_f32.powi(3)
        / (0.25 * 2.0 * all.iter().map(|own| own.position.y).sum::<f32>() / 250.0);
    assert!((0.5..0.74).contains(&packing), "{packing}");
}

#[test]
fn a_crowd_on_one_spot_flies_apart() {
    let all =
        run("count = 50000; life = 9; flock = { radius = 1, speed = { min = 0, max = 3 } }", 0.1);
    assert!(
        all.iter().all(|own| own.position.is_finite())
            && all.iter().filter(|own| own.position.length() > 0.02).count() > 45_000
    );
}

#[test]
fn balls_that_are_born_in_each_other_ease_apart() {
    let balls = "count = 100; life = 9; contact = { radius = 0.03 }; force = [0, -10, 0]";
    let all = run(balls, 1.1);
    for (nth, own) in all.iter().enumerate() {
        assert!(own.velocity.distance(Vec3::NEG_Y * 11.0) < 2.0, "{own:?}");
        assert!(all[..nth].iter().all(|other| other.position.distance(own.position) > 0.05));
    }
}
