//! Faults of time and births that other particle systems are known for.

use std::time::Duration;

use motes::glam::Vec3;
use motes::verify::Settings;
use motes::{Mode, Particle, Sample, Scene, Time};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn a_stream_is_evenly_spaced_at_any_frame_rate() {
    let gpu = Gpu::new();
    for fps in [10, 60, 240] {
        let mut simulation =
            gpu.start(&emitter("rate = 1000; velocity = [1, 0, 0]; life = 1"), Mode::Compute);
        play(&mut simulation, fps, 1.505);
        let particles = simulation.particles().unwrap();
        assert_eq!(particles.len(), 1000);
        for pair in particles.windows(2) {
            assert_near(pair[0].position.x - pair[1].position.x, 0.001, 5e-6);
        }
    }
}

#[test]
fn frame_rate_jitter_and_seeking_give_the_same_bits() {
    let gpu = Gpu::new();
    for preset in CLASSICS {
        let scene = Scene::preset(preset.name()).unwrap().with_particles(1500).unwrap();
        let mut simulation = gpu.start(&scene, Mode::Compute);
        let sought = particles_at(&mut simulation, 4.321);
        assert!(sought.len() > 100);
        for fps in [24, 60, 144] {
            seek(&mut simulation, 0.0);
            play(&mut simulation, fps, 4.321);
            assert!(simulation.particles().unwrap() == sought, "{} at {fps} fps", preset.name());
        }
        seek(&mut simulation, 0.0);
        let mut now = 0.0;
        for frame in 0_u32.. {
            now += 0.0007 * f64::from(frame * 7919 % 101);
            seek(&mut simulation, now.min(4.321));
            if now > 4.321 {
                break;
            }
        }
        assert!(simulation.particles().unwrap() == sought, "{} with jitter", preset.name());
        assert_clean(&simulation);
    }
}

#[test]
fn a_sparse_rate_does_not_drift() {
    let mut simulation = Gpu::new().start(&emitter("rate = 0.2; life = 1"), Mode::Compute);
    for id in 0..20 {
        play(&mut simulation, 7, 5.0 * id as f64 + 0.5);
        let particles = simulation.particles().unwrap();
        assert_eq!(ids(&particles), [id]);
        assert_near(particles[0].age, 0.5, 1e-7);
    }
    play(&mut simulation, 7, 99.999_999_999);
    assert_eq!(simulation.counts().born, 20);
}

#[test]
fn the_first_burst_is_in_the_first_picture() {
    for mode in MODES {
        let gpu = Gpu::new();
        let mut simulation = gpu.start(&emitter("count = 500; life = 1; size = 8"), mode);
        let mut encoder = gpu.encoder();
        assert!(simulation.advance(&mut encoder, Duration::ZERO).unwrap().arrived);
        gpu.queue.submit([encoder.finish()]);
        assert_eq!(pixel(&gpu.picture(&simulation, [32, 32]), 16, 16), [255; 3]);
        assert_eq!(simulation.particles().unwrap().len(), 500);
    }
}

#[test]
fn a_long_frame_leaves_neither_gap_nor_flood() {
    let gpu = Gpu::new();
    let mut simulation = gpu.start(&emitter("rate = 100; life = 1"), Mode::Compute);
    play(&mut simulation, 60, 0.5);
    let mut encoder = gpu.encoder();
    assert!(simulation.advance(&mut encoder, Duration::from_secs(10)).unwrap().arrived);
    gpu.queue.submit([encoder.finish()]);
    let particles = simulation.particles().unwrap();
    assert_eq!(particles.len(), 100);
    for (newer, particle) in particles.iter().rev().enumerate() {
        assert_near(particle.age, 0.01 * newer as f32, 1e-6);
    }
}

#[test]
fn a_life_shorter_than_a_tick_leaks_nothing() {
    let mut simulation = Gpu::new().start(&emitter("rate = 1000; life = 0.004"), Mode::Compute);
    for step_us in [370, 2900, 16_667] {
        for frame in 0..100 {
            let time =
                simulation.time().max(Time::from_seconds(0.004)) + Duration::from_micros(step_us);
            simulation.seek_and_wait(time, |_| ()).unwrap();
            assert_clean(&simulation);
            if frame % 7 == 0 {
                assert_eq!(simulation.particles().unwrap().len(), 4, "at {time}");
            }
        }
    }
    let audit = simulation.audit().unwrap();
    assert!(audit.live + audit.free <= 8, "{audit:?}");
}

#[test]
fn a_far_seek_costs_what_one_life_does() {
    let gpu = Gpu::new();
    // At this tick rate a life is more than one call records, so the calls count the work.
    let mut scene = emitter("rate = 100; life = 2");
    scene.tick_rate = 10_000;
    let calls_to = |seconds| {
        let (mut simulation, mut calls) = (gpu.start(&scene, Mode::Compute), 0);
        simulation.seek_and_wait(Time::from_seconds(seconds), |_| calls += 1).unwrap();
        assert_eq!(simulation.particles().unwrap().len(), 200);
        calls
    };
    let one_life = calls_to(2.0);
    assert!(one_life > 1);
    assert_eq!([calls_to(600.0), calls_to(2_600_000.0)], [one_life; 2]);
}

#[test]
fn the_clock_still_runs_after_days() {
    let gpu = Gpu::new();
    let scene = emitter(
        "rate = 100; life = 2; velocity = { min = [-1, -1, -1], max = [1, 1, 1] }; force = [0, -1, 0]",
    );
    let mut simulation = gpu.start(&scene, Mode::Compute);
    assert_eq!(particles_at(&mut simulation, 524_288.0).last().unwrap().id, 52_428_800);
    play(&mut simulation, 60, 524_289.0);
    assert_eq!(simulation.particles().unwrap().last().unwrap().id, 52_428_900);
    let report =
        gpu.verify(&scene, Settings::default().between(Time::from_seconds(524_288.0), None));
    assert!(report.passed() && report.particles == 200, "{report:?}");
}

#[test]
fn ids_beyond_32_bits_and_awkward_rates_stay_exact() {
    let scene = emitter(
        "rate = 33333.333333333336; life = { min = 0.01, max = 0.1 }; fade = 0.001; velocity = { min = [-1, 0, 0], max = [1, 0, 0] }",
    );
    // Id 2³² is born at 128,849.02 s.
    let report =
        Gpu::new().verify(&scene, Settings::default().between(Time::from_seconds(128_849.0), None));
    assert!(report.passed() && report.particles > 1500, "{report:?}");
}

#[test]
fn lives_of_hours_keep_their_age() {
    let gpu = Gpu::new();
    for life in [1000.0, 7200.0] {
        let mut scene =
            emitter(&format!("every = 100; count = 2; life = {life}; velocity = [0.001, 0, 0]"));
        scene.tick_rate = 1;
        let particles = particles_at(&mut gpu.start(&scene, Mode::Compute), 10_050.0);
        assert_eq!(particles.len() as f32, life / 50.0);
        assert_near(particles[0].age, life - 50.0, 1e-3);
        assert_near(particles[0].position.x, 0.001 * (life - 50.0), 1e-3);
    }
}

#[test]
fn bursts_at_workgroup_edges_are_whole_and_all_move() {
    let gpu = Gpu::new();
    for count in [0, 1, 63, 64, 65, 255, 256, 257] {
        let mut simulation = gpu.start(
            &emitter(&format!("count = {count}; life = 1; velocity = [2, 0, 0]")),
            Mode::Compute,
        );
        let particles = particles_at(&mut simulation, 0.5);
        assert_eq!(ids(&particles), (0..count).collect::<Vec<_>>());
        particles.iter().for_each(|particle| assert_near(particle.position.x, 1.0, 1e-5));
    }
}

#[test]
fn a_full_pool_drops_counts_and_recovers() {
    let gpu = Gpu::new();
    let rows = format!("x,y,z,birth\n{}{}", "0,0,0,0\n".repeat(150), "0,0,0,2\n".repeat(100));
    let listed = points(&rows, "life = 1; capacity = 100");
    let fired = emitter("name = 'fired'; life = 1; capacity = 100");
    let particle = Particle::at(Vec3::ZERO);
    for (scene, mode) in
        [&listed, &fired].into_iter().flat_map(|scene| MODES.map(|mode| (scene, mode)))
    {
        let mut simulation = gpu.start(scene, mode);
        for (time, count, expected) in [(0.0, 150, 0..100), (2.0, 100, 150..250)] {
            play(&mut simulation, 10, time);
            if scene == &fired {
                simulation.first().unwrap().add_particles("fired", &vec![particle; count]).unwrap();
            }
            assert_eq!(
                ids(&particles_at(&mut simulation, time + 0.5)),
                expected.collect::<Vec<_>>()
            );
            assert_eq!(simulation.counts().dropped, 50);
        }
    }
}

#[test]
fn a_full_pool_drops_rows_by_their_ids_in_any_order_of_birth() {
    // Four are born in each life. The last row is past the stop.
    let births = [7, 2, 5, 0, 3, 6, 1, 4, 9];
    let rows: String = births.iter().map(|birth| format!("0,0,0,{birth}\n")).collect();
    let scene = points(&format!("x,y,z,birth\n{rows}"), "life = 4; capacity = 3; stop = 8");
    in_both_modes(&scene, |simulation| {
        for now in [3, 5, 9] {
            let is_alive = |id: u64| (now - 3..=now.min(7)).contains(&births[id as usize]);
            let expected: Vec<u64> = (0..9).filter(|&id| id % 4 < 3 && is_alive(id)).collect();
            assert_eq!(ids(&particles_at(simulation, f64::from(now) + 0.5)), expected);
        }
        assert_eq!(simulation.counts().dropped, 2);
    });
}

#[test]
fn a_full_pool_gives_the_same_ids_by_every_route() {
    let gpu = Gpu::new();
    let keys = "rate = 100; life = { min = 0.5, max = 1.5 }";
    let unlimited = ids(&particles_at(&mut gpu.start(&emitter(keys), Mode::Compute), 7.77));
    let expected: Vec<u64> = unlimited.iter().copied().filter(|id| id % 150 < 80).collect();
    assert!(expected.len() > 20 && expected.len() < unlimited.len());

    let scene = emitter(&format!("{keys}; capacity = 80"));
    for mode in MODES {
        assert_eq!(ids(&particles_at(&mut gpu.start(&scene, mode), 7.77)), expected);
        let mut played = gpu.start(&scene, mode);
        play(&mut played, 60, 7.77);
        assert_eq!(ids(&played.particles().unwrap()), expected);
        assert_eq!(played.counts().dropped, 5 * 70);
    }
}

#[test]
fn boundaries_round_the_right_way() {
    let gpu = Gpu::new();
    for mode in MODES {
        for (preset, time, expected) in
            [("ring", 3.2, 100..200), ("ring", 3.199_999_999, 0..100), ("billow", 0.15, 0..200)]
        {
            let mut simulation = gpu.start(&Scene::preset(preset).unwrap(), mode);
            play(&mut simulation, 60, time);
            assert_eq!(ids(&simulation.particles().unwrap()), expected.collect::<Vec<_>>());
        }
    }
}

#[test]
fn start_may_be_negative_and_stop_is_exclusive() {
    let gpu = Gpu::new();
    for mode in MODES {
        let mut simulation = gpu.start(
            &emitter("rate = 10; start = -0.5; stop = 0.3; life = 9; velocity = [1, 0, 0]"),
            mode,
        );
        let at_zero = particles_at(&mut simulation, 0.0);
        assert_eq!(at_zero.len(), 6);
        assert_near(at_zero[0].position.x, 0.5, 1e-6);
        assert_eq!(particles_at(&mut simulation, 1.0).len(), 8);
    }
}

#[test]
fn tiny_limits_change_nothing() {
    let defaults = wgpu::Limits::default();
    let small_bindings =
        wgpu::Limits { max_storage_buffer_binding_size: 1 << 16, ..defaults.clone() };
    let small_dispatches =
        wgpu::Limits { max_compute_workgroups_per_dimension: 3, ..defaults.clone() };
    let mut scene = emitter(
        "rate = 20000; life = { min = 0.1, max = 0.6 }; color = { min = [0, 0, 0, 0.5], max = [1, 1, 1, 1] }; \
         velocity = { min = [-2, -2, 0], max = [2, 2, 0] }",
    );
    let rows: String = (0..3000)
        .map(|row| {
            format!("{},0.5,0,{}\n", f64::from(row) / 3000.0, f64::from(row * 7 % 150) / 100.0)
        })
        .collect();
    scene
        .emitters
        .extend(points(&format!("x,y,z,birth\n{rows}"), "life = 0.7; force = [0, -3, 0]").emitters);

    for mode in MODES {
        let [expected, others @ ..] =
            [&defaults, &small_bindings, &small_dispatches].map(|limits| {
                let gpu = Gpu::with_limits(limits.clone());
                let mut simulation = gpu.start(&scene, mode);
                play(&mut simulation, 25, 1.43);
                assert_clean(&simulation);
                (simulation.particles().unwrap(), gpu.picture(&simulation, [200, 200]))
            });
        assert!(expected.0.len() > 2 * 4096);
        assert!(others.iter().all(|other| *other == expected), "{mode:?}");
    }
}

#[test]
fn random_values_are_uniform_and_unrelated() {
    let unit = "{ min = [0, 0, 0], max = [1, 1, 1] }";
    let scene = emitter(&format!(
        "count = 100000; position = {unit}; velocity = {unit}; force = {unit}; size = {{ min = 0, max = 1 }}; \
         life = {{ min = 1, max = 2 }}; fade = {{ min = 2, max = 3 }}; color = {{ min = [0, 0, 0], max = [1, 1, 1] }}"
    ));
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    let (born, later) = (particles_at(&mut simulation, 0.0), particles_at(&mut simulation, 0.5));
    let values = |(born, later): (&Sample, &Sample)| {
        let vectors = [
            born.position,
            born.velocity,
            (later.velocity - born.velocity) / 0.5,
            born.color.truncate(),
        ];
        let fade = born.life / born.color.w;
        vectors
            .into_iter()
            .flat_map(|vector| vector.to_array())
            .chain([born.size, born.life - 1.0, fade - 2.0])
            .collect()
    };
    let rows: Vec<Vec<f32>> = born.iter().zip(&later).map(values).collect();
    assert_eq!(rows.len(), 100_000);
    // U[0, 1] has mean 1/2 and variance 1/12. A lag of one compares neighbouring ids.
    let correlation = |a: usize, b: usize, lag: usize| {
        let products = rows
            .iter()
            .zip(&rows[lag..])
            .map(|(first, second)| f64::from((first[a] - 0.5) * (second[b] - 0.5)));
        12.0 * products.sum::<f64>() / rows.len() as f64
    };
    for (a, b) in (0..15).flat_map(|a| (0..15).map(move |b| (a, b))) {
        assert_near(correlation(a, b, 0) as f32, f32::from(a == b), 0.015);
        assert_near(correlation(a, b, 1) as f32, 0.0, 0.015);
    }
}

#[test]
fn random_values_follow_the_seed_and_the_name_alone() {
    let gpu = Gpu::new();
    let keys = "count = 20; life = 1; position = { min = [0, 0, 0], max = [1, 1, 1] }";
    let last_positions = |scene: &Scene| -> Vec<Vec3> {
        particles_at(&mut gpu.start(scene, Mode::Compute), 0.0)
            .iter()
            .rev()
            .take(20)
            .map(|particle| particle.position)
            .collect()
    };
    let mut scene = emitter(&format!("name = 'b'; {keys}"));
    let alone = last_positions(&scene);
    let other = emitter(&format!("name = 'a'; {keys}"));
    assert_ne!(last_positions(&other), alone);
    scene.emitters.splice(..0, other.emitters);
    assert_eq!(last_positions(&scene), alone);
    scene.seed = 1;
    assert_ne!(last_positions(&scene), alone);
}

#[test]
fn any_schedule_survives_any_journey() {
    let gpu = Gpu::with_limits(wgpu::Limits {
        max_compute_workgroups_per_dimension: 1,
        ..Default::default()
    });
    let config = ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    };
    let jumps = prop::collection::vec(
        prop_oneof![4 => 0_i64..30, 2 => 0_i64..400, 1 => -900_i64..3000],
        40,
    );
    proptest!(config, |(every in 1_i64..90, count in 2_u64..60, life in 1_i64..900, capacity in 1_u64..1500, tick_rate in 1_u32..200, jumps in jumps)| {
        let mut scene = emitter(&format!("every = {every}e-3; count = {count}; life = {life}e-3; capacity = {capacity}; force = [2, 0, 0]"));
        scene.tick_rate = tick_rate;
        let (mut simulation, mut now) = (gpu.start(&scene, Mode::Compute), 0);
        for (index, jump) in jumps.into_iter().enumerate() {
            now = (now + jump).max(0);
            seek(&mut simulation, now as f64 / 1000.0);
            prop_assert!(index % 8 < 7 || simulation.audit().unwrap().is_clean());
        }
        let age = |id: u64| now - (id / count) as i64 * every;
        let window = (life as u64).div_ceil(every as u64) * count;
        let expected: Vec<u64> = (0..).take_while(|&id| age(id) >= 0).filter(|&id| age(id) < life && id % window < capacity).collect();
        let particles = simulation.particles().unwrap();
        prop_assert_eq!(ids(&particles), expected);
        for particle in particles {
            assert_near(particle.position.x, (age(particle.id) as f32 / 1000.0).powi(2), 2e-5);
        }
    });
}
