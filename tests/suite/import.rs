//! Particle Designer effects.

use std::f32::consts::PI;
use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use image::{ImageFormat, Rgba, RgbaImage};
use motes::glam::{Vec3, Vec4};
use motes::import::{Effect, Options, YAxis};
use motes::scene::{Births, Blend, Emitter, Sprite, Varied};
use motes::{Error, InputError, Mode, Scene};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::support::*;

/// Ten white particles, ten pixels wide, that live for two seconds.
const PLAIN: &str = "maxParticles=10 particleLifespan=2 duration=-1 startParticleSize=10 finishParticleSize=10 \
    startColorRed=1 startColorGreen=1 startColorBlue=1 startColorAlpha=1 \
    finishColorRed=1 finishColorGreen=1 finishColorBlue=1 finishColorAlpha=1 \
    blendFuncSource=770 blendFuncDestination=1";

/// `PLAIN` with these `key=value` in place of its own.
fn pairs(changes: &str) -> Vec<(&str, &str)> {
    let split = |text| str::split_whitespace(text).map(|pair| pair.split_once('=').unwrap());
    let kept = split(PLAIN).filter(|(key, _)| split(changes).all(|(other, _)| other != *key));
    split(changes).chain(kept).collect()
}

/// The first change is on line 4, and each has a line.
fn plist(changes: &str) -> String {
    let line = |(key, value)| format!("<key>{key}</key><string>{value}</string>\n");
    let lines: String = pairs(changes).into_iter().map(line).collect();
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE plist SYSTEM \"plist.dtd\">\n<plist><dict>\n{lines}</dict></plist>\n"
    )
}

fn binary(changes: &str) -> Vec<u8> {
    let entry = |(key, text): (&str, &str)| {
        (key.to_owned(), text.parse().map_or_else(|_| text.into(), plist::Value::Real))
    };
    let mut bytes = Vec::new();
    plist::Value::Dictionary(pairs(changes).into_iter().map(entry).collect())
        .to_writer_binary(&mut bytes)
        .unwrap();
    bytes
}

fn pex(changes: &str) -> String {
    let line = |(key, value): (&str, &str)| {
        let mut parts = ["Red", "Green", "Blue", "Alpha", "x", "y"].into_iter();
        let (element, attribute) = match key {
            "textureFileName" => ("texture", "name"),
            "textureImageData" => ("texture", "data"),
            _ => parts
                .find_map(|part| Some((key.strip_suffix(part)?, part)))
                .unwrap_or((key, "value")),
        };
        format!("<{element} {}=\"{value}\"/>\n", attribute.to_lowercase())
    };
    let lines: String = pairs(changes).into_iter().map(line).collect();
    format!("<particleEmitterConfig>\n{lines}</particleEmitterConfig>\n")
}

fn import(file: impl AsRef<[u8]>) -> Effect {
    Effect::from_memory(file.as_ref(), &[], &Options::default()).unwrap()
}

fn emitter_of(file: impl AsRef<[u8]>) -> Emitter {
    import(file).scene().emitters[0].clone()
}

fn refusal(file: impl AsRef<[u8]>) -> InputError {
    match Effect::from_memory(file.as_ref(), &[], &Options::default()) {
        Err(Error::Input(error)) => error,
        other => panic!("{other:?}"),
    }
}

fn warns(effect: &Effect, words: &str) -> bool {
    effect.warnings().iter().any(|warning| warning.contains(words))
}

fn texture([width, height]: [u32; 2], format: ImageFormat) -> (Sprite, Vec<u8>) {
    let image =
        RgbaImage::from_fn(width, height, |x, y| Rgba([60 * x as u8, 60 * y as u8, 9, 200]));
    let mut bytes = Vec::new();
    image.write_to(&mut Cursor::new(&mut bytes), format).unwrap();
    (Sprite::from_rgba([width, height], image.into_raw()).unwrap(), bytes)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn embedding(bytes: &[u8]) -> String {
    format!("textureImageData={}", BASE64_STANDARD.encode(bytes))
}

#[test]
fn a_gravity_effect_flies_as_its_keys_say_and_a_pex_is_mirrored() {
    let keys = "angle=30 speed=100 gravityx=8 gravityy=-40 finishParticleSize=30 finishColorGreen=0 sourcePositionx=160";
    let gpu = Gpu::new();
    for (file, up) in [(plist(keys), 1.0), (pex(keys), -1.0)] {
        let oldest = particles_at(&mut gpu.start(import(file).scene(), Mode::Compute), 1.0)[0];
        assert_at(oldest.position, Vec3::new(100.0 * 0.75_f32.sqrt() + 4.0, 30.0 * up, 0.0));
        assert_eq!((oldest.size, oldest.color), (20.0, Vec4::new(1.0, 0.5, 1.0, 1.0)));
    }
}

#[test]
fn a_radius_effect_starts_opposite_its_angle_at_the_larger_radius() {
    let keys =
        "emitterType=1 maxRadius=100 minRadius=20 angle=30 rotatePerSecond=60 speed=500 gravityy=9";
    let gpu = Gpu::new();
    for (file, up) in [(plist(keys), 1.0), (pex(keys), -1.0)] {
        let oldest = particles_at(&mut gpu.start(import(file).scene(), Mode::ClosedForm), 1.0)[0];
        assert_at(oldest.position, Vec3::new(0.0, -60.0 * up, 0.0));
        assert_at(oldest.velocity, Vec3::new(20.0 * PI, 40.0 * up, 0.0));
    }
}

#[test]
fn accelerations_are_radial_and_tangential_with_their_variances() {
    let keys = "maxParticles=800000 speed=100 radialAcceleration=-30 radialAccelVariance=10 \
        tangentialAcceleration=50 tangentialAccelVariance=-20";
    let effect = import(pex(keys));
    let particles = particles_at(&mut Gpu::new().start(effect.scene(), Mode::Compute), 0.01);
    let pulls = particles[..2000].iter().map(|it| (it.velocity - Vec3::X * 100.0) / it.age);
    let [least, most] = [Vec3::min, Vec3::max].map(|pick| pulls.clone().reduce(pick).unwrap());
    assert!(least.abs_diff_eq(Vec3::new(-40.0, -70.0, 0.0), 0.3), "{least}");
    assert!(most.abs_diff_eq(Vec3::new(-20.0, -30.0, 0.0), 0.3), "{most}");
}

#[test]
fn variances_become_ranges_that_are_clamped_where_they_overshoot() {
    let flight = emitter_of(plist(
        "particleLifespanVariance=3 speed=10 speedVariance=-25 angle=90 angleVariance=5 \
        sourcePositionVariancex=-4 sourcePositionVariancey=6 startParticleSizeVariance=12 finishParticleSizeVariance=1 \
        startColorVarianceRed=0.25 finishColorBlue=0.5 finishColorVarianceBlue=0.25 \
        rotationStart=10 rotationStartVariance=5 rotationEnd=90 rotationEndVariance=1",
    ));
    let between = Varied::<f32>::between;
    assert_eq!(flight.life, Varied::between(-1.0, 5.0).clamped());
    assert_eq!((flight.speed, flight.angle), (Some(between(-15.0, 35.0)), between(85.0, 95.0)));
    assert_eq!(
        flight.position,
        Varied::between(Vec3::new(-4.0, -6.0, 0.0), Vec3::new(4.0, 6.0, 0.0))
    );
    assert_eq!(
        [0, 1].map(|key| flight.size_over_life[key].value),
        [between(-2.0, 22.0).clamped(), between(9.0, 11.0)]
    );
    let white = Vec4::ONE;
    assert_eq!(
        [0, 1].map(|key| flight.color_over_life[key].value),
        [
            Varied::between(white.with_x(0.75), white.with_x(1.25)).clamped(),
            Varied::between(white.with_z(0.25), white.with_z(0.75))
        ]
    );
    assert_eq!(
        (flight.rotation, flight.end_rotation),
        (between(-15.0, -5.0), Some(between(-91.0, -89.0)))
    );

    let keys = "emitterType=1 maxRadius=9 maxRadiusVariance=10 minRadius=3 minRadiusVariance=1 angleVariance=7 rotatePerSecondVariance=2";
    let orbit = emitter_of(plist(keys)).orbit.unwrap();
    assert_eq!((orbit.radius, orbit.end_radius), (between(-1.0, 19.0), Some(between(2.0, 4.0))));
    assert_eq!((orbit.angle, orbit.speed), (between(173.0, 187.0), between(-2.0, 2.0)));
}

#[test]
fn an_end_of_minus_one_keeps_the_start_only_in_a_plist() {
    let keys =
        "emitterType=1 maxRadius=9 minRadius=-1 startParticleSizeVariance=2 finishParticleSize=-1";
    let (kept, shrunk) = (emitter_of(plist(keys)), emitter_of(pex(keys)));
    assert_eq!((kept.size, kept.size_over_life.len()), ((8.0..=12.0).into(), 0));
    assert_eq!(shrunk.size_over_life[1].value, 0.0.into());
    assert_eq!([kept, shrunk].map(|it| it.orbit.unwrap().end_radius), [None, Some((-1.0).into())]);
}

#[test]
fn max_particles_limits_the_rate_and_is_no_capacity() {
    let cases = [
        (plist("maxParticles=100"), 50.0, false),
        (pex("maxParticles=100"), 49.5, false),
        (plist("maxParticles=100 emissionRate=20"), 20.0, false),
        (plist("maxParticles=100 emissionRate=900"), 50.0, true),
        // Half live for 4 seconds on average, and the others hold their place for a frame.
        (
            plist("maxParticles=100 particleLifespan=0 particleLifespanVariance=8"),
            100.0 / (2.0 + 1.0 / 120.0),
            true,
        ),
        (
            plist("maxParticles=100 particleLifespan=0 particleLifespanVariance=8 duration=0.01"),
            1e4,
            true,
        ),
    ];
    for (file, expected, is_limited) in cases {
        let effect = import(&file);
        let emitter = &effect.scene().emitters[0];
        let Births::Rate(rate) = emitter.births else { panic!("{file}") };
        assert_near((rate / expected) as f32, 1.0, 1e-4);
        assert!(emitter.capacity.is_none() && effect.scene().peak().alive <= 100, "{file}");
        assert_eq!(warns(&effect, "`maxParticles`"), is_limited, "{file}");
    }
    assert_eq!(emitter_of(plist("duration=1.5")).stop, Some(1.5));
    assert!(warns(&import(plist("particleLifespan=0")), "nothing is seen"));
}

#[test]
fn blends_carry_over_and_one_with_one_ignores_alpha() {
    for (source, destination, blend, alpha, is_exact) in [
        (770, 1, Blend::Add, 0.25, true),
        (1, 1, Blend::Add, 1.0, true),
        (770, 771, Blend::Alpha, 0.25, true),
        (1, 771, Blend::Alpha, 0.25, true),
        (770, 772, Blend::Add, 0.25, false),
        (774, 771, Blend::Alpha, 0.25, false),
    ] {
        let effect = import(plist(&format!(
            "blendFuncSource={source} blendFuncDestination={destination} startColorAlpha=0.25 finishColorAlpha=0.25"
        )));
        let emitter = &effect.scene().emitters[0];
        assert_eq!(
            (emitter.blend, emitter.color.max.w, !warns(&effect, "nearest")),
            (blend, alpha, is_exact)
        );
    }
}

#[test]
fn y_coord_flipped_mirrors_the_motion_unless_it_is_overridden() {
    let gravity =
        |effect: Effect| (effect.scene().gravity.y, warns(&effect, "`motes import --y-axis"));
    let flipped = plist("gravityy=5 yCoordFlipped=-1");
    assert_eq!(gravity(import(&flipped)), (-5.0, true));
    assert_eq!(gravity(import(plist("gravityy=5 yCoordFlipped=1"))), (5.0, false));
    assert_eq!(gravity(import(pex("gravityy=5 yCoordFlipped=1"))), (5.0, true));
    let upright =
        Effect::from_memory(flipped.as_bytes(), &[], &Options::default().y_axis(YAxis::Up));
    assert_eq!(gravity(upright.unwrap()), (5.0, false));
}

#[test]
fn the_camera_frames_the_effect_at_any_size() {
    // A row of squares from 0 to 400 along y, with 20 more at each end.
    let keys = format!(
        "maxParticles=200 angle=90 speed=200 startParticleSize=40 finishParticleSize=40 {}",
        embedding(&texture([1, 1], ImageFormat::Png).1)
    );
    let (gpu, effect) = (Gpu::new(), import(plist(&keys)));
    for [width, height] in [[160, 90], [200, 300]] {
        let picture = gpu.picture_at(effect.scene(), Mode::ClosedForm, 3.0, [width, height]);
        let is_lit = |x, y| pixel(&picture, x, y)[2] > 0;
        let tall = (0..height).filter(|&y| is_lit(width / 2, y)).count() as f32;
        let wide = (0..width).filter(|&x| is_lit(x, height / 2)).count() as f32;
        assert!(
            !is_lit(width / 2, 0) && !is_lit(width / 2, height - 1) && tall > 0.75 * height as f32
        );
        assert_near(wide, tall * 40.0 / 440.0, 2.0);
    }
}

#[test]
fn files_as_people_save_them_give_the_same_scene() {
    let keys = "speed=12.5 angle=90 gravityy=-3 radialAccelVariance=";
    let clean = plist(keys);
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let texts = [
        format!("\u{feff}\r\n{}", clean.replace('\n', "\r\n")),
        clean.replace("string>", "real>").replace("12.5", " 12,50 "),
        clean.replace("speed", "SPEED").replace("Lifespan", "LifeSpan"),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([utf16, binary(keys)]) {
        assert_eq!(import(file).source(), import(&clean).source());
    }
}

#[test]
fn a_files_faults_come_together_and_a_slip_in_a_key_is_named() {
    let error =
        refusal(plist("speed=fast emitterType=2 maxParticles=1,000 angle=1e30 gravityx=NaN"));
    let found: Vec<_> = error
        .faults()
        .map(|fault| (fault.line().unwrap(), fault.problem().split('`').nth(1).unwrap().to_owned()))
        .collect();
    let expected =
        (4..).zip(["speed", "emitterType", "maxParticles", "angle", "gravityx"].map(String::from));
    assert_eq!(found, expected.collect::<Vec<_>>());
    assert_eq!(refusal(pex("speed=1 angle=<")).line(), Some(3));
    assert!(warns(&import(pex("speedVarience=3")), "did you mean `speedVariance`?"));
    for other in ["", "{}", "<svg/>", "<plist><dict><key>frames</key><dict/></dict></plist>"] {
        assert!(refusal(other).problem().contains("not a Particle Designer effect"), "{other}");
    }
}

#[test]
fn embedded_textures_are_told_by_their_bytes() {
    for format in [ImageFormat::Png, ImageFormat::Tiff] {
        let (sprite, bytes) = texture([4, 2], format);
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
        zlib.write_all(&bytes).unwrap();
        for packed in [gzip(&bytes), zlib.finish().unwrap(), bytes] {
            let effect = import(plist(&format!("textureFileName=a.jpg {}", embedding(&packed))));
            assert_eq!((&effect.scene().emitters[0].sprite, effect.warnings()), (&sprite, &[][..]));
        }
    }
    let damaged = embedding(&gzip(&texture([4, 4], ImageFormat::Png).1)[..30]);
    let effect = import(plist(&damaged));
    assert!(warns(&effect, "damaged") && effect.sprite().is_none());
    assert_eq!(effect.scene().emitters[0].sprite, Sprite::puff());
}

#[test]
fn a_pex_keeps_the_shape_of_its_texture() {
    let effect = import(pex(&embedding(&texture([2, 4], ImageFormat::Png).1)));
    let sprite = image::load_from_memory(effect.sprite().unwrap().1).unwrap().into_rgba8();
    assert_eq!([0, 1, 2, 3].map(|x| sprite[(x, 3)][3]), [0, 200, 200, 0]);
    assert_eq!(effect.scene().emitters[0].size, 20.0.into());
}

#[test]
fn a_named_texture_comes_first_and_is_sought_only_beside_the_effect() {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("effects");
    let [(named, named_png), (embedded, embedded_png)] =
        [2, 3].map(|side| texture([side; 2], ImageFormat::Png));
    std::fs::create_dir(&inner).unwrap();
    std::fs::write(folder.path().join("far.png"), &named_png).unwrap();
    std::fs::write(inner.join("Near.PNG"), &named_png).unwrap();
    for (name, expected) in [
        ("near.png", &named),
        ("C:\\art\\Near.PNG", &named),
        ("../far.png", &embedded),
        ("..", &embedded),
    ] {
        let path = inner.join("a.plist");
        std::fs::write(
            &path,
            plist(&format!("textureFileName={name} {}", embedding(&embedded_png))),
        )
        .unwrap();
        let effect = Effect::load(path, &Options::default()).unwrap();
        assert_eq!(&effect.scene().emitters[0].sprite, expected, "{name}");
        assert_eq!(effect.sprite().unwrap().0, "sprite.png");
    }
}

#[test]
fn names_stay_in_their_strings_and_comments() {
    let name = "a\"'''\n[[emitter]]\u{7f}.png";
    let keys =
        format!("x&#10;seed&#61;7&#13;=1 {}", embedding(&texture([2, 2], ImageFormat::Png).1));
    let effect =
        Effect::from_memory(plist(&keys).as_bytes(), &[], &Options::default().sprite_name(name))
            .unwrap();
    assert_eq!(
        (effect.scene().emitters.len(), effect.scene().seed, effect.sprite().unwrap().0),
        (1, 0, name)
    );
    let missing = import(plist("textureFileName=a&#10;seed&#61;7&#10;#"));
    assert!(missing.scene().seed == 0 && warns(&missing, "neither beside"));
}

/// A binary plist of `levels` arrays, each of which holds the next one `width` times.
fn shared_arrays(levels: u8, width: u8) -> Vec<u8> {
    let (mut bytes, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for level in 0..=levels {
        offsets.extend((bytes.len() as u16).to_be_bytes());
        let width = if level == levels { 0 } else { width };
        bytes.push(0xa0 | width);
        bytes.extend(vec![level + 1; width.into()]);
    }
    let trailer = [0x0201, u64::from(levels) + 1, 0, bytes.len() as u64].map(u64::to_be_bytes);
    [bytes, offsets, trailer.concat()].concat()
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let attributes: String = (0..20_000).map(|index| format!(" a{index}=''")).collect();
    let cases = [
        (vec![b' '; 17 << 20], "larger than 16 MiB"),
        (shared_arrays(14, 14), "more than 10000 values"),
        (shared_arrays(200, 1), "nests more than 16"),
        (("<a>".repeat(9000) + &"</a>".repeat(9000)).into_bytes(), "nests more than 16"),
        (format!("<a>{}</a>", "<b/>".repeat(100_000)).into_bytes(), "more than 10000 values"),
        (format!("<a{attributes}/>").into_bytes(), "more than 10000 values"),
        (b"<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".into(), "entities"),
    ];
    for (file, words) in cases {
        let error = refusal(file);
        assert!(error.problem().contains(words), "{error}");
    }
    let inflating = plist(&embedding(&gzip(&vec![0; 65 << 20])));
    assert!(refusal(inflating).problem().contains("more than 64 MiB"));
}

#[test]
fn a_texture_past_the_limits_of_an_image_is_refused() {
    let mut png = Vec::new();
    RgbaImage::new(16_385, 1).write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
    for keys in [embedding(&png), "textureFileName=wide.png".into()] {
        let outcome = Effect::from_memory(
            plist(&keys).as_bytes(),
            &[("wide.png", &png)],
            &Options::default(),
        );
        let error = crate::points_files::input_error(outcome);
        assert!(error.line() == Some(4) && error.problem().contains("16385x1"), "{error}");
    }
}

#[test]
fn what_no_scene_takes_is_refused_at_the_effects_key() {
    for (keys, key) in [
        ("particleLifespan=999999 speed=9999", "`particleLifespan`"),
        ("particleLifespanVariance=999999", "`particleLifespanVariance`"),
        ("maxParticles=1e7 particleLifespan=0.00001 duration=0.001", "`maxParticles`"),
    ] {
        let error = refusal(plist(keys));
        assert!(error.line() == Some(4) && error.problem().starts_with(key), "{error}");
    }
}

#[test]
fn a_one_shot_effect_is_pictured_once_it_has_spread() {
    let time = |keys| import(plist(keys)).scene().peak().picture_time.seconds() as f32;
    // A third of a life after the last birth, as for a burst.
    assert_near(time("maxParticles=900 particleLifespan=0.9 duration=0.01"), 0.31, 0.003);
    assert_near(time("maxParticles=900 particleLifespan=0.9 duration=0.6"), 0.6, 0.003);
}

fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[test]
fn mutated_effects_are_imported_or_refused() {
    let keys = format!(
        "speed=9 radialAcceleration=3 {}",
        embedding(&gzip(&texture([3, 2], ImageFormat::Tiff).1))
    );
    let files = [plist(&keys).into_bytes(), pex(&keys).into_bytes(), binary(&keys)];
    let edits = prop::collection::vec(
        (any::<prop::sample::Index>(), 0..3_usize, any::<u8>(), 0..2_usize),
        1..4,
    );
    let outcome = runner(1500).run(&(0..files.len(), edits), |(file, edits)| {
        let mut bytes = files[file].clone();
        for (at, removed, byte, added) in edits {
            let at = at.index(bytes.len() - removed);
            bytes.splice(at..at + removed, vec![if file == 2 { byte } else { byte & 0x7f }; added]);
        }
        match Effect::from_memory(&bytes, &[], &Options::default()) {
            Ok(effect) => prop_assert!(effect.scene().validate().is_ok()),
            Err(error) => prop_assert!(error.to_string().contains("help: ")),
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn odd_numbers_still_make_a_scene() {
    let keys = "maxParticles particleLifespan particleLifespanVariance duration emissionRate speed speedVariance \
        angle gravityy radialAcceleration maxRadius minRadius rotatePerSecond startParticleSize \
        finishParticleSizeVariance startColorAlpha finishColorVarianceRed rotationEnd";
    let keys: Vec<_> = keys.split_whitespace().collect();
    let numbers =
        prop::sample::select(&[0.0, -0.0, 1e-30, 1e-8, 0.002, 1.0, -1.0, 7.3, -90.0, 500.0][..]);
    let outcome = runner(150).run(
        &(prop::collection::vec(numbers, keys.len()), 0..2, any::<bool>()),
        |(mut values, kind, is_pex)| {
            values[0] = f64::abs(values[0]);
            let pairs: Vec<_> =
                keys.iter().zip(values).map(|(key, value)| format!("{key}={value:e}")).collect();
            let changes = format!("emitterType={kind} {}", pairs.join(" "));
            let effect = import(if is_pex { pex(&changes) } else { plist(&changes) });
            prop_assert!(effect.scene().peak().alive <= 502, "{}", effect.source());
            Ok(())
        },
    );
    outcome.unwrap();
}

fn motes(folder: &Path, line: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_motes"));
    let output = command.current_dir(folder).args(line.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_command_writes_what_opening_gives_and_overwrites_only_when_told() {
    let folder = tempfile::tempdir().unwrap();
    let (run, path) = (|line| motes(folder.path(), line), |name| folder.path().join(name));
    let keys = format!(
        "speed=9 blendFuncSource=774 textureFileName=../x.png {}",
        embedding(&texture([2, 2], ImageFormat::Tiff).1)
    );
    std::fs::write(path("a.PLIST"), binary(&keys)).unwrap();
    for line in ["check a.PLIST", "import a.PLIST -o out/b.toml"] {
        let (status, messages) = run(line);
        assert!(
            status == 0 && messages.contains("warning: a.PLIST: `blendFuncSource`"),
            "{messages}"
        );
    }
    let opened = import(binary(&keys));
    assert_eq!(&Scene::load(path("out/b.toml")).unwrap(), opened.scene());
    assert_eq!([path(""), path("out")].map(|folder| folder.read_dir().unwrap().count()), [2, 2]);

    for (kept, other) in [("out/b.toml", "out/b-sprite.png"), ("out/b-sprite.png", "out/b.toml")] {
        std::fs::write(path(kept), "mine").unwrap();
        std::fs::remove_file(path(other)).unwrap();
        let (status, messages) = run("import a.PLIST -o out/b.toml");
        assert!(status == 2 && messages.contains("--force") && !path(other).exists(), "{messages}");
        assert_eq!(std::fs::read(path(kept)).unwrap(), b"mine");
        assert_eq!(run("import a.PLIST -o out/b.toml --force").0, 0);
        assert_eq!(&Scene::load(path("out/b.toml")).unwrap(), opened.scene());
    }
    std::fs::create_dir(path("c.toml")).unwrap();
    assert_eq!(run("import a.PLIST -o c.toml --force").0, 2);
    assert_eq!(path("").read_dir().unwrap().count(), 3);
}
