//! Figures made of straight lines in the world.
#![allow(missing_docs, reason = "no part of the promised interface")]

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

const LINES_IN_A_TURN: f32 = 48.0;

#[derive(Debug)]
pub struct Wire {
    pub lines: Vec<[Vec3; 2]>,
    /// A length that looks small in the picture.
    pub mark: f32,
}

/// Two unit vectors across `axis`. From the first to the second is anticlockwise about it.
pub fn across(axis: Vec3) -> [Vec3; 2] {
    let turn = Quat::from_rotation_arc(Vec3::Y, axis.normalize_or(Vec3::Y));
    [turn * Vec3::Z, turn * Vec3::X]
}

impl Wire {
    pub fn new(mark: f32) -> Self {
        Self { lines: Vec::new(), mark }
    }

    pub fn line(&mut self, from: Vec3, to: Vec3) {
        self.lines.push([from, to]);
    }

    pub fn cross(&mut self, center: Vec3, reach: f32) {
        for axis in Vec3::AXES {
            self.line(center - axis * reach, center + axis * reach);
        }
    }

    pub fn arrow(&mut self, from: Vec3, way: Vec3) {
        let (tip, head) = (from + way, self.mark.min(0.4 * way.length()));
        self.line(from, tip);
        for side in across(way).into_iter().flat_map(|side| [side, -side]) {
            self.line(tip, tip + (0.35 * side - way.normalize_or_zero()) * head);
        }
    }

    /// So many `turns` from `center + first` on, by way of `center + second`.
    pub fn arc(&mut self, center: Vec3, [first, second]: [Vec3; 2], turns: f32) {
        let at = |step: u32| {
            let (sine, cosine) = (TAU * step as f32 / LINES_IN_A_TURN).sin_cos();
            center + first * cosine + second * sine
        };
        self.lines
            .extend((0..(turns * LINES_IN_A_TURN) as u32).map(|step| [at(step), at(step + 1)]));
    }

    pub fn circle(&mut self, center: Vec3, normal: Vec3, radius: f32) {
        self.arc(center, across(normal).map(|way| way * radius), 1.0);
    }

    pub fn sphere(&mut self, center: Vec3, radius: f32) {
        Vec3::AXES.into_iter().for_each(|axis| self.circle(center, axis, radius));
    }

    pub fn cuboid(&mut self, center: Vec3, half_size: Vec3, turn: Quat) {
        for axis in 0..3 {
            let [along, first, second] =
                [0, 1, 2].map(|next| turn * (Vec3::AXES[(axis + next) % 3] * half_size));
            for offset in [first + second, first - second, second - first, -first - second] {
                self.line(center + offset - along, center + offset + along);
            }
        }
    }

    /// Two circles at `half` from `center` each way, and four lines between them.
    pub fn tube(&mut self, center: Vec3, half: Vec3, axis: Vec3, radius: f32) {
        [half, -half].into_iter().for_each(|end| self.circle(center + end, axis, radius));
        for side in across(axis).into_iter().flat_map(|side| [side, -side]) {
            self.line(center + side * radius - half, center + side * radius + half);
        }
    }

    /// Arrows that point outward or, with a `sign` below 0, inward.
    pub fn rays(&mut self, center: Vec3, distance: f32, sign: f32) {
        for way in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let half = way * sign * self.mark;
            self.arrow(center + way * (distance + self.mark) - half, 2.0 * half);
        }
    }

    pub fn swirl(&mut self, center: Vec3, axis: Vec3, radius: f32) {
        let axis = axis.normalize_or_zero();
        self.circle(center, axis, radius);
        self.line(center - axis * radius, center + axis * radius);
        for side in across(axis).into_iter().flat_map(|side| [side, -side]) {
            self.arrow(center + side * radius, axis.cross(side) * 2.0 * self.mark);
        }
    }
}
