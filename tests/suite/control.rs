//! Control from a host program: rates, stops, bursts, clocks and capacities.

use std::time::Duration;

use motes::glam::{Quat, Vec3, Vec4};
use motes::{Burst, Error, InstanceId, Particle, Spawn, Time, Transform};

use crate::support::*;

#[test]
fn a_rate_of_zero_emits_nothing() {
    in_both_modes(&emitter("name = 'e'; rate = 100; life = 1"), |simulation| {
        play(simulation, 60, 2.0);
        simulation.first().unwrap().set_rate("e", 0.0).unwrap();
        assert_eq!(particles_at(simulation, 2.5).len(), 50);
        assert!(!simulation.is_finished(InstanceId::FIRST));
        play(simulation, 60, 3.05);
        assert_eq!(simulation.particles().unwrap(), []);
        assert!(simulation.is_finished(InstanceId::FIRST));
    });
}

#[test]
fn starting_again_does_not_burst() {
    in_both_modes(&emitter("rate = 100; life = 10"), |simulation| {
        play(simulation, 60, 1.0);
        simulation.first().unwrap().stop();
        play(simulation, 10, 6.0);
        simulation.first().unwrap().start();
        let particles = particles_at(simulation, 6.1);
        assert_eq!(ids(&particles), (0..111).collect::<Vec<_>>());
        for (index, particle) in particles.iter().enumerate() {
            let birth = index as f32 / 100.0 + if index > 100 { 5.0 } else { 0.0 };
            assert_near(particle.age, 6.1 - birth, 1e-5);
        }
    });
}

#[test]
fn changing_the_rate_keeps_the_particles() {
    let scene = emitter(
        "name = 'e'; rate = 100; life = 10; velocity = { min = [0, 0, 0], max = [1, 1, 1] }",
    );
    let gpu = Gpu::new();
    for mode in MODES {
        let mut simulation = gpu.start(&scene, mode);
        play(&mut simulation, 60, 1.0);
        simulation.first().unwrap().set_rate("e", 200.0).unwrap();
        play(&mut simulation, 60, 2.0);
        let particles = simulation.particles().unwrap();
        assert_eq!(ids(&particles), (0..301).collect::<Vec<_>>());
        assert!(particles[..101] == particles_at(&mut gpu.start(&scene, mode), 2.0)[..101]);
        particles[100..]
            .windows(2)
            .for_each(|pair| assert_near(pair[0].age - pair[1].age, 0.005, 1e-6));
    }
}

#[test]
fn a_rate_that_changes_every_frame_loses_no_births() {
    in_both_modes(&emitter("name = 'e'; rate = 0; life = 100"), |simulation| {
        for frame in 0..600 {
            simulation.first().unwrap().set_rate("e", [1.0, 3.0][frame % 2]).unwrap();
            advance(simulation, 1.0 / 64.0);
        }
        // One at once, and 2 × 600 / 64 after it.
        assert_eq!(simulation.particles().unwrap().len(), 19);
    });
}

#[test]
fn a_new_rate_keeps_bursts_whole() {
    in_both_modes(&emitter("name = 'e'; every = 1; count = 10; life = 9"), |simulation| {
        seek(simulation, 0.5);
        simulation.first().unwrap().set_rate("e", 40.0).unwrap();
        let particles = particles_at(simulation, 1.0);
        assert_eq!(particles.len(), 30);
        for (burst, birth) in particles.chunks(10).zip([0.0, 0.625, 0.875]) {
            burst.iter().for_each(|particle| assert_near(particle.age, 1.0 - birth, 1e-6));
        }
    });
}

#[test]
fn triggers_in_one_frame_stay_apart() {
    for births in ["", "count = 3", "rate = 0"] {
        let scene = emitter(&format!(
            "name = 'e'; life = 1; velocity = [0, 2, 0]; color = [1, 1, 0.5]; {births}"
        ));
        in_both_modes(&scene, |simulation| {
            let tint = Vec4::new(0.5, 0.25, 1.0, 0.5);
            let mut instance = simulation.first().unwrap();
            instance.fire("e", Burst::of(10).at(Vec3::X)).unwrap();
            instance.fire("e", Burst::of(20).at(Vec3::Y).toward(Vec3::Z * 7.0).tint(tint)).unwrap();
            let particles = particles_at(simulation, 0.5);
            let own = if births == "count = 3" { 3 } else { 0 };
            assert_eq!(ids(&particles), (0..own as u64 + 30).collect::<Vec<_>>());
            for (index, particle) in particles[own..].iter().enumerate() {
                let (position, color) = match index {
                    ..10 => (Vec3::new(1.0, 1.0, 0.0), Vec4::new(1.0, 1.0, 0.5, 1.0)),
                    _ => (Vec3::new(0.0, 1.0, 1.0), Vec4::new(0.5, 0.25, 0.5, 0.5)),
                };
                assert_at(particle.position, position);
                assert_eq!(particle.color, color);
            }
        });
    }
}

#[test]
fn a_stream_that_was_fired_goes_back_to_forty_bytes_a_slot() {
    let mut simulation = Gpu::new().start(&emitter("name = 'e'; rate = 1000; life = 1"), MODES[0]);
    seek(&mut simulation, 1.0);
    simulation.first().unwrap().fire("e", Burst::of(1)).unwrap();
    play(&mut simulation, 20, 3.5);
    let counts = simulation.first().unwrap().counts();
    assert_eq!((counts.alive, counts.bytes), (1000, 40 * (counts.alive + counts.free)));
    assert_eq!(ids(&simulation.particles().unwrap()), (2502..3502).collect::<Vec<_>>());
}

#[test]
fn fired_bursts_draw_their_values_as_scheduled_ones_do() {
    let look = "name = 'e'; life = { min = 2, max = 3 }; fade = 1; fade_unit = 'life'; replay = true; \
        velocity = { min = [-1, -1, -1], max = [1, 1, 1] }; force_from_velocity = -0.5; \
        size = { min = 1, max = 9, per = 'burst' }";
    let gpu = Gpu::new();
    for mode in MODES {
        let scheduled = emitter(&format!("every = 0.5; count = 70; {look}"));
        let expected = particles_at(&mut gpu.start(&scheduled, mode), 1.25);
        let mut fired = gpu.start(&emitter(look), mode);
        for time in [0.0, 0.5, 1.0] {
            seek(&mut fired, time);
            fired.first().unwrap().fire("e", Burst::of(70)).unwrap();
        }
        assert_alike(&particles_at(&mut fired, 1.25), &expected);
    }
}

#[test]
fn births_spread_along_the_path_unless_it_is_a_teleport() {
    let scene = emitter("rate = 1000; life = 1");
    for fps in [10.0, 50.0] {
        in_both_modes(&scene, |simulation| {
            simulation.first().unwrap().teleport(Vec3::ZERO).unwrap();
            for frame in 1..=fps as u32 / 2 {
                let place = Vec3::X * 100.0 * frame as f32 / fps as f32;
                simulation.first().unwrap().move_to(place).unwrap();
                advance(simulation, 1.0 / fps);
            }
            simulation.first().unwrap().teleport(Vec3::Y).unwrap();
            advance(simulation, 0.1);
            let particles = simulation.particles().unwrap();
            assert_eq!(particles.len(), 601);
            for particle in particles {
                let place =
                    if particle.id <= 500 { Vec3::X * 0.1 * particle.id as f32 } else { Vec3::Y };
                assert_at(particle.position, place);
            }
        });
    }
}

#[test]
fn world_space_leaves_particles_behind_and_local_space_takes_them_along() {
    let quarter = Transform::new(
        Vec3::new(5.0, 0.0, 0.0),
        Quat::from_rotation_z(std::f32::consts::FRAC_PI_2),
    );
    let motion = "life = 9; position = [0, 0, 1]; velocity = [1, 0, 0]; force = [0, 4, 0]; force_from_velocity = 2";
    for (space, older, younger) in [
        ("world", [3.75, 4.5, 1.0], [5.0, 1.25, 1.0]),
        ("local", [0.5, 3.75, 1.0], [4.5, 0.75, 1.0]),
    ] {
        let keys = format!("space = '{space}'; {motion}");
        let listed = points("x,y,z,birth\n0,0,1,0\n0,0,1,1", &keys);
        for scene in [emitter(&format!("rate = 1; {keys}")), listed] {
            in_both_modes(&scene, |simulation| {
                seek(simulation, 0.5);
                simulation.first().unwrap().teleport(quarter).unwrap();
                let particles = particles_at(simulation, 1.5);
                assert_at(particles[0].position, older.into());
                assert_at(particles[1].position, younger.into());
            });
        }
    }
}

#[test]
fn a_turn_sweeps_the_births_of_its_frame() {
    in_both_modes(&emitter("rate = 10; life = 9; position = [1, 0, 0]"), |simulation| {
        seek(simulation, 0.0);
        // The quaternion of the long way round, which names the same rotation.
        let turn = Transform::new(Vec3::ZERO, -Quat::from_rotation_z(1.0));
        simulation.first().unwrap().move_to(turn).unwrap();
        let particles = particles_at(simulation, 0.2);
        for (particle, angle) in particles.iter().zip([0.0_f32, 0.5, 1.0]) {
            assert_at(particle.position, Vec3::new(angle.cos(), angle.sin(), 0.0));
        }
    });
}

#[test]
fn particles_inherit_velocity_and_are_born_by_distance() {
    let scene = emitter("rate_over_distance = 10; inherit_velocity = 0.5; life = 9");
    in_both_modes(&scene, |simulation| {
        advance(simulation, 1.0);
        assert_eq!(simulation.particles().unwrap(), []);
        for x in [0.25, 0.27, 0.27, 1.55] {
            simulation.first().unwrap().move_to(Vec3::X * x).unwrap();
            advance(simulation, 0.125);
        }
        let particles = simulation.particles().unwrap();
        assert_eq!(particles.len(), 16);
        for particle in particles {
            let speed = if particle.id < 3 { 0.25 / 0.125 } else { 1.28 / 0.125 };
            assert_at(particle.velocity, Vec3::X * 0.5 * speed);
            let origin = particle.position - particle.velocity * particle.age;
            assert_at(origin, Vec3::X * 0.1 * particle.id as f32);
        }
    });
}

#[test]
fn an_instance_has_its_own_clock() {
    let scene = emitter(
        "rate = 50; life = 2; velocity = { min = [0, 0, 0], max = [1, 1, 1] }; force = [0, -3, 0]",
    );
    let gpu = Gpu::new();
    for mode in MODES {
        let at = |seconds| particles_at(&mut gpu.start(&scene, mode), seconds);
        let mut simulation = gpu.start(&scene, mode);
        simulation.first().unwrap().prewarm(Duration::from_secs(600));
        assert!(particles_at(&mut simulation, 0.0) == at(600.0));
        simulation.first().unwrap().set_speed(0.25).unwrap();
        play(&mut simulation, 70, 1.0);
        simulation.first().unwrap().set_paused(true);
        assert!(particles_at(&mut simulation, 5.0) == at(600.25));
        simulation.first().unwrap().set_paused(false);
        assert!(particles_at(&mut simulation, 6.0) == at(600.5));

        simulation.first().unwrap().clear();
        assert_eq!(simulation.particles().unwrap(), []);
        assert!(particles_at(&mut simulation, 8.0) == at(601.0)[75..]);
        simulation.first().unwrap().restart();
        assert!(particles_at(&mut simulation, 12.0) == at(1.0));
        assert_eq!(simulation.first().unwrap().time(), Time::from_seconds(1.0));
        assert_clean(&simulation);
    }
}

#[test]
fn going_back_replays_the_scene_where_the_instance_is() {
    let scene = emitter("name = 'e'; rate = 10; life = 1; velocity = [0, 1, 0]");
    in_both_modes(&scene, |simulation| {
        let mut instance = simulation.first().unwrap();
        instance.set_rate("e", 500.0).unwrap();
        instance.fire("e", Burst::of(9)).unwrap();
        instance.move_to(Vec3::X).unwrap();
        seek(simulation, 0.9);
        simulation.first().unwrap().stop();
        let particles = particles_at(simulation, 0.55);
        assert_eq!(ids(&particles), (0..6).collect::<Vec<_>>());
        assert_at(particles[0].position, Vec3::new(1.0, 0.55, 0.0));
    });
}

#[test]
fn a_capacity_holds_whatever_the_host_asks_and_whatever_the_frames() {
    let gpu = Gpu::new();
    let scene = emitter("name = 'e'; rate = 50; life = 1; capacity = 80");
    let outcomes = [(MODES[0], 7), (MODES[0], 120), (MODES[1], 30)].map(|(mode, fps)| {
        let mut simulation = gpu.start(&scene, mode);
        play(&mut simulation, fps, 1.0);
        let mut instance = simulation.first().unwrap();
        instance.fire("e", Burst::of(100)).unwrap();
        assert_eq!(instance.counts().dropped, 70);
        instance.set_rate("e", 1000.0).unwrap();
        for tenth in 11..=40 {
            play(&mut simulation, fps, f64::from(tenth) / 10.0);
            let alive = simulation.particles().unwrap().len();
            assert!((45..=80).contains(&alive), "{alive} at {tenth} tenths");
        }
        let counts = simulation.counts();
        assert_eq!(counts.born + counts.dropped, 51 + 100 + 3000);
        ids(&simulation.particles().unwrap())
    });
    assert!(outcomes.iter().all(|ids| *ids == outcomes[0]));
}

#[test]
fn a_month_after_any_call_costs_one_life() {
    for capacity in ["", "capacity = 150", "capacity = 500"] {
        in_both_modes(
            &emitter(&format!("name = 'e'; rate = 100; life = 1; {capacity}")),
            |simulation| {
                simulation.first().unwrap().set_rate("e", 200.0).unwrap();
                let mut submissions = 0;
                simulation
                    .seek_and_wait(Time::from_seconds(2_592_000.0), |_| submissions += 1)
                    .unwrap();
                let expected = if capacity.contains("150") { 140..=150 } else { 200..=200 };
                assert!(expected.contains(&simulation.particles().unwrap().len()));
                assert_eq!(submissions, 1);
            },
        );
    }
}

#[test]
fn a_survivor_does_not_make_a_jump_replay_the_short_lives_behind_it() {
    in_both_modes(&emitter("name = 'e'; rate = 100000; life = 0.01"), |simulation| {
        let survivor = Particle::at(Vec3::ZERO).size(1.0).life(1e6);
        simulation.first().unwrap().add_particles("e", &[survivor]).unwrap();
        seek(simulation, 0.001);
        assert_eq!(particles_at(simulation, 100.0).len(), 1001);
        assert!(simulation.counts().bytes < 2_000_000, "{:?}", simulation.counts());
    });
}

#[test]
fn single_particles_added_to_a_large_stream_take_little_memory() {
    let mut simulation =
        Gpu::new().start(&emitter("name = 'e'; rate = 300000; life = 1"), MODES[0]);
    seek(&mut simulation, 1.0);
    let before = simulation.counts().bytes;
    let particle = Particle::at(Vec3::ZERO).size(1.0);
    (0..3000).for_each(|_| simulation.first().unwrap().add_particles("e", &[particle]).unwrap());
    assert_eq!(particles_at(&mut simulation, 1.0).len(), 303_000);
    assert!(simulation.counts().bytes - before <= 3 * 3000 * 136);
}

#[test]
fn a_drained_instance_stays_drained_when_time_goes_back() {
    in_both_modes(&emitter("rate = 10; life = 1"), |simulation| {
        seek(simulation, 2.0);
        simulation.first().unwrap().drain();
        seek(simulation, 1.0);
        assert_eq!(simulation.instances().len(), 0);
    });
}

#[test]
fn a_bad_call_names_its_cure_and_changes_nothing() {
    let mut scene = emitter("name = 'sparks'; rate = 10; life = 1");
    scene.emitters.extend(emitter("name = 'flash'; count = 5; life = 1").emitters);
    let gpu = Gpu::new();
    let mut simulation = gpu.start(&scene, MODES[0]);
    let nowhere = Transform::new(Vec3::ZERO, Quat::from_vec4(Vec4::ZERO));
    assert!(matches!(simulation.spawn(Spawn::at(Vec3::NAN)), Err(Error::Input(_))));
    let mut instance = simulation.first().unwrap();
    let lifeless = Particle::at(Vec3::ZERO).size(1.0).life(-1.0);
    for (outcome, cure) in [
        (instance.set_rate("sprks", 1.0), "did you mean `sparks`"),
        (instance.set_rate("sparks", -1.0), "from 1e-9"),
        (instance.set_rate("sparks", f64::NAN), "from 1e-9"),
        (instance.set_rate("sparks", 3e9), "lower the rate"),
        (instance.set_rate("flash", 1.0), "give it a `rate`"),
        (instance.set_speed(-1.0), "from 0"),
        (instance.move_to(Vec3::INFINITY), "between"),
        (instance.teleport(nowhere), "quaternion"),
        (instance.fire("flash", Burst::of(u64::MAX)), "to 1e9"),
        (instance.fire("flash", Burst::of(1).toward(Vec3::ZERO)), "leave out"),
        (instance.fire("flash", Burst::of(1).tint(Vec4::splat(255.0))), "divide"),
        (instance.add_particles("flash", &[lifeless]), "from 0"),
    ] {
        let Err(Error::Input(error)) = outcome else { panic!("no error with `{cure}`") };
        assert!(error.cure().contains(cure), "{error}");
    }
    assert!(
        particles_at(&mut simulation, 0.5) == particles_at(&mut gpu.start(&scene, MODES[0]), 0.5)
    );
}
