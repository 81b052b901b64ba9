//! Named parameters, and an instance's tint and scale.

use motes::glam::{Vec3, Vec4, vec4};
use motes::scene::{Amount, Driver, Emitter};
use motes::{Canvas, Error, InstanceId, Mode, Sample, Scene, Simulation, Spawn};

use crate::support::*;

const PARAMETERS: &str = "[parameters]; power = 1; way = [0, 1, 0]; tint = '#ff0000'";

fn steered(keys: &str) -> Scene {
    emitter(&format!("{keys}; {PARAMETERS}"))
}

fn set(simulation: &mut Simulation, name: &str, value: impl Into<Amount>) {
    simulation.first().unwrap().set_parameter(name, value).unwrap();
}

fn refusal<T>(outcome: motes::Result<T>) -> String {
    match outcome {
        Err(error @ Error::Input(_)) => error.to_string(),
        _ => panic!("it was not refused"),
    }
}

#[test]
fn a_birth_value_changes_for_later_births_and_never_for_the_living() {
    let scene = steered(
        "rate = 10; life = 9; velocity = { parameter = 'way' }; size = { parameter = 'power', times = 3 }; color = { parameter = 'tint' }",
    );
    in_both_modes(&scene, |simulation| {
        seek(simulation, 0.45);
        set(simulation, "way", Vec3::X);
        set(simulation, "power", 2);
        set(simulation, "tint", vec4(0.0, 0.0, 1.0, 0.5));
        let particles = particles_at(simulation, 0.95);
        assert_eq!(ids(&particles), Vec::from_iter(0..10));
        for particle in particles {
            let (way, size, color) = match particle.id {
                ..5 => (Vec3::Y, 3.0, vec4(1.0, 0.0, 0.0, 1.0)),
                _ => (Vec3::X, 6.0, vec4(0.0, 0.0, 1.0, 0.5)),
            };
            assert_at(particle.position, way * (0.95 - 0.1 * particle.id as f32));
            assert_eq!((particle.size, particle.color), (size, color));
        }
    });
}

#[test]
fn a_shapes_rotation_turns_the_later_births() {
    let shape = "{ shape = 'box', half_size = [0, 1, 1], hollow = true, rotation = { parameter = 'power', times = [0, 0, 90] } }";
    in_both_modes(
        &steered(&format!("rate = 10; life = 9; outward = 1; position = {shape}")),
        |simulation| {
            seek(simulation, 0.45);
            set(simulation, "power", 0);
            for particle in particles_at(simulation, 0.95) {
                let normal = if particle.id < 5 { Vec3::Y } else { Vec3::X };
                assert_at(particle.velocity.abs(), normal);
                assert_near(particle.position.dot(normal).abs(), particle.age, 1e-5);
            }
        },
    );
}

#[test]
fn a_rate_goes_on_from_where_it_was_and_lives_stay_as_they_were_born() {
    let scene = steered(
        "rate = { parameter = 'power', times = 10 }; life = { parameter = 'power', times = 2 }",
    );
    in_both_modes(&scene, |simulation| {
        seek(simulation, 1.0);
        set(simulation, "power", 4);
        let particles = particles_at(simulation, 1.51);
        // Eleven came by 1 s, and twenty in the next half.
        assert_eq!(ids(&particles), Vec::from_iter(0..31));
        assert_near(particles[30].age, 0.01, 1e-5);
        assert_eq!([10, 11].map(|id| particles[id].life), [2.0, 8.0]);
        set(simulation, "power", 0);
        assert_eq!(ids(&particles_at(simulation, 5.0)), Vec::from_iter(11..31));
    });
}

#[test]
fn gravity_fields_and_a_users_force_act_on_the_living() {
    for (keys, is_traced) in [
        ("[world]; gravity = { parameter = 'power', times = [2, 0, 0] }", false),
        (
            "[[field]]; kind = 'radial'; center = [-9, 0, 0]; strength = { parameter = 'power', times = 2 }",
            true,
        ),
        (
            "[[field]]; kind = 'wgsl'; code = 'fn force(p: Probe) -> vec3f {return vec3(2 * parameters.power, 0, 0);}'",
            true,
        ),
    ] {
        let scene = steered(&format!("count = 1; life = 9; {keys}"));
        for mode in &MODES[..2 - usize::from(is_traced)] {
            let mut simulation = Gpu::new().start(&scene, *mode);
            seek(&mut simulation, 1.0);
            set(&mut simulation, "power", -1);
            let particle = lone(&mut simulation, 1.5);
            assert_at(particle.velocity, Vec3::X);
            assert_at(particle.position, Vec3::X * (1.0 + 2.0 * 0.5 - 0.25));
        }
    }
}

#[test]
fn an_instance_with_its_own_values_is_the_scene_written_so_and_compiles_nothing() {
    let gpu = Gpu::unshared();
    let scene = steered(
        "name = 'a'; rate = { parameter = 'power', times = 40 }; life = 1; velocity = { parameter = 'way' }; spread = 30; \
         speed = { parameter = 'power', times = { min = 1, max = 2 } }; drag = { parameter = 'power' }; color = { parameter = 'tint' }; \
         position = { shape = 'sphere', radius = { parameter = 'power', times = 0.1 } }; \
         [[emitter]]; parent = 'a'; count = 2; life = 0.5; size = { parameter = 'power' }; \
         [[collider]]; kind = 'plane'; normal = [0, -1, 0]; center = { parameter = 'power', times = [0, 0.4, 0] }",
    );
    let (mut crowd, mut canvas) =
        (gpu.start(&scene, Mode::Compute), Canvas::new(&gpu.device, [32, 32]).unwrap());
    let mut look = |crowd: &Simulation| {
        canvas.picture(crowd).unwrap();
        crowd.particles().unwrap()
    };
    seek(&mut crowd, 1.25);
    look(&crowd);
    let compiled = gpu.tuned.compiled();

    let values = [(0.0, Vec4::ONE), (2.5, vec4(0.0, 1.0, 0.5, 0.5)), (0.5, Vec4::W)];
    let instances = values.map(|(power, tint)| {
        let id = crowd.spawn(Spawn::default().seed(7)).unwrap();
        let mut own = crowd.instance(id).unwrap();
        own.set_parameter("power", power).and(own.set_parameter("tint", tint)).unwrap();
        assert_eq!(own.parameter("power").unwrap(), power.into());
        id
    });
    let mut first = crowd.first().unwrap();
    first.set_tint(vec4(1.0, 0.5, 0.0, 0.5)).and(first.set_scale(2.0)).unwrap();
    advance(&mut crowd, 1.25);
    let all = look(&crowd);
    assert_eq!(gpu.tuned.compiled(), compiled);
    assert_clean(&crowd);

    for ((power, tint), id) in values.into_iter().zip(instances) {
        let mut written = scene.clone().seed(7);
        written.set_parameters([("power", power.into()), ("tint", tint.into())]).unwrap();
        let expected = particles_at(&mut gpu.start(&written, Mode::Compute), 1.25);
        let mut found: Vec<Sample> = all.iter().copied().filter(|own| own.instance == id).collect();
        found.iter_mut().for_each(|own| own.instance = InstanceId::FIRST);
        assert_eq!(found.is_empty(), power == 0.0);
        assert_alike(&found, &expected);
    }
}

#[test]
fn every_instance_has_a_tint_and_a_scale() {
    for space in ["world", "local"] {
        let scene = emitter(&format!(
            "count = 1; life = 9; position = [1, 0, 0]; velocity = [0, 0, 1]; force = [0, -2, 0]; size = 3; color = [1, 0.5, 1, 1]; space = '{space}'"
        ));
        in_both_modes(&scene, |simulation| {
            let mut first = simulation.first().unwrap();
            first.teleport(Vec3::Y).and(first.set_scale(2.0)).unwrap();
            seek(simulation, 0.5);
            simulation.first().unwrap().set_tint(vec4(0.5, 0.5, 0.0, 0.25)).unwrap();
            let particle = lone(simulation, 1.0);
            assert_at(particle.position, Vec3::Y + 2.0 * Vec3::new(1.0, -1.0, 1.0));
            assert_at(particle.velocity, 2.0 * Vec3::new(0.0, -2.0, 1.0));
            assert_eq!((particle.size, particle.color), (6.0, vec4(0.5, 0.25, 0.0, 0.25)));
        });
    }
}

#[test]
fn every_renderer_shows_each_instances_own_colour() {
    let gpu = Gpu::new();
    for blend in ["blend = 'add'", "order = 'none'", "order = 'depth'"] {
        let scene = steered(&format!(
            "count = 40; life = 9; size = 4; sprite = 'square'; color = {{ parameter = 'tint' }}; {blend}; [camera]; projection = 'clip'"
        ));
        let plain = emitter(&format!(
            "count = 40; life = 9; size = 4; sprite = 'square'; {blend}; [camera]; projection = 'clip'"
        ));
        for (scene, is_tinted) in [(scene, false), (plain, true)] {
            let mut simulation = gpu.empty(&scene, Mode::Compute);
            for (x, color) in [(-0.5, vec4(0.0, 1.0, 0.0, 1.0)), (0.5, vec4(0.0, 0.0, 1.0, 1.0))] {
                let id = simulation.spawn(Spawn::at(Vec3::X * x)).unwrap();
                let mut own = simulation.instance(id).unwrap();
                if is_tinted { own.set_tint(color) } else { own.set_parameter("tint", color) }
                    .unwrap();
            }
            seek(&mut simulation, 1.0);
            for renderer in [motes::Renderer::Auto, motes::Renderer::Quads, motes::Renderer::Splat]
            {
                let mut canvas = Canvas::new(&gpu.device, [32, 32]).unwrap();
                canvas.view().set_renderer(renderer);
                let picture = canvas.picture(&simulation).unwrap();
                assert_eq!(
                    [8, 24].map(|x| pixel(&picture, x, 16)),
                    [[0, 255, 0], [0, 0, 255]],
                    "{blend} {renderer:?}"
                );
            }
        }
    }
}

#[test]
fn a_wrong_name_kind_or_value_is_refused_with_the_right_ones() {
    let scene = steered("rate = 9; life = 1; size = { parameter = 'power' }");
    let mut simulation = Gpu::new().start(&scene, Mode::Compute);
    let mut first = simulation.first().unwrap();
    let all = "`power` (a number), `way` (a vector), `tint` (a colour)";
    for text in
        [refusal(first.set_parameter("powr", 1)), refusal(first.set_parameter("power", Vec3::X))]
    {
        assert!(text.contains(all), "{text}");
    }
    assert!(refusal(first.set_parameter("power", -1)).contains("size"));
    assert!(refusal(first.set_parameter("power", f64::NAN)).contains("power"));
    assert_eq!(first.parameter("power").unwrap(), 1.into());

    let sized = steered("rate = 9; life = 1; trail = { length = { parameter = 'power' } }");
    let mut simulation = Gpu::new().start(&sized, Mode::Compute);
    assert!(
        refusal(simulation.first().unwrap().set_parameter("power", 2)).contains("sizes a pool")
    );

    for (keys, advice) in [
        ("size = { parameter = 'powr' }", "did you mean `power`"),
        ("size = { parameter = 'way' }", all),
        ("size = { parameter = 'power', time = 2 }", "`times`"),
        ("capacity = { parameter = 'power' }", "whole number"),
    ] {
        let source =
            format!("[[emitter]]; rate = 9; life = 1; {keys}; {PARAMETERS}").replace("; ", "\n");
        let Err(Error::Input(error)) = Scene::parse(&source) else { panic!("{keys} passed") };
        assert!(error.line() == Some(4) && error.cure().contains(advice), "{keys}: {error}");
    }
}

#[test]
fn drivers_from_code_are_those_of_the_file() {
    let sparks = Emitter::stream("", 0.0).drivers([Driver::new("rate", "power").times(200)]);
    let scene = Scene::new([sparks]).parameter("power", 1.5);
    let written =
        emitter("rate = { parameter = 'power', times = 200 }; life = 1; [parameters]; power = 1.5");
    let gpu = Gpu::new();
    let [found, expected] =
        [scene, written].map(|own| particles_at(&mut gpu.start(&own, Mode::Compute), 0.5));
    assert_eq!(found.len(), 151);
    assert_same(&found, &expected);
}

#[test]
fn a_shade_gets_a_colour_in_linear_light() {
    let mut scene = steered(
        "count = 1; life = 2; size = 40; sprite = 'square'; shade = 'fn shade(f: Fragment) -> vec4f {return parameters.tint;}'",
    );
    scene.set_parameter("tint", vec4(1.0, 0.5, 0.25, 1.0)).unwrap();
    let picture = Gpu::new().picture_at(&scene, Mode::Compute, 1.0, [64, 64]);
    assert_color(pixel(&picture, 32, 32), [1.0, 0.5, 0.25]);
}

#[test]
fn wgsl_that_misreads_a_parameter_is_told_the_cause() {
    for (name, result, cause) in [
        ("power", "parameters.power", "not of the type that `force` returns"),
        ("my-power", "vec3(parameters.my-power)", "rename it"),
        ("target", "vec3(parameters.target)", "rename it"),
    ] {
        let code = format!("fn force(p: Probe) -> vec3f {{ return {result}; }}");
        let text = format!(
            "[parameters]\n{name} = 1\n[[emitter]]\nlife = 1\n[[field]]\nkind = 'wgsl'\ncode = '{code}'"
        );
        let error = refusal(Scene::parse(&text));
        assert!(error.contains(cause), "{error}");
    }
}
