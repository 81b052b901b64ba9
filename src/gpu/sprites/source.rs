//! A sprite with all that its textures depend on.

use glam::{Vec2, Vec4};

use super::{bleed, mipmaps};
use crate::gpu::Level;
use crate::scene::{Blend, Emitter, Sprite};

/// All that a sprite's texture is made from.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub sprite: Sprite,
    has_mipmaps: bool,
    pub is_premultiplied: bool,
    /// A flipbook's columns and rows, unless its users disagree.
    pub grid: Option<[u32; 2]>,
}

impl Source {
    /// One that serves those of `emitters` which have `sprite`, as their own or as their normal map.
    pub fn new(sprite: &Sprite, emitters: &[&Emitter]) -> Self {
        let uses =
            |own: &&&Emitter| own.sprite == *sprite || own.normal_map.as_ref() == Some(sprite);
        let users = || emitters.iter().filter(uses);
        let mut grids = users()
            .map(|user| user.flipbook.as_ref().map_or([1, 1], |book| [book.columns, book.rows]));
        Self {
            sprite: sprite.clone(),
            has_mipmaps: users().any(|user| user.has_mipmaps()),
            is_premultiplied: users()
                .any(|user| user.blend == Blend::Premultiplied && user.sprite == *sprite),
            grid: grids.next().filter(|&first| grids.all(|own| own == first)),
        }
    }

    /// For a mesh.
    pub fn of_texture(sprite: &Sprite) -> Self {
        Self {
            sprite: sprite.clone(),
            has_mipmaps: true,
            is_premultiplied: false,
            grid: Some([1, 1]),
        }
    }

    pub fn levels(&self) -> Vec<Level> {
        let (image, grid) = (self.sprite.image(), self.grid.unwrap_or([1, 1]));
        let mut levels = vec![(image.dimensions().into(), image.to_vec())];
        if self.has_mipmaps {
            levels.extend(mipmaps::mipmaps(&self.sprite, grid, self.is_premultiplied));
        }
        if !self.is_premultiplied {
            bleed::bleed(&mut levels, grid);
        }
        levels
    }
}

/// Filters between the four of `texel`s about a place, which counts in texels from the corner.
pub fn bilinear(at: Vec2, texel: impl Fn(i32, i32) -> Vec4) -> Vec4 {
    let (corner, share) = ((at - 0.5).floor().as_ivec2(), (at - 0.5).fract_gl());
    let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1, y), share.x);
    row(corner.y).lerp(row(corner.y + 1), share.y)
}
