//! A scene's camera on the CPU: from the world to a picture and back.

use motes::Sample;
use motes::glam::camera::rh::{proj::directx, view::look_at_mat4};
use motes::glam::{Mat4, Vec2, Vec3, Vec4};
use motes::scene::{Blend, Camera, Emitter, Projection};

#[derive(Clone, Copy)]
pub struct Lens {
    /// To clip space, where z is 0 on the near plane.
    matrix: Mat4,
    size: Vec2,
    /// The pixels of a world unit at w = 1.
    focal_length: f32,
    size_scale: f32,
}

/// A particle in the picture, taken as a soft disc.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub center: Vec2,
    pub radius: f32,
    /// How much it shows at its centre.
    weight: f32,
}

impl Footprint {
    pub fn widened_to(self, radius: f32) -> Self {
        Self { radius: self.radius.max(radius), ..self }
    }

    pub fn weight_at(&self, pixel: Vec2) -> f32 {
        // Even the smallest reaches the middle of a pixel.
        let reach = self.radius.max(1.0);
        let falloff = (1.0 - pixel.distance_squared(self.center) / (reach * reach)).max(0.0);
        self.weight * (falloff * self.radius / reach).powi(2)
    }
}

impl Lens {
    /// For a picture of `size`, whose pixels count from its top left.
    pub fn new(camera: &Camera, size: Vec2) -> Self {
        let (Camera { near, far, .. }, aspect) = (*camera, size.x / size.y);
        let (look, top) = (look_at_mat4(camera.eye, camera.target, camera.up), 0.5 * camera.height);
        let (projection, view) = match camera.projection {
            Projection::Perspective => {
                (directx::perspective(camera.fov.to_radians(), aspect, near, far), look)
            }
            Projection::Orthographic => {
                (directx::orthographic(-top * aspect, top * aspect, -top, top, near, far), look)
            }
            _ => (Mat4::IDENTITY, Mat4::from_translation(Vec3::Z)),
        };
        Self {
            matrix: projection * view,
            size,
            focal_length: 0.5 * size.y * projection.y_axis.y,
            size_scale: camera.reference_height.map_or(1.0, |reference| size.y / reference),
        }
    }

    fn pixel_of(&self, clip: Vec4) -> Vec2 {
        (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * self.size / 2.0
    }

    /// None if `point` is before the near plane.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.matrix * point.extend(1.0);
        Some(self.pixel_of(clip)).filter(|pixel| clip.z >= 0.0 && pixel.is_finite())
    }

    /// The part of `line` that lies in the picture and beyond the near plane.
    pub fn project_line(&self, line: [Vec3; 2]) -> Option<[Vec2; 2]> {
        let [mut from, mut to] = line.map(|end| self.matrix * end.extend(1.0));
        for plane in
            [Vec4::Z, Vec4::W + Vec4::X, Vec4::W - Vec4::X, Vec4::W + Vec4::Y, Vec4::W - Vec4::Y]
        {
            let [first, second] = [from, to].map(|end| end.dot(plane));
            let crossing = from.lerp(to, first / (first - second));
            match (first < 0.0, second < 0.0) {
                (true, true) => return None,
                (true, false) => from = crossing,
                (false, true) => to = crossing,
                (false, false) => {}
            }
        }
        let ends = [from, to].map(|end| self.pixel_of(end));
        ends.iter().all(|end| end.is_finite()).then_some(ends)
    }

    /// The line of sight through `pixel`: its place on the near plane, and its direction.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let inverse = self.matrix.as_dmat4().inverse();
        let at = ((2.0 * pixel / self.size - 1.0) * Vec2::new(1.0, -1.0)).as_dvec2();
        let [near, far] = [0.0, 0.5].map(|depth| inverse.project_point3(at.extend(depth)));
        (near.as_vec3(), (far - near).normalize().as_vec3())
    }

    /// The world units of a pixel at `point`.
    pub fn pixel_size(&self, point: Vec3) -> f32 {
        self.matrix.row(3).dot(point.extend(1.0)).abs() / self.focal_length
    }

    /// None if it is nearer or farther than the camera sees.
    pub fn footprint(&self, sample: &Sample, emitter: &Emitter) -> Option<Footprint> {
        let clip = self.matrix * sample.position.extend(1.0);
        let side = match emitter.is_world_sized() {
            true => sample.size * self.focal_length / clip.w,
            false => (sample.size * self.size_scale / clip.w).max(1.0),
        };
        let light = sample.color.truncate().max_element() * emitter.intensity;
        let weight = sample.color.w * if emitter.blend == Blend::Add { light } else { 1.0 };
        let footprint = Footprint { center: self.pixel_of(clip), radius: 0.5 * side, weight };
        (0.0..=clip.w).contains(&clip.z).then_some(footprint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_through_the_near_plane_ends_on_it_and_a_ray_leads_back() {
        let mut camera = Camera::default();
        camera.fov = 90.0;
        let lens = Lens::new(&camera, Vec2::new(400.0, 200.0));
        // At distance d, a unit is 100 / d pixels. The near plane is at 0.1.
        let line = [Vec3::new(0.05, 0.02, 0.0), Vec3::new(0.05, 0.02, 9.0)];
        let [far, near] = lens.project_line(line).unwrap();
        assert!(far.abs_diff_eq(Vec2::new(205.0, 98.0), 0.01));
        assert!(near.abs_diff_eq(Vec2::new(250.0, 80.0), 0.01));
        assert_eq!(lens.project_line([Vec3::Z * 2.0, Vec3::ONE * 3.0]), None);
        assert!(lens.ray(far).1.abs_diff_eq((line[0] - Vec3::Z).normalize(), 1e-5));
    }
}
