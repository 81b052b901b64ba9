//! Flocking, and soft contact between particles.

use crate::bounds::Bounds;
use crate::scene::Varied;
use crate::scene::keys::{Entry, Keys, Subtable, keys};
use crate::scene::varied::OWN_NUMBERS;

const LENGTH: Bounds = Bounds(1e-6, 1e6, "a number from 1e-6 to 1e6");

keys! {
    /// Makes particles steer by their neighbours, which are those of every emitter that flocks.
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Flock in KEYS {
        /// How far a particle sees. A neighbour at the distance r has the weight `w = 1 - r / radius`.
        @no_setter radius: f32 = 1.0, required(), within(LENGTH, 5.0);
        /// The share of the radius within which neighbours push.
        spacing: f32 = 0.4, within(Bounds(0.01, 1.0, "a number from 0.01 to 1"), 1.0);
        /// The push away from each of those, which falls evenly from this to nothing.
        separation: f32 = 6.0, not_negative(40.0), unit("/s²");
        /// How fast a particle takes up its neighbours' mean velocity.
        alignment: f32 = 2.0, not_negative(10.0), unit("/s");
        /// The pull toward their mean place, for each unit that it is away.
        cohesion: f32 = 2.0, not_negative(10.0), unit("/s²");
        /// The range that the speed is kept in.
        speed: Varied<f32> = Varied::between(1.0, 3.0), kind(OWN_NUMBERS), not_negative(10.0), unit("/s");
        /// A particle steers round the colliders that it would meet within this time, up to 2.
        look_ahead: f32 = 0.5, within(Bounds(0.0, 2.0, "seconds from 0 to 2"), 2.0), unit("s");
    }
}

impl Subtable for Flock {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Flock {
    /// One whose particles see so far, with the scene file's defaults.
    pub fn new(radius: f32) -> Self {
        Self { radius, ..Self::defaults() }
    }
}

keys! {
    /// Makes particles soft balls, which push those of every emitter that has it.
    #[derive(Debug, Clone, Copy, PartialEq)]
    #[non_exhaustive]
    public struct Contact in KEYS {
        /// That of a ball. It keeps so far from colliders too.
        @no_setter radius: f32 = 0.05, required(), within(LENGTH, 0.5);
        /// The acceleration for each unit of overlap. By default it follows from the scene's speeds and forces.
        stiffness: Option<f32> = None, optional("2000"), not_negative(1e4), unit("/s²");
        /// From 0, at which two balls bounce with all their speed, to 1, at which they hardly do.
        damping: f32 = 0.3, within(Bounds::UNIT, 1.0);
    }
}

impl Subtable for Contact {
    const ENTRIES: &[Entry] = Self::KEYS;
}

impl Contact {
    /// Balls of `radius`, with the scene file's defaults.
    pub fn new(radius: f32) -> Self {
        Self { radius, ..Self::defaults() }
    }
}
