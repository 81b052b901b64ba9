//! A sprite's coarser levels.

use glam::Vec4;

use super::frames::Side;
use crate::gpu::Level;
use crate::scene::Sprite;

/// The levels below the first. Each keeps the mean of colour times alpha, so a sprite's light does
/// not change with its size, and no texel mixes two frames of `grid`.
pub fn mipmaps(sprite: &Sprite, [columns, rows]: [u32; 2], is_premultiplied: bool) -> Vec<Level> {
    let weight =
        |texel: Vec4| if is_premultiplied { Vec4::ONE } else { Vec4::splat(texel.w).with_w(1.0) };
    let mut size: [u32; 2] = sprite.image().dimensions().into();
    let (texels, _) = sprite.image().as_chunks::<4>();
    let first = |at: usize| {
        let texel = Vec4::from(texels[at].map(f32::from)) / 255.0;
        texel * weight(texel)
    };
    let mut light: Vec<Vec4> = Vec::new();
    let mut levels = Vec::new();
    while size != [1, 1] {
        let above = |at| if levels.is_empty() { first(at) } else { light[at] };
        let (turned, turned_size) = halve_rows_and_turn(above, size, columns);
        (light, size) = halve_rows_and_turn(|at| turned[at], turned_size, rows);
        let straight = light.iter().map(|&mean| {
            if mean.w > 0.0 || is_premultiplied { mean / weight(mean) } else { Vec4::ZERO }
        });
        levels.push((
            size,
            straight
                .flat_map(|texel| texel.to_array().map(|channel| (channel * 255.0).round() as u8))
                .collect(),
        ));
    }
    levels
}

/// Averages each row down to half its length, and makes the rows columns.
fn halve_rows_and_turn(
    texel: impl Fn(usize) -> Vec4,
    [width, height]: [u32; 2],
    frames: u32,
) -> (Vec<Vec4>, [u32; 2]) {
    let half = (width / 2).max(1);
    // Such a level is never drawn.
    let frames = if half < frames { 1 } else { frames };
    let span = width as f32 / half as f32;
    let mean = &|column: u32, row: usize| {
        let own = Side { texels: width, frames }
            .texels_of(Side { texels: half, frames }.frame_of(column));
        let (start, end) = (
            (column as f32 * span).max(own.start as f32),
            ((column + 1) as f32 * span).min(own.end as f32),
        );
        let weighted =
            |at: usize| texel(row + at) * (end.min(at as f32 + 1.0) - start.max(at as f32));
        (start as usize..end.ceil() as usize).map(weighted).sum::<Vec4>() / (end - start)
    };
    let columns = (0..half)
        .flat_map(|column| (0..height as usize).map(move |row| mean(column, row * width as usize)));
    (columns.collect(), [height, half])
}
