//! Outlines of the scene's parts, over the picture.

use egui::{Color32, Painter, Pos2, Rect, Stroke};
use motes::glam::camera::rh::{proj::directx, view::look_at_mat4};
use motes::glam::{Mat4, Vec3, Vec4};
use motes::scene::outline::{self, Wire};
use motes::scene::{Camera, Projection};
use motes::{Scene, Time};

use super::steering::seen_height;
use crate::studio::editor::{List, Selection};

/// The size of what has no size of its own, as a share of the picture's height.
const MARK: f32 = 0.025;

pub fn paint(
    painter: &Painter,
    pane: Rect,
    camera: &Camera,
    (scene, time): (&Scene, Time),
    selection: Selection,
) {
    let matrix = projection(camera, pane.aspect_ratio());
    let draw = |list, index, is_muted: bool, place: Vec3, trace: &dyn Fn(&mut Wire)| {
        // Nearer than the target, a mark of one length would fill the picture.
        let [own, target] = [place, camera.target].map(|point| (matrix * point.extend(1.0)).w);
        let mut wire = Wire::new(MARK * seen_height(camera) * (own / target).abs().min(1.0));
        trace(&mut wire);
        let stroke = stroke(list, selection == Selection::Part(list, index), is_muted);
        for ends in wire.lines.into_iter().filter_map(|line| project(&matrix, line, pane)) {
            painter.line_segment(ends, stroke);
        }
    };
    for (index, prop) in scene.props.iter().enumerate() {
        // It shows as it is.
        if selection == Selection::Part(List::Prop, index) {
            draw(List::Prop, index, prop.mute, prop.center, &|wire| outline::prop(wire, prop));
        }
    }
    for (index, light) in scene.lights.iter().enumerate() {
        draw(List::Light, index, light.mute, camera.target, &|wire| outline::light(wire, light));
    }
    for (index, collider) in scene.colliders.iter().enumerate() {
        draw(List::Collider, index, collider.mute, collider.center, &|wire| {
            outline::collider(wire, collider, scene, time)
        });
    }
    for (index, field) in scene.fields.iter().enumerate() {
        draw(List::Field, index, field.mute, field.center, &|wire| {
            outline::field(wire, field, scene, time)
        });
    }
    for (index, emitter) in scene.emitters.iter().enumerate() {
        draw(List::Emitter, index, emitter.mute, emitter.position.min, &|wire| {
            outline::emitter(wire, emitter, scene, time)
        });
    }
}

fn stroke(list: List, is_selected: bool, is_muted: bool) -> Stroke {
    let color = match list {
        List::Emitter => Color32::from_rgb(255, 200, 80),
        List::Field => Color32::from_rgb(200, 140, 255),
        List::Collider => Color32::from_rgb(90, 200, 255),
        List::Light => Color32::from_rgb(255, 250, 200),
        List::Prop => Color32::from_rgb(140, 230, 150),
    };
    let (width, opacity) = if is_selected { (1.8, 1.0) } else { (1.0, 0.45) };
    Stroke::new(width, color.gamma_multiply(if is_muted { 0.35 * opacity } else { opacity }))
}

/// From the world to clip space, where z is 0 on the near plane.
fn projection(camera: &Camera, aspect: f32) -> Mat4 {
    let Camera { near, far, .. } = *camera;
    let (look, top) = (look_at_mat4(camera.eye, camera.target, camera.up), 0.5 * camera.height);
    match camera.projection {
        Projection::Perspective => {
            directx::perspective(camera.fov.to_radians(), aspect, near, far) * look
        }
        Projection::Orthographic => {
            directx::orthographic(-top * aspect, top * aspect, -top, top, near, far) * look
        }
        _ => Mat4::from_translation(Vec3::Z),
    }
}

/// The part of `line` that lies in the pane and beyond the near plane.
fn project(matrix: &Mat4, line: [Vec3; 2], pane: Rect) -> Option<[Pos2; 2]> {
    let [mut from, mut to] = line.map(|end| *matrix * end.extend(1.0));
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
    let ends =
        [from, to].map(|end| pane.center() + egui::vec2(end.x, -end.y) / end.w * pane.size() / 2.0);
    ends.iter().all(|end| end.is_finite()).then_some(ends)
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_line_through_the_near_plane_ends_on_it() {
        let mut camera = Camera::default();
        camera.fov = 90.0;
        let (matrix, pane) =
            (projection(&camera, 2.0), Rect::from_min_max(Pos2::ZERO, pos2(400.0, 200.0)));
        // At distance d, a unit is 100 / d points. The near plane is at 0.1.
        let [far, near] =
            project(&matrix, [Vec3::new(0.05, 0.02, 0.0), Vec3::new(0.05, 0.02, 9.0)], pane)
                .unwrap();
        assert!(far.distance(pos2(205.0, 98.0)) < 0.01 && near.distance(pos2(250.0, 80.0)) < 0.01);
        assert_eq!(project(&matrix, [Vec3::Z * 2.0, Vec3::ONE * 3.0], pane), None);
    }
}
