//! How many slots an instance of an emitter needs, and how they are cut into chunks that fit the
//! device's limits.

use super::Options;
use super::arena::Kind;
use crate::gpu::{Context, largest_binding, most_threads};
use crate::mode::Mode;
use crate::scene::{Births, Scene};
use crate::schedule::{Ancestry, Anchors, Schedule, Ticks};

/// A pool has the spare slots to fuse this many ticks into one dispatch, however full it is.
pub const SPARE_TICKS: i64 = 8;
/// Instances with this many slots keep a GPU busy alone, so each has its own dispatches.
const FEWEST_UNSHARED_SLOTS: u64 = 1 << 18;

#[derive(Debug, Clone, Copy)]
pub struct Sizing {
    /// The longest range of spawn indices that an instance holds.
    pub spawn_indices: u64,
    /// The same without the spare slots.
    pub most_alive: u64,
    pub chunks: u64,
    pub chunk_slots: u32,
    /// What the scene's own births need.
    pub kind: Kind,
    pub anchors: Anchors,
    /// Instances share arenas, dispatches and draws.
    pub is_shared: bool,
    /// The most slots of an arena without spawn data, and with it.
    most_slots: [u32; 2],
}

impl Sizing {
    pub fn new(
        (scene, index): (&Scene, usize),
        schedule: &Schedule,
        options: Options,
        Context { limits, tuning, .. }: &Context,
    ) -> Self {
        let (emitter, first) = (&scene.emitters[index], &scene.emitters[scene.lineage(index)[0]]);
        let (ticks, ancestry) = (Ticks { rate: scene.tick_rate }, Ancestry::of(scene, index));
        let ring = emitter.trail.as_ref().map_or(0, |trail| trail.spacing(scene.tick_rate).1);
        let (has_state, anchors) = (options.mode == Mode::Compute, Anchors::new(scene, index));
        let state = [
            emitter.parent.is_some(),
            anchors.is_far_flung,
            scene.stores_pose(index),
            emitter.trail.is_some(),
        ]
        .map(u32::from)
        .iter()
        .sum::<u32>();
        let kind = Kind {
            has_state,
            has_spawn_data: matches!(first.births, Births::Points(_) | Births::Host)
                || has_state && anchors.is_wide,
            keeps_turn: emitter.keeps_birth_turn(),
            attributes: scene.lack_of_closed_form(index).map_or(0, |_| 2 * state + 2 + ring),
        };
        let most_slots = [false, true].map(|has_spawn_data| {
            let most = largest_binding(limits) / Kind { has_spawn_data, ..kind }.widest_element();
            most.min(most_threads(limits)).min(tuning.most_slots_in_an_arena) as u32
        });
        let most = u64::from(most_slots[usize::from(kind.has_spawn_data)]);
        // A step may end just short of one more tick.
        let margin = if kind.has_state { ticks.instant(SPARE_TICKS + 1) } else { 0 };
        let spawn_indices = schedule.slots(ancestry, margin);
        let (chunks, chunk_slots) = if spawn_indices <= most {
            (spawn_indices.min(1), spawn_indices)
        } else {
            let filled = spawn_indices.div_ceil(most).max(tuning.fewest_chunks);
            (filled + 1, spawn_indices.div_ceil(filled))
        };
        Self {
            spawn_indices,
            most_alive: schedule.slots(ancestry, 0),
            chunks,
            chunk_slots: chunk_slots as u32,
            kind,
            anchors,
            is_shared: !options.has_few_instances && spawn_indices < FEWEST_UNSHARED_SLOTS,
            most_slots,
        }
    }

    pub fn most_slots(self, kind: Kind) -> u32 {
        self.most_slots[usize::from(kind.has_spawn_data)]
    }

    pub fn bytes(self) -> u64 {
        self.chunks * u64::from(self.chunk_slots) * self.kind.bytes_per_slot()
    }
}
