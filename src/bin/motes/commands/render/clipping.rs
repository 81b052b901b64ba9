//! Whether an effect is cut off at the edges of a flipbook's cells, which shows as a hard line in a game.

use super::reel::Reel;
use super::still::Still;

const EDGES: [&str; 4] = ["left", "right", "top", "bottom"];
/// Of white. Dither and the far reach of bloom stay below it.
const NOTICED: f32 = 0.03;

/// For each of [`EDGES`], whether something shows on it.
pub type Touched = [bool; 4];

#[derive(Clone, Copy)]
pub struct Clipping {
    width: usize,
    is_transparent: bool,
    is_premultiplied: bool,
}

impl Clipping {
    pub fn of(&Reel { size, is_transparent, is_premultiplied, .. }: &Reel<'_>) -> Self {
        Self { width: size[0] as usize, is_transparent, is_premultiplied }
    }

    pub fn touched<S: Still>(self, pixels: &[[S::Channel; 4]]) -> Touched {
        let (width, height) = (self.width, pixels.len() / self.width);
        let edges = [
            (0, width, height),
            (width - 1, width, height),
            (0, 1, width),
            (pixels.len() - width, 1, width),
        ];
        edges.map(|(first, step, count)| {
            let edge =
                pixels[first..].iter().step_by(step).take(count).map(|own| own.map(S::share));
            let reach = |channel: usize| {
                let values = edge.clone().map(|pixel| pixel[channel]);
                // A background is the same all along an edge.
                let least =
                    if self.is_transparent { 0.0 } else { values.clone().fold(f32::MAX, f32::min) };
                values.fold(0.0, f32::max) - least
            };
            // The colour of a straight pixel means nothing without its alpha.
            let first_channel = if self.is_transparent && !self.is_premultiplied { 3 } else { 0 };
            (first_channel..4).any(|channel| reach(channel) > NOTICED)
        })
    }
}

pub fn warning(cells: &[Touched]) -> Option<String> {
    let is_clipped = |cell: &Touched| cell.contains(&true);
    let first = cells.iter().position(is_clipped)?;
    let edges = (0..EDGES.len()).filter(|&edge| cells.iter().any(|cell| cell[edge]));
    Some(format!(
        "warning: the effect is cut off in {} of {} cells, first in frame {first}, at the {}; \
         move the camera back, or fade the particles out sooner",
        cells.iter().filter(|cell| is_clipped(cell)).count(),
        cells.len(),
        Vec::from_iter(edges.map(|edge| EDGES[edge])).join(" and "),
    ))
}
