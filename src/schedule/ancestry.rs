//! What a child's ids and lives have to do with its first ancestor's.

use super::Ticks;
use crate::scene::Scene;

/// How an emitter's spawn indices follow from a schedule. A child has several for each birth of
/// its first ancestor, and a muted emitter has none.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ancestry {
    pub children_per_root: u64,
    /// How long they or their trails may outlive that ancestor.
    pub afterlife: i64,
}

impl Ancestry {
    pub const NONE: Self = Self { children_per_root: 1, afterlife: 0 };

    pub fn of(scene: &Scene, index: usize) -> Self {
        if scene.emitters[index].mute {
            return Self { children_per_root: 0, afterlife: 0 };
        }
        if scene.emitters[index].parent.is_none() {
            return Self { afterlife: scene.afterlife(index), ..Self::NONE };
        }
        // A step sees children's births and deaths only up to its last tick.
        let tick = Ticks { rate: scene.tick_rate }.instant(1);
        Self {
            children_per_root: scene.children_per_root(index),
            afterlife: scene.afterlife(index) + tick,
        }
    }
}
