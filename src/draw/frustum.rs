//! What a camera can see.

use glam::{Mat4, UVec2, Vec4};

use crate::scene::Region;

/// Soft edges, and sprites that are never less than a pixel, reach so many pixels beyond their size.
const SLACK: f32 = 4.0;

pub struct Frustum {
    /// Each is positive inside.
    planes: [Vec4; 6],
    /// The most world units that a unit of a size in pixels stands for.
    pixel: f32,
}

impl Frustum {
    pub fn new(view_projection: Mat4, size: [u32; 2], size_scale: f32) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        let half = 0.5 * UVec2::from(size).as_vec2().max(glam::Vec2::ONE);
        let [wide, high] = (1.0 + SLACK / half).to_array().map(|side| w * side);
        let across = |row: Vec4| {
            row.truncate().reject_from_normalized(w.truncate().normalize_or_zero()).length()
        };
        let focal_length = (across(x) * half.x).min(across(y) * half.y);
        Self {
            planes: [wide + x, wide - x, high + y, high - y, z, w - z],
            pixel: size_scale / focal_length,
        }
    }

    /// Whether any of `region` may show, or of sprites in it that reach so many `pixels` at w = 1.
    pub fn can_see(&self, region: &Region, pixels: f32) -> bool {
        let half_size = region.half_size + pixels * self.pixel;
        let is_beyond = |plane: &Vec4| {
            plane.dot(region.center.extend(1.0)) < -plane.truncate().abs().dot(half_size)
        };
        !self.planes.iter().any(is_beyond)
    }
}
