//! A picture's place in the window, and the way between the world and the points in it.

use egui::{Pos2, Rect};
use motes::glam::{Vec2, Vec3};
use motes::scene::Camera;

use crate::lens::Lens;

#[derive(Clone, Copy)]
pub struct Pane {
    pub rect: Rect,
    pub camera: Camera,
    /// Its pixels are points.
    pub lens: Lens,
}

impl Pane {
    pub fn new(rect: Rect, camera: Camera) -> Self {
        let size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
        Self { rect, camera, lens: Lens::new(&camera, size) }
    }

    pub fn pixel(&self, point: Pos2) -> Vec2 {
        Vec2::new(point.x - self.rect.left(), point.y - self.rect.top())
    }

    fn point(&self, pixel: Vec2) -> Pos2 {
        self.rect.min + egui::vec2(pixel.x, pixel.y)
    }

    pub fn project(&self, place: Vec3) -> Option<Pos2> {
        self.lens.project(place).map(|pixel| self.point(pixel))
    }

    pub fn project_line(&self, line: [Vec3; 2]) -> Option<[Pos2; 2]> {
        self.lens.project_line(line).map(|ends| ends.map(|end| self.point(end)))
    }

    /// Its origin and direction.
    pub fn ray(&self, point: Pos2) -> (Vec3, Vec3) {
        self.lens.ray(self.pixel(point))
    }

    /// Where the line of sight through `point` meets a plane, if that is in front.
    pub fn on_plane(&self, point: Pos2, origin: Vec3, normal: Vec3) -> Option<Vec3> {
        let (eye, way) = self.ray(point);
        let along = (origin - eye).dot(normal) / way.dot(normal);
        (along.is_finite() && along >= 0.0).then(|| eye + along * way)
    }
}

pub fn distance_to_line(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
