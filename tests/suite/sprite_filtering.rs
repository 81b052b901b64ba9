//! What the filter may mix: no other frame, no colour that does not show, and no steps.

use motes::scene::Sprite;
use motes::{Canvas, Mode, Picture, Renderer, Scene, Time};

use crate::support::*;

/// One particle in the middle, where a unit is a pixel of a picture of `side`.
fn lone_sprite(side: u32, top: &str, keys: &str, sprite: Sprite) -> Scene {
    let source = format!(
        "{top}\n[camera]; projection = 'orthographic'; height = {side}; [[emitter]]; count = 1; life = 9; {keys}"
    );
    let mut scene = Scene::parse(&source.replace("; ", "\n")).unwrap();
    scene.emitters[0].sprite = sprite;
    scene
}

fn sprite([width, height]: [u32; 2], color: impl Fn(u32, u32) -> [u8; 4]) -> Sprite {
    let rgba = (0..width * height).flat_map(|at| color(at % width, at / width));
    Sprite::from_rgba([width, height], rgba.collect()).unwrap()
}

fn most(picture: &Picture, channel: usize) -> u8 {
    picture.rgba.iter().skip(channel).step_by(4).copied().max().unwrap()
}

#[test]
fn a_flipbook_at_the_frame_rate_shows_each_frame_in_its_turn() {
    let (gpu, cells) = (Gpu::new(), sprite([2, 1], |x, _| [255 * x as u8, 0, 0, 255]));
    for fps in [60_u64, 24, 7] {
        let keys = format!("size = 4; flipbook = {{ columns = 2, fps = {fps}, blend = false }}");
        let mut simulation = gpu.start(&lone_sprite(4, "", &keys, cells.clone()), Mode::Compute);
        let mut canvas = Canvas::new(&gpu.device, [4, 4]).unwrap();
        for frame in 0..60 {
            simulation
                .seek_and_wait(Time::from_fraction(frame, fps.try_into().unwrap()), |_| ())
                .unwrap();
            let red = pixel(&canvas.picture(&simulation).unwrap(), 2, 2)[0];
            assert_eq!(i128::from(red), frame % 2 * 255, "frame {frame} at {fps}");
        }
    }
}

#[test]
fn no_frame_bleeds_into_another_at_any_size() {
    let gpu = Gpu::new();
    for (cell, has_rim) in [(100, false), (64, false), (37, true), (3, false)] {
        let sheet = sprite([5 * cell; 2], |x, y| match [x / cell, y / cell] {
            [2, 2] if has_rim && (x % cell < 4 || y % cell < 4) => [0; 4],
            [2, 2] => [0, 0, 255, 255],
            _ => [255, 0, 0, 255],
        });
        for size in [70.0, 33.0, 12.0, 5.0, 2.5, 1.0] {
            let keys = format!(
                "size = {size}; size_unit = 'world'; flipbook = {{ columns = 5, rows = 5, fps = 12, blend = false }}"
            );
            let picture = gpu.picture_at(
                &lone_sprite(80, "", &keys, sheet.clone()),
                Mode::Compute,
                1.02,
                [80, 80],
            );
            assert!(most(&picture, 0) == 0 && most(&picture, 2) > 30, "{cell} texels at {size}");
        }
    }
}

#[test]
fn the_colour_of_clear_texels_never_shows() {
    let gpu = Gpu::new();
    let disc =
        sprite([16, 16], |x, y| [255 * u8::from((x as f32 - 7.5).hypot(y as f32 - 7.5) < 6.0); 4]);
    for keys in [
        "size = 96",
        "size = 96; size_unit = 'world'",
        "size = 11; size_unit = 'world'",
        "size = 3; mipmaps = true",
    ] {
        let mut simulation = gpu.start(
            &lone_sprite(100, "[world]; background = [1, 1, 1]", keys, disc.clone()),
            Mode::Compute,
        );
        seek(&mut simulation, 0.0);
        for renderer in [Renderer::Auto, Renderer::Quads] {
            let mut canvas = Canvas::new(&gpu.device, [100, 100]).unwrap();
            canvas.view().set_renderer(renderer);
            let darkest = canvas.picture(&simulation).unwrap().rgba.into_iter().min();
            assert_eq!(darkest, Some(255), "{keys} by {renderer:?}");
        }
    }
}

#[test]
fn a_large_bright_glow_follows_its_formula_out_to_the_rim() {
    let keys = "size = 480; intensity = 10; blend = 'add'";
    let scene = lone_sprite(480, "[hdr]; bloom = 0; tone_map = 'none'", keys, Sprite::glow());
    let gpu = Gpu::new();
    let mut simulation = gpu.start(&scene, Mode::Compute);
    seek(&mut simulation, 0.0);
    for (renderer, tolerance) in [(Renderer::Quads, 1.5), (Renderer::Auto, 4.0)] {
        let mut canvas = Canvas::new(&gpu.device, [480, 480]).unwrap();
        canvas.view().set_renderer(renderer);
        let picture = canvas.picture(&simulation).unwrap();
        for x in 0..240 {
            let falloff = 1.0 - 1.05 * ((x as f32 + 0.5) / 240.0 - 1.0).powi(2);
            let light = (10.0 * falloff.max(0.0).powi(3)).min(1.0);
            let shown = if light < 0.003_130_8 {
                12.92 * light
            } else {
                1.055 * light.powf(1.0 / 2.4) - 0.055
            };
            assert_near(pixel(&picture, x, 240)[0].into(), 255.0 * shown, tolerance);
        }
    }
}
