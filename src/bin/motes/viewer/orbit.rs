//! Turning and zooming the scene's camera around its target.

use motes::glam::{Quat, Vec2};
use motes::scene::Camera;

const RADIANS_PER_POINT: f32 = 0.006;
const ZOOM_PER_POINT: f32 = 0.003;
/// The line of sight stays this far from `up`, where the picture would flip.
const POLE_MARGIN: f32 = 0.01;

pub fn turn(camera: &mut Camera, drag: Vec2) {
    let (up, arm) = (camera.up.normalize(), camera.eye - camera.target);
    let from_up = up.angle_between(arm);
    let tilt = (from_up - drag.y * RADIANS_PER_POINT)
        .clamp(POLE_MARGIN, std::f32::consts::PI - POLE_MARGIN)
        - from_up;
    let rotation = Quat::from_axis_angle(up, -drag.x * RADIANS_PER_POINT)
        * Quat::from_axis_angle(up.cross(arm).normalize(), tilt);
    camera.eye = camera.target + rotation * arm;
}

/// `home` is the scene's own camera, which bounds the zoom and keeps its depth of view.
pub fn zoom(camera: &mut Camera, home: &Camera, scroll: f32) {
    let (arm, home_distance) = (camera.eye - camera.target, home.eye.distance(home.target));
    let scale =
        (arm.length() / home_distance * (-scroll * ZOOM_PER_POINT).exp()).clamp(0.01, 100.0);
    camera.eye = camera.target + arm.normalize() * home_distance * scale;
    camera.height = home.height * scale;
    camera.far = home.far + home_distance * (scale - 1.0).max(0.0);
}

#[cfg(test)]
mod tests {
    use motes::glam::Vec3;

    use super::*;

    #[test]
    fn a_drag_keeps_the_distance_and_stops_short_of_the_pole() {
        let mut camera = Camera::default();
        turn(&mut camera, Vec2::new(-std::f32::consts::FRAC_PI_2 / RADIANS_PER_POINT, 0.0));
        assert!(camera.eye.abs_diff_eq(Vec3::X, 1e-5), "{}", camera.eye);
        turn(&mut camera, Vec2::new(0.0, 1e4));
        assert!(
            (camera.eye.length() - 1.0).abs() < 1e-5 && camera.eye.x > 0.0 && camera.eye.y > 0.99
        );
    }
}
