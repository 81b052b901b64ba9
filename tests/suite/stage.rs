//! Scenes before an orthographic camera with 16 pixels to a unit, and what their pictures show.

use motes::glam::{Vec2, Vec3};
use motes::scene::{Camera, Projection, Sprite};
use motes::{Mode, Picture, Scene};

use crate::support::*;

pub const SIZE: [u32; 2] = [64, 64];

/// Keys of an emitter, and any tables after them. The camera looks along -z.
pub fn staged(keys: &str, files: &[(&str, &[u8])]) -> Scene {
    let mut scene =
        Scene::from_memory(&format!("[[emitter]]\n{}", keys.replace("; ", "\n")), files).unwrap();
    scene.camera = Camera::default();
    (scene.camera.projection, scene.camera.height, scene.camera.eye) =
        (Projection::Orthographic, 4.0, Vec3::Z * 10.0);
    scene
}

/// One white square that lives for 9 s.
pub fn one(keys: &str) -> Scene {
    staged(&format!("count = 1; life = 9; sprite = 'square'; {keys}"), &[])
}

pub fn shot(scene: &Scene, seconds: f64) -> Picture {
    Gpu::new().picture_at(scene, Mode::Compute, seconds, SIZE)
}

/// The pixel that holds a place.
pub fn at(picture: &Picture, x: f32, y: f32) -> [u8; 3] {
    pixel(picture, (32.0 + 16.0 * x) as u32, (32.0 - 16.0 * y) as u32)
}

/// The centre of the pixel that holds a place.
pub fn center_at(x: f32, y: f32) -> Vec2 {
    Vec2::new((16.0 * x).floor() + 0.5, -(-16.0 * y).floor() - 0.5) / 16.0
}

/// The area of the red light in square units, its centroid, and its variance along x and y.
pub fn moments(picture: &Picture) -> (f32, Vec2, Vec2) {
    let places = (0..64 * 64).map(|index| {
        let place = (Vec2::new((index % 64) as f32, (index / 64) as f32) - 31.5)
            * Vec2::new(1.0, -1.0)
            / 16.0;
        (place, f32::from(picture.rgba[4 * index]) / 255.0 / 256.0)
    });
    let area: f32 = places.clone().map(|(_, light)| light).sum();
    let middle = places.clone().map(|(place, light)| place * light).sum::<Vec2>() / area;
    (
        area,
        middle,
        places.map(|(place, light)| (place - middle).powf(2.0) * light).sum::<Vec2>() / area,
    )
}

/// The picture shows one white, upright rectangle.
#[track_caller]
pub fn assert_rectangle(picture: &Picture, center: [f32; 2], sides: [f32; 2]) {
    let (area, middle, variance) = moments(picture);
    let found = (12.0 * variance).map(f32::sqrt);
    // A hard edge is off by up to half a pixel.
    let is_alike =
        middle.abs_diff_eq(center.into(), 0.035) && found.abs_diff_eq(sides.into(), 0.07);
    assert!(
        is_alike && (area / found.element_product() - 1.0).abs() < 0.06,
        "{area} at {middle} with sides {found}"
    );
}

pub fn encoded(light: f32) -> f32 {
    if light <= 0.003_130_8 {
        12.92 * light
    } else {
        1.055 * light.min(1.0).powf(1.0 / 2.4) - 0.055
    }
}

pub fn decoded(color: f32) -> f32 {
    ((color + 0.055) / 1.055).powf(2.4)
}

/// An image with `texel` for each column and row.
pub fn image(size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Sprite {
    Sprite::from_rgba(
        size,
        (0..size[0] * size[1]).flat_map(|index| texel(index % size[0], index / size[0])).collect(),
    )
    .unwrap()
}
