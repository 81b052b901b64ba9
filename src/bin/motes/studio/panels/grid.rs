//! The ground grid, whose cells are what a move snaps to.

use egui::{Color32, Painter, Stroke};
use motes::glam::Vec3;
use motes::scene::Camera;

use super::gizmo::AXIS_COLORS;
use super::pane::Pane;
use super::ruler::round_step;
use super::steering::{is_flat, seen_height};

/// From the middle to the edge, where it has faded out.
const CELLS: i32 = 16;

/// The side of a cell, of which the picture's height holds ten to twenty-five.
pub fn step(camera: &Camera) -> f64 {
    round_step(f64::from(seen_height(camera)) / 25.0).0
}

/// It lies at y = 0 or, under a 2D camera, at z = 0.
pub fn paint(painter: &Painter, pane: &Pane) {
    let (step, axes) =
        (step(&pane.camera) as f32, if is_flat(&pane.camera) { [0, 1] } else { [0, 2] });
    // Seen from its edge, its lines would pile up into a bright band.
    let sight = (pane.camera.eye
        - pane.camera.target * (Vec3::AXES[axes[0]] + Vec3::AXES[axes[1]]))
        .normalize_or_zero();
    let steepness = (5.0 * sight[3 - axes[0] - axes[1]].abs()).clamp(0.15, 1.0);
    let middle = (pane.camera.target / step).round();
    for [along, across] in [axes, [axes[1], axes[0]]] {
        let place = |line: i32, cell: i32| {
            step * (Vec3::AXES[across] * (middle[across] + line as f32)
                + Vec3::AXES[along] * (middle[along] + cell as f32))
        };
        for (line, cell) in (-CELLS..=CELLS)
            .flat_map(|line| (-CELLS..CELLS).step_by(2).map(move |cell| (line, cell)))
        {
            let fade = 1.0 - (line as f32).hypot(cell as f32 + 1.0) / CELLS as f32;
            let (color, opacity) = if middle[across] + line as f32 == 0.0 {
                (AXIS_COLORS[along], 0.6)
            } else {
                (Color32::GRAY, 0.3 * steepness)
            };
            if let Some(ends) =
                pane.project_line([place(line, cell), place(line, cell + 2)]).filter(|_| fade > 0.0)
            {
                painter.line_segment(
                    ends,
                    Stroke::new(1.0, color.gamma_multiply(opacity * fade.sqrt())),
                );
            }
        }
    }
}
