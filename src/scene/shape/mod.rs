//! The shapes that births are spread in.

mod obj;
mod polygon;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};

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
    #[non_exhaustive]
    Sphere { radius: f32, hollow: bool },
    /// A flat disc, whose boundary is its rim.
    #[non_exhaustive]
    Disc { radius: f32, normal: Vec3, hollow: bool },
    /// A box along the axes.
    #[non_exhaustive]
    Box { half_size: Vec3, hollow: bool },
    /// A cone whose base lies about the centre, and whose tip is `height` along `axis`.
    #[non_exhaustive]
    Cone { radius: f32, height: f32, axis: Vec3, hollow: bool },
    /// A straight line between two offsets.
    #[non_exhaustive]
    Line { from: Vec3, to: Vec3 },
    /// A mesh's surface.
    #[non_exhaustive]
    Mesh { mesh: Mesh, scale: f32 },
    /// An image's pixels that are at least half opaque, with their colours, upright in the xy plane
    /// and `width` across. With `each`, births take the pixels in turn, and not at random.
    #[non_exhaustive]
    Image { pixels: Pixels, width: f32, each: bool },
}

/// Triangles with an area. Clones share them.
#[derive(Clone, PartialEq)]
pub struct Mesh {
    triangles: Arc<[[Vec3; 3]]>,
    /// What they count from, so that those of a survey keep their digits.
    origin: DVec3,
}

impl Mesh {
    pub(super) const LARGEST_FILE: u64 = 256 << 20;

    /// A mesh of those of `triangles` that have an area. Anticlockwise ones face outward.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self> {
        Ok(Self::checked(triangles.into_iter().collect(), DVec3::ZERO)?)
    }

    /// Reads the vertices and faces of a Wavefront OBJ file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(text::read(path.as_ref(), Self::LARGEST_FILE, Self::decode)?)
    }

    fn checked(mut triangles: Vec<[Vec3; 3]>, origin: DVec3) -> Result<Self, InputError> {
        triangles.as_flattened().iter().try_for_each(|&at| super::check_vector("vertex", at))?;
        triangles.retain(|&corners| area(corners) > 0.0);
        match triangles.len() {
            0 => Err(InputError::new(
                "the mesh has no face with an area",
                "export it with its faces, as OBJ",
            )),
            count if count > MOST_TRIANGLES => Err(too_many_triangles()),
            _ => Ok(Self { triangles: triangles.into(), origin }),
        }
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        text::check_length(bytes.len() as u64, Self::LARGEST_FILE)?;
        let (triangles, origin) = obj::read(bytes)?;
        Self::checked(triangles, origin)
    }

    pub(crate) fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    pub(crate) fn origin(&self) -> DVec3 {
        self.origin
    }

    /// A file that reads back equal.
    pub(crate) fn to_obj(&self) -> String {
        // The reader takes the origin from the first vertex, and a far coordinate as an f64.
        let first = format!("v {} {} {}\n", self.origin.x, self.origin.y, self.origin.z);
        let vertex = |at: Vec3| {
            let [x, y, z] = [0, 1, 2].map(|axis| match self.origin[axis] {
                0.0 => format!("{:?}", at[axis]),
                origin => format!("{:?}", origin + f64::from(at[axis])),
            });
            format!("v {x} {y} {z}\n")
        };
        let faces =
            self.triangles.iter().map(|corners| corners.map(vertex).concat() + "f -3 -2 -1\n");
        std::iter::once(first).chain(faces).collect()
    }
}

pub(crate) fn area(corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    0.5 * (b - a).cross(c - a).length()
}

fn too_many_triangles() -> InputError {
    let problem = format!("the mesh has more than {MOST_TRIANGLES} triangles, the limit");
    InputError::new(problem, "simplify it")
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
        let opaque = pixels.filter(|(.., color)| color[3] >= 128);
        match opaque.clone().count() {
            0 => {
                Err(InputError::new("the image has no opaque pixel", "paint some, or use another"))
            }
            count if count > MOST_PIXELS => Err(InputError::new(
                format!("the image has {count} opaque pixels"),
                format!("scale it down to at most {MOST_PIXELS}"),
            )),
            _ => Ok(Self { size: image.image().dimensions().into(), opaque: opaque.collect() }),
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
        write!(f, "Mesh({} triangles)", self.triangles.len())
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pixels({})", self.count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meshes_sprites_and_pixels_survive_being_written() {
        let triangles = [[Vec3::splat(1e-30), Vec3::X / 3.0, Vec3::Y * -1e9], Vec3::AXES];
        let mesh = Mesh::new(triangles).unwrap();
        assert_eq!(Mesh::decode(mesh.to_obj().as_bytes()).unwrap(), mesh);

        let surveyed =
            Mesh::decode(b"v 1 5400000.1 0\nv 2 5400000.2 0\nv 1 5400000.3 0\nf 1 2 3").unwrap();
        assert_eq!(Mesh::decode(surveyed.to_obj().as_bytes()).unwrap(), surveyed);

        let sprite = Sprite::from_rgba([3, 2], (0..24).map(|byte| byte * 11).collect()).unwrap();
        assert_eq!(Sprite::decode(&sprite.to_png()).unwrap(), sprite);
        let pixels = Pixels::new(&sprite).unwrap();
        assert_eq!(Pixels::new(&Sprite::decode(&pixels.to_png()).unwrap()).unwrap(), pixels);
    }
}
