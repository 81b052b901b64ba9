//! Cutting a face of any number of corners into triangles that cover just that face.

use glam::{DVec3, Vec3};

use super::triangles::{self, Corner, Triangles};
use crate::assets::Sprite;
use crate::error::InputError;

/// The time for a face that crosses itself grows with the cube of this.
const MOST_CONCAVE_CORNERS: usize = 10_000;

impl Triangles {
    /// Adds a face of at least three vertices.
    pub fn push_face(
        &mut self,
        face: &[(Vec3, Corner)],
        texture: Option<&Sprite>,
    ) -> Result<(), InputError> {
        if face.len() > triangles::MOST_TRIANGLES + 2 {
            return Err(triangles::too_many_triangles());
        }
        for own in cut(face)? {
            self.push(own.map(|index| face[index].0), own.map(|index| face[index].1), texture);
        }
        self.check_count(0)
    }
}

/// They turn the way that `face` does.
fn cut(face: &[(Vec3, Corner)]) -> Result<Vec<[usize; 3]>, InputError> {
    let normal = |own: [usize; 3]| triangles::normal(own.map(|index| face[index].0));
    let fan: Vec<_> = (2..face.len()).map(|last| [0, last - 1, last]).collect();
    let facing = fan.iter().map(|&own| normal(own)).sum::<DVec3>().normalize_or_zero();
    let is_backward = |own| normal(own).dot(facing) < 0.0;
    if !fan.iter().copied().any(is_backward) {
        return Ok(fan);
    }
    if face.len() > MOST_CONCAVE_CORNERS {
        let problem =
            format!("this concave face has more than {MOST_CONCAVE_CORNERS} corners, the limit");
        return Err(InputError::new(problem, "triangulate the mesh when you export it"));
    }
    let (across, up) = facing.any_orthonormal_pair();
    let in_plane = |(corner, _): &(Vec3, Corner)| {
        [across, up].map(|axis| axis.dot((corner - face[0].0).as_dvec3()))
    };
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(face.iter().map(in_plane), &[], &mut indices);
    let turned = |indices: &[u32; 3]| match indices.map(|index| index as usize) {
        [a, b, c] if is_backward([a, b, c]) => [a, c, b],
        forward => forward,
    };
    Ok(indices.as_chunks().0.iter().map(turned).collect())
}
