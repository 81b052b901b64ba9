//! Reading scene files, and what is said about bad ones.

use std::path::Path;

use motes::glam::{Vec3, Vec4};
use motes::scene::{Births, Blend, Emitter, Order};
use motes::{Error, InputError, Mode, Scene};
use proptest::prelude::*;

use crate::support::*;

fn error(outcome: motes::Result<Scene>) -> InputError {
    match outcome {
        Err(Error::Input(error)) => error,
        other => panic!("{other:?}"),
    }
}

fn load(folder: &Path, scene: &[u8], points: &[u8]) -> motes::Result<Scene> {
    std::fs::write(folder.join("scene.toml"), scene).unwrap();
    std::fs::write(folder.join("points.csv"), points).unwrap();
    Scene::load(folder.join("scene.toml"))
}

#[test]
fn the_defaults_are_the_documented_ones() {
    let scene = emitter("life = 3.2");
    let (camera, emitter) = (scene.camera, &scene.emitters[0]);
    assert_eq!(
        (scene.seed, scene.tick_rate, scene.gravity, scene.background),
        (0, 60, Vec3::ZERO, Vec3::ZERO)
    );
    assert_eq!((camera.eye, camera.target, camera.up), (Vec3::Z, Vec3::ZERO, Vec3::Y));
    assert_eq!((camera.fov, camera.near, camera.far), (85.0, 0.1, 20.0));
    assert_eq!(
        (emitter.size, emitter.fade, emitter.color),
        (4.0.into(), 0.0.into(), Vec4::ONE.into())
    );
    assert_eq!(
        (&emitter.births, emitter.blend, emitter.order),
        (&Births::Host, Blend::Alpha, Order::Birth)
    );
}

#[test]
fn a_fault_names_its_line_and_its_cure() {
    let faults = [
        ("life = 1\nvelocty = [0, 1, 0]", 3, "unknown key `velocty`", "`velocity`"),
        ("life = -1", 2, "`life` cannot be -1", "from 0"),
        ("life = 1\nsize = nan", 3, "`size` cannot be NaN", "from 0"),
        ("life = 1\nforce = [0, inf, 0]", 3, "`force` cannot be inf", "between"),
        ("life = 1\nforce = [0, 1]", 3, "three numbers", "[0, 1, 0]"),
        ("life = '2'", 2, "needs a number", "1.5"),
        ("count = 3", 1, "`life` is missing", "life = 2"),
        ("life = { min = 2, max = 1 }", 2, "`min` above its `max`", "swap"),
        ("life = { min = 2 }", 2, "`max` is missing", "max = "),
        ("life = 1\ncount = 1.5", 3, "whole number", "100"),
        ("life = 1\ncount = 1\nrate = 5", 4, "both `count` and `rate`", "keep one"),
        ("life = 1\nevery = 1", 3, "no `count`", "add a `count`"),
        ("life = 1\ncount = 1\nevery = 0", 4, "`every` cannot be 0", "above 0"),
        ("life = 100\nrate = 1e9", 3, "in one life", "lower `rate`"),
        ("life = 1\nrate = 1\nreplay = true", 4, "needs bursts", "`count`"),
        ("life = 1\ncolor = [255, 128, 0]", 3, "`color` cannot be 255", "divide"),
        ("life = 1\nblend = 'ad'", 3, "cannot be \"ad\"", "`add`"),
        ("life = 1\nsprite = 'disk'", 3, "no file `disk`", "`disc`"),
        ("life = 1\nname = 'a'\n[[emitter]]\nlife = 1\nname = 'a'", 6, "two emitters", "rename"),
        ("life = 1\n[camera]\neye = [0, 5, 0]", 3, "`up`", "[0, 0, -1]"),
        ("life = 1\n[camera]\nprojection = 'orthographic'", 3, "`height` is missing", "height = 2"),
        ("life = 1\n[wrld]", 3, "unknown key `wrld`", "`world`"),
        ("life = 1\nlife = 2", 3, "duplicate key", "TOML"),
    ];
    for (keys, line, problem, cure) in faults {
        let error = error(Scene::parse(&format!("[[emitter]]\n{keys}")));
        assert!(
            error.line() == Some(line)
                && error.problem().contains(problem)
                && error.cure().contains(cure),
            "{keys}\n{error}"
        );
    }
    assert!(error(Scene::parse("format = 2\nnovelty = 1")).cure().contains("update Motes"));
    assert!(error(Scene::parse("[emitter]\nlife = 1")).cure().contains("[[emitter]]"));
    assert!(error(Scene::parse("")).problem().contains("no emitter"));
}

#[test]
fn a_scene_from_code_obeys_the_same_rules() {
    let mut scene = Scene::default();
    scene.emitters.push(Emitter::new("sparks", Births::Rate(f64::NAN)));
    assert!(scene.validate().unwrap_err().to_string().contains("emitter 0: `rate` cannot be NaN"));
}

#[test]
fn a_bad_points_file_names_itself_and_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let faults = [
        ("x,y,z\r\n1,2,3\r\n\r\n1,two,3", 4, "`y` is `two`"),
        ("x,y,z,life\n1,2,3,-1", 2, "`life` cannot be -1"),
        ("x,y,z\n1,2", 2, "`z` is empty"),
        ("x,y,z\n1,2,3,4", 2, "column 4"),
        ("x,y\n1,2", 1, "no column `z`"),
        ("x,y,z,lfe\n1,2,3,4", 1, "`lfe`"),
    ];
    for (csv, line, problem) in faults {
        let error = error(load(
            folder.path(),
            b"[[emitter]]\npoints = 'points.csv'\nlife = 1",
            csv.as_bytes(),
        ));
        assert!(
            error.file().unwrap().ends_with("points.csv")
                && error.line() == Some(line)
                && error.problem().contains(problem),
            "{error}"
        );
    }
}

#[test]
fn files_as_editors_save_them_read_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let clean = load(
        folder.path(),
        b"[[emitter]]\npoints = 'points.csv'\nlife = 1.0\ncolor = [1, 0, 0.2, 1]\nblend = 'add'",
        b"x,y,z\n1.5,2,3\n",
    )
    .unwrap();
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let scene = "\u{feff}[[emitter]]\r\npoints = '.\\points.csv'\r\nlife = 1\r\ncolor = '#FF0033'\r\nblend = 'Add'\r\n";
    for csv in ["\u{feff}Z;\"X\";Y\r\n\r\n3;1,5;2\r\n;;\r\n", "\u{feff}x\ty\tz\n 1.5\t2\t3"] {
        assert_eq!(load(folder.path(), scene.as_bytes(), csv.as_bytes()).unwrap(), clean);
        assert_eq!(load(folder.path(), &utf16(scene), &utf16(csv)).unwrap(), clean);
    }
}

#[test]
fn a_row_is_an_id_and_missing_columns_take_the_emitters_values() {
    let scene = points(
        "x,y,z,birth,vy\n1,0,0,0.5,2\n2,0,0,0,4",
        "life = 2; velocity = [1, 9, 0]; size = 7",
    );
    let particles = particles_at(&mut Gpu::new().start(&scene, Mode::Compute), 1.0);
    assert_eq!((ids(&particles), particles[0].size), (vec![0, 1], 7.0));
    assert!(particles[0].position.abs_diff_eq(Vec3::new(1.5, 1.0, 0.0), 1e-5));
    assert!(particles[1].position.abs_diff_eq(Vec3::new(3.0, 4.0, 0.0), 1e-5));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn extreme_values_give_a_scene_or_a_located_error(
        preset in prop::sample::select(CLASSICS),
        edits in prop::collection::vec((
            prop::sample::select(&["every", "count", "rate", "life", "start", "stop", "capacity", "fade", "size"][..]),
            prop::sample::select(&["0", "-0.0", "1", "1e-9", "1.2345678901234567e-9", "1e-300", "1e9", "-1e9", "999999999.9999999", "9223372036854775807", "nan", "'é'", "[]"][..]),
        ), 1..4),
    ) {
        let mut source = preset.source().to_owned();
        for (key, value) in edits {
            let others: Vec<&str> = source.lines().filter(|line| !line.starts_with(&format!("{key} ="))).collect();
            source = format!("{}\n{key} = {value}", others.join("\n"));
        }
        match Scene::parse(&source) {
            Ok(scene) => {
                prop_assert!(scene.peak().alive <= 1_000_000_000);
                prop_assert!(scene.with_particles(1000).map_or(true, |scaled| scaled.validate().is_ok()));
            }
            outcome => prop_assert!(error(outcome).line().is_some()),
        }
    }
}
