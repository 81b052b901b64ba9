//! The shapes that births are spread in.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::{Sprite, text};
use crate::error::{InputError, Result};

/// What a texture of 2,048 texels a side holds.
const MOST_TRIANGLES: usize = 1 << 20;
const MOST_PIXELS: usize = 1 << 22;

/// Births are uniform in a shape's volume or, if it is `hollow`, on its boundary.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named as the scene file's keys")]
pub enum Shape {
    /// A ball.
    Sphere { radius: f32, hollow: bool },
    /// A flat disc, whose boundary is its rim.
    Disc { radius: f32, normal: Vec3, hollow: bool },
    /// A box along the axes.
    Box { half_size: Vec3, hollow: bool },
    /// A cone whose base lies about the centre, and whose tip is `height` along `axis`.
    Cone { radius: f32, height: f32, axis: Vec3, hollow: bool },
    /// A straight line between two offsets.
    Line { from: Vec3, to: Vec3 },
    /// A mesh's surface.
    Mesh { mesh: Mesh, scale: f32 },
    /// An image's pixels that are at least half opaque, with their colours, upright in the xy plane
    /// and `width` across. With `each`, births take the pixels in turn, and not at random.
    Image { pixels: Pixels, width: f32, each: bool },
}

/// Triangles with an area. Clones share them.
#[derive(Clone, PartialEq)]
pub struct Mesh(Arc<[[Vec3; 3]]>);

impl Mesh {
    pub(super) const LARGEST_FILE: u64 = 256 << 20;

    /// A mesh of those of `triangles` that have an area. Anticlockwise ones face outward.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self> {
        Ok(Self::checked(triangles.into_iter().collect())?)
    }

    /// Reads the vertices and faces of a Wavefront OBJ file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(text::read(path.as_ref(), Self::LARGEST_FILE, Self::decode)?)
    }

    fn checked(mut triangles: Vec<[Vec3; 3]>) -> Result<Self, InputError> {
        triangles.as_flattened().iter().try_for_each(|&at| super::check_vector("vertex", at))?;
        triangles.retain(|&corners| area(corners) > 0.0);
        match triangles.len() {
            0 => Err(InputError::new(
                "the mesh has no face with an area",
                "export it with its faces, as OBJ",
            )),
            count if count > MOST_TRIANGLES => Err(InputError::new(
                format!("the mesh has {count} triangles"),
                format!("simplify it to at most {MOST_TRIANGLES}"),
            )),
            _ => Ok(Self(triangles.into())),
        }
    }

    /// The kept crates for OBJ do not say which line is at fault, and only two of its words matter.
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        // Names and comments may be in any encoding.
        let (source, ..) = encoding_rs::UTF_8.decode(bytes);
        let (mut vertices, mut triangles, mut offset) = (Vec::new(), Vec::new(), 0);
        for line in source.split_inclusive(['\n', '\r']) {
            let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
            let read = match words.next() {
                Some("v") => vertex(words).map(|vertex| vertices.push(vertex)),
                Some("f") => face(words, &vertices).map(|corners| {
                    triangles
                        .extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
                }),
                _ => Ok(()),
            };
            read.map_err(|error| error.at(&source, offset))?;
            offset += line.len();
        }
        Self::checked(triangles)
    }

    pub(crate) fn triangles(&self) -> &[[Vec3; 3]] {
        &self.0
    }

    /// A file that reads back equal.
    pub(crate) fn to_obj(&self) -> String {
        let face = |corners: &[Vec3; 3]| {
            corners.map(|at| format!("v {:?} {:?} {:?}\n", at.x, at.y, at.z)).concat()
                + "f -3 -2 -1\n"
        };
        self.0.iter().map(face).collect()
    }
}

pub(crate) fn area(corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    0.5 * (b - a).cross(c - a).length()
}

fn vertex<'a>(words: impl Iterator<Item = &'a str>) -> Result<Vec3, InputError> {
    let numbers: Option<Vec<f32>> = words.take(3).map(|word| word.parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y, z]) => {
            super::check_vector("vertex", Vec3::new(x, y, z)).map(|()| Vec3::new(x, y, z))
        }
        _ => Err(InputError::new("a vertex needs three numbers", "write it like `v 0 1.5 0`")),
    }
}

fn face<'a>(
    words: impl Iterator<Item = &'a str>,
    vertices: &[Vec3],
) -> Result<Vec<Vec3>, InputError> {
    let corner = |word: &str| {
        let index = match word.split('/').next()?.parse::<isize>().ok()? {
            from_the_end @ ..0 => vertices.len().checked_add_signed(from_the_end)?,
            number => (number as usize).checked_sub(1)?,
        };
        vertices.get(index).copied()
    };
    let corners: Option<Vec<Vec3>> = words.map(corner).collect();
    corners.filter(|corners| corners.len() >= 3).ok_or_else(|| {
        let cure = format!(
            "name three or more of the {} vertices before it, counting from 1",
            vertices.len()
        );
        InputError::new("this face names too few vertices, or one that is not there", cure)
    })
}

/// The pixels of an image that are at least half opaque. Clones share them.
#[derive(Clone, PartialEq)]
pub struct Pixels {
    pub(crate) size: [u32; 2],
    /// Column, row and colour.
    pub(crate) opaque: Arc<[(u32, u32, [u8; 4])]>,
}

impl Pixels {
    /// Those of `image`, of which there must be one.
    pub fn new(image: &Sprite) -> Result<Self> {
        Ok(Self::checked(image)?)
    }

    pub(super) fn checked(image: &Sprite) -> Result<Self, InputError> {
        let pixels = image.image().enumerate_pixels().map(|(x, y, pixel)| (x, y, pixel.0));
        let opaque: Arc<[_]> = pixels.filter(|(.., color)| color[3] >= 128).collect();
        match opaque.len() {
            0 => {
                Err(InputError::new("the image has no opaque pixel", "paint some, or use another"))
            }
            count if count > MOST_PIXELS => Err(InputError::new(
                format!("the image has {count} opaque pixels"),
                format!("scale it down to at most {MOST_PIXELS}"),
            )),
            _ => Ok(Self { size: image.image().dimensions().into(), opaque }),
        }
    }

    /// How many there are: the `count` that gives each one particle.
    pub fn count(&self) -> u64 {
        self.opaque.len() as u64
    }

    /// A file that reads back equal.
    pub(crate) fn to_png(&self) -> Vec<u8> {
        let mut image = image::RgbaImage::new(self.size[0], self.size[1]);
        for &(column, row, color) in self.opaque.iter() {
            image.put_pixel(column, row, image::Rgba(color));
        }
        super::sprite::png(&image)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.0.len())
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pixels({})", self.count())
    }
}
