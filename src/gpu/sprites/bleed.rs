//! Colours for the texels that do not show. With straight alpha, the filter would mix whatever the
//! file has there, which is often black, into the edge.

use glam::{UVec3, UVec4};

use super::frames::Side;
use crate::gpu::Level;

/// Gives each clear texel the colour of its neighbours in its frame or, with none that shows, the
/// colour that the next coarser level has there.
pub fn bleed(levels: &mut [Level], grid: [u32; 2]) {
    let mut coarser: Option<&Level> = None;
    for level in levels.iter_mut().rev() {
        bleed_level(level, coarser, grid);
        coarser = Some(level);
    }
}

fn bleed_level((size, bytes): &mut Level, coarser: Option<&Level>, grid: [u32; 2]) {
    let (texels, width) = (bytes.as_chunks_mut::<4>().0, size[0]);
    // For each column and each row: its neighbours, and the coarser level's texel.
    let [columns, rows] = [0, 1].map(|axis| {
        let side = Side { texels: size[axis], frames: grid[axis] };
        let below = Side { texels: coarser.map_or(1, |(size, _)| size[axis]), ..side };
        let surroundings = |at: u32| {
            let [own, coarse] = [side, below].map(|level| level.texels_of(side.frame_of(at)));
            let near = at.saturating_sub(1).max(own.start)..own.end.min(at + 2);
            (near, (at * below.texels / side.texels).clamp(coarse.start, coarse.end - 1))
        };
        (0..side.texels).map(surroundings).collect::<Vec<_>>()
    });
    for (y, (near_rows, coarse_y)) in (0..).zip(&rows) {
        for (x, (near_columns, coarse_x)) in (0..).zip(&columns) {
            let own = (y * width + x) as usize;
            if texels[own][3] > 0 {
                continue;
            }
            let mut sum = UVec4::ZERO;
            for row in near_rows.clone() {
                for column in near_columns.clone() {
                    let [red, green, blue, alpha] =
                        texels[(row * width + column) as usize].map(u32::from);
                    sum += UVec3::new(red, green, blue).extend(1) * alpha;
                }
            }
            if sum.w > 0 {
                texels[own] =
                    ((sum + sum.w / 2) / sum.w).with_w(0).to_array().map(|part| part as u8);
            } else if let Some(([coarse_width, _], bytes)) = coarser {
                texels[own][..3].copy_from_slice(
                    &bytes[4 * (coarse_y * coarse_width + coarse_x) as usize..][..3],
                );
            }
        }
    }
}
