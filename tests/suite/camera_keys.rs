//! Cameras that move by keys.

use motes::glam::Vec3;
use motes::scene::{CameraKeys, Key};
use motes::{Error, Mode, Scene, Time};

use crate::support::*;

const DOT: &str = "[[emitter]]\ncount = 1\nlife = 99\nsprite = 'square'";

fn parse(camera: &str) -> motes::Result<Scene> {
    Scene::parse(&format!("[camera]\n{}\n{DOT}", camera.replace("; ", "\n")))
}

fn keys(name: &str, from: &str, to: &str) -> String {
    format!("{name} = [{{ time = 0, value = {from} }}, {{ time = 2, value = {to} }}]")
}

fn at(scene: &Scene, seconds: f64) -> motes::scene::Camera {
    scene.camera_at(Time::from_seconds(seconds))
}

#[test]
fn keys_are_linear_and_hold_their_ends() {
    let scene = parse(&format!(
        "eye = [{{ time = -1, value = [0, 0, 1] }}, {{ time = 1, value = [4, 0, 1] }}, {{ time = 2, value = [4, 6, 1] }}]; \
         target = [1, 2, -3]; {}; {}",
        keys("fov", "80", "40"),
        keys("height", "1", "3")
    ))
    .unwrap();
    assert_eq!(scene.camera, at(&scene, 0.0));
    for (seconds, [x, y], fov, height) in [
        (-9.0, [0.0, 0.0], 80.0, 1.0),
        (0.0, [2.0, 0.0], 80.0, 1.0),
        (1.0, [4.0, 0.0], 60.0, 2.0),
        (1.5, [4.0, 3.0], 50.0, 2.5),
        (1e6, [4.0, 6.0], 40.0, 3.0),
    ] {
        let camera = at(&scene, seconds);
        assert_eq!((camera.eye, camera.fov, camera.height), (Vec3::new(x, y, 1.0), fov, height));
        assert_eq!(camera.target, Vec3::new(1.0, 2.0, -3.0));
    }
}

#[test]
fn a_key_eases_the_way_to_the_next() {
    for (ease, share) in [("linear", 0.25), ("in", 0.0625), ("out", 0.4375), ("in-out", 0.15625)] {
        let scene = parse(&keys("fov", &format!("20, ease = '{ease}'"), "84")).unwrap();
        assert_eq!(at(&scene, 0.5).fov, 20.0 + 64.0 * share, "{ease}");
    }
}

#[test]
fn the_time_wraps_by_the_loop() {
    let mut scene = parse(&keys("fov", "20", "40")).unwrap();
    scene.loop_period = Some(1.6);
    for (seconds, fov) in [(0.5, 25.0), (4.8, 20.0), (1_600_000.5, 25.0), (-0.1, 35.0)] {
        assert_eq!(at(&scene, seconds).fov, fov, "{seconds}");
    }
}

#[test]
fn pictures_follow_the_keys() {
    let (eye, target) =
        (keys("eye", "[0, 0, 1]", "[1, 0, 1]"), keys("target", "[0, 0, 0]", "[1, 0, 0]"));
    let height = keys("height", "4", "2");
    let scene = parse(&format!("projection = 'orthographic'; {eye}; {target}; {height}")).unwrap();
    let gpu = Gpu::new();
    for (seconds, column) in [(0.0, 30), (1.0, 20), (2.0, 0)] {
        let picture = gpu.picture_at(&scene, Mode::Compute, seconds, [60, 60]);
        assert_eq!([0, 3].map(|beside| pixel(&picture, column + beside, 30)[0]), [255, 0]);
    }
}

#[test]
fn an_eye_on_its_target_or_along_up_still_draws() {
    let gpu = Gpu::new();
    let far = format!("{}; target = [1e8, 0, 1e8]", keys("eye", "[0, 0, 0]", "[2e8, 0, 2e8]"));
    for (camera, seconds, forward, up) in [
        (keys("eye", "[1, 0, 0]", "[-1, 0, 0]"), 1.0, Vec3::NEG_X, Vec3::Y),
        (keys("eye", "[0, 0, 1]", "[0, 1, 0]"), 3.0, Vec3::NEG_Y, Vec3::NEG_Z),
        (keys("eye", "[1, -1, 0]", "[-1, -1, 0]"), 1.0, Vec3::Y, Vec3::X),
        (far, 1.0, Vec3::new(1.0, 0.0, 1.0).normalize(), Vec3::Y),
    ] {
        let scene = parse(&camera).unwrap();
        let camera = at(&scene, seconds);
        assert_at((camera.target - camera.eye).normalize(), forward);
        assert_at(camera.up, up);
        // A view refuses matrices that are not finite.
        gpu.picture_at(&scene, Mode::ClosedForm, seconds, [8, 8]);
    }
}

#[test]
fn bad_keys_name_their_line() {
    for (camera, problem) in [
        (keys("fov", "60", "180"), "`fov` cannot be 180"),
        (keys("height", "2", "0"), "`height` cannot be 0"),
        (keys("eye", "[0, 0, 1]", "[0, nan, 1]"), "`eye` cannot be NaN"),
        (keys("eye", "[0, 0, 1]", "3"), "three numbers"),
        (keys("eye", "[0, 0, 0]", "[0, 0, 1]"), "the same point"),
        (keys("fov", "60, ease = 'fast'", "9"), "`fov.ease` cannot be"),
        (keys("fov", "60", "9").replace("time = 2", "time = 0"), "do not rise"),
        (keys("fov", "60", "9").replace("time = 2", "time = inf"), "cannot be inf"),
        ("target = [{ value = [0, 0, 0] }]".into(), "`time` is missing"),
        ("fov = []".into(), "needs a number"),
    ] {
        let Err(Error::Input(error)) = parse(&format!("near = 1; {camera}")) else {
            panic!("{camera} was read");
        };
        assert!(error.problem().contains(problem) && error.line() == Some(3), "{error}");
    }
    let backwards = CameraKeys::default().eye([Key::new(1.0, Vec3::Z), Key::new(0.0, Vec3::X)]);
    assert!(parse("").unwrap().camera_keys(backwards).validate().is_err());
}
