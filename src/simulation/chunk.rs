//! A part of an arena that one instance has, with its own free list.
//!
//! A chunk holds one range of consecutive spawn indices. Each has an *entry* in a ring, which says in
//! which slot it lives, so birth order needs no sorting and no compaction.

use std::ops::Range;

#[derive(Clone)]
pub struct Chunk {
    pub arena: usize,
    /// Its first element in the arena's arrays, and the index of its free-list counter.
    pub base: u32,
    pub counter: u32,
    pub slots: u32,
    pub entries: u32,
    /// See `EXPLICIT` in `shaders/common/features.wesl`.
    pub is_explicit: bool,
    /// The spawn indices that may be alive, or dead and still in a slot.
    pub spawn_indices: Range<u64>,
    /// The spawn index that had entry 0.
    pub origin: u64,
    /// The free list hands out the lowest slots first, so those from this one on are untouched.
    pub high_water: u32,
}

impl Chunk {
    pub fn count(&self) -> u32 {
        (self.spawn_indices.end - self.spawn_indices.start) as u32
    }

    pub fn room(&self) -> u64 {
        (self.entries - self.count()).into()
    }

    pub fn entry(&self, spawn_index: u64) -> u32 {
        ((spawn_index - self.origin) % u64::from(self.entries)) as u32
    }

    /// Takes as many of the next spawn indices before `end` as fit, and returns them.
    pub fn extend(&mut self, end: u64) -> Range<u64> {
        let taken = self.spawn_indices.end..end.min(self.spawn_indices.end + self.room());
        self.spawn_indices.end = taken.end;
        self.high_water = self.high_water.max(self.count().min(self.slots));
        taken
    }
}
