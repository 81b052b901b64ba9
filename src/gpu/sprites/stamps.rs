//! A small sprite at every level of detail, filtered between its mipmaps in advance. One bilinear
//! sample of a stamp gives what a trilinear sample of the sprite would, in half the time on a CPU.
//!
//! A stamp has texels at the middle and at each edge of the finer level's. Both levels bend only
//! there, so the result is exact but for the steps between stamps, which are those of a GPU's own
//! filter. Small stamps have eight texels to one, so that a splat can take the nearest unfiltered.
//! An octave of stamps lies in a row, with the coarser ones below.

use glam::{UVec2, Vec4};

use super::source::{Source, bilinear};
use crate::gpu::Level;

const LARGEST_SIDE: u32 = 64;
const IN_AN_OCTAVE: u32 = 16;
const WIDTH: u32 = IN_AN_OCTAVE * (2 * LARGEST_SIDE + 1);
/// Those of one sprite.
const ROWS: u32 = 512;

pub fn fits(source: &Source) -> bool {
    let (width, height) = source.sprite.image().dimensions();
    let is_square = width == height && width.is_power_of_two();
    is_square && width <= LARGEST_SIDE && source.grid == Some([1, 1])
}

/// Each of `sprites` is its levels.
pub fn sheet(sprites: impl Iterator<Item = Vec<Level>>) -> Level {
    let mut texels = Vec::new();
    for levels in sprites {
        let first = texels.len();
        texels.resize(first + (ROWS * WIDTH) as usize, [0; 4]);
        for (index, finer) in levels.iter().enumerate() {
            let (knots, coarser) = (knots_of(finer.0[0]), levels.get(index + 1).unwrap_or(finer));
            let larger = (finer.0[0].ilog2() + 1..=LARGEST_SIDE.ilog2()).map(|power| 1 << power);
            let top = first + (larger.map(knots_of).sum::<u32>() * WIDTH) as usize;
            for knot in (0..knots * knots).map(|at| UVec2::new(at % knots, at / knots)) {
                let [from, to] = [finer, coarser].map(|level| sample(level, knot, knots));
                for step in 0..IN_AN_OCTAVE {
                    let texel = from.lerp(to, step as f32 / IN_AN_OCTAVE as f32) + 0.5;
                    texels[top + (knot.y * WIDTH + step * knots + knot.x) as usize] =
                        texel.to_array().map(|channel| channel as u8);
                }
            }
        }
    }
    ([WIDTH, texels.len() as u32 / WIDTH], texels.into_flattened())
}

/// The texels along a stamp of a level with this side.
fn knots_of(side: u32) -> u32 {
    (8 * side).min(2 * LARGEST_SIDE) + 1
}

fn sample(([side, _], bytes): &Level, knot: UVec2, knots: u32) -> Vec4 {
    let texel = |x: i32, y: i32| {
        let [x, y] = [x, y].map(|at| at.clamp(0, *side as i32 - 1) as u32);
        Vec4::from(bytes.as_chunks::<4>().0[(y * side + x) as usize].map(f32::from))
    };
    bilinear(knot.as_vec2() / (knots - 1) as f32 * *side as f32, texel)
}
