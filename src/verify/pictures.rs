//! The measure by which two pictures are equal.

use crate::draw::Picture;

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
