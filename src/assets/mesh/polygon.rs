//! Cutting a face of any number of corners into triangles that cover just that face.

use glam::{DVec3, Vec3};

use crate::error::InputError;

/// The time for a face that crosses itself grows with the cube of this.
const MOST_CONCAVE_CORNERS: usize = 10_000;

/// They turn the way that `corners`, of which there are at least three, do.
pub fn triangles(corners: &[Vec3]) -> Result<Vec<[Vec3; 3]>, InputError> {
    let fan: Vec<_> = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]).collect();
    let facing = fan.iter().map(|&own| normal(own)).sum::<DVec3>().normalize_or_zero();
    let is_backward = |own| normal(own).dot(facing) < 0.0;
    if !fan.iter().copied().any(is_backward) {
        return Ok(fan);
    }
    if corners.len() > MOST_CONCAVE_CORNERS {
        let problem =
            format!("this concave face has more than {MOST_CONCAVE_CORNERS} corners, the limit");
        return Err(InputError::new(problem, "triangulate the mesh when you export it"));
    }
    let (across, up) = facing.any_orthonormal_pair();
    let in_plane =
        |corner: &Vec3| [across, up].map(|axis| axis.dot((corner - corners[0]).as_dvec3()));
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().map(in_plane), &[], &mut indices);
    let turned = |indices: &[u32; 3]| match indices.map(|index| corners[index as usize]) {
        [a, b, c] if is_backward([a, b, c]) => [a, c, b],
        forward => forward,
    };
    Ok(indices.as_chunks().0.iter().map(turned).collect())
}

/// Twice as long as the triangle's area.
fn normal(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a)
}
