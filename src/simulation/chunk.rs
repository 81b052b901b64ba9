//! A part of an arena that one instance has, with its own free list.
//!
//! A chunk holds one run of consecutive serials. Each has an *entry* in a ring as long as the
//! chunk, which says in which slot it lives, so birth order needs no sorting and no compaction.

use std::ops::Range;

pub struct Chunk {
    pub arena: usize,
    /// Its first element in the arena's arrays, and its element of the tops.
    pub base: u32,
    pub top: u32,
    pub slots: u32,
    pub is_recorded: bool,
    /// The serials that may be alive, or dead and still in a slot.
    pub serials: Range<u64>,
    /// The serial that had entry 0.
    pub origin: u64,
    /// The free list hands out the lowest slots first, so those from this one on are untouched.
    pub high_water: u32,
}

impl Chunk {
    pub fn count(&self) -> u32 {
        (self.serials.end - self.serials.start) as u32
    }

    pub fn room(&self) -> u64 {
        (self.slots - self.count()).into()
    }

    pub fn entry(&self, serial: u64) -> u32 {
        ((serial - self.origin) % u64::from(self.slots)) as u32
    }

    /// Takes as many of the next serials before `end` as fit, and returns them.
    pub fn extend(&mut self, end: u64) -> Range<u64> {
        let taken = self.serials.end..end.min(self.serials.end + self.room());
        self.serials.end = taken.end;
        self.high_water = self.high_water.max(self.count());
        taken
    }
}
