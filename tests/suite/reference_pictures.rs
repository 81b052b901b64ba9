//! The pictures in `tests/reference` were drawn by the classic shaders as `GL_POINTS`.

use std::path::{Path, PathBuf};

use motes::verify::PictureMatch;
use motes::{Mode, Scene};

use crate::support::{Gpu, MODES};

const PICTURES: [(&str, &str); 6] = [
    ("billow", "2.33"),
    ("cannon", "3.1"),
    ("edges", "1.0"),
    ("explosion", "0.55"),
    ("pulse", "3.05"),
    ("ring", "1.1"),
];

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)
}

/// Draws `name` `delay` seconds late, and leaves the difference among the build's files.
fn compare(gpu: &Gpu, (name, time): (&str, &str), mode: Mode, delay: f64) -> PictureMatch {
    let scene = Scene::load(file(&format!("{name}.toml"))).unwrap();
    let drawn = gpu.picture_at(&scene, mode, time.parse::<f64>().unwrap() + delay, [640, 480]);
    let mut expected = drawn.clone();
    expected.rgba =
        image::open(file(&format!("{name}@{time}.png"))).unwrap().into_rgba8().into_raw();
    let difference =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{mode:?}-{delay:.2}.png"));
    let pixels = motes::verify::difference(&drawn, &expected).rgba;
    image::save_buffer(difference, &pixels, 640, 480, image::ColorType::Rgba8).unwrap();
    let background = scene.background.to_array().map(|channel| (channel * 255.0).round() as u8);
    PictureMatch::new(&drawn.rgba, &expected.rgba, background)
}

#[test]
fn both_modes_match_the_classic_shaders() {
    let gpu = Gpu::new();
    for picture in PICTURES {
        for mode in MODES {
            let found = compare(&gpu, picture, mode, 0.0);
            assert!(
                found.passed() && found.lit() > 100,
                "{picture:?} {mode:?}: {found:?}; see target/tmp"
            );
        }
    }
}

#[test]
fn one_frame_of_delay_does_not_match() {
    let gpu = Gpu::new();
    // The particles of `edges` stand still.
    for picture in PICTURES.into_iter().filter(|(name, _)| *name != "edges") {
        assert!(!compare(&gpu, picture, Mode::Compute, 1.0 / 60.0).passed(), "{picture:?}");
    }
}

#[test]
fn the_measure_has_the_documented_limits() {
    let with = |off: usize, by: u8, others_by: u8| {
        let second = (0..1000)
            .flat_map(|pixel| [100, 100 + if pixel < off { by } else { others_by }, 100, 255]);
        let unlit = [0, 0, 0, 255].repeat(5000);
        let first = [[100, 100, 100, 255].repeat(1000), unlit.clone()].concat();
        PictureMatch::new(&first, &second.chain(unlit).collect::<Vec<_>>(), [0; 3]).passed()
    };
    assert!(with(5, 5, 0) && !with(6, 5, 0) && with(6, 4, 0));
    assert!(with(250, 2, 1) && !with(251, 2, 1));
}
