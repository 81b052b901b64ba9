//! Small pictures of images and meshes, made with no GPU.
#![allow(missing_docs, reason = "no part of the promised interface")]

use glam::{IVec2, Quat, UVec2, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage, imageops};

use super::{Heights, Mesh, Pixels, Sprite};

#[derive(Debug, Clone, PartialEq)]
pub enum Pictured {
    Sprite(Sprite),
    Pixels(Pixels),
    Heights(Heights),
    Mesh(Mesh),
}

impl Pictured {
    /// With no side longer than `side`.
    pub fn thumbnail(&self, side: u32) -> RgbaImage {
        match self {
            Self::Sprite(sprite) => shrunk(sprite.image(), side),
            Self::Pixels(pixels) => shrunk(&pixels.to_image(), side),
            Self::Heights(heights) => RgbaImage::from_fn(side, side, |x, y| {
                let at: IVec2 = (UVec2::new(x, y) * heights.cells() / side).as_ivec2();
                let [grey, _] = heights.sample(at).to_be_bytes();
                Rgba([grey, grey, grey, u8::MAX])
            }),
            Self::Mesh(mesh) => rasterised(mesh, side),
        }
    }
}

fn shrunk(image: &RgbaImage, side: u32) -> RgbaImage {
    let size = UVec2::from(image.dimensions());
    let size = (size * side / size.max_element().max(side)).max(UVec2::ONE);
    imageops::thumbnail(image, size.x, size.y)
}

/// From above and a little to one side, lit from the eye.
fn rasterised(mesh: &Mesh, side: u32) -> RgbaImage {
    let turn = Quat::from_rotation_x(0.45) * Quat::from_rotation_y(-0.6);
    let corners = mesh.triangles().as_flattened().iter().map(|&corner| turn * corner);
    let (low, high) =
        corners.fold((Vec3::MAX, Vec3::MIN), |(low, high), own| (low.min(own), high.max(own)));
    let scale =
        Vec3::new(1.0, -1.0, 1.0) * 0.95 * side as f32 / (high - low).truncate().max_element();
    let place = |corner: Vec3| (turn * corner - low.midpoint(high)) * scale + 0.5 * side as f32;

    let mut image = RgbaImage::new(side, side);
    let mut nearest = vec![f32::MIN; (side * side) as usize];
    for (number, corners) in mesh.triangles().iter().enumerate() {
        let [a, b, c] = corners.map(place);
        let normal = (b - a).cross(c - a);
        let first = (a.min(b).min(c).truncate() - 0.5).ceil().as_uvec2();
        let end = (a.max(b).max(c).truncate() + 0.5).as_uvec2().min(UVec2::splat(side));
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let [to_a, to_b, to_c] =
                [a, b, c].map(|own| own.truncate() - Vec2::new(x as f32, y as f32) - 0.5);
            let shares =
                Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / normal.z;
            let (depth, nearest) =
                (shares.dot(Vec3::new(a.z, b.z, c.z)), &mut nearest[(y * side + x) as usize]);
            if shares.min_element() >= 0.0 && depth > *nearest {
                let color =
                    color_at(mesh, number, shares) * (0.35 + 0.65 * normal.normalize().z.abs());
                *nearest = depth;
                image[(x, y)] = Rgba((255.0 * color.with_w(1.0)).to_array().map(|own| own as u8));
            }
        }
    }
    image
}

/// In display values, near enough for a thumbnail.
fn color_at(mesh: &Mesh, triangle: usize, shares: Vec3) -> Vec4 {
    let finish = mesh.finish_of(triangle);
    let weighted = || finish.corners.into_iter().zip(shares.to_array());
    let uv: Vec2 = weighted().map(|(corner, share)| corner.uv * share).sum();
    let texel = finish.texture.map_or(Vec4::ONE, |number| {
        let image = mesh.textures()[usize::from(number)].image();
        let size = UVec2::from(image.dimensions());
        let at = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        Vec4::from(image[(at.x, at.y)].0.map(f32::from)) / 255.0
    });
    texel * weighted().map(|(corner, share)| corner.color * share).sum::<Vec4>().powf(1.0 / 2.2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ball_is_a_disc_that_is_brightest_in_its_middle_and_an_image_keeps_its_shape() {
        let ball = Pictured::Mesh(Mesh::sphere()).thumbnail(64);
        let covered = ball.pixels().filter(|pixel| pixel[3] == 255).count() as f32;
        let disc = std::f32::consts::PI * (0.95 * 32.0_f32).powi(2);
        assert!((covered / disc - 1.0).abs() < 0.03, "{covered}");
        assert!(ball[(32, 32)][0] > 250 && ball[(4, 32)][0] < 200);
        let wide = Sprite::from_rgba([200, 50], vec![9; 40_000]).unwrap();
        assert_eq!(Pictured::Sprite(wide).thumbnail(64).dimensions(), (64, 16));
    }
}
