//! The hash that all random values come from; `shaders/common/random.wesl` has the same.

use glam::UVec4;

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
