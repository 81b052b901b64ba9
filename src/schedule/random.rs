//! Random numbers by a particle's number and an attribute: the twin of `shaders/common/random.wesl`.

use glam::{UVec4, Vec4};

use crate::hash::hash;
use crate::layout::Lattice;
use crate::scene::Varied;

/// The values that can be drawn. The numbers key the hash, so they never change.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Attribute {
    Position = 0,
    Offset = 1,
    Velocity = 2,
    Force = 3,
    Color = 4,
    Size = 5,
    Fade = 6,
    Speed = 7,
    Life = 8,
    Drag = 9,
    Hold = 10,
    Outward = 11,
    Rotation = 12,
    Spin = 13,
    Shape = 14,
    ShapeDepth = 15,
    Spread = 16,
    Gradient = 17,
    Probe = 19,
    Angle = 20,
    EndRotation = 21,
    Orbit = 22,
    Scale = 23,
    Orientation = 24,
    Tumble = 25,
    Journey = 26,
    Target = 27,
    TargetDepth = 28,
    SizeKeys = 32,
    OpacityKeys = 48,
    ColorKeys = 64,
    FieldVariation = 80,
}

impl Lattice {
    pub(super) fn new(range: Varied<Vec4>) -> Self {
        let width = range.max.as_dvec4() - range.min.as_dvec4();
        let step = width.map(|width| 2_f64.powi(width.max(1e-30).log2().ceil() as i32 - 24));
        Self { min: range.min, steps: (width / step).floor().as_vec4(), step: step.as_vec4() }
    }
}

pub(super) fn bits([low, high]: [u32; 2], number: u64, purpose: u32) -> UVec4 {
    hash(UVec4::new(number as u32, (number >> 32) as u32 ^ high, low, purpose))
}

/// Four numbers from 0 up to 1.
pub(super) fn shares(bits: UVec4) -> Vec4 {
    (bits >> 8_u32).as_vec4() / 16_777_216.0
}
