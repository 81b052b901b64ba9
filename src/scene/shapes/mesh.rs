//! Births on a mesh's surface.

use std::cell::OnceCell;

use glam::{Mat3, UVec4, Vec3};

use super::figure::{Chance, Figure, Form, ShapeFile, Volume};
use crate::assets::{Mesh as Triangles, area};
use crate::layout::shapes;
use crate::scene::keys::keys;
use crate::scene::placement::turn;
use crate::scene::wire::Wire;

/// Along each side, of those that a fill sorts the triangles into.
const MOST_COLUMNS: usize = 64;

keys! {
    private struct Mesh in KEYS {
        /// A glTF, OBJ or PLY file of up to 2²⁰ triangles, whose faces may be concave.
        mesh as "file": Triangles = Triangles::cube(), required(), example("\"teapot.obj\"");
        /// Multiplies its size.
        scale: f32 = 1.0, not_negative(5.0);
        /// Its turn about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO, usual(-180.0, 180.0), unit("°");
    }
}

impl Form for Mesh {
    fn figure(&self) -> Figure {
        let reach_of = |&[a, b, c]: &[Vec3; 3]| a.length() + a.distance(b) + a.distance(c);
        Figure {
            reach: self.scale * self.mesh.triangles().iter().map(reach_of).fold(0.0, f32::max),
            file: Some(ShapeFile::Mesh(self.mesh.clone())),
            count: self.mesh.triangles().len() as u32,
            make_texels: |file| {
                if let ShapeFile::Mesh(mesh) = file { texels(mesh) } else { Vec::new() }
            },
            ..Figure::new(shapes::MESH, Mat3::IDENTITY * self.scale, point)
        }
        .turned(self.rotation)
    }

    /// A point is inside if a ray along z crosses an odd number of triangles.
    fn volume(&self) -> Option<Volume> {
        let (mesh, scale, turn) = (self.mesh.clone(), self.scale, turn(self.rotation));
        let ([middle, half_size], side) =
            (mesh.padded_box(), mesh.triangles().len().isqrt().clamp(1, MOST_COLUMNS));
        let [low, high] = [middle - half_size, middle + half_size];
        let column = move |point: Vec3| {
            ((point - low) / (high - low) * side as f32)
                .as_usizevec3()
                .min(glam::USizeVec3::splat(side - 1))
        };
        let columns = OnceCell::new();
        let holds = move |point: Vec3| {
            let columns: &Vec<Vec<u32>> = columns.get_or_init(|| {
                let mut all = vec![Vec::new(); side * side];
                for (number, &[a, b, c]) in (0..).zip(mesh.triangles()) {
                    let [first, last] = [a.min(b).min(c), a.max(b).max(c)].map(column);
                    (first.y..=last.y).for_each(|y| {
                        all[y * side..][first.x..=last.x]
                            .iter_mut()
                            .for_each(|own| own.push(number))
                    });
                }
                all
            });
            // A little aside, so that the ray meets no edge of a mesh that is aligned with the lattice.
            let point =
                turn.inverse() * point / scale + (high - low) * Vec3::new(1.37e-5, 2.91e-5, 0.0);
            let crosses = |&&number: &&u32| {
                let [a, b, c] =
                    mesh.triangles()[number as usize].map(|corner| (corner - point).as_dvec3());
                let shares = glam::DVec3::new(b.cross(c).z, c.cross(a).z, a.cross(b).z);
                let shares = shares / shares.element_sum();
                shares.min_element() > 0.0 && shares.dot(glam::DVec3::new(a.z, b.z, c.z)) > 0.0
            };
            columns[column(point).y * side + column(point).x].iter().filter(crosses).count() % 2
                == 1
        };
        let axes = Mat3::from_quat(turn) * scale;
        let (middle, half_size) = (axes * middle, axes.abs() * half_size);
        Some(Volume { bounds: [middle - half_size, middle + half_size], holds: Box::new(holds) })
    }

    fn rotation(&self) -> Vec3 {
        self.rotation
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        let ([middle, half_size], turn) = (self.mesh.padded_box(), turn(self.rotation));
        wire.cuboid(center + turn * middle * self.scale, half_size * self.scale, turn);
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    let (first, share) = (figure.item(chance), chance.share);
    let is_kept = share.z < f32::from_bits(figure.texels()[3 * first].w);
    let triangle = if is_kept { first } else { figure.texels()[3 * first + 1].w as usize };
    let [corner, one, other] = [0, 1, 2].map(|part| vector(figure.texels()[3 * triangle + part]));
    let point = corner + one * share.x.min(share.y) + other * (1.0 - share.x.max(share.y));
    [figure.axes * point, figure.turn * one.normalize_or_zero().cross(other.normalize_or_zero())]
}

fn vector(texel: UVec4) -> Vec3 {
    texel.truncate().to_array().map(f32::from_bits).into()
}

/// A corner and two edges for each triangle, with Walker's alias table in the spare words, which
/// picks by area in one look-up.
fn texels(mesh: &Triangles) -> Vec<UVec4> {
    let areas: Vec<f64> = mesh.triangles().iter().map(|&corners| area(corners)).collect();
    let mean = areas.iter().sum::<f64>() / areas.len() as f64;
    let mut table: Vec<(f64, usize)> = areas.iter().map(|area| area / mean).zip(0..).collect();
    let (mut small, mut large): (Vec<_>, Vec<_>) =
        (0..table.len()).partition(|&index| table[index].0 < 1.0);
    while let (Some(lacking), Some(&giver)) = (small.pop(), large.last()) {
        table[lacking].1 = giver;
        table[giver].0 -= 1.0 - table[lacking].0;
        if table[giver].0 < 1.0 {
            small.extend(large.pop());
        }
    }
    let texel = |vector: Vec3, word: u32| {
        glam::UVec3::from(vector.to_array().map(f32::to_bits)).extend(word)
    };
    let texels = |(&[a, b, c], (kept, alias)): (&[Vec3; 3], (f64, usize))| {
        [texel(a, (kept as f32).to_bits()), texel(b - a, alias as u32), texel(c - a, 0)]
    };
    mesh.triangles().iter().zip(table).flat_map(texels).collect()
}
