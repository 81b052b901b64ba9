//! Orbiting, panning and zooming a camera that the user has taken over from the scene.

use motes::glam::{Quat, Vec2, Vec3};
use motes::scene::{Camera, Projection};

const RADIANS_PER_POINT: f32 = 0.006;
const ZOOM_PER_POINT: f32 = 0.003;
const FRAME_MARGIN: f32 = 1.1;
/// The line of sight stays this far from `up`, where the picture would flip.
const POLE_MARGIN: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Steered {
    pub camera: Camera,
    /// The scene's camera at that moment, which bounds the zoom and keeps its depth of view.
    home: Camera,
}

/// The world units from the bottom of the picture to its top, at the target.
pub fn seen_height(camera: &Camera) -> f32 {
    match camera.projection {
        Projection::Perspective => {
            2.0 * camera.eye.distance(camera.target) * (0.5 * camera.fov.to_radians()).tan()
        }
        Projection::Orthographic => camera.height,
        _ => 2.0,
    }
}

/// Whether it looks straight at the xy plane, as a 2D effect's does.
pub fn is_flat(camera: &Camera) -> bool {
    camera.projection == Projection::Orthographic
        && camera.eye.truncate() == camera.target.truncate()
}

impl Steered {
    pub fn new(home: Camera) -> Self {
        Self { camera: home, home }
    }

    /// `drag` is in points, with y down.
    pub fn turn(&mut self, drag: Vec2) {
        let Camera { eye, target, up, .. } = self.camera;
        let (up, arm) = (up.normalize(), eye - target);
        let from_up = up.angle_between(arm);
        let tilt = (from_up - drag.y * RADIANS_PER_POINT)
            .clamp(POLE_MARGIN, std::f32::consts::PI - POLE_MARGIN)
            - from_up;
        let rotation = Quat::from_axis_angle(up, -drag.x * RADIANS_PER_POINT)
            * Quat::from_axis_angle(up.cross(arm).normalize(), tilt);
        self.place(target + rotation * arm, target);
    }

    /// What lies at the target follows `drag`, which is in heights of the picture, with y down.
    pub fn pan(&mut self, drag: Vec2) {
        let Camera { eye, target, up, .. } = self.camera;
        let right = (target - eye).cross(up).normalize();
        let above = right.cross(target - eye).normalize();
        let shift = (above * drag.y - right * drag.x) * seen_height(&self.camera);
        self.place(eye + shift, target + shift);
    }

    /// An orthographic camera keeps what is under the `pointer` there, which is in heights of the
    /// picture from its middle.
    pub fn zoom(&mut self, scroll: f32, pointer: Vec2) {
        let (Camera { eye, target, .. }, home) = (self.camera, self.home);
        let scale = seen_height(&self.camera) / seen_height(&home);
        let scale = (scale * (-scroll * ZOOM_PER_POINT).exp()).clamp(0.01, 100.0);
        if home.projection == Projection::Orthographic {
            self.pan(-pointer);
            self.camera.height = home.height * scale;
            self.pan(pointer);
        } else {
            let distance = home.eye.distance(home.target);
            self.place(target + (eye - target).normalize() * distance * scale, target);
            self.camera.far = home.far + distance * (scale - 1.0).max(0.0);
        }
    }

    /// Looks at a ball from the same side, and from so near that it about fills the picture's height.
    pub fn frame(&mut self, center: Vec3, radius: f32) {
        let (Camera { eye, target, near, fov, .. }, home) = (self.camera, self.home);
        // A mark alone would be brought so near that nothing around it shows.
        let radius = FRAME_MARGIN * radius.max(0.1 * seen_height(&home));
        let distance = match home.projection {
            Projection::Orthographic => {
                self.camera.height = 2.0 * radius;
                eye.distance(target)
            }
            _ => (radius / (0.5 * fov.to_radians()).sin()).max(near + radius),
        };
        self.place(center + (eye - target).normalize() * distance, center);
        self.camera.far = home.far + (distance - home.eye.distance(home.target)).max(0.0);
    }

    /// Far from the origin, rounding can leave a camera with no direction. That move is not made.
    fn place(&mut self, eye: Vec3, target: Vec3) {
        if (target - eye).normalize_or_zero().cross(self.camera.up.normalize()).length() > 1e-5 {
            (self.camera.eye, self.camera.target) = (eye, target);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_keeps_the_distance_and_stops_short_of_the_pole() {
        let mut steered = Steered::new(Camera::default());
        steered.turn(Vec2::new(-std::f32::consts::FRAC_PI_2 / RADIANS_PER_POINT, 0.0));
        assert!(steered.camera.eye.abs_diff_eq(Vec3::X, 1e-5));
        steered.turn(Vec2::new(0.0, 1e4));
        let eye = steered.camera.eye;
        assert!((eye.length() - 1.0).abs() < 1e-5 && eye.x > 0.0 && eye.y > 0.99);
    }

    #[test]
    fn a_flat_camera_zooms_about_the_pointer() {
        let mut home = Camera::default();
        home.projection = Projection::Orthographic;
        let mut steered = Steered::new(home);
        // The pointer is over (1, 0.5), and stays there as the height halves.
        steered.zoom(2f32.ln() / ZOOM_PER_POINT, Vec2::new(0.5, -0.25));
        assert!((steered.camera.height - 1.0).abs() < 1e-5 && is_flat(&steered.camera));
        assert!(steered.camera.eye.abs_diff_eq(Vec3::new(0.5, 0.25, 1.0), 1e-5));
    }
}
