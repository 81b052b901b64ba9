//! Births on an image's opaque pixels.

use glam::{Mat3, UVec2, UVec4, Vec2, Vec3};

use super::figure::{Chance, Figure, Form, ShapeFile};
use crate::assets::Pixels;
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::placement::turn;
use crate::scene::wire::Wire;

keys! {
    private struct Image in KEYS {
        /// An image with up to 2²² such pixels.
        pixels as "file": Pixels = Pixels::stand_in(), required(), example("\"logo.png\"");
        /// Its width in the world.
        width: f32 = 1.0, not_negative(5.0);
        /// Births take the pixels in turn and not at random, and `count` defaults to one for each.
        each: bool = false;
        /// Its turn about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO, usual(-180.0, 180.0), unit("°");
    }
}

impl Form for Image {
    fn figure(&self) -> Figure {
        Figure {
            in_turn: self.each,
            is_colored: true,
            ..figure(&self.pixels, self.width / self.pixels.size[0] as f32)
        }
        .turned(self.rotation)
    }

    fn rotation(&self) -> Vec3 {
        self.rotation
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        let [columns, rows] = self.pixels.size.map(|side| side as f32);
        let half_size = 0.5 * self.width * Vec3::new(1.0, rows / columns, 0.0);
        wire.cuboid(center, half_size, turn(self.rotation));
    }
}

/// That of `pixels` with a `side` each.
pub(super) fn figure(pixels: &Pixels, side: f32) -> Figure {
    let pixel = Vec2::new(side, -side);
    let origin = (-0.5 * UVec2::from(pixels.size).as_vec2() * pixel).extend(0.0);
    Figure {
        origin,
        reach: origin.length(),
        file: Some(ShapeFile::Image(pixels.clone())),
        count: pixels.opaque.len() as u32,
        make_texels: |file| {
            let ShapeFile::Image(pixels) = file else { return Vec::new() };
            pixels
                .opaque
                .iter()
                .map(|&(x, y, color)| UVec4::new(x, y, 0, u32::from_le_bytes(color)))
                .collect()
        },
        ..Figure::new(shapes::IMAGE, Mat3::from_diagonal(pixel.extend(0.0)), point)
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    let is_first = figure.in_turn && chance.number < figure.count.into();
    let within = if is_first { Vec2::splat(0.5) } else { chance.share.truncate().truncate() };
    let corner = figure.texels()[figure.item(chance)].truncate().truncate().as_vec2();
    figure.placed((corner + within).extend(0.0))
}
