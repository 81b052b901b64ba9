//! How a shape, a collider or a prop is turned.

use glam::{DQuat, EulerRot, Quat, Vec3};

/// So many `degrees` about x, then y, then z.
pub fn turn(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZEx, x, y, z)
}

/// The same in f64, for the reference.
pub fn exact_turn(degrees: Vec3) -> DQuat {
    let [x, y, z] = degrees.as_dvec3().to_array().map(f64::to_radians);
    DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x)
}
