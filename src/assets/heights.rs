//! A grid of heights, from a grey image.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec3};
use image::{ImageBuffer, Luma};

use super::{Mesh, Sprite, sprite, text};
use crate::error::{InputError, Result};

const LONGEST_SIDE: u32 = 2049;
/// Along each side of the mesh that shows it, which keeps that within the most triangles.
const MOST_DRAWN_CELLS: u32 = 724;

/// Heights from 0 to 1 over a square with sides of 1, about the origin. Columns run along x and rows
/// along z. Each cell is two triangles, which share the diagonal from its first corner. Clones share
/// the heights.
#[derive(Clone, PartialEq, Eq)]
pub struct Heights(Arc<ImageBuffer<Luma<u16>, Vec<u16>>>);

impl Heights {
    /// So many columns and rows, from 2 to 2,049 each, of samples for which 65,535 is 1.
    pub fn new([columns, rows]: [u32; 2], samples: Vec<u16>) -> Result<Self> {
        let given = samples.len();
        let grid = ImageBuffer::from_raw(columns, rows, samples)
            .filter(|_| given as u64 == u64::from(columns) * u64::from(rows));
        let problem = format!("{given} samples do not make a height field of {columns}x{rows}");
        Ok(Self::checked(
            grid.ok_or_else(|| InputError::new(problem, "give one for each column of each row"))?,
        )?)
    }

    /// Reads an image whose black is 0 and whose white is 1. A PNG or a TIFF may have 16 bits.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(text::read(path.as_ref(), Sprite::LARGEST_FILE, Self::decode)?)
    }

    /// Takes the place of a file that cannot be read, while a scene's other faults are sought.
    pub(crate) fn stand_in() -> Self {
        Self(Arc::new(ImageBuffer::new(2, 2)))
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        Self::checked(sprite::at_own_depth(bytes)?.into_luma16())
    }

    fn checked(grid: ImageBuffer<Luma<u16>, Vec<u16>>) -> Result<Self, InputError> {
        let (columns, rows) = grid.dimensions();
        if [columns, rows].iter().all(|side| (2..=LONGEST_SIDE).contains(side)) {
            return Ok(Self(Arc::new(grid)));
        }
        let cure = format!("give it from 2 to {LONGEST_SIDE} pixels a side");
        Err(InputError::new(format!("the height field is {columns}x{rows}"), cure))
    }

    /// Along x and z.
    pub(crate) fn cells(&self) -> UVec2 {
        UVec2::from(self.0.dimensions()) - 1
    }

    /// The nearest one, if `at` lies outside.
    pub(crate) fn sample(&self, at: IVec2) -> u16 {
        let at = at.max(IVec2::ZERO).as_uvec2().min(self.cells());
        self.0[(at.x, at.y)].0[0]
    }

    /// Its surface, to draw or to be born on. One of over 724 cells a side is thinned out.
    pub(crate) fn to_mesh(&self) -> Mesh {
        let cells = self.cells().as_vec2();
        let height = |at: IVec2| f32::from(self.sample(at)) / 65535.0;
        Mesh::grid(self.cells().min(UVec2::splat(MOST_DRAWN_CELLS)).into(), |uv| {
            let at = (uv * cells).round().as_ivec2();
            let slope = 0.5
                * cells
                * Vec2::from(IVec2::AXES.map(|step| height(at + step) - height(at - step)));
            let place = at.as_vec2() / cells - 0.5;
            (Vec3::new(place.x, height(at), place.y), Vec3::new(-slope.x, 1.0, -slope.y))
        })
    }

    /// A file that reads back equal.
    pub(crate) fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        self.0.write_with_encoder(encoder).expect("a PNG holds any image that has a pixel");
        bytes
    }
}

impl fmt::Debug for Heights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Heights({}x{})", self.0.width(), self.0.height())
    }
}
