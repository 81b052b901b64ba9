//! Bouncing, sliding, resting and dying on colliders.

use std::f32::consts::TAU;

use motes::glam::{Quat, Vec3};

use crate::support::*;

const FLOOR: &str = "[[collider]]; kind = 'plane'";

#[test]
fn a_bounce_does_not_depend_on_the_step() {
    for tick_rate in [30, 60, 240] {
        let mut simulation = at_rate(
            &format!("count = 1; life = 9; position = [0, 1, 0]; force = [0, -10, 0]; {FLOOR}"),
            tick_rate,
        );
        let peak = lone(&mut simulation, 1.5 * 0.2_f64.sqrt());
        assert_near(peak.position.y, 0.25, 0.25 * 0.005);
        assert_near(peak.velocity.y, 0.0, 1e-3);
    }
}

#[test]
fn nothing_tunnels() {
    let beam = "count = 1000; life = 9; position = { min = [-9, -0.4, -0.4], max = [-2, 0.4, 0.4] }; velocity = [100, 0, 0]";
    let slab = format!("{beam}; [[collider]]; kind = 'box'; half_size = [0.005, 1, 1]");
    let particles = particles_at(&mut at_rate(&slab, 30), 0.2);
    assert!(
        particles.len() == 1000
            && particles
                .iter()
                .all(|particle| particle.position.x < 0.0 && particle.velocity.x == -50.0)
    );

    // Each leaves as from a mirror at the point where its line meets the surface.
    for (shape, flat) in [
        ("kind = 'sphere'", Vec3::ONE),
        ("kind = 'cylinder'; axis = [0, 0, 2]; half_length = 1", Vec3::new(1.0, 1.0, 0.0)),
        ("kind = 'capsule'; axis = [0, 0, 2]; half_length = 1", Vec3::new(1.0, 1.0, 0.0)),
    ] {
        let mut simulation =
            at_rate(&format!("{beam}; [[collider]]; {shape}; radius = 0.6; restitution = 1"), 30);
        for (before, after) in
            particles_at(&mut simulation, 0.0).into_iter().zip(particles_at(&mut simulation, 0.2))
        {
            let aside = before.position.with_x(0.0) * flat / 0.6;
            let normal = aside.with_x(-(1.0 - aside.length_squared()).sqrt());
            assert!(after.velocity.abs_diff_eq(before.velocity.reflect(normal), 0.01), "{after:?}");
        }
    }
}

#[test]
fn nothing_tunnels_while_drag_brings_it_up_to_speed() {
    let keys = "count = 200; life = 9; position = { min = [0, 0.01, 0], max = [0, 2, 0] }; force = [0, -10000, 0]; drag = { min = 20, max = 300 }";
    let mut simulation =
        at_rate(&format!("{keys}; [[collider]]; kind = 'box'; half_size = [1, 0.005, 1]"), 30);
    for time in [0.02, 0.1, 1.0] {
        assert!(
            particles_at(&mut simulation, time).iter().all(|particle| particle.position.y > 0.0049)
        );
    }
}

#[test]
fn sliding_along_a_groove_or_round_a_bowl_is_no_collision() {
    let sparks = "[[emitter]]; parent = 'ball'; on = 'collision'; count = 1; life = 99";
    let groove = format!(
        "name = 'ball'; count = 1; life = 9; force = [0, -10, 1]; {sparks}; {FLOOR}; normal = [1, 0.3, 0]; {FLOOR}; normal = [-1, 0.3, 0]"
    );
    let ball = lone(&mut at_rate(&groove, 60), 2.0);
    assert_at(ball.position, Vec3::Z * 2.0);
    assert_at(ball.velocity, Vec3::Z * 2.0);

    let bowl = format!(
        "name = 'ball'; count = 1; life = 99; position = [0, -1, 0]; velocity = [4, 0, 0]; force = [0, -10, 0]; {sparks}; \
        [[collider]]; kind = 'sphere'; radius = 1; hollow = true"
    );
    let mut simulation = at_rate(&bowl, 60);
    for time in [0.3, 4.01, 9.47] {
        let ball = lone(&mut simulation, time);
        assert_near(ball.position.length(), 1.0, 1e-5);
        assert_near(
            0.5 * ball.velocity.length_squared() + 10.0 * (ball.position.y + 1.0),
            8.0,
            0.01,
        );
    }
}

#[test]
fn hollow_colliders_keep_their_particles_and_their_energy() {
    let gas = "count = 500; life = 9; velocity = { min = [-30, -30, -30], max = [30, 30, 30] }; collision_radius = 0.1";
    let turn = Quat::from_rotation_z(-TAU / 12.0);
    let shapes: [(&str, &dyn Fn(Vec3) -> f32); 4] = [
        ("kind = 'cylinder'; radius = 1; half_length = 1; axis = [0, 0, 1]", &|at| {
            at.truncate().length().max(at.z.abs())
        }),
        ("kind = 'sphere'; radius = 1", &|at| at.length()),
        ("kind = 'box'; half_size = [1, 1, 1]; rotation = [0, 0, 30]", &|at| {
            (turn * at).abs().max_element()
        }),
        ("kind = 'capsule'; radius = 1; half_length = 2", &|at| {
            at.with_y((at.y.abs() - 2.0).max(0.0)).length()
        }),
    ];
    for (shape, distance) in shapes {
        let mut simulation =
            at_rate(&format!("{gas}; [[collider]]; {shape}; hollow = true; restitution = 1"), 30);
        let start = particles_at(&mut simulation, 0.0);
        for time in [0.31, 1.0, 2.517] {
            let particles = particles_at(&mut simulation, time);
            assert_near(
                particles.iter().map(|particle| distance(particle.position)).fold(0.0, f32::max),
                0.89,
                0.0101,
            );
            for (before, after) in start.iter().zip(particles) {
                assert_near(after.velocity.length() / before.velocity.length(), 1.0, 1e-3);
            }
        }
    }
}

#[test]
fn a_particle_never_sinks_and_comes_to_rest() {
    for restitution in [0.0, 0.6] {
        let keys = "count = 1; life = 9; position = [0, 0.5, 0]; force = [0, -10, 0]; collision_radius = 0.1";
        let mut simulation = at_rate(&format!("{keys}; {FLOOR}; restitution = {restitution}"), 60);
        let heights: Vec<f32> = (0..300)
            .map(|step| lone(&mut simulation, f64::from(step) * 0.0071).position.y)
            .collect();
        assert!(heights.iter().all(|&height| height >= 0.0999));
        assert!(heights[250..].iter().all(|&height| height == heights[250] && height < 0.1001));
        assert_eq!(lone(&mut simulation, 3.004).velocity, Vec3::ZERO);
    }
}

#[test]
fn friction_is_coulombs() {
    let keys = "count = 1; life = 9; force = [0, -10, 0]";
    let mut sliding =
        at_rate(&format!("{keys}; velocity = [2, 0, 0]; {FLOOR}; friction = 0.25"), 30);
    assert_at(lone(&mut sliding, 0.41).velocity, Vec3::X * 0.975);
    assert_at(lone(&mut sliding, 3.0).position, Vec3::X * 0.8);
    // On a slope of 3 in 4, it holds from a coefficient of 0.75 on.
    for (friction, travelled) in [(0.5, 0.5 * (6.0 - 0.5 * 8.0)), (0.8, 0.0)] {
        let mut on_slope =
            at_rate(&format!("{keys}; {FLOOR}; normal = [3, 4, 0]; friction = {friction}"), 60);
        assert_near(lone(&mut on_slope, 1.0).position.length(), travelled, 1e-3);
    }
    let mut skipping = at_rate(
        &format!(
            "count = 1; life = 9; position = [0, 1, 0]; velocity = [5, -2, 0]; {FLOOR}; friction = 0.5"
        ),
        60,
    );
    assert_at(lone(&mut skipping, 1.0).velocity, Vec3::new(3.5, 1.0, 0.0));
}

#[test]
fn a_kill_is_at_the_instant_of_contact_and_spares_the_others() {
    let falling = "count = 1; life = 9; position = [0, 1.01, 0]; velocity = [0, -2, 0]";
    let keys = format!(
        "name = 'hit'; {falling}; [[emitter]]; {falling}; [[emitter]]; name = 'leaving'; count = 1; life = 9; velocity = [0, 1, 0]"
    );
    let mut simulation =
        at_rate(&format!("{keys}; {FLOOR}; kill = true; only = ['hit', 'leaving']"), 60);
    for (time, alive) in [(0.5049, &[0, 1, 2][..]), (0.5051, &[1, 2]), (1.0, &[1, 2])] {
        let emitters: Vec<u32> =
            particles_at(&mut simulation, time).iter().map(|particle| particle.emitter).collect();
        assert_eq!(emitters, alive);
    }
    assert_eq!(simulation.audit().unwrap().live, 2);
}

const GLASS: &str =
    "[[collider]]; kind = 'cylinder'; radius = 1; half_length = 1; hollow = true; open = true";

#[test]
fn rain_lands_in_a_glass_on_its_rim_or_beside_it_and_on_a_rods_flat_top() {
    let rain = "count = 2000; life = 9; position = { min = [-1.3, 2, -1.3], max = [1.3, 3, 1.3] }; force = [0, -10, 0]";
    let rod = "[[collider]]; kind = 'cylinder'; radius = 1; half_length = 1";
    for (collider, outer_radius, middle) in [(GLASS, 1.05, -1.0), (rod, 1.0, 1.0)] {
        let particles =
            particles_at(&mut at_rate(&format!("{rain}; {collider}; restitution = 0"), 30), 2.0);
        let mut counts = [0; 3];
        for particle in particles {
            let (out, height) = (particle.position.with_y(0.0).length(), particle.position.y);
            // Within a 160th of the radius of the mouth, a particle slips in.
            match out {
                ..=1.0001 if (height - middle).abs() < 1e-4 => counts[0] += 1,
                1.006.. if out < outer_radius && (height - 1.0).abs() < 1e-4 => counts[1] += 1,
                _ if out >= outer_radius && height < -16.0 => counts[2] += 1,
                _ => panic!("{particle:?}"),
            }
        }
        // By area, of a square of 2.6.
        assert_near(counts[0] as f32 / 2000.0, TAU / 2.0 / 6.76, 0.04);
        assert_eq!(counts[1] > 30, collider == GLASS);
    }
}

#[test]
fn a_glass_is_left_and_entered_only_by_its_top() {
    let is_inside = |at: Vec3| at.with_y(0.0).length() < 1.025 && at.y.abs() < 1.025;
    // Fast and level from both sides, against the floor from both, and round the wall.
    for (births, starts_inside) in [
        (
            "position = { shape = 'sphere', radius = 0.5 }; velocity = { min = [-90, 0, -90], max = [90, 0, 90] }",
            true,
        ),
        ("position = { min = [-9, -1, -1], max = [-2, 0.9, 1] }; velocity = [200, 0, 0]", false),
        (
            "position = { shape = 'disc', radius = 1.2, center = [0, -3, 0] }; velocity = [0, 200, 0]",
            false,
        ),
        (
            "position = [0.95, 0, 0]; velocity = { min = [0, -9, 5], max = [0, 0, 40] }; force = [0, -10, 0]",
            true,
        ),
    ] {
        for restitution in [0.0, 0.4] {
            let keys = format!("count = 300; life = 9; collision_radius = 0.02; {births}; {GLASS}");
            let mut simulation = at_rate(&format!("{keys}; restitution = {restitution}"), 30);
            for time in [0.02, 0.11, 0.5, 1.234] {
                let particles = particles_at(&mut simulation, time);
                let strayed = particles.iter().find(|own| is_inside(own.position) != starts_inside);
                assert!(strayed.is_none(), "{keys} at {time}: {strayed:?}");
            }
        }
    }
    // The floor is a mirror at y = -1, and there is no lid.
    let dropped = format!(
        "count = 1; life = 9; position = [0.5, 3, 0]; velocity = [0, -100, 0]; {GLASS}; restitution = 1"
    );
    assert_at(lone(&mut at_rate(&dropped, 10), 0.1).position, Vec3::new(0.5, 5.0, 0.0));
}

#[test]
fn whirling_round_a_tube_leaves_the_speed_along_it() {
    for kind in ["capsule", "cylinder"] {
        let tube =
            format!("[[collider]]; kind = '{kind}'; radius = 1; half_length = 9; hollow = true");
        let keys =
            format!("count = 1; life = 9; position = [1, 0, 0]; velocity = [0, 2, 20]; {tube}");
        let particle = lone(&mut at_rate(&keys, 60), 1.0);
        assert_near(particle.position.y, 2.0, 1e-4);
        assert_near(particle.velocity.with_y(0.0).length(), 20.0, 1e-3);
    }
}
