//! Drag, paths and fields, and effects as a whole.

use std::f32::consts::TAU;

use motes::glam::{Quat, Vec3};
use motes::verify::Settings;
use motes::{Error, Integrator, Mode, Options, Particle, Scene, Simulation, Transform};

use crate::support::*;

/// The accelerations that particles at rest at `places` feel.
fn accelerations(field: &str, places: &[Vec3]) -> Vec<Vec3> {
    let mut simulation = at_rate(&format!("name = 'e'; life = 1; [[field]]; {field}"), 60);
    let particles: Vec<_> = places.iter().map(|&at| Particle::at(at).size(1.0)).collect();
    simulation.first().unwrap().add_particles("e", &particles).unwrap();
    particles_at(&mut simulation, 0.01).iter().map(|particle| particle.velocity * 100.0).collect()
}

#[test]
fn drag_does_not_depend_on_the_step() {
    for tick_rate in [1, 30, 240] {
        let scene =
            emitter("count = 1; life = 2; velocity = [10, 0, 0]; drag = 2").tick_rate(tick_rate);
        in_both_modes(&scene, |simulation| {
            let particle = lone(simulation, 1.0);
            assert_near(particle.velocity.x, 1.35335, 1e-5);
            assert_near(particle.position.x, 4.32332, 1e-5);
        });
    }
}

#[test]
fn drag_verifies_from_faint_to_stiff() {
    let keys = "rate = 200; life = 2; velocity = { min = [-9, -9, -9], max = [9, 9, 9] }; force = [0, -10, 0]";
    let all = ["1e-6", "0.01", "{ min = 0, max = 40 }", "1e6"]
        .map(|drag| format!("{keys}; drag = {drag}"));
    let report = Gpu::new().verify(&emitter(&all.join("; [[emitter]]; ")), Settings::default());
    assert!(report.passed() && report.particles == 1600, "{report:?}");
}

#[test]
fn a_change_of_gravity_under_drag_follows_the_solution() {
    in_both_modes(&emitter("count = 1; life = 9; drag = 2"), |simulation| {
        simulation.set_gravity(Vec3::X * 4.0).unwrap();
        seek(simulation, 0.505);
        simulation.set_gravity(Vec3::ZERO).unwrap();
        let speed = 2.0 * (1.0 - (-1.01_f32).exp());
        let travelled = 2.0 * 0.505 - speed / 2.0 + speed / 2.0 * (1.0 - (-2.0_f32).exp());
        assert_near(lone(simulation, 1.505).position.x, travelled, 1e-5);
    });
}

#[test]
fn a_keyed_path_leaves_no_gaps_and_lends_its_velocity() {
    let path = "path = [{ time = 0, value = [0, 0, 0] }, { time = 1, value = [100, 0, 0] }]";
    in_both_modes(
        &emitter(&format!("rate = 1000; life = 9; inherit_velocity = 0.01; {path}")),
        |simulation| {
            play(simulation, 10, 1.2);
            for particle in simulation.particles().unwrap() {
                let origin = particle.position - particle.velocity * particle.age;
                assert_near(origin.x, (0.1 * particle.id as f32).min(100.0), 1e-3);
                assert_near(particle.velocity.x, f32::from(particle.id < 1000), 1e-5);
            }
        },
    );
    in_both_modes(
        &emitter(&format!("count = 1; life = 9; space = 'local'; {path}")),
        |simulation| {
            assert_near(lone(simulation, 0.25).position.x, 25.0, 1e-4);
        },
    );
}

#[test]
fn each_field_has_its_formula() {
    let place = Vec3::new(3.0, 7.0, 4.0);
    let (arm, from_center) = (Vec3::new(3.0, 0.0, 4.0), Vec3::new(2.0, 7.0, 4.0));
    for (field, expected) in [
        (
            "kind = 'attractor'; center = [1, 0, 0]; strength = 50; softening = 2",
            -50.0 * from_center / 73_f32.powf(1.5),
        ),
        (
            "kind = 'vortex'; radius = 5; strength = 2; pull = 0.5",
            0.4 * (Vec3::Y.cross(arm) - 0.5 * arm),
        ),
        (
            "kind = 'wind'; velocity = [3, 0, 0]; strength = 2",
            Vec3::X * 300.0 * (1.0 - (-0.02_f32).exp()),
        ),
        ("kind = 'radial'; strength = -3", -3.0 * place.normalize()),
        ("kind = 'tangential'; axis = [0, 0, 9]", Vec3::new(-7.0, 3.0, 0.0).normalize()),
        (
            "kind = 'radial'; strength = [{ time = 0, value = 0 }, { time = 0.01, value = 4 }]",
            2.0 * place.normalize(),
        ),
    ] {
        assert_at(accelerations(field, &[place])[0], expected);
    }
    let varied = accelerations("kind = 'radial'; strength = 3; variation = 1", &[Vec3::X; 2000]);
    assert!(varied.iter().all(|each| (1.999..4.001).contains(&each.x)));
    assert_near(varied.iter().filter(|each| each.x < 2.5).count() as f32 / 2000.0, 0.25, 0.04);
}

#[test]
fn ten_circular_orbits_close() {
    let keys = "count = 1; life = 99; position = [1, 0, 0]; velocity = [0, 0, 1]; [[field]]; kind = 'attractor'; softening = 0";
    let miss =
        lone(&mut at_rate(keys, 60), 10.0 * std::f64::consts::TAU).position.distance(Vec3::X);
    assert!(miss < 0.02, "{miss}");
}

#[test]
fn fields_are_integrated_to_second_order_even_if_they_read_the_velocity() {
    // A turn at 3 radians a second about y, which keeps the speed.
    let code =
        "code = 'fn force(p: Probe) -> vec3f { return cross(vec3(0.0, 3.0, 0.0), p.velocity)#}'";
    let mut scene = emitter("count = 1; life = 9; velocity = [3, 0, 0]");
    scene.fields = Scene::parse(&format!(
        "[[emitter]]\nlife = 1\n[[field]]\nkind = 'wgsl'\n{}",
        code.replace('#', ";")
    ))
    .unwrap()
    .fields;
    let (gpu, expected) = (Gpu::new(), Vec3::new(3_f32.sin(), 0.0, 3_f32.cos() - 1.0));
    let [coarse, fine] = [30, 60].map(|tick_rate| {
        lone(&mut gpu.start(&scene.clone().tick_rate(tick_rate), Mode::Compute), 1.0)
            .position
            .distance(expected)
    });
    assert_near(coarse / fine, 4.0, 0.3);
}

#[test]
fn noise_has_no_divergence_and_a_strength_of_about_one() {
    const STEP: f32 = 1.0 / 256.0;
    let centers: Vec<Vec3> = (0..3000)
        .map(|n| (Vec3::new(0.618, 0.7549, 0.5698) * n as f32).fract() * 8.0 - 4.0)
        .collect();
    let around =
        |center: &Vec3| Vec3::AXES.map(|axis| [*center + axis * STEP, *center - axis * STEP]);
    let places: Vec<Vec3> = centers.iter().flat_map(around).flatten().collect();
    let found = accelerations("kind = 'noise'; speed = 0.3", &places);
    let (mut divergence, mut slopes) = (0.0, 0.0);
    for six in found.chunks(6) {
        let terms =
            [0, 1, 2].map(|axis| (six[2 * axis][axis] - six[2 * axis + 1][axis]) / (2.0 * STEP));
        divergence += terms.iter().sum::<f32>().abs();
        slopes += terms.iter().map(|term| term.abs()).sum::<f32>();
    }
    assert!(divergence < 0.002 * slopes, "{divergence} of {slopes}");
    assert_near(
        (found.iter().map(|each| each.length_squared()).sum::<f32>() / found.len() as f32).sqrt(),
        1.0,
        0.15,
    );
}

#[test]
fn a_users_force_sees_the_probe_and_may_use_any_names() {
    let source = "[[emitter]]\ncount = 1\nstart = 2\nlife = 5\nposition = [1, 0, 0]\n\
        [[field]]\nkind = 'wgsl'\ncenter = [0, 9, 0]\nstrength = 2\ncode = '''\n\
        const time = 10.0; /* hash /* nested */ { */\nconst size = 1; struct Emitter { @size(16) hash: f32 }\n\
        fn hash(age: f32) -> Emitter { return Emitter(age * time); }\n\
        fn force(p: Probe) -> vec3<f32> { return vec3(hash(p.age).hash, p.time, p.position.y + p.life); }'''\n\
        [[field]]\nkind = 'wgsl'\ncode = 'const time = 0.0; fn force(p: Probe) -> vec3f { return vec3(time); }'";
    let mut simulation = Gpu::new().start(&Scene::parse(source).unwrap(), Mode::Compute);
    assert_at(lone(&mut simulation, 2.01).velocity * 50.0, Vec3::new(0.05, 2.005, -4.0));
}

#[test]
fn an_error_in_a_users_force_points_at_the_users_line() {
    for (code, line, problem) in [
        ("fn force(p: Probe) -> vec3f {\n\n  return p.positon;\n}", 9, "positon"),
        ("fn force(p: Probe) -> vec3f {\n  return 1.0;\n}", 8, "vec3<f32>"),
        ("fn force(p: Probe) -> vec3f {\n  return vec3(f32(run.count));\n}", 8, "run"),
        ("fn force(p: Probe) -> vec3f {\n  workgroupBarrier();\n}", 8, "each particle alone"),
        (&format!("\nconst x = {}1;", "- ".repeat(20_000)), 8, "operators"),
        (
            "fn force(p: Probe) -> vec3f {\n  var a: array<f32, 1000>;\n  return vec3(a[u32(p.age)]);\n}",
            8,
            "in all, the limit",
        ),
        (
            "fn force(p: Probe) -> vec3f {\n  var a: array<f32, 100000000>;\n  return vec3(a[u32(p.age)]);\n}",
            8,
            "in all, the limit",
        ),
        ("\nvar<private> sum: f32;", 8, "outside a function"),
        ("fn pull(p: Probe) -> vec3f { return vec3(0.0); }", 7, "fn force(p: Probe)"),
        ("fn force(p: Probe) -> vec3f { return vec3(0.0);", 7, "unfinished"),
    ] {
        let source =
            format!("[[emitter]]\nlife = 1\n\n[[field]]\nkind = 'wgsl'\ncode = '''\n{code}\n'''");
        for source in [source.replace('\n', "\r\n"), source] {
            let Err(Error::Input(error)) = Scene::parse(&source) else { panic!("{code} passed") };
            assert!(error.line() == Some(line) && error.problem().contains(problem), "{error}");
        }
    }
}

#[test]
fn a_zero_vector_gives_no_nan() {
    let keys = "count = 100; life = 2; stretch = 1; size = 8; sprite = 'square'; speed = 1; spread = 30; outward = 1";
    let fields = ["attractor'; softening = 0", "attractor'", "vortex'", "radial'", "tangential'"]
        .map(|kind| format!("[[field]]; kind = '{kind}"));
    let gpu = Gpu::new();
    let mut simulation =
        gpu.start(&emitter(&format!("{keys}; {}", fields.join("; "))), Mode::Compute);
    let particles = particles_at(&mut simulation, 1.01);
    assert!(
        particles.len() == 100
            && particles
                .iter()
                .all(|particle| particle.position == Vec3::ZERO && particle.velocity == Vec3::ZERO)
    );
    assert_eq!(pixel(&gpu.picture(&simulation, [32, 32]), 16, 16), [255; 3]);
}

#[track_caller]
fn assert_finite(simulation: &mut motes::Simulation, seconds: f64) {
    let particles = particles_at(simulation, seconds);
    assert!(!particles.is_empty());
    for at in particles {
        let vectors = [at.position.extend(at.size), at.velocity.extend(at.age), at.color];
        assert!(vectors.iter().all(|vector| vector.is_finite()), "{at:?}");
    }
}

#[test]
fn a_particle_coasts_where_a_users_force_is_not_finite() {
    // Infinity at first, and then NaN.
    let source = "[[emitter]]\ncount = 1\nlife = 5\nposition = [-1, 0, 0]\nvelocity = [2, 0, 0]\n\
        force = [0, -2, 0]\n[[field]]\nkind = 'wgsl'\ncode = 'fn force(p: Probe) -> vec3f { \
        return vec3(bitcast<f32>(select(0x7f800000u, 0x7fc00000u, p.age > 0.5))); }'";
    let mut simulation = Gpu::new().start(&Scene::parse(source).unwrap(), Mode::Compute);
    assert_at(lone(&mut simulation, 1.0).position, Vec3::new(1.0, -1.0, 0.0));
}

#[test]
fn a_spring_too_stiff_for_the_ticks_is_held_at_the_bound() {
    let keys = "count = 1; life = 2; position = [1, 0, 0]; [[field]]; kind = 'wgsl'; \
        code = 'fn force(p: Probe) -> vec3f { return -1e6 * p.position;}'";
    let particle = lone(&mut at_rate(keys, 60), 1.01);
    assert_eq!([particle.position.abs(), particle.velocity.abs()], [Vec3::X * 2_f32.powi(60); 2]);
}

#[test]
fn the_thinnest_wrap_holds_its_particles() {
    let keys = "count = 1; life = 9; velocity = [1, 1, 0]; wrap = { half_size = [0, 1e-40, 0] }";
    assert_at(lone(&mut at_rate(keys, 60), 1.0).position, Vec3::X);
}

#[test]
fn runaways_stay_finite_among_colliders_and_down_a_family() {
    let fast = "count = 9; life = 9; velocity = [1e9, 1e9, 0]; spread = 180; force_from_velocity = 1e9; \
        [[collider]]; kind = 'plane'; normal = [0.7, 0.02, 0]; \
        [[collider]]; kind = 'sphere'; radius = 1.5; hollow = true; friction = 1";
    let heirs: String = (1..5)
        .map(|level| {
            let life = if level == 4 { 9.0 } else { 0.01 };
            format!(
                "; [[emitter]]; name = '{level}'; parent = '{}'; count = 1; life = {life}; \
                hold = 1; inherit_velocity = 1e9",
                level - 1
            )
        })
        .collect();
    let family = format!("name = '0'; count = 1; life = 0.01; velocity = [1e9, 0, 0]{heirs}");
    for keys in [fast, &family] {
        let mut simulation = at_rate(keys, 51);
        for seconds in [0.042, 3.0] {
            assert_finite(&mut simulation, seconds);
        }
    }
}

#[test]
fn the_largest_products_stay_finite_without_fields_too() {
    let keys = "count = 4; life = 1e7; velocity = [1e9, 1e9, 1e9]; outward = 1e9; position = [1, 1, 1]; \
        force_from_velocity = 1e9; inherit_velocity = 1e9; fade_in = 1e-40; size = 1e9; \
        path = [{ time = 0, value = [-1e9, -1e9, -1e9], ease = 'out' }, { time = 1e-9, value = [1e9, 1e9, 1e9] }]; \
        size_over_life = [{ time = 0, value = { min = -1e9, max = 1e9, clamp = true } }]";
    for drag in [0.0, 1e9] {
        let source = format!("tick_rate = 1; [[emitter]]; {keys}; drag = {drag:?}");
        let scene = Scene::parse(&source.replace("; ", "\n")).unwrap();
        // Stepping through the whole life would take minutes.
        for (mode, last) in [(Mode::Compute, 300.5), (Mode::ClosedForm, 9.9e6)] {
            let mut simulation = Gpu::new().start(&scene, mode);
            for seconds in [0.0, last] {
                assert_finite(&mut simulation, seconds);
            }
        }
    }
}

#[test]
fn a_host_moves_fields_colliders_and_the_wrap() {
    let keys = "count = 1; life = 9; wrap = { half_size = [5, 0, 5] }; \
        [[field]]; name = 'gust'; kind = 'wind'; velocity = [0, -1, 0]; strength = 1e4; \
        [[collider]]; name = 'floor'; kind = 'plane'; center = [0, -99, 0]; restitution = 0";
    let mut simulation = at_rate(keys, 60);
    simulation.move_collider("floor", Vec3::Y * -0.5).unwrap();
    assert_near(lone(&mut simulation, 1.0).position.y, -0.5, 1e-5);
    simulation
        .move_field("gust", Transform::new(Vec3::ZERO, Quat::from_rotation_z(TAU / 4.0)))
        .unwrap();
    assert_near(lone(&mut simulation, 7.0).position.x, -4.0, 1e-3);
    simulation.move_wrap(Vec3::X * 103.0).unwrap();
    assert_near(lone(&mut simulation, 7.5).position.x, 106.5, 1e-3);
    assert!(
        simulation.move_field("floor", Vec3::ZERO).is_err()
            && simulation.move_wrap(Vec3::NAN).is_err()
    );
}

const BUSY: &str = "name = 'drops'; rate = 300; life = { min = 0.2, max = 1.1 }; position = [0, 0.5, 0]; force = [0, -5, 0]; \
    velocity = { min = [-1, -1, -1], max = [1, 1, 1] }; drag = 0.3; trail = { length = 0.2 }; \
    [[emitter]]; name = 'spray'; parent = 'drops'; on = 'collision'; max_events = 2; count = 2; life = 0.3; velocity = [0, 1, 0]; spread = 50; \
    [[emitter]]; name = 'plain'; rate = 50; life = 1; velocity = [0, 0.1, 0]; \
    [[field]]; kind = 'noise'; speed = 0.5; only = ['drops', 'spray']; [[collider]]; kind = 'plane'; only = ['drops']";

#[test]
fn effects_ignore_the_frame_rate_and_can_be_sought() {
    let tiny = Gpu::with_limits(wgpu::Limits {
        max_storage_buffer_binding_size: 1 << 16,
        ..Default::default()
    });
    let (gpu, scene) = (Gpu::new(), emitter(BUSY));
    let mut simulation = gpu.start(&scene, Mode::Compute);
    let (sought, picture) =
        (particles_at(&mut simulation, 2.777), gpu.picture(&simulation, [160, 90]));
    assert!((0..3).all(|emitter| sought.iter().any(|particle| particle.emitter == emitter)));
    for (gpu, simulation, fps) in
        [(&gpu, &mut simulation, 144), (&tiny, &mut tiny.start(&scene, Mode::Compute), 7)]
    {
        seek(simulation, 0.0);
        play(simulation, fps, 2.777);
        assert_same(&simulation.particles().unwrap(), &sought);
        assert_eq!(gpu.picture(simulation, [160, 90]), picture);
        assert_clean(simulation);
    }
}

#[test]
fn verify_says_what_has_no_closed_form_and_checks_it_otherwise() {
    let (gpu, scene) = (Gpu::new(), emitter(BUSY));
    let settings = Settings::default().instants(6.try_into().unwrap());
    let report = gpu.verify(&scene, settings);
    let lacks = report.without_closed_form.iter().map(|lack| (lack.emitter, &*lack.reason));
    assert_eq!(lacks.collect::<Vec<_>>(), [(0, "a field acts on it"), (1, "a field acts on it")]);
    assert!(
        report.passed() && report.convergence.len() == 2 && report.pictures.lit() > 0,
        "{report:?}"
    );
    assert!(report.convergence[0].fine < 0.4 * report.convergence[0].coarse, "{report:?}");

    let options = Options::default().mode(Mode::ClosedForm).integrator(Integrator::Exact);
    let refusal = Simulation::with_options(&gpu.device, &gpu.queue, &scene, options).err().unwrap();
    assert!(
        refusal.to_string().contains("\"drops\" has no closed form, because a field"),
        "{refusal}"
    );

    // A spring too stiff for the ticks flies apart.
    let stiff = "[[emitter]]\nrate = 9\nlife = 1\nposition = [1, 0, 0]\n[[field]]\nkind = 'wgsl'\n\
        code = 'fn force(p: Probe) -> vec3f { return -1e6 * p.position; }'";
    let report = gpu.verify(&Scene::parse(stiff).unwrap(), settings);
    assert!(report.not_finite > 0 && !report.passed(), "{report:?}");
}

#[test]
fn verify_measures_convergence_at_the_limits_on_ticks() {
    let mut scene =
        emitter("count = 10; life = 50000; velocity = [1, 0, 0]; [[field]]; kind = 'radial'");
    let time = motes::Time::from_seconds(0.1);
    let settings = Settings::default().between(time, Some(time));
    for (life, tick_rate) in [(50_000.0, 60), (1.0, 10_000)] {
        (scene.emitters[0].life, scene.tick_rate) = (life.into(), tick_rate);
        let report = Gpu::new().verify(&scene, settings);
        assert!(report.passed() && report.convergence.len() == 1, "{report:?}");
    }
}

#[test]
fn a_table_of_constants_is_not_counted_as_operators() {
    let row = ["vec4<f32>(-0.5, -1.5e-3, -0.25 * 2.0, -1.0 / 3.0 + 0.5 - 0.5)"; 200].join(", ");
    let code = format!(
        "const TABLE = array({row});\nfn force(p: Probe) -> vec3f {{ return TABLE[u32(p.age)].xyz; }}"
    );
    let scene = Scene::parse(&format!(
        "[[emitter]]\ncount = 1\nlife = 2\n[[field]]\nkind = 'wgsl'\ncode = '''{code}'''"
    ))
    .unwrap();
    assert_at(
        lone(&mut Gpu::new().start(&scene, Mode::Compute), 1.0).velocity,
        Vec3::new(-0.5, -1.5e-3, -0.5),
    );
}
