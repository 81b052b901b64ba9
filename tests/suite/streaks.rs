//! Stretched sprites and trails follow the motion that shows.

use motes::glam::Vec3;
use motes::scene::{Projection, Sprite};
use motes::{Mode, Picture, Scene};

use crate::support::*;

/// A world unit is a pixel of a picture of 64x64.
fn flat(mut scene: Scene) -> Scene {
    (scene.camera.projection, scene.camera.height) = (Projection::Orthographic, 64.0);
    scene
}

/// The first and the last column and row that have light.
fn lit_box(picture: &Picture) -> [[u32; 2]; 2] {
    let [width, height] = picture.size;
    let lit = (0..width * height)
        .map(|at| [at % width, at / width])
        .filter(|&[x, y]| pixel(picture, x, y)[0] > 9);
    [0, 1].map(|axis| {
        let places = lit.clone().map(|place| place[axis]);
        [places.clone().min().unwrap(), places.max().unwrap()]
    })
}

#[test]
fn a_streak_toward_the_camera_lights_only_where_its_path_projects() {
    let scene = emitter(
        "count = 1; life = 1; position = [0.2, -0.2, 0.7]; velocity = [0, 0, 10]; stretch = 0.2; size = 1; sprite = 'square'",
    );
    let [[left, right], [top, bottom]] =
        lit_box(&Gpu::new().picture_at(&scene, Mode::Compute, 0.0, [200, 200]));
    // Its far end is 1.3 from the eye, and the sprite is 3 pixels wide.
    let far_end = 100.0 + 100.0 * 0.2 / 1.3 / 42.5_f32.to_radians().tan();
    assert_near(left as f32, far_end, 3.5);
    assert_near(top as f32, far_end, 3.5);
    assert_eq!([right, bottom], [199; 2]);
}

#[test]
fn an_aligned_sprite_keeps_its_direction_while_it_stands_still() {
    let gpu = Gpu::new();
    let carried = "speed = 0; space = 'local'; path = [{ time = 0, value = [0, 0, 0] }, { time = 1, value = [0, 1, 0] }]";
    let floor =
        "force = [0, 0, -9]; [[collider]]; kind = 'plane'; normal = [0, 0, 1]; friction = 1";
    for (keys, modes) in [
        ("drag = 8", &MODES[..]),
        ("drag = 1e5", &MODES),
        ("hold = 99", &MODES),
        (floor, &MODES[..1]),
        (carried, &MODES),
    ] {
        let mut scene = flat(emitter(&format!(
            "count = 1; life = 99; size = 30; velocity = [0, 2, 0]; stretch = 0.01; {keys}"
        )));
        let bar = (0..81).flat_map(|at| [255, 255, 255, 255 * u8::from(at / 9 == 4)]);
        scene.emitters[0].sprite = Sprite::from_rgba([9, 9], bar.collect()).unwrap();
        for &mode in modes {
            let mut simulation = gpu.start(&scene, mode);
            for time in [2.0, 30.0] {
                seek(&mut simulation, time);
                let [[left, right], [top, bottom]] = lit_box(&gpu.picture(&simulation, [64, 64]));
                assert!(right - left < 8 && bottom - top > 28, "{keys} in {mode:?} at {time}");
            }
            assert_eq!(simulation.particles().unwrap()[0].velocity, Vec3::ZERO, "{keys}");
        }
    }
}

#[test]
fn a_path_that_carries_particles_is_their_velocity_their_trail_and_their_streak() {
    let gpu = Gpu::new();
    let carried = "count = 1; life = 9; size = 2; sprite = 'square'; space = 'local'; \
        path = [{ time = 0, value = [-20, 0, 0] }, { time = 2, value = [20, 0, 0] }]";
    in_both_modes(&emitter(carried), |simulation| {
        assert_at(lone(simulation, 1.0).velocity, 20.0 * Vec3::X)
    });
    for (keys, [first, last]) in
        [("trail = { length = 0.5 }", [22.0, 32.0]), ("stretch = 0.5", [26.0, 37.0])]
    {
        let scene = flat(emitter(&format!("{carried}; {keys}")));
        let [[left, right], _] = lit_box(&gpu.picture_at(&scene, Mode::Compute, 1.0, [64, 64]));
        // A trail narrows and fades toward its end.
        assert_near(left as f32, first, 2.0);
        assert_near(right as f32, last, 0.0);
    }
}

#[test]
fn a_trail_that_passes_the_camera_widens_toward_it_without_a_break() {
    let keys = "count = 1; life = 5; position = [0.1, 0, 2]; velocity = [0, 0, -3]; trail = { length = 0.9 }; \
        size = 0.03; size_unit = 'world'; sprite = 'square'";
    let picture = Gpu::new().picture_at(&emitter(keys), Mode::Compute, 0.6, [256, 256]);
    // Its width and its distance from the middle both go with 1 / w: as 0.03 to 0.1, less its narrowing.
    for x in 160..256 {
        let width = (0..256).filter(|&y| pixel(&picture, x, y)[0] > 30).count() as f32;
        let full = 0.3 * (x - 128) as f32;
        assert!(width > 0.6 * full && width < full + 2.0, "{width} at {x}");
    }
}
