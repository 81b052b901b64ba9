//! Water, sand and goo.

use glam::{Vec4, vec4};

use crate::bounds::Bounds;
use crate::scene::keys::{Entry, Keys, Subtable, choices, keys};

/// What matter is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Substance {
    /// A liquid with no viscosity.
    Water,
    /// Dry grains, which hold a slope.
    Sand,
    /// A viscous liquid.
    Goo,
}

choices!(Substance: "water" => Water, "sand" => Sand, "goo" => Goo);

impl Substance {
    /// Against that of water.
    pub(crate) fn density(self) -> f32 {
        match self {
            Self::Water => 1.0,
            Self::Sand => 1.6,
            Self::Goo => 1.3,
        }
    }

    pub(crate) fn color(self) -> Vec4 {
        match self {
            Self::Water => vec4(0.35, 0.68, 0.9, 1.0),
            Self::Sand => vec4(0.87, 0.72, 0.48, 1.0),
            Self::Goo => vec4(0.93, 0.6, 0.12, 1.0),
        }
    }
}

keys! {
    /// Makes an emitter's particles parts of one body, which moves in the scene's [`Domain`](super::Domain).
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Matter in KEYS {
        /// What it is. Sand weighs 1.6 times as much as water, and goo 1.3 times.
        @no_setter kind: Substance = Substance::Water, required();
        /// Of sand. A higher one holds a steeper heap.
        friction_angle: f32 = 30.0, within(Bounds(0.0, 89.0, "degrees from 0 to 89"), 60.0), unit("°");
        /// Of goo: its kinematic viscosity. That of honey is about 0.007.
        viscosity: f32 = 0.01, not_negative(0.5), unit("m²/s");
        /// Draws it by its `sprite` and `size`, and not as a surface or as grains.
        sprites: bool = false;
    }
}

impl Subtable for Matter {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Matter {
    /// Water.
    pub fn water() -> Self {
        Self::defaults()
    }

    /// Sand with a `friction_angle` in degrees.
    pub fn sand(friction_angle: f32) -> Self {
        Self { kind: Substance::Sand, friction_angle, ..Self::defaults() }
    }

    /// Goo with a `viscosity` in m²/s.
    pub fn goo(viscosity: f32) -> Self {
        Self { kind: Substance::Goo, viscosity, ..Self::defaults() }
    }

    /// A key that is set, and means nothing to its kind.
    pub(crate) fn idle_key(self) -> Option<&'static str> {
        let usual = Self::defaults();
        let angle = self.kind != Substance::Sand && self.friction_angle != usual.friction_angle;
        let viscosity = self.kind != Substance::Goo && self.viscosity != usual.viscosity;
        angle.then_some("friction_angle").or(viscosity.then_some("viscosity"))
    }
}
