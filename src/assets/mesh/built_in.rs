//! The meshes that need no file. Each is one unit across, about the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::triangles::{Corner, Triangles};

/// Each face shows the whole texture.
pub fn cube() -> Triangles {
    let mut triangles = Triangles::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        push_grid(&mut triangles, [1, 1], |uv| {
            (0.5 * normal + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y), normal)
        });
    }
    triangles
}

/// The texture lies on it as a map does on a globe.
pub fn sphere() -> Triangles {
    let mut triangles = Triangles::default();
    push_grid(&mut triangles, [24, 12], |uv| {
        // The seam and the poles must meet exactly.
        let around = Vec2::from_angle(TAU * uv.x.fract());
        let radius = (PI * uv.y.min(1.0 - uv.y)).sin();
        let normal = Vec3::new(-around.y * radius, (PI * uv.y).cos(), -around.x * radius) + 0.0;
        (0.5 * normal, normal)
    });
    triangles
}

/// Adds cells of two triangles. `vertex` gives the position and the normal for a place on the texture.
pub fn push_grid(
    triangles: &mut Triangles,
    [columns, rows]: [u32; 2],
    vertex: impl Fn(Vec2) -> (Vec3, Vec3),
) {
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        for offsets in [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]] {
            let uvs = offsets.map(|(x, y)| {
                Vec2::new((column + x) as f32 / columns as f32, (row + y) as f32 / rows as f32)
            });
            let vertices = uvs.map(|uv| (vertex(uv), uv));
            let corners = vertices.map(|((_, normal), uv)| Corner { normal, uv, ..Corner::PLAIN });
            triangles.push(vertices.map(|((position, _), _)| position), corners, None);
        }
    }
}
