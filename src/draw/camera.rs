//! The camera of one view, as matrices.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::frustum::Frustum;
use super::{HostDepth, Target};
use crate::bounds::Bounds;
use crate::error::InputError;
use crate::layout;
use crate::scene::{self, Projection};
use crate::schedule::Extent;

/// Where a [`View`](crate::View) looks from, and the size of its viewport.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    view: Mat4,
    projection: Mat4,
    size: [u32; 2],
    size_scale: f32,
    exposure: f32,
}

impl Camera {
    /// A camera from your own matrices, with wgpu's depth range of 0 to 1, for a viewport of
    /// `size` pixels. Either handedness will do, and so will an infinite far plane.
    pub fn new(view: Mat4, projection: Mat4, size: [u32; 2]) -> Self {
        Self { view, projection, size, size_scale: 1.0, exposure: 0.0 }
    }

    /// A scene's own camera, for a viewport of `size` pixels.
    pub fn of_scene(camera: &scene::Camera, size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| side.max(1) as f32);
        let aspect = width / height;
        let look = look_at_mat4(camera.eye, camera.target, camera.up);
        let (view, projection) = match camera.projection {
            Projection::Perspective => (
                look,
                directx::perspective(camera.fov.to_radians(), aspect, camera.near, camera.far),
            ),
            Projection::Orthographic => {
                let (right, top) = (0.5 * camera.height * aspect, 0.5 * camera.height);
                (look, directx::orthographic(-right, right, -top, top, camera.near, camera.far))
            }
            // OpenGL's depth runs from -1 to 1.
            Projection::Clip => (
                Mat4::IDENTITY,
                Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5)),
            ),
        };
        let size_scale =
            camera.reference_height.map_or(1.0, |reference| (height / reference).min(1e9));
        Self::new(view, projection, size).with_size_scale(size_scale)
    }

    /// The same camera with every pixel size multiplied by `scale`, as for a dense display.
    #[must_use]
    pub fn with_size_scale(self, scale: f32) -> Self {
        Self { size_scale: self.size_scale * scale, ..self }
    }

    /// The same camera for a picture that is brightened afterwards by so many `stops`, as by
    /// [`Hdr::exposure`](scene::Hdr). It brightens nothing itself, but keeps the detail and the faint
    /// light that will then show.
    #[must_use]
    pub fn with_exposure(self, stops: f32) -> Self {
        Self { exposure: stops, ..self }
    }

    /// How many times as plainly a flaw will show as in the target.
    pub(super) fn gain(&self) -> f32 {
        const MOST_STOPS: f32 = 32.0;
        if self.exposure > 0.0 { self.exposure.min(MOST_STOPS).exp2() } else { 1.0 }
    }

    /// The same camera with its picture moved by `pixels`.
    pub(super) fn shifted(self, pixels: Vec2) -> Self {
        let shift = 2.0 * pixels / UVec2::from(self.size).as_vec2().max(Vec2::ONE);
        Self { projection: Mat4::from_translation(shift.extend(0.0)) * self.projection, ..self }
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.size
    }

    pub(super) fn check(&self, limits: &wgpu::Limits) -> Result<(), InputError> {
        let ([width, height], most) = (self.size, limits.max_texture_dimension_2d);
        if width.max(height) > most {
            let problem = format!("a viewport cannot be {width}x{height} on this device");
            return Err(InputError::new(problem, format!("use sides of up to {most} pixels")));
        }
        if !(self.projection * self.view).is_finite() {
            let cure = "check for an aspect of 0/0, and an `up` along the line of sight";
            return Err(InputError::new("the camera's matrices are not finite", cure));
        }
        Bounds::NOT_NEGATIVE.check("size scale", self.size_scale)
    }

    pub(super) fn frustum(&self) -> Frustum {
        Frustum::new(self.projection * self.view, self.size, self.size_scale)
    }

    /// The pixels of a world unit at w = 1.
    fn focal_length(&self) -> f32 {
        0.5 * self.size[1] as f32 * self.projection.row(1).truncate().truncate().length()
    }

    /// The most pixels that a particle at `position` moves for a unit, or 0 if it is out of sight.
    pub(crate) fn magnification(&self, position: Vec3) -> f32 {
        let clip = self.projection * (self.view * position.extend(1.0));
        // A sprite may reach into the picture from outside.
        if !(0.0..=clip.w).contains(&clip.z) || clip.x.abs().max(clip.y.abs()) >= 1.5 * clip.w {
            return 0.0;
        }
        let along = |axis: usize| {
            let row = self.projection.row(axis) - self.projection.row(3) * (clip[axis] / clip.w);
            0.5 * self.size[axis] as f32 * row.truncate().length() / clip.w
        };
        along(0).max(along(1))
    }

    /// The pixels of a unit of `emitter`'s size at w = 1.
    fn pixels_per_size(&self, emitter: &scene::Emitter) -> f32 {
        let is_world = emitter.is_world_sized();
        if is_world { self.focal_length() } else { self.size_scale }
    }

    /// The width of `extent` in sides of its largest sprite.
    pub(super) fn spread(&self, emitter: &scene::Emitter, extent: &Extent) -> f32 {
        let width = (extent.position.max - extent.position.min).max_element();
        width * self.focal_length() / (extent.size.max * self.pixels_per_size(emitter)).max(1e-9)
    }

    /// The shortest and the longest side in pixels of the boxes that hold the sprites of `extent`.
    pub(crate) fn sides(&self, emitter: &scene::Emitter, extent: &Extent) -> [f32; 2] {
        let w = (self.projection * self.view).row(3);
        let [low, high] =
            [extent.position.min, extent.position.max].map(|corner| corner * w.truncate());
        let [nearest, farthest] =
            [low.min(high), low.max(high)].map(|terms| (terms.element_sum() + w.w).max(1e-9));
        let is_world = emitter.is_world_sized();
        let scale = self.pixels_per_size(emitter);
        let [shortest, longest] =
            [extent.size.min / farthest, extent.size.max / nearest].map(|side| side * scale);
        let longest = match (emitter.stretch != 0.0, emitter.is_turned()) {
            (true, _) => f32::MAX,
            (_, true) => (longest + 1.0) * std::f32::consts::SQRT_2,
            _ => longest + f32::from(is_world),
        };
        [shortest, longest]
    }

    /// The place in the middle of the picture at a distance of 0, and how that changes with the distance; see
    /// `distance_along_sight` in `shaders/draw/camera.wesl`.
    pub(super) fn sight(&self, depth_axis: Vec4) -> [Vec3; 2] {
        let to_world = (self.projection.as_dmat4() * self.view.as_dmat4()).inverse_or_zero();
        let axis = depth_axis.as_dvec4() / f64::from(depth_axis.truncate().length());
        let [one, other] =
            [0.25, 0.75].map(|depth| to_world.project_point3(glam::DVec3::Z * depth));
        let forward = (other - one) / axis.truncate().dot(other - one);
        [one - forward * axis.dot(one.extend(1.0)), forward].map(|own| own.as_vec3())
    }

    /// Whether it shows an anticlockwise triangle clockwise.
    pub(super) fn is_mirrored(&self, target: Target) -> bool {
        self.projection.as_dmat4().determinant()
            * self.view.as_dmat4().determinant()
            * f64::from(target.depth_sign())
            > 0.0
    }

    /// Without the host's depth, the viewport is at `origin`, and sprites fade over `softness` of their radii.
    pub(super) fn uniform(
        &self,
        target: Target,
        depth: Option<&HostDepth>,
        (origin, softness): ([u32; 2], f32),
    ) -> layout::Camera {
        let to_world = (self.projection.as_dmat4() * self.view.as_dmat4()).inverse_or_zero();
        let size = UVec2::from(self.size).as_dvec2();
        let is_parallel = self.projection.row(3).truncate() == Vec3::ZERO;
        let eye = match to_world.z_axis {
            way if is_parallel => {
                (way.truncate().normalize_or_zero() * f64::from(-target.depth_sign())).extend(0.0)
            }
            place => place / place.w,
        };
        let unproject = self.projection.as_dmat4().inverse_or_zero().as_mat4();
        let [z, w] = [2, 3].map(|row| (self.projection * self.view).row(row));
        layout::Camera {
            unproject_z: unproject.row(2),
            unproject_w: unproject.row(3),
            origin: UVec2::from(depth.map_or(origin, |depth| depth.origin)).as_vec2(),
            softness: depth.map_or(0.0, |depth| depth.softness),
            softness_in_radii: depth.map_or(softness, |_| 0.0),
            eye: eye.as_vec4(),
            right: (to_world.x_axis.truncate() * (2.0 / size.x)).as_vec3(),
            down: (to_world.y_axis.truncate() * (-2.0 / size.y)).as_vec3(),
            winding: if self.is_mirrored(target) { -1.0 } else { 1.0 },
            depth_sign: target.depth_sign(),
            view_projection: self.projection * self.view,
            size: UVec2::from(self.size).as_vec2(),
            size_scale: self.size_scale,
            focal_length: self.focal_length(),
            depth_axis: if w.truncate() == Vec3::ZERO { z * target.depth_sign() } else { w },
        }
    }
}
