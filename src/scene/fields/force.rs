//! What every kind of field gives.

use glam::{DVec3, Vec3};

use super::ForceCode;
use crate::assets::VectorGrid;
use crate::scene::keys::Keys;
use crate::scene::wire::Wire;

pub trait Force: Keys {
    fn shader(&self) -> Shader<'_>;

    fn numbers(&self) -> Numbers;

    /// The formula in f64, for `verify`. It takes the keys and not the [`numbers`](Self::numbers), and
    /// shares nothing with the shader. A user's code has none.
    fn reference(&self, site: &Site) -> Option<DVec3>;

    /// No acceleration of it is longer, for a strength of 1. That of a drag is its own speed.
    fn strongest(&self) -> f32;

    /// Those that it samples.
    fn vectors(&self) -> Option<&VectorGrid> {
        None
    }

    /// `sign` is that of the strength.
    fn outline(&self, wire: &mut Wire, center: Vec3, sign: f32);

    /// Whether its strength is a drag as well, which the step solves exactly.
    fn is_drag(&self) -> bool {
        false
    }

    /// What a tick costs, in ticks of a constant acceleration.
    fn cost(&self) -> u64 {
        2
    }

    fn reads_velocity(&self) -> bool {
        matches!(self.shader(), Shader::Users(code) if code.reads_velocity())
    }
}

pub enum Shader<'a> {
    /// The number of its file in `shaders/fields`.
    Own(u32),
    Users(&'a ForceCode),
}

/// What a shader knows of a field. Each kind gives them its own meaning.
#[derive(Default)]
pub struct Numbers {
    /// It keys the hash, so no two kinds share one and it never changes.
    pub salt: u8,
    /// A host's move turns it, unless the whole field is turned.
    pub axis: Vec3,
    pub size: f32,
    pub pull: f32,
    /// Cycles of change a second.
    pub speed: f32,
}

/// Where and when a field is taken.
pub struct Site {
    /// From the field's centre.
    pub offset: DVec3,
    /// The cycles of change so far.
    pub cycles: f64,
    /// Keys its random values.
    pub key: u32,
}
