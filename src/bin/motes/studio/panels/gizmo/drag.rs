//! From a drag of a handle to a move, a turn or a change of size.

use egui::Pos2;
use motes::glam::{BVec3, DQuat, DVec3, Vec3};

use super::handles::{Gizmo, Handle, LEAST_SHOWN, REACH, Tool};
use crate::studio::editor::Placing;

const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];
/// Of an angle in degrees and of a factor: freely, and with snapping.
const DEGREE_STEPS: [f64; 2] = [1.0, 15.0];
const FACTOR_STEPS: [f64; 2] = [0.01, 0.25];

#[derive(Clone, Copy)]
pub struct Drag {
    /// As it was at first, since it moves with the part, and the camera may move too.
    gizmo: Gizmo,
    pub handle: Handle,
    start: Pos2,
}

fn to_step(value: f64, step: f64) -> f64 {
    (value / step).round() * step
}

impl Drag {
    /// None if no handle is at `start`.
    pub fn new(gizmo: Gizmo, start: Pos2) -> Option<Self> {
        Some(Self { gizmo, handle: gizmo.handle_at(start)?, start })
    }

    /// The whole change with the pointer at `point`, and its words. With a `grid`, it snaps.
    pub fn placing(&self, point: Pos2, grid: Option<f64>) -> Option<(Placing, String)> {
        let snaps = usize::from(grid.is_some());
        match (self.gizmo.tool, self.handle) {
            (_, Handle::Ring(axis)) => {
                let degrees =
                    to_step(f64::from(self.angle(axis, point)?).to_degrees(), DEGREE_STEPS[snaps]);
                let turn = DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
                Some((
                    Placing::Turn(turn),
                    format!("{}° about {}", degrees + 0.0, AXIS_NAMES[axis]),
                ))
            }
            (Tool::Size, _) => {
                let factor = to_step(self.factor(point).into(), FACTOR_STEPS[snaps])
                    .max(FACTOR_STEPS[snaps]);
                let factors = DVec3::select(self.free_axes(), DVec3::splat(factor), DVec3::ONE);
                Some((Placing::Size(factors), format!("× {factor:.2}")))
            }
            _ => {
                let (way, origin) = (self.way(point)?.as_dvec3(), self.gizmo.origin.as_dvec3());
                // The digits that a point can tell apart.
                let digits = (-self.gizmo.pane.lens.pixel_size(self.gizmo.origin).log10()).ceil();
                let finest = 10f64.powf((-digits).into());
                let free = way.map(|own| to_step(own, finest));
                let snapped =
                    grid.map_or(free, |step| (origin + way).map(|own| to_step(own, step)) - origin);
                let way =
                    DVec3::select(self.free_axes() & free.cmpne(DVec3::ZERO), snapped, DVec3::ZERO);
                let ([x, y, z], digits) = ((origin + way).to_array(), digits.max(0.0) as usize);
                Some((Placing::Move(way), format!("{x:.digits$}, {y:.digits$}, {z:.digits$}")))
            }
        }
    }

    fn free_axes(&self) -> BVec3 {
        BVec3::from([0, 1, 2].map(|axis| match self.handle {
            Handle::Axis(own) => own == axis,
            Handle::Plane(own) => own != axis,
            Handle::Middle | Handle::Ring(_) => true,
        }))
    }

    /// What was under the pointer stays under it.
    fn way(&self, point: Pos2) -> Option<Vec3> {
        let Gizmo { pane, origin, axes, .. } = &self.gizmo;
        let on_plane = |normal| {
            Some(
                pane.on_plane(point, *origin, normal)?
                    - pane.on_plane(self.start, *origin, normal)?,
            )
        };
        match self.handle {
            Handle::Axis(axis) => {
                Some(on_plane(self.gizmo.sight().reject_from(axes[axis]))?.project_onto(axes[axis]))
            }
            Handle::Plane(axis) => on_plane(axes[axis]),
            _ => on_plane(pane.ray(pane.rect.center()).1),
        }
    }

    /// In radians, anticlockwise about the axis.
    fn angle(&self, axis: usize, point: Pos2) -> Option<f32> {
        let (gizmo, axis) = (&self.gizmo, self.gizmo.axes[axis]);
        if axis.dot(gizmo.sight()).abs() < LEAST_SHOWN {
            // Seen from its edge, the ring's near side follows the pointer.
            let along = (gizmo.point(gizmo.sight().cross(axis)) - gizmo.center).normalized();
            return Some((point - self.start).dot(along) / REACH);
        }
        let arm = |point| Some(gizmo.pane.on_plane(point, gizmo.origin, axis)? - gizmo.origin);
        let (from, to) = (arm(self.start)?, arm(point)?);
        Some(from.cross(to).dot(axis).atan2(from.dot(to)))
    }

    fn factor(&self, point: Pos2) -> f32 {
        let (gizmo, dragged) = (&self.gizmo, point - self.start);
        match self.handle {
            Handle::Axis(axis) => {
                let arm = gizmo.point(gizmo.axes[axis]) - gizmo.center;
                1.0 + dragged.dot(arm) / arm.length_sq()
            }
            // To the right and up is larger.
            _ => ((dragged.x - dragged.y) / REACH).exp2(),
        }
    }
}
