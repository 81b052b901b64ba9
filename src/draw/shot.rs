//! How a picture is taken: where in a pixel and when in the shutter each sample falls.
//!
//! Supersampling draws the picture several times at its own size, each time shifted by a part of a
//! pixel. Drawing it once at a larger size would change what a pixel means to sizes, bloom and the
//! choice of renderer, and could not share its samples with motion blur.

use std::time::Duration;

use glam::{UVec2, Vec2};

use crate::error::InputError;

/// How [`Canvas::shoot`](crate::Canvas::shoot) takes a picture. The default is opaque and has one
/// sample.
///
/// ```
/// let shutter = std::time::Duration::from_secs(1) / 48;
/// let shot = motes::Shot::default().transparent(true).supersample(4).motion_blur(shutter, 16);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    pub(super) is_transparent: bool,
    pub(super) is_premultiplied: bool,
    supersample: u32,
    shutter: Duration,
    instants: u32,
}

/// One drawing of the scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Glimpse {
    /// From the picture's time.
    pub delay: Duration,
    /// In pixels.
    pub shift: Vec2,
}

impl Default for Shot {
    fn default() -> Self {
        Self {
            is_transparent: false,
            is_premultiplied: false,
            supersample: 1,
            shutter: Duration::ZERO,
            instants: 1,
        }
    }
}

impl Shot {
    /// The most that [`supersample`](Self::supersample) takes.
    #[doc(hidden)]
    pub const MOST_SUPERSAMPLE: u32 = 16;
    /// The most instants that [`motion_blur`](Self::motion_blur) takes.
    #[doc(hidden)]
    pub const MOST_INSTANTS: u32 = 1024;

    /// With or without the scene's background. Laid over black, a transparent picture equals the
    /// opaque one of a black background.
    #[must_use]
    pub fn transparent(self, is_transparent: bool) -> Self {
        Self { is_transparent, ..self }
    }

    /// With a transparent [`Picture`](crate::Picture)'s colours multiplied by their alpha, or
    /// straight. Premultiplied, added light has no alpha, and brightens any ground.
    #[must_use]
    pub fn premultiplied(self, is_premultiplied: bool) -> Self {
        Self { is_premultiplied, ..self }
    }

    /// With `side` × `side` samples in each pixel, up to 16 × 16. Sizes in pixels keep their meaning.
    #[must_use]
    pub fn supersample(self, side: u32) -> Self {
        Self { supersample: side, ..self }
    }

    /// With a shutter that opens at the picture's time and stays open for `shutter`. The number
    /// of `instants` in it, up to 1,024, is raised to a multiple of a pixel's samples, and each
    /// takes one of them.
    #[must_use]
    pub fn motion_blur(self, shutter: Duration, instants: u32) -> Self {
        Self { shutter, instants, ..self }
    }

    pub(super) fn glimpses(self) -> Result<Vec<Glimpse>, InputError> {
        for (name, value, most) in [
            ("samples along a pixel", self.supersample, Self::MOST_SUPERSAMPLE),
            ("instants in its shutter", self.instants, Self::MOST_INSTANTS),
        ] {
            if !(1..=most).contains(&value) {
                let problem = format!("a picture cannot have {value} {name}");
                return Err(InputError::new(problem, format!("use from 1 to {most}")));
            }
        }
        let side = self.supersample;
        let instants = if self.shutter.is_zero() { 1 } else { self.instants };
        let count = instants.next_multiple_of(side * side);
        let glimpse = |index: u32| {
            // Along the diagonals, so that no part of a pixel is seen only early or only late.
            let cell = UVec2::new(index % side, (index + index / side) % side);
            Glimpse {
                delay: self.shutter.saturating_mul(2 * index + 1) / (2 * count),
                shift: (cell.as_vec2() + 0.5) / side as f32 - 0.5,
            }
        };
        Ok((0..count).map(glimpse).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_a_pixel_and_of_the_shutter_counts_the_same() {
        let shot = Shot::default().supersample(3).motion_blur(Duration::from_millis(36), 10);
        let glimpses = shot.glimpses().unwrap();
        let delays = glimpses.iter().map(|glimpse| glimpse.delay.as_millis());
        assert!(delays.eq((1..36).step_by(2)));
        let mut hits = [0; 9];
        for glimpse in glimpses {
            let cell = (glimpse.shift * 3.0 + 1.0).round();
            hits[(cell.x + 3.0 * cell.y) as usize] += 1;
        }
        assert_eq!(hits, [2; 9]);
        assert!(shot.supersample(0).glimpses().is_err());
    }
}
