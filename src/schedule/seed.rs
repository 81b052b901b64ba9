//! The keys of the hash that random values come from.

use glam::UVec4;
use unicode_normalization::UnicodeNormalization;

use crate::hash::{fold, hash};
use crate::scene::Scene;

/// What selects an instance's random values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seed {
    pub seed: u64,
    /// Tells apart the instances that have no seed of their own.
    pub instance: u32,
}

impl Seed {
    pub fn of(seed: u64) -> Self {
        Self { seed, instance: 0 }
    }

    /// Folds this and an emitter's name into 64 bits. Unnamed emitters are told apart by their order.
    pub fn key(self, scene: &Scene, index: usize) -> [u32; 2] {
        let name = &scene.emitters[index].name;
        let nth = scene.emitters[..index].iter().filter(|other| other.name == *name).count();
        let Self { seed, instance } = self;
        let start = hash(UVec4::new(seed as u32, (seed >> 32) as u32, nth as u32, instance));
        fold(start, name.nfc().collect::<String>().bytes())
    }

    /// What an emitter's draws are keyed by. A child's come from its first ancestor's key, and a
    /// salt that is the same in every instance.
    pub fn line_key(self, scene: &Scene, index: usize) -> [u32; 2] {
        let first = scene.lineage(index)[0];
        let ([a, b], [c, d]) = (self.key(scene, first), Self::of(0).key(scene, index));
        if first == index {
            [a, b]
        } else {
            hash(UVec4::new(a, b, c, d)).truncate().truncate().into()
        }
    }
}
