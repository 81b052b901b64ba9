//! Compiled pipelines by what they were compiled from.

use std::collections::HashMap;
use std::hash::Hash;

use super::guarded;
use crate::error::Result;

/// So many that are out of use are kept, for an edit that is undone or a scene that comes back.
const MOST_SPARE: usize = 128;

/// A cache that keeps all that are in use, and the most recent of the others.
pub struct Pipelines<K, T> {
    /// Each with the number of its last use.
    kept: HashMap<K, (T, u64)>,
    uses: u64,
    /// The uses before the last trim.
    trimmed: u64,
}

impl<K, T> Default for Pipelines<K, T> {
    fn default() -> Self {
        Self { kept: HashMap::new(), uses: 0, trimmed: 0 }
    }
}

impl<K: Eq + Hash, T: Clone> Pipelines<K, T> {
    /// The pipeline for `key`, which `create` makes if it is lacking.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        key: K,
        create: impl FnOnce(&K) -> T,
    ) -> Result<T> {
        self.uses += 1;
        if let Some((pipeline, last_use)) = self.kept.get_mut(&key) {
            *last_use = self.uses;
            return Ok(pipeline.clone());
        }
        let pipeline = guarded(device, || create(&key))?;
        self.kept.insert(key, (pipeline.clone(), self.uses));
        Ok(pipeline)
    }

    /// Drops the oldest of those that were not asked for since the last call.
    pub fn trim(&mut self) {
        let trimmed = std::mem::replace(&mut self.trimmed, self.uses);
        if self.kept.len() <= MOST_SPARE {
            return;
        }
        let last_uses = self.kept.values().map(|&(_, last_use)| last_use);
        let mut spare: Vec<u64> = last_uses.filter(|&last_use| last_use <= trimmed).collect();
        spare.sort_unstable();
        if let Some(&newest_dropped) = spare.iter().rev().nth(MOST_SPARE) {
            self.kept.retain(|_, (_, last_use)| *last_use > newest_dropped);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_in_use_stay_and_the_rest_are_bounded() {
        let (device, _) = crate::gpu::test_device();
        let mut cache = Pipelines::default();
        let mut made = |keys: std::ops::Range<usize>| {
            let mut made = 0;
            keys.for_each(|key| cache.get(&device, key, |_| made += 1).unwrap());
            cache.trim();
            made
        };
        assert_eq!(made(0..3 * MOST_SPARE), 3 * MOST_SPARE);
        assert_eq!(made(0..3 * MOST_SPARE), 0);
        assert_eq!(made(0..1), 0);
        assert_eq!(made(2 * MOST_SPARE..3 * MOST_SPARE), 0);
        assert_eq!(made(1..2 * MOST_SPARE), 2 * MOST_SPARE - 1);
    }
}
