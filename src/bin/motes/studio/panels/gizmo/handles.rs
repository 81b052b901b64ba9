//! A gizmo's handles in the picture: where they are, and which one the pointer is on.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use motes::glam::{Quat, Vec3};

use crate::studio::panels::outlines::nearest;
use crate::studio::panels::pane::{Pane, distance_to_line};
use crate::studio::panels::steering::is_flat;

pub const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(240, 80, 80),
    Color32::from_rgb(120, 220, 80),
    Color32::from_rgb(80, 140, 255),
];
/// In points: the length of an axis, and the radius of a ring.
pub const REACH: f32 = 80.0;
const MIDDLE_RADIUS: f32 = 7.0;
const GRAB_REACH: f32 = 7.0;
/// A handle that is more foreshortened than this would leap at the least move of the pointer.
pub const LEAST_SHOWN: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Tool {
    Move,
    Turn,
    Size,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Handle {
    Middle,
    Axis(usize),
    /// Across this axis.
    Plane(usize),
    Ring(usize),
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub tool: Tool,
    pub pane: Pane,
    pub origin: Vec3,
    /// Where that is in the window.
    pub center: Pos2,
    /// The world's, but the part's own for sizing.
    pub axes: [Vec3; 3],
}

impl Gizmo {
    /// None if `origin` is behind the camera.
    pub fn new(tool: Tool, pane: Pane, origin: Vec3, turn: Quat) -> Option<Self> {
        let axes = Vec3::AXES.map(|axis| if tool == Tool::Size { turn * axis } else { axis });
        Some(Self { tool, pane, origin, center: pane.project(origin)?, axes })
    }

    /// The direction of the line of sight.
    pub fn sight(&self) -> Vec3 {
        self.pane.ray(self.center).1
    }

    /// Where `offset` leads in the window, for an offset in lengths of an axis.
    pub fn point(&self, offset: Vec3) -> Pos2 {
        let length = REACH * self.pane.lens.pixel_size(self.origin);
        self.pane.project(self.origin + offset * length).unwrap_or(self.center)
    }

    /// Each handle that can be used from here, with the points of its line.
    fn handles(&self) -> Vec<(Handle, Vec<Pos2>)> {
        let mut all = Vec::from_iter(
            (self.tool != Tool::Turn).then(|| (Handle::Middle, vec![self.center; 2])),
        );
        let is_face_on = |axis: Vec3| axis.dot(self.sight()).abs() > 0.9999;
        for index in 0..3 {
            let [axis, first, second] = [0, 1, 2].map(|next| self.axes[(index + next) % 3]);
            let mut add = |handle, offsets: &[Vec3]| {
                all.push((handle, offsets.iter().map(|&own| self.point(own)).collect()))
            };
            if self.tool == Tool::Turn {
                let around =
                    |step: u8| Quat::from_axis_angle(axis, TAU * f32::from(step) / 48.0) * first;
                // In 2D, nothing is meant to leave the plane.
                if !is_flat(&self.pane.camera) || is_face_on(axis) {
                    add(Handle::Ring(index), &Vec::from_iter((0..=48).map(around)));
                }
                continue;
            }
            if axis.cross(self.sight()).length() > LEAST_SHOWN {
                add(Handle::Axis(index), &[0.15 * axis, axis]);
            }
            if self.tool == Tool::Move && axis.dot(self.sight()).abs() > LEAST_SHOWN {
                let corners = [(0.3, 0.3), (0.45, 0.3), (0.45, 0.45), (0.3, 0.45), (0.3, 0.3)];
                add(Handle::Plane(index), &corners.map(|(a, b)| a * first + b * second));
            }
        }
        all
    }

    pub fn handle_at(&self, point: Pos2) -> Option<Handle> {
        let distance = |(handle, points): (Handle, Vec<Pos2>)| {
            let least = points
                .array_windows()
                .map(|&line| distance_to_line(point, line))
                .fold(f32::MAX, f32::min);
            (handle, if handle == Handle::Middle { least - 0.5 * MIDDLE_RADIUS } else { least })
        };
        nearest(self.handles().into_iter().map(distance), GRAB_REACH)
    }

    pub fn paint(&self, painter: &Painter, hot: Option<Handle>) {
        for (handle, points) in self.handles() {
            let color = match handle {
                _ if hot == Some(handle) => Color32::from_rgb(255, 240, 120),
                Handle::Middle => Color32::WHITE,
                Handle::Axis(axis) | Handle::Plane(axis) | Handle::Ring(axis) => AXIS_COLORS[axis],
            };
            let (tip, way) = (points[1], (points[1] - points[0]).normalized());
            // The dark edge keeps it clear over a bright effect.
            for stroke in
                [Stroke::new(4.5, Color32::from_black_alpha(150)), Stroke::new(2.5, color)]
            {
                painter.add(match handle {
                    Handle::Middle => Shape::circle_stroke(self.center, MIDDLE_RADIUS, stroke),
                    _ => Shape::line(points.clone(), stroke),
                });
            }
            painter.add(match (handle, self.tool) {
                (Handle::Axis(_), Tool::Move) => {
                    let corners =
                        [7.0 * way, 5.5 * way.rot90() - 7.0 * way, -5.5 * way.rot90() - 7.0 * way];
                    Shape::convex_polygon(
                        corners.map(|corner| tip + corner).into(),
                        color,
                        Stroke::NONE,
                    )
                }
                (Handle::Axis(_), _) => {
                    Shape::rect_filled(Rect::from_center_size(tip, vec2(10.0, 10.0)), 1.0, color)
                }
                _ => Shape::Noop,
            });
        }
    }
}
