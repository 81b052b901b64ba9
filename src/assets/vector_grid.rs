//! A 3D grid of vectors, from an FGA file or a NumPy array.

use std::fmt::{self, Write};
use std::path::Path;
use std::sync::Arc;

use glam::{UVec3, Vec3};

use super::{points, text};
use crate::error::{InputError, Result};

const MOST_VECTORS: u64 = 1 << 24;
const LARGEST: f32 = 1e9;

/// Vectors at evenly spaced places in a box. Clones share them.
#[derive(Clone, PartialEq)]
pub struct VectorGrid {
    pub(crate) counts: UVec3,
    /// The corners of the box that its file gives it, or else -1 and 1.
    pub(crate) bounds: [Vec3; 2],
    /// With x running fastest, and then y.
    pub(crate) vectors: Arc<[Vec3]>,
    /// The length of the longest.
    pub(crate) longest: f32,
}

impl VectorGrid {
    pub(super) const LARGEST_FILE: u64 = 1 << 30;

    /// So many `vectors` along x, y and z, with x running fastest and then y, in the box from -1 to 1.
    pub fn new(counts: [u32; 3], vectors: Vec<Vec3>) -> Result<Self> {
        let counts = checked_counts(counts.map(f64::from))?;
        Ok(Self::checked(counts, [Vec3::NEG_ONE, Vec3::ONE], vectors)?)
    }

    /// Reads an FGA file, or an npy array of the shape (x, y, z, 3).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(text::read(path.as_ref(), Self::LARGEST_FILE, Self::decode)?)
    }

    /// Takes the place of a file that cannot be read, while a scene's other faults are sought.
    pub(crate) fn stand_in() -> Self {
        let (bounds, vectors) = ([Vec3::NEG_ONE, Vec3::ONE], [Vec3::ZERO].into());
        Self { counts: UVec3::ONE, bounds, vectors, longest: 0.0 }
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        if bytes.starts_with(points::NPY_MAGIC) {
            Self::from_npy(bytes)
        } else {
            Self::from_fga(&text::decode(bytes)?)
        }
    }

    fn from_npy(bytes: &[u8]) -> Result<Self, InputError> {
        let array = points::NpyArray::read(bytes)?;
        let [x, y, z, 3] = array.shape[..] else {
            let problem = format!("this array has the shape {:?}", array.shape);
            let cure =
                "save one of the shape (x, y, z, 3); `np.stack([u, v, w], axis=-1)` makes one";
            return Err(InputError::new(problem, cure));
        };
        let counts = checked_counts([x, y, z].map(|side| side as f64))?;
        let vector = |index: u64| {
            let at = [index % x, index / x % y, index / (x * y)];
            Vec3::from([0, 1, 2].map(|axis| array.get(&[at[0], at[1], at[2], axis]) as f32))
        };
        Self::checked(counts, [Vec3::NEG_ONE, Vec3::ONE], (0..x * y * z).map(vector).collect())
    }

    /// Numbers between commas: the counts, the box's two corners, and the vectors.
    fn from_fga(source: &str) -> Result<Self, InputError> {
        let words = source.split(|mark: char| mark == ',' || mark.is_whitespace());
        let mut numbers = words.filter(|word| !word.is_empty()).map(|word| {
            word.parse::<f32>().map_err(|_| {
                let cure = "an FGA file has only numbers, with commas between them";
                InputError::new("this is no number", cure).at(source, text::offset_in(source, word))
            })
        });
        let head: Vec<f32> = numbers.by_ref().take(9).collect::<Result<_, _>>()?;
        let ([counts, low, high], _) = head.as_chunks::<3>() else {
            let cure = "an FGA file starts with three counts and the two corners of its box";
            return Err(InputError::new("the file is cut short", cure));
        };
        let (counts, bounds) =
            (checked_counts(counts.map(f64::from))?, [*low, *high].map(Vec3::from));
        if !bounds[0].cmplt(bounds[1]).all()
            || bounds.iter().any(|own| own.abs().max_element() > LARGEST)
        {
            let problem = format!("the box cannot run from {} to {}", bounds[0], bounds[1]);
            return Err(InputError::new(
                problem,
                "give the low corner first, and a size on each axis",
            ));
        }
        let numbers: Vec<f32> = numbers.collect::<Result<_, _>>()?;
        let vectors =
            numbers.chunks(3).map(|own| <[f32; 3]>::try_from(own).map_or(Vec3::NAN, Vec3::from));
        Self::checked(counts, bounds, vectors.collect())
    }

    fn checked(counts: UVec3, bounds: [Vec3; 2], vectors: Vec<Vec3>) -> Result<Self, InputError> {
        if vectors.len() != counts.element_product() as usize {
            let ([x, y, z], given) = (counts.to_array(), vectors.len());
            let problem = format!("{given} vectors do not make a grid of {x}x{y}x{z}");
            return Err(InputError::new(
                problem,
                "give one for each place; is the file cut short?",
            ));
        }
        let is_sound = |own: &Vec3| own.abs().cmple(Vec3::splat(LARGEST)).all();
        if let Some(index) = vectors.iter().position(|own| !is_sound(own)) {
            let problem = format!("vector {index} is {}", vectors[index]);
            return Err(InputError::new(problem, "use three numbers between -1e9 and 1e9"));
        }
        let longest = vectors.iter().map(|own| own.length()).fold(0.0, f32::max);
        Ok(Self { counts, bounds, vectors: vectors.into(), longest })
    }

    pub(crate) fn at(&self, at: UVec3) -> Vec3 {
        self.vectors[((at.z * self.counts.y + at.y) * self.counts.x + at.x) as usize]
    }

    /// A file that reads back equal.
    pub(crate) fn to_fga(&self) -> String {
        let mut text = String::new();
        for row in [self.counts.as_vec3()].iter().chain(&self.bounds).chain(&*self.vectors) {
            let _ = writeln!(text, "{},{},{},", row.x, row.y, row.z);
        }
        text
    }
}

fn checked_counts(counts: [f64; 3]) -> Result<UVec3, InputError> {
    let are_whole = counts.iter().all(|&count| count >= 1.0 && count.fract() == 0.0);
    if are_whole && counts.iter().product::<f64>() <= MOST_VECTORS as f64 {
        return Ok(counts.map(|count| count as u32).into());
    }
    let [x, y, z] = counts;
    let cure = format!("use whole numbers from 1, and up to {MOST_VECTORS} vectors in all");
    Err(InputError::new(format!("a grid cannot be {x}x{y}x{z}"), cure))
}

impl fmt::Debug for VectorGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VectorGrid({})", self.counts)
    }
}
