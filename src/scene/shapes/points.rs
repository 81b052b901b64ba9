//! Births on a set of points.

use glam::{Mat3, UVec4, Vec3, Vec4};

use super::figure::{Chance, Figure, Form, ShapeFile};
use crate::assets::{Column, Points as PointSet};
use crate::layout::shapes;
use crate::scene::keys::{Rules, keys};
use crate::scene::placement::turn;
use crate::scene::wire::Wire;

const MOST_POINTS: usize = 1 << 22;

keys! {
    private struct Points in KEYS {
        /// A CSV, XYZ, PLY or npy file of up to 2²² points.
        points as "file": PointSet = PointSet::stand_in(), required(), example("\"points.csv\"");
        /// Multiplies their places.
        scale: f32 = 1.0, not_negative(5.0);
        /// Particles take the points in turn and not at random, and `count` defaults to one for each.
        each: bool = false;
        /// Its turn about x, then y, then z.
        rotation: Vec3 = Vec3::ZERO, usual(-180.0, 180.0), unit("°");
    }
}

/// The rows that have a place, each with it.
fn places(points: &PointSet) -> impl Iterator<Item = (usize, Vec3)> {
    let place =
        |row| [0, 1, 2].map(|axis| points.get(row, Column::Position, axis).unwrap_or(0.0) as f32);
    (0..points.rows()).filter(|&row| !points.is_hole(row)).map(move |row| (row, place(row).into()))
}

impl Form for Points {
    fn figure(&self) -> Figure {
        let (count, reach) = places(&self.points)
            .fold((0, 0.0), |(count, reach), (_, place)| (count + 1, place.length().max(reach)));
        Figure {
            in_turn: self.each,
            reach: self.scale * reach,
            file: Some(ShapeFile::Points(self.points.clone())),
            count,
            is_colored: self.points.has(Column::Color),
            make_texels: |file| {
                if let ShapeFile::Points(points) = file { texels(points) } else { Vec::new() }
            },
            ..Figure::new(shapes::POINTS, Mat3::IDENTITY * self.scale, point)
        }
        .turned(self.rotation)
    }

    fn rotation(&self) -> Vec3 {
        self.rotation
    }

    fn outline(&self, wire: &mut Wire, center: Vec3) {
        Vec3::AXES
            .into_iter()
            .for_each(|axis| wire.arrow(center, turn(self.rotation) * axis * self.scale));
    }

    fn after_checking(&self, rules: &mut Rules) {
        if self.points.rows() > MOST_POINTS || places(&self.points).next().is_none() {
            let problem = format!("has {} points", places(&self.points).count());
            rules.refuse("file", &problem, &format!("a shape takes from 1 to {MOST_POINTS}"));
        }
    }
}

fn point(figure: &Figure, chance: &Chance) -> [Vec3; 2] {
    figure.placed(
        figure.texels()[figure.item(chance)].truncate().to_array().map(f32::from_bits).into(),
    )
}

fn texels(points: &PointSet) -> Vec<UVec4> {
    let texel = |(row, place): (usize, Vec3)| {
        let color = Vec4::from(
            [0, 1, 2, 3]
                .map(|channel| points.get(row, Column::Color, channel).unwrap_or(1.0) as f32),
        );
        let bytes = (color * 255.0).round().to_array().map(|channel| channel as u8);
        glam::UVec3::from(place.to_array().map(f32::to_bits)).extend(u32::from_le_bytes(bytes))
    };
    places(points).map(texel).collect()
}
