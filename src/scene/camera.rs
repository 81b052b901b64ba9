//! The scene's own camera.

use glam::Vec3;

/// Where a scene is seen from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// How the world maps to the picture.
    pub projection: Projection,
    /// The camera's position.
    pub eye: Vec3,
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// The direction that is up in the picture.
    pub up: Vec3,
    /// The vertical field of view of a perspective projection, in degrees.
    pub fov: f32,
    /// The height that an orthographic projection shows, in world units.
    pub height: f32,
    /// Particles nearer than this are not drawn.
    pub near: f32,
    /// Particles farther than this are not drawn.
    pub far: f32,
    /// If set, pixel sizes scale by the picture's height over this.
    pub reference_height: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: Projection::Perspective,
            eye: Vec3::Z,
            target: Vec3::ZERO,
            up: Vec3::Y,
            fov: 85.0,
            height: 2.0,
            near: 0.1,
            far: 20.0,
            reference_height: None,
        }
    }
}

/// How the world maps to the picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things are smaller.
    Perspective,
    /// Distance does not change size.
    Orthographic,
    /// Positions are OpenGL clip coordinates: -1 to 1 is visible on each axis.
    Clip,
}
