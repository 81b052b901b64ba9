//! The hash that all random values come from, and its keys.

use glam::UVec4;
use unicode_normalization::UnicodeNormalization;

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

/// Folds `bytes` into 64 bits.
pub(crate) fn fold(start: UVec4, bytes: impl IntoIterator<Item = u8>) -> [u32; 2] {
    let state =
        bytes.into_iter().fold(start, |state, byte| hash(state ^ UVec4::new(byte.into(), 0, 0, 0)));
    [state.x, state.y]
}

/// The pcg4d hash of Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
pub(crate) fn hash(input: UVec4) -> UVec4 {
    let stir = |mut words: UVec4| {
        for (target, left, right) in [(0, 1, 3), (1, 2, 0), (2, 0, 1), (3, 1, 2)] {
            words[target] = words[target].wrapping_add(words[left].wrapping_mul(words[right]));
        }
        words
    };
    let stirred = stir(input.map(|word| word.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    stir(stirred ^ (stirred >> 16_u32))
}
