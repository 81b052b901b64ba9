//! Transparency, linear light, supersampling and motion blur.

use std::time::Duration;

use motes::{Canvas, Mode, Picture, Renderer, Scene, Shot, Simulation, Time};

use super::{shell_with, squares};
use crate::support::{Gpu, assert_near, pixel};

const SIZE: [u32; 2] = [32, 32];

fn set_up(source: &str) -> (Canvas, Simulation) {
    let gpu = Gpu::new();
    let simulation = gpu.start(&Scene::parse(source).unwrap(), Mode::Compute);
    (Canvas::new(&gpu.device, SIZE).unwrap(), simulation)
}

fn shoot((canvas, simulation): &mut (Canvas, Simulation), seconds: f64, shot: Shot) -> Picture {
    canvas.shoot(simulation, Time::from_seconds(seconds), shot).unwrap().wait().unwrap()
}

fn over(rgba: &[u8], behind: f32) -> Vec<u8> {
    let lay = |&[r, g, b, a]: &[u8; 4]| {
        let alpha = f32::from(a) / 255.0;
        [r, g, b].map(|part| (f32::from(part) * alpha + behind * (1.0 - alpha)).round() as u8)
    };
    rgba.as_chunks().0.iter().flat_map(lay).collect()
}

#[test]
fn half_clear_white_over_white_has_no_dark_halo() {
    let white = "count = 1; life = 9; size = 12; color = [1, 1, 1, 0.5]";
    let scene = squares("[world]; background = [1, 1, 1]", &[white]).replace("square", "disc");
    let shell = shell_with(&scene);
    shell.succeed("render s.toml --size 32x32 --time 0 -o opaque.png");
    assert!(image::open(shell.path("opaque.png")).unwrap().as_bytes().iter().all(|&at| at == 255));
    shell.succeed("render s.toml --size 32x32 --time 0 --transparent --supersample 2 -o clear.png");
    let clear = image::open(shell.path("clear.png")).unwrap().into_rgba8();
    assert!(over(&clear, 255.0).iter().all(|&part| part == 255));
    assert_eq!(clear[(0, 0)][3], 0);
    assert_near(clear[(16, 16)][3].into(), 127.5, 0.5);
}

#[test]
fn a_transparent_picture_over_black_is_the_opaque_one() {
    let spread =
        "count = 60; life = 9; size = 3; position = { min = [-8, -8, 0], max = [8, 8, 0] }";
    let smoke = format!("{spread}; color = [0.2, 0.3, 0.6, 0.4]; order = 'none'");
    let fire = format!("{spread}; color = [1, 0.5, 0.1, 0.6]; blend = 'add'");
    for top in ["", "[hdr]; bloom = 0.3; exposure = 1"] {
        let mut studio = set_up(&squares(top, &[&smoke, &fire]));
        for (renderer, side) in [(Renderer::Quads, 1), (Renderer::Splat, 1), (Renderer::Splat, 2)] {
            studio.0.view().set_renderer(renderer);
            let shot = Shot::default().supersample(side);
            let [opaque, clear] =
                [false, true].map(|is| shoot(&mut studio, 0.0, shot.transparent(is)));
            assert!(over(&clear.rgba, 0.0) == over(&opaque.rgba, 0.0), "{top} {renderer:?} {side}");
            assert!(clear.rgba[3] < 64 && clear.rgba.iter().skip(3).step_by(4).any(|&a| a > 200));
            assert!(side > 1 || opaque == studio.0.picture(&studio.1).unwrap());
        }
    }
}

#[test]
fn an_exr_holds_premultiplied_linear_light_above_1() {
    let emitters = [
        "count = 6; life = 9; position = [-8, 0, 0]; color = [1, 0.5, 0, 1]; blend = 'add'",
        "count = 1; life = 9; position = [8, 0, 0]; color = [1, 1, 1, 0.25]",
    ];
    let half = (0.555_f32 / 1.055).powf(2.4);
    let cases = [
        ("", "--transparent", [[6.0, 6.0 * half, 0.0, 0.0], [0.25; 4]]),
        (
            "[hdr]; exposure = 1; bloom = 0; [world]; background = [0, 0, 1]",
            "--supersample 2",
            [[12.0, 12.0 * half, 2.0, 1.0], [0.5, 0.5, 2.0, 1.0]],
        ),
    ];
    for (top, options, expected) in cases {
        let shell = shell_with(&squares(top, &emitters));
        shell.succeed(&format!("render s.toml --size 32x32 --time 0 {options} -o x.exr"));
        let light = image::open(shell.path("x.exr")).unwrap().into_rgba32f();
        let found = [light[(8, 16)].0, light[(24, 16)].0];
        for (&found, &expected) in found.as_flattened().iter().zip(expected.as_flattened()) {
            // Six blends into f16.
            assert_near(found, expected, expected * 6.0 / 1024.0);
        }
    }
}

#[test]
fn supersampling_covers_pixels_by_area_and_keeps_the_one_pixel_minimum() {
    let mut studio = set_up(&squares(
        "",
        &[
            "count = 1; life = 9; size = 2; position = [-7.75, 0, 0]",
            "count = 1; life = 9; size = 0.1; position = [8, 0, 0]",
        ],
    ));
    let picture = shoot(&mut studio, 0.0, Shot::default().supersample(4));
    let row =
        |xs: std::ops::Range<u32>, y| xs.map(|x| pixel(&picture, x, y)[0]).collect::<Vec<_>>();
    assert_eq!(row(6..11, 15), [0, 191, 255, 64, 0]);
    assert_eq!([row(22..26, 15), row(22..26, 16)], [[0, 64, 64, 0]; 2]);
}

#[test]
fn blur_spreads_the_light_along_a_particles_way_or_a_cameras() {
    let shot = Shot::default().motion_blur(Duration::from_millis(500), 8);
    // Half a pixel on at the first instant, and a pixel further at each of the others.
    let dot = "count = 1; life = 9; size = 1; position = [0, 0.5, 0]";
    let pan =
        |z| format!("[{{ time = 0, value = [0, 0, {z}] }}, {{ time = 1, value = [-16, 0, {z}] }}]");
    let panned = format!("height = 32\neye = {}\ntarget = {}", pan(1), pan(0));
    for source in [
        squares("", &[&format!("{dot}; velocity = [16, 0, 0]")]),
        squares("", &[dot]).replace("height = 32", &panned),
    ] {
        let picture = shoot(&mut set_up(&source), 0.0, shot);
        let row: Vec<u8> = (15..25).map(|x| pixel(&picture, x, 15)[0]).collect();
        assert_eq!(row, [0, 32, 32, 32, 32, 32, 32, 32, 32, 0]);
    }
}

#[test]
fn samples_change_neither_bloom_nor_dither_and_blur_goes_round_a_loop() {
    let shot = Shot::default().supersample(2).motion_blur(Duration::from_millis(100), 4);
    let still = "count = 1; life = 9; size = 4; intensity = 8";
    let mut studio = set_up(&squares("[hdr]; bloom = 0.3", &[still]));
    let plain = shoot(&mut studio, 0.0, Shot::default());
    assert!(pixel(&plain, 19, 16)[0] > 0 && shoot(&mut studio, 0.0, shot) == plain);

    let mut studio = set_up(&squares("loop = 1", &["rate = 5; life = 1; velocity = [9, 5, 0]"]));
    let across_the_seam = shoot(&mut studio, 0.95, shot);
    assert!(shoot(&mut studio, 1.95, shot) == across_the_seam);
    assert!(shoot(&mut studio, 0.95, Shot::default()) != across_the_seam);
}

#[test]
fn a_premultiplied_picture_keeps_cover_and_added_light_apart() {
    let smoke = "count = 1; life = 9; position = [-8, 0, 0]; color = [1, 0.5, 0, 0.5]";
    let fire = "count = 1; life = 9; position = [8, 0, 0]; color = [1, 0.5, 0, 0.5]; blend = 'add'";
    let shell = shell_with(&squares("", &[smoke, fire]));
    shell.succeed("render s.toml --size 32x32 --time 0 --transparent --premultiplied -o p.png");
    let picture = image::open(shell.path("p.png")).unwrap().into_rgba8();
    for (x, alpha) in [(8, 127.5), (24, 0.0)] {
        let parts = picture[(x, 16)].0.into_iter().zip([127.5, 63.75, 0.0, alpha]);
        parts.for_each(|(found, expected)| assert_near(found.into(), expected, 1.0));
    }
    assert_eq!(shell.run("render s.toml --to 1 --transparent --premultiplied -o p.gif").status, 2);
}
