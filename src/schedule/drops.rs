//! Which births a capacity drops.

/// The rule for a capacity that is too small: of every `window` ids, the first `kept` are born.
/// It needs no history, so seeking, playing and the closed form agree.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Drops {
    pub window: u64,
    pub kept: u64,
}

impl Drops {
    pub fn any(self) -> bool {
        self.window > self.kept
    }

    pub fn new(most_in_a_life: u64, capacity: Option<u64>) -> Self {
        match capacity {
            Some(kept) if kept < most_in_a_life => Self { window: most_in_a_life, kept },
            _ => Self { window: 1, kept: 1 },
        }
    }

    /// How many of the first `ids` ids are born; also the most among any `ids` in a row.
    pub fn born(self, ids: u64) -> u64 {
        ids / self.window * self.kept + (ids % self.window).min(self.kept)
    }

    pub fn id(self, spawn_index: u64) -> u64 {
        spawn_index / self.kept * self.window + spawn_index % self.kept
    }
}
