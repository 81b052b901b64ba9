//! `verify` passes what is right, and fails what is wrong or was never compared. The mistakes that
//! are planted in shaders are in `src/verify/tests.rs`.

use motes::glam::Vec3;
use motes::verify::Settings;
use motes::{Integrator, Options, Scene, Simulation, Time};
use proptest::prelude::*;

use crate::random_scenes::{FILES, cases, valid_source};
use crate::support::*;

fn euler() -> Settings {
    Settings::default().options(Options::default().integrator(Integrator::Euler))
}

#[test]
fn euler_fails_in_short_lives_far_away_and_without_a_closed_form() {
    let (gpu, falling) = (Gpu::new(), "rate = 50; life = 1; force = [0, -9.8, 0]");
    let user =
        "[[field]]; kind = 'wgsl'; code = 'fn force(p: Probe) -> vec3f { return vec3(1e-3);}'";
    let brief_child = "name = 'a'; count = 1; life = 9; [[emitter]]; parent = 'a'; count = 9; life = 0.03; force = [0, -9.8, 0]";
    for keys in [
        "count = 100; every = 1; life = 0.05; force = [0, -9.8, 0]",
        "rate = 50; life = 1; force = [0, -0.5, 0]; position = [100000, 0, 0]",
        &format!("{falling}; position = [100000, 0, 0]; [[field]]; kind = 'radial'"),
        &format!("{falling}; [[field]]; kind = 'noise'; strength = 0.001"),
        &format!("{falling}; trail = {{ length = 0.2 }}"),
        &format!("{falling}; {user}"),
        brief_child,
    ] {
        let [exact, euler] =
            [Settings::default(), euler()].map(|settings| gpu.verify(&emitter(keys), settings));
        // The scene's own particles must show it, and not the control alone.
        assert!(
            exact.passed() && euler.control_strays && euler.failures().len() > 1,
            "{keys}\n{exact:?}\n{euler:?}"
        );
    }
}

#[test]
fn a_run_that_compares_nothing_fails() {
    let (gpu, late) = (Gpu::new(), Time::from_seconds(5.0));
    for (keys, settings) in [
        ("count = 9; life = 1; mute = true", Settings::default()),
        ("count = 9; life = 0", Settings::default()),
        ("life = 1", Settings::default()),
        ("count = 9; life = 1", Settings::default().between(late, Some(late))),
    ] {
        let failures = gpu.verify(&emitter(keys), settings).failures();
        assert!(
            failures.len() == 1 && failures[0].contains("nothing was compared"),
            "{keys}: {failures:?}"
        );
    }
}

#[test]
fn rounding_fails_no_scene() {
    let (gpu, spray) = (
        Gpu::new(),
        "rate = 100; life = 2; velocity = { min = [-0.3, -0.3, 0], max = [0.3, 0.3, 0] }",
    );
    let steep = "opacity_over_life = [{ time = 0.9, value = 1 }, { time = 0.905, value = 0 }]";
    for source in [
        "[[emitter]]; rate = 100; life = 30; velocity = { min = [-0.03, -0.03, 0], max = [0.03, 0.03, 0] }".into(),
        format!("[camera]; eye = [100, 0, 1]; target = [100, 0, 0]; [[emitter]]; {spray}; position = [100, 0, 0]"),
        format!("tick_rate = 10000; [[emitter]]; {spray}").replace("life = 2", "life = 0.5"),
        format!("[[emitter]]; {spray}; {steep}"),
    ] {
        let scene = Scene::parse(&source.replace("; ", "\n")).unwrap();
        let report = motes::verify::verify(&gpu.device, &gpu.queue, &scene, Settings::default(), |_| ()).unwrap();
        assert!(report.passed() && report.pictures.lit() > 0, "{source}: {report:?}");
    }
}

#[test]
fn colliders_that_share_a_surface_fail_no_scene() {
    let poured = "rate = 300; life = 1.5; position = [0, 0.3, 0]; force = [0, -9.8, 0]; \
                  velocity = { min = [-1, 0, -1], max = [1, 0, 1] }";
    let table = "[[collider]]; kind = 'plane'; center = [0, -0.5, 0]";
    for vessel in [
        "kind = 'cylinder'; radius = 0.4; half_length = 0.5; open = true",
        "kind = 'box'; half_size = [0.4, 0.5, 0.4]",
    ] {
        for order in [[vessel, ""], ["", vessel]] {
            let own = |keys: &str| match keys {
                "" => table.to_owned(),
                _ => format!("[[collider]]; {keys}; hollow = true; restitution = 0.2"),
            };
            let keys = format!("{poured}; {}", order.map(own).join("; "));
            let report = Gpu::new().verify(&emitter(&keys), Settings::default());
            assert!(report.passed() && report.tracking[0].compared > 50, "{keys}: {report:?}");
        }
    }
}

proptest! {
    // Each compiles shaders of its own, which takes seconds on a software driver.
    #![proptest_config(cases(4))]

    #[test]
    fn any_valid_scene_passes_and_fails_with_euler_under_gravity(source in valid_source(0.0, 2)) {
        let scene = Scene::from_memory(&source, FILES).unwrap();
        let mut scene = scene.with_particles(300).unwrap_or(scene);
        let gpu = Gpu::new();
        // Slots and ticks cost time, and hold no new values.
        let bytes = Simulation::bytes_needed(&gpu.device, &scene, Default::default()).unwrap();
        let lives: f64 = scene.emitters.iter().map(|emitter| emitter.life.max).sum();
        prop_assume!(scene.peak().alive > 0 && !scene.is_coupled() && bytes < 2_000_000 && lives * f64::from(scene.tick_rate) < 5e3);
        scene.gravity -= 3.0 * Vec3::Y;
        let exact = gpu.verify(&scene, Settings::default());
        prop_assume!(exact.particles > 0);
        prop_assert!(exact.passed(), "{source}\n{:?}\n{exact:?}", exact.failures());
        let euler = gpu.verify(&scene, euler());
        prop_assert!(!euler.passed(), "{source}\n{euler:?}");
    }
}
