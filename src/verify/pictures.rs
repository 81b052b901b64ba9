//! The measure by which two pictures are equal.

use glam::Vec2;

use super::reference::State;
use super::rounding::EPSILON;
use crate::draw::{Camera, Canvas, Picture};
use crate::error::Result;
use crate::simulation::Simulation;

/// A pixel matches if no channel differs by more than this, out of 255.
const TOLERANCE: u8 = 4;
const LEAST_SHARE_MATCHING: f64 = 0.995;
const LARGEST_MEAN_DIFFERENCE: f64 = 1.25;

/// How alike two pictures are, over the pixels that either lights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PictureMatch {
    lit: u64,
    matching: u64,
    total_difference: u64,
}

impl PictureMatch {
    /// Compares the RGBA bytes of two pictures of one size. A pixel is lit if it is not
    /// `background`.
    #[doc(hidden)]
    pub fn new(first: &[u8], second: &[u8], background: [u8; 3]) -> Self {
        let mut found = Self::default();
        for (first, second) in first.chunks_exact(4).zip(second.chunks_exact(4)) {
            if first[..3] != background || second[..3] != background {
                let difference = largest_difference(first, second);
                found.lit += 1;
                found.matching += u64::from(difference <= TOLERANCE);
                found.total_difference += u64::from(difference);
            }
        }
        found
    }

    /// The number of lit pixels.
    pub fn lit(&self) -> u64 {
        self.lit
    }

    /// The share of them that are within 4/255 on every channel.
    pub fn share_matching(&self) -> f64 {
        1.0 - (self.lit - self.matching) as f64 / self.lit.max(1) as f64
    }

    /// The mean of each one's largest channel difference, out of 255.
    pub fn mean_difference(&self) -> f64 {
        self.total_difference as f64 / self.lit.max(1) as f64
    }

    /// Whether 99.5% match and the mean difference is at most 1.25.
    pub fn passed(&self) -> bool {
        self.share_matching() >= LEAST_SHARE_MATCHING
            && self.mean_difference() <= LARGEST_MEAN_DIFFERENCE
    }

    /// Orders matches from best to worst; between equals, the emptier picture says less.
    pub(super) fn badness(&self) -> (bool, f64, f64, u64) {
        (!self.passed(), -self.share_matching(), self.mean_difference(), self.lit)
    }
}

/// How far rounding has moved any sprite between the pictures of the two modes.
pub struct Slip {
    camera: Camera,
    pixels: f32,
}

impl Slip {
    pub fn new(simulation: &Simulation, size: [u32; 2]) -> Self {
        let camera = Camera::of_scene(&simulation.scene().camera_at(simulation.time()), size);
        Self { camera, pixels: 0.0 }
    }

    /// Takes in a particle by both routes. What is beyond its `bound` is no rounding.
    pub fn add(&mut self, [first, second]: [State; 2], bound: f64) {
        let distance = first.position.distance(second.position).min(bound);
        if distance > 0.0 {
            // Projecting rounds each of them too.
            let distance = distance + 4.0 * EPSILON * first.position.length();
            self.pixels = self
                .pixels
                .max(distance as f32 * self.camera.magnification(first.position.as_vec3()));
        }
    }

    /// The picture nearest to `found` whose every channel lies among those of `expected`, which is
    /// `simulation`'s, and of that moved by the slip.
    pub async fn nearest(
        &self,
        canvas: &mut Canvas,
        simulation: &Simulation,
        [found, expected]: [&Picture; 2],
    ) -> Result<Picture> {
        let (mut lowest, mut highest) = (expected.rgba.clone(), expected.rgba.clone());
        let corners = [Vec2::ONE, -Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE.perp()];
        for shift in
            [1.0, 0.3].into_iter().flat_map(|share| corners.map(|way| way * (share * self.pixels)))
        {
            let moved = canvas.read_shifted(simulation, shift).await?;
            for ((low, high), own) in lowest.iter_mut().zip(&mut highest).zip(moved.rgba) {
                (*low, *high) = (own.min(*low), own.max(*high));
            }
        }
        let within = found
            .rgba
            .iter()
            .zip(lowest)
            .zip(highest)
            .map(|((&own, low), high)| own.clamp(low, high));
        Ok(Picture { size: found.size, rgba: within.collect() })
    }
}

fn largest_difference(first: &[u8], second: &[u8]) -> u8 {
    first[..3].iter().zip(second).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
}

/// Shows where two pictures of one size differ: the first in dim grey where they are equal, blue
/// where they are within 4/255, and red beyond.
pub fn difference(first: &Picture, second: &Picture) -> Picture {
    let pixel = |(first, second): (&[u8], &[u8])| match largest_difference(first, second) {
        0 => {
            let grey = (first[0] / 12) + (first[1] / 12) + (first[2] / 12);
            [grey, grey, grey, 255]
        }
        1..=TOLERANCE => [0, 102, 255, 255],
        _ => [255, 0, 0, 255],
    };
    let rgba =
        first.rgba.chunks_exact(4).zip(second.rgba.chunks_exact(4)).flat_map(pixel).collect();
    Picture { size: first.size, rgba }
}
