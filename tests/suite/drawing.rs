//! The rules of the point-sprite model, one at a time.

use motes::glam::Vec3;
use motes::scene::{Projection, Sprite};
use motes::{Picture, Scene};

use crate::support::*;

fn lit(picture: &Picture) -> usize {
    picture.rgba.chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count()
}

/// The picture at one second, which must be the same in both modes.
fn draw(gpu: &Gpu, scene: &Scene) -> Picture {
    let [compute, closed_form] = MODES.map(|mode| gpu.picture_at(scene, mode, 1.0, [64, 64]));
    assert_eq!(compute, closed_form);
    compute
}

fn square(position: [f32; 3], size: f32) -> Scene {
    emitter(&format!(
        "count = 1; life = 2; sprite = 'square'; position = {position:?}; size = {size}"
    ))
}

#[test]
fn the_side_is_size_over_w_and_at_least_a_pixel() {
    let gpu = Gpu::new();
    assert_eq!(lit(&draw(&gpu, &square([0.0; 3], 12.0))), 12 * 12);
    assert_eq!(lit(&draw(&gpu, &square([0.0, 0.0, -1.0], 12.0))), 6 * 6);
    assert_eq!(lit(&draw(&gpu, &square([0.01, 0.01, 0.0], 0.1))), 1);
    assert_eq!(lit(&draw(&gpu, &square([0.0; 3], 1e6))), 64 * 64);

    let mut scene = square([0.0, 0.0, -1.0], 12.0);
    scene.camera.projection = Projection::Orthographic;
    scene.camera.reference_height = Some(32.0);
    assert_eq!(lit(&draw(&gpu, &scene)), 24 * 24);
}

#[test]
fn depth_drops_a_sprite_whole_and_the_edges_do_not() {
    let gpu = Gpu::new();
    for z in [0.95, 1.0, 3.0, -19.5] {
        assert_eq!(lit(&draw(&gpu, &square([0.0, 0.0, z], 40.0))), 0, "{z}");
    }
    for (position, expected) in [
        ([1.0625, 0.0, 0.0], 2 * 8),
        ([0.0, 0.0, -0.9], 64),
        ([0.0, 0.0, 1.1], 0),
        ([0.0, 0.0, -1.1], 0),
    ] {
        let mut scene = square(position, 8.0);
        scene.camera.projection = Projection::Clip;
        assert_eq!(lit(&draw(&gpu, &scene)), expected, "{position:?}");
    }
}

#[test]
fn later_births_and_later_emitters_paint_on_top() {
    let gpu = Gpu::new();
    // The blue row comes first in the file, but is born later.
    let mut scene = points(
        "x,y,z,birth,r,g,b\n0,0,0,0.5,0,0,1\n0,0,0,0,1,0,0",
        "life = 2; color = [1, 1, 1, 0.5]; sprite = 'square'",
    );
    assert_color(pixel(&draw(&gpu, &scene), 32, 32), [0.25, 0.0, 0.5]);
    scene
        .emitters
        .extend(emitter("count = 1; life = 2; color = [0, 1, 0, 0.5]; sprite = 'square'").emitters);
    assert_color(pixel(&draw(&gpu, &scene), 32, 32), [0.125, 0.5, 0.25]);
}

#[test]
fn each_blend_follows_its_formula() {
    let (gpu, folder) = (Gpu::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("half.png");
    image::save_buffer(&path, &[102, 102, 102, 102], 1, 1, image::ColorType::Rgba8).unwrap();
    // The sprite is 0.4 in every channel, the opacity 0.5 and the background 0.6.
    for (blend, expected) in [
        ("alpha", 0.4 * 0.2 + 0.6 * 0.8),
        ("add", 0.4 * 0.2 + 0.6),
        ("premultiplied", 0.2 + 0.6 * 0.8),
    ] {
        let mut scene = emitter(&format!("count = 1; life = 2; fade = 2; blend = '{blend}'"));
        scene.emitters[0].sprite = Sprite::load(&path).unwrap();
        scene.background = Vec3::splat(0.6);
        assert_color(pixel(&draw(&gpu, &scene), 32, 32), [expected; 3]);
    }
}

#[test]
fn the_disc_is_25_32nds_of_its_square_across() {
    let picture = draw(&Gpu::new(), &emitter("count = 1; life = 2; size = 64"));
    assert_eq!((0..64).filter(|&x| pixel(&picture, x, 32)[0] > 127).count(), 50);
}
