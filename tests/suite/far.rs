//! Motion far from the origin is as fine as near it, but for the world's own steps.

use motes::glam::{DVec3, Vec3};
use motes::{Burst, Mode, Particle, Scene, Spawn};

use crate::support::*;

const SLOW: &str = "name = 'e'; life = 20; velocity = [0.1, 0, 0]";

/// Within one step of an f32.
#[track_caller]
fn assert_x(found: Vec3, expected: f64) {
    let step = f64::from((expected as f32).abs().next_up() - (expected as f32).abs());
    assert!((f64::from(found.x) - expected).abs() <= step, "{found} is not at x = {expected}");
}

#[test]
fn a_slow_particle_keeps_its_speed_however_it_got_far() {
    let gpu = Gpu::new();
    for far in [10_000.0, -100_000.0] {
        let place = format!("[{far}, 0, 0]");
        let wind = format!("[[field]]; kind = 'wind'; velocity = [0.1, 0, 0]; center = {place}");
        for keys in [
            format!("position = {place}"),
            format!("offset = {place}; trail = {{ length = 1 }}"),
            format!("path = [{{ time = 0, value = {place} }}]"),
            format!("path = [{{ time = 0, value = {place} }}, {{ time = 9, value = [0, 0, 0] }}]"),
            format!("position = {{ shape = 'line', from = {place}, to = {place} }}"),
            format!("position = {place}; space = 'local'"),
            format!("position = {place}; {wind}"),
        ] {
            let mut simulation =
                gpu.start(&emitter(&format!("count = 1; {SLOW}; {keys}")), Mode::Compute);
            eprintln!("{keys}");
            assert_x(lone(&mut simulation, 10.0).position, far + 1.0);
        }
    }
}

#[test]
fn births_that_spread_over_kilometres_each_keep_their_speed() {
    let wide = "count = 50; position = { min = [-50000, 0, 0], max = [50000, 0, 0] }";
    let listed = points("x,y,z\n-70000,0,0\n20000,0,0", SLOW);
    for scene in [emitter(&format!("{SLOW}; {wide}")), listed] {
        in_both_modes(&scene, |simulation| {
            let [born, moved] = [0.0, 10.0].map(|time| particles_at(simulation, time));
            assert!(born.len() > 1 && born.len() == moved.len());
            for (born, moved) in
                born.iter().zip(moved).filter(|(born, _)| born.position.x.abs() > 1e3)
            {
                assert_x(moved.position, f64::from(born.position.x) + 1.0);
            }
        });
    }
}

#[test]
fn a_far_collider_field_and_child_act_as_near_ones() {
    let scene = |x: f32| {
        emitter(&format!(
            "name = 'a'; count = 1; life = 2; position = [{x}, 1, 0]; velocity = [0.05, 0, 0]; force = [0, -1, 0]; \
             [[emitter]]; parent = 'a'; on = 'collision'; count = 1; life = 5; inherit_velocity = 1; \
             [[collider]]; kind = 'sphere'; radius = 0.5; center = [{x}, 0, 0]; \
             [[field]]; kind = 'attractor'; softening = 1; center = [{x}, 3, 0]"
        ))
    };
    let gpu = Gpu::new();
    let [near, far] = [0.0, 50_000.0].map(|x| lone(&mut gpu.start(&scene(x), Mode::Compute), 4.0));
    assert_x(far.position, 50_000.0 + f64::from(near.position.x));
    assert_at(far.velocity, near.velocity);
}

#[test]
fn a_child_that_is_born_far_from_its_ancestor_keeps_its_speed() {
    let gpu = Gpu::new();
    for (parent, child) in [("velocity = [10000, 0, 0]", ""), ("", "position = [100000, 0, 0]")] {
        let family = format!(
            "name = 'a'; count = 1; life = 1; mute = true; {parent}; [[emitter]]; parent = 'a'; count = 1; {SLOW}; {child}"
        );
        let mut simulation = gpu.start(&emitter(&family), Mode::Compute);
        let [born, moved] = [1.0, 11.0].map(|time| lone(&mut simulation, time).position);
        assert!(born.x > 9999.0);
        assert_x(moved, f64::from(born.x) + 1.0);
        let report = gpu.verify(&emitter(&family), Default::default());
        assert!(report.passed() && report.tracking[0].compared > 0, "{report:?}");
    }
}

#[test]
fn far_instances_bursts_and_added_particles_keep_their_speed() {
    let (gpu, far) = (Gpu::new(), Vec3::X * 100_000.0);
    let mut simulation = gpu.empty(&emitter(&format!("count = 1; {SLOW}")), Mode::Compute);
    simulation.spawn(Spawn::at(far)).unwrap();
    let near = simulation.spawn(Spawn::default()).unwrap();
    let mut near = simulation.instance(near).unwrap();
    near.fire("e", Burst::of(1).at(-far)).unwrap();
    near.add_particles("e", &[Particle::at(0.5 * far).velocity(0.1 * Vec3::X).life(20.0)]).unwrap();
    let [placed, own, fired, added] = particles_at(&mut simulation, 10.0)[..] else { panic!() };
    assert_near(own.position.x, 1.0, 1e-4);
    for (found, x) in [(placed, 100_001.0), (fired, -99_999.0), (added, 50_001.0)] {
        assert_x(found.position, x);
    }
}

#[test]
fn an_instance_that_travels_far_leaves_its_particles_where_they_are() {
    for keys in ["", "; trail = { length = 0.2 }"] {
        let scene = emitter(&format!("rate = 10; life = 2; velocity = [0.1, 0, 0]{keys}"));
        let mut simulation = Gpu::new().start(&scene, Mode::Compute);
        // A hundred units a second, for a hundred seconds.
        for frame in 0..=200 {
            simulation.first().unwrap().move_to(Vec3::X * (50 * frame) as f32).unwrap();
            seek(&mut simulation, f64::from(frame) / 2.0);
        }
        let particles = simulation.particles().unwrap();
        assert_eq!(particles.len(), 20);
        for particle in particles {
            let born = particle.id as f64 / 10.0;
            // The birth is rounded to the world too, and the way is far from the anchor at times.
            assert_near(particle.position.x, (100.0 * born + 0.1 * (100.0 - born)) as f32, 3e-3);
        }
        assert_clean(&simulation);
    }
}

#[test]
fn weather_that_follows_a_far_camera_keeps_its_drift() {
    let scene = emitter(&format!("count = 1; {SLOW}; wrap = {{ half_size = [8, 0, 8] }}"));
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    simulation.move_wrap(Vec3::X * 160_000.0).unwrap();
    assert_x(lone(&mut simulation, 10.0).position, 160_001.0);
}

#[test]
fn an_offset_brings_back_the_digits_of_survey_coordinates() {
    let rows = [5_400_000.1, 5_400_000.2, 5_400_000.3].map(|y| DVec3::new(7.0, y, 0.0));
    let text: String = rows.iter().map(|row| format!("{} {} {}\n", row.x, row.y, row.z)).collect();
    let doubles: Vec<u8> =
        rows.iter().flat_map(|row| row.to_array()).flat_map(f64::to_le_bytes).collect();
    let gpu = Gpu::new();
    for file in [text.into_bytes(), crate::points_files::npy("'<f8'", "(3, 3)", &doubles)] {
        let scene = |keys| {
            Scene::from_memory(
                &format!("[[emitter]]\npoints = 'p'\nlife = 1\n{keys}"),
                &[("p", &file)],
            )
            .unwrap()
        };
        assert!(
            scene("").warnings()[0].contains("`offset = [0, -5400000, 0]`"),
            "{:?}",
            scene("").warnings()
        );
        let near = scene("offset = [0, -5400000, 0]");
        assert!(near.warnings().is_empty());
        let particles = particles_at(&mut gpu.start(&near, Mode::Compute), 0.5);
        assert_eq!(particles.len(), 3);
        for (particle, y) in particles.iter().zip([0.1, 0.2, 0.3]) {
            assert_near(particle.position.y, y, 1e-7);
        }
    }
}

#[test]
fn an_offset_with_decimals_cancels_points_and_meshes_exactly() {
    let obj =
        "v 512345.61 5412345.71 0\nv 512345.62 5412345.71 0\nv 512345.61 5412345.72 0\nf 1 2 3";
    let files = [("p.xyz", &b"512345.615 5412345.715 0"[..]), ("m.obj", obj.as_bytes())];
    for keys in ["points = 'p.xyz'", "count = 99\nposition = { shape = 'mesh', file = 'm.obj' }"] {
        let scene = |offset| {
            Scene::from_memory(&format!("[[emitter]]\nlife = 1\n{keys}\n{offset}"), &files).unwrap()
        };
        assert!(scene("").warnings()[0].contains("steps of 0.5"));
        let near = scene("offset = [-512345.6, -5412345.7, 0]");
        in_both_modes(&near, |simulation| {
            let particles = particles_at(simulation, 0.5);
            let is_inside = |at: Vec3| at.abs_diff_eq(Vec3::new(0.015, 0.015, 0.0), 0.00501);
            assert!(
                !particles.is_empty() && particles.iter().all(|own| is_inside(own.position)),
                "{particles:?}"
            );
        });
        let folder = tempfile::tempdir().unwrap();
        near.save(folder.path().join("s.toml")).unwrap();
        assert_eq!(Scene::load(folder.path().join("s.toml")).unwrap(), near);
    }
}

#[test]
fn a_surveyed_mesh_that_is_brought_near_is_filled_poured_from_and_flown_to() {
    let obj = "v 0 5400000 0\nv 0.8 5400000 0\nv 0 5400000.8 0\nv 0 5400000 0.8\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4";
    let (mesh, home) = ("shape = 'mesh', file = 'm.obj'", "[0, -5400000, 0]");
    let water = format!(
        "matter = {{ kind = 'water' }}\nposition = {{ {mesh} }}\noffset = {home}\n[domain]\nhalf_size = [1, 1, 1]\ncell = 0.1"
    );
    for keys in [
        format!("fill = true\n{water}"),
        format!("count = 99\n{water}"),
        format!("count = 99\ntarget = {{ {mesh}, center = {home}, arrive = 0 }}"),
    ] {
        let scene = Scene::from_memory(
            &format!("[[emitter]]\nlife = 1\n{keys}"),
            &[("m.obj", obj.as_bytes())],
        );
        let particles = particles_at(&mut Gpu::new().start(&scene.unwrap(), Mode::Compute), 0.0);
        // Matter is scattered by a quarter of a cell.
        let is_inside = |at: Vec3| at.min_element() > -0.026 && at.element_sum() < 0.88;
        assert!(
            particles.len() >= 99 && particles.iter().all(|own| is_inside(own.position)),
            "{keys}"
        );
    }
}
