//! What every source of triangles is held to.

use glam::Vec3;

use crate::error::InputError;

/// What a texture of 2,048 texels a side holds.
pub const MOST_TRIANGLES: usize = 1 << 20;

pub fn area(corners: [Vec3; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    0.5 * (b - a).cross(c - a).length()
}

pub fn too_many_triangles() -> InputError {
    let problem = format!("the mesh has more than {MOST_TRIANGLES} triangles, the limit");
    InputError::new(problem, "simplify it")
}
