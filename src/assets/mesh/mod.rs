//! Triangle meshes, from code or from OBJ files.

mod obj;
mod polygon;
mod triangles;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, Vec3};

pub(crate) use self::triangles::area;
use self::triangles::{MOST_TRIANGLES, too_many_triangles};
use super::text;
use crate::bounds::check_vector;
use crate::error::{InputError, Result};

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

    /// Takes the place of a file that cannot be read, while a scene's other faults are sought.
    pub(crate) fn stand_in() -> Self {
        Self { triangles: [Vec3::AXES].into(), origin: DVec3::ZERO }
    }

    fn checked(mut triangles: Vec<[Vec3; 3]>, origin: DVec3) -> Result<Self, InputError> {
        triangles.as_flattened().iter().try_for_each(|&at| check_vector("vertex", at))?;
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

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.triangles.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meshes_survive_being_written() {
        let triangles = [[Vec3::splat(1e-30), Vec3::X / 3.0, Vec3::Y * -1e9], Vec3::AXES];
        let mesh = Mesh::new(triangles).unwrap();
        assert_eq!(Mesh::decode(mesh.to_obj().as_bytes()).unwrap(), mesh);

        let surveyed =
            Mesh::decode(b"v 1 5400000.1 0\nv 2 5400000.2 0\nv 1 5400000.3 0\nf 1 2 3").unwrap();
        assert_eq!(Mesh::decode(surveyed.to_obj().as_bytes()).unwrap(), surveyed);
    }
}
