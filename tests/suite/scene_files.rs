//! Reading scene files, and what is said about bad ones.

use std::path::Path;

use motes::glam::{Vec3, Vec4};
use motes::scene::{Births, Blend, Collider, ColliderKind, Emitter, Order};
use motes::{Error, InputError, Scene};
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
fn a_file_of_each_released_format_opens_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference");
    let scene = Scene::load(folder.join("format-1.toml")).unwrap();
    assert_eq!((scene.emitters.len(), scene.fields.len(), scene.colliders.len()), (8, 7, 4));
    assert_eq!((scene.seed, scene.emitters[0].trail.as_ref().unwrap().segments), (7, 4));
    let additions = Scene::load(folder.join("format-1-additions.toml")).unwrap();
    let glass = ColliderKind::cylinder(Vec3::Z, 2.0, 0.5).open(true);
    assert_eq!(additions.colliders[0], Collider::new(glass).hollow(true));
    assert_eq!(
        (additions.colliders.len(), additions.lights.len(), additions.props.len()),
        (4, 2, 2)
    );
    assert_eq!(additions.emitters[3].ribbon.as_ref().unwrap().tile, 4);

    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let source = read("format-1.toml") + &read("format-1-additions.toml");
    // A loop rules out `stop` and `points`, and the presets have it.
    for (_, entry) in every_key().into_iter().filter(|(_, entry)| entry.name != "loop") {
        let spellings = [format!("{} = ", entry.name), format!("[{}]", entry.name)];
        assert!(spellings.iter().any(|key| source.contains(key)), "add `{}`", entry.name);
    }
}

#[test]
fn a_fault_names_its_line_and_its_cure() {
    let faults = [
        ("life = 1\nvelocty = [0, 1, 0]", 3, "unknown key `velocty`", "`velocity`"),
        (
            "life = 1\n[[collider]]\nkind = 'cylinder'\nradius = 1\nhalf_length = 1\nopen = true",
            7,
            "only a hollow",
            "`hollow = true`",
        ),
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
fn all_of_a_files_faults_come_together_and_none_twice() {
    let source = "\
tick_rate = 0
[camera]
fov = 'wide'
[[emitter]]
name = 'a'
lfe = 1
size = 1,5
color = #ff8800
blend = 'ad'
count = 'ten'
every = 1
stop = -1
gravity = [0, -1, 0]
[[emitter]]
parent = 'b'
count = 1
life = { min = 2, max = 1 }
trail = { length = 1, segments = 0 }
sprite = 'nowhere.png'
[[field]]
kind = 'atractor'
softening = 1
[[collider]]
kind = 'sphere'";
    let found: Vec<InputError> = error(Scene::parse(source)).faults().collect();
    let expected = [
        (1, "`tick_rate` cannot be 0"),
        (3, "`fov` needs a number"),
        (6, "did you mean `life`?"),
        (7, "decimal point"),
        (8, "colour in quotes"),
        (9, "did you mean `add`?"),
        (10, "whole number"),
        (12, "`stop` comes before `start`"),
        (13, "move it under [world]"),
        (15, "no emitter is called \"b\""),
        (17, "`min` above its `max`"),
        (18, "`trail.segments` cannot be 0"),
        (19, "no file `nowhere.png`"),
        (21, "did you mean `attractor`?"),
        (23, "`radius` is missing"),
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (fault, (line, words)) in found.iter().zip(expected) {
        assert!(fault.line() == Some(line) && fault.to_string().contains(words), "{fault}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let keys = |count| {
        (0..count).map(|key| format!("{{ time = {key}e-2, value = 1 }},")).collect::<String>()
    };
    let one = |keys: &str| format!("[[emitter]]\n{keys}\n");
    for (source, words) in [
        (one("life = 1").repeat(1001), "a scene takes 1000"),
        (one("life = 1") + &"[[field]]\nkind = 'radial'\n".repeat(257), "a scene takes 256"),
        (one(&format!("life = 1\nsize_over_life = [{}]", keys(17))), "at most 16"),
        (one("life = 1") + &format!("[camera]\nfov = [{}]", keys(10_001)), "at most 10000"),
        (one("life = 1e-3\nrate = 5e9"), "4e9"),
        (one("life = 166667"), "the limit is 1e7"),
        (one(&format!("life = 1\nname = '{}'", "n".repeat(201))), "200 bytes"),
        (one(&format!("life = {}", "[".repeat(100_000))), "recurs"),
        (one(&format!("life = 1\n{} = 1", ["a"; 100_000].join("."))), "recurs"),
        ("#".repeat((4 << 20) + 1), "larger than 4 MiB"),
        ((0..100_000).map(|key| format!("k{key} = 1\n")).collect(), "more than these 20 faults"),
    ] {
        let message = error(Scene::parse(&source)).to_string();
        assert!(message.contains(words) && message.len() < 10_000, "{words}: {message}");
    }
    Scene::parse(&one("life = 166666").repeat(1000)).unwrap();
    #[cfg(unix)]
    assert!(error(Scene::load("/dev/zero")).problem().contains("larger than 4 MiB"));
}

#[test]
fn paths_and_names_are_found_however_they_are_spelt() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("мои файлы")).unwrap();
    std::fs::write(folder.path().join("мои файлы/e\u{301}.csv"), "x,y,z\n1,2,3").unwrap();
    let scene = |path: &str, name: &str| {
        let source = format!("[[emitter]]\rpoints = {path}\rlife = 1\rname = '{name}'\r");
        load(folder.path(), source.as_bytes(), b"x,y,z\n1,2,3")
    };
    assert_eq!(
        scene(r"'мои файлы\é.csv'", "e\u{301}").unwrap(),
        scene("'points.csv'", "é").unwrap()
    );
    for path in [r#""my\files.csv""#, r#""my\points.csv""#] {
        assert!(error(scene(path, "")).cure().contains("single quotes"));
    }
    assert!(error(scene("'ponts.csv'", "")).cure().contains("did you mean `points.csv`?"));
}

#[test]
fn a_files_text_cannot_steer_the_terminal() {
    let message = error(Scene::parse("[[emitter]]\nlife = 1\n\"\\u001b[2J\" = 1")).to_string();
    assert!(message.contains("unknown key") && !message.contains('\u{1b}'));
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

#[test]
fn a_message_names_the_true_cause() {
    let keyed =
        |value: &str| format!("[{{ time = 0, value = {value} }}, {{ time = 1, value = {value} }}]");
    let emitter = "[[emitter]]\nlife = 1\n";
    for (source, cause) in [
        (format!("{emitter}position = {}", keyed("[0, 0, 0]")), "`path` takes keys"),
        (format!("{emitter}drag = {}", keyed("1")), "`drag` cannot change by keys"),
        (format!("```toml\n{emitter}```"), "Markdown"),
        (format!("{emitter}sprite = '{}'", "k/".repeat(300_000)), "longer than 4096 bytes"),
    ] {
        let error = crate::points_files::input_error(Scene::parse(&source));
        assert!(error.to_string().contains(cause) && error.faults().len() == 1, "{error}");
    }
    let error = crate::points_files::input_error(Scene::parse(&format!(
        "{emitter}[[collider]]\nqqqqqq = 1"
    )));
    let list =
        error.faults().map(|fault| fault.cure().to_owned()).find(|cure| cure.contains("radius"));
    assert_eq!(list.unwrap().matches("radius").count(), 1, "{error}");
}

#[test]
fn a_misspelt_shape_is_the_only_fault_of_bursts_that_take_its_pixels() {
    let source = "[[emitter]]\nlife = 1\nevery = 1\nposition = { shape = 'imag', file = 'a.png', each = true }";
    let found = error(Scene::parse(source));
    assert!(found.faults().len() == 1 && found.cure().contains("`image`"), "{found}");
}
