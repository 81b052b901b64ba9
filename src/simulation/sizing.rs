//! How many slots an instance of an emitter needs, and how they are cut into chunks that fit the
//! device's limits.

use super::Options;
use super::arena::Kind;
use crate::gpu::{Context, largest_binding, most_threads};
use crate::mode::Mode;
use crate::scene::{Births, Scene};
use crate::schedule::{Anchors, Kin, Schedule, Ticks};

/// A pool has the spare slots to fuse this many ticks into one dispatch, however full it is.
pub const SPARE_TICKS: i64 = 8;
/// Instances with this many slots keep a GPU busy alone, so each has its own dispatches.
const FEWEST_UNSHARED_SLOTS: u64 = 1 << 18;

#[derive(Debug, Clone, Copy)]
pub struct Sizing {
    /// The longest range of serials that an instance holds.
    pub serials: u64,
    /// The same without the spare slots.
    pub most_alive: u64,
    pub chunks: u64,
    pub chunk_slots: u32,
    /// What the scene's own births need.
    pub kind: Kind,
    pub anchors: Anchors,
    /// Instances share arenas, dispatches and draws.
    pub is_shared: bool,
    /// The most slots of an arena without records, and with them.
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
        let (ticks, kin) = (Ticks { rate: scene.tick_rate }, Kin::of(scene, index));
        let ring = emitter.trail.as_ref().map_or(0, |trail| trail.spacing(scene.tick_rate).1);
        let (has_state, anchors) = (options.mode == Mode::Compute, Anchors::new(scene, index));
        let state = [emitter.parent.is_some(), anchors.is_far_flung, emitter.trail.is_some()]
            .map(u32::from)
            .iter()
            .sum::<u32>();
        let kind = Kind {
            has_state,
            is_recorded: matches!(first.births, Births::Points(_) | Births::Host)
                || has_state && anchors.is_wide,
            attributes: scene.lack_of_closed_form(index).map_or(0, |_| 2 * state + 2 + ring),
        };
        let most_slots = [false, true].map(|is_recorded| {
            let most = largest_binding(limits) / Kind { is_recorded, ..kind }.widest_element();
            most.min(most_threads(limits)).min(tuning.most_slots_in_an_arena) as u32
        });
        let most = u64::from(most_slots[usize::from(kind.is_recorded)]);
        // A step may end just short of one more tick.
        let margin = if kind.has_state { ticks.instant(SPARE_TICKS + 1) } else { 0 };
        let serials = schedule.slots(kin, margin);
        let (chunks, chunk_slots) = if serials <= most {
            (serials.min(1), serials)
        } else {
            let filled = serials.div_ceil(most).max(tuning.fewest_chunks);
            (filled + 1, serials.div_ceil(filled))
        };
        Self {
            serials,
            most_alive: schedule.slots(kin, 0),
            chunks,
            chunk_slots: chunk_slots as u32,
            kind,
            anchors,
            is_shared: !options.has_few_instances && serials < FEWEST_UNSHARED_SLOTS,
            most_slots,
        }
    }

    pub fn most_slots(self, kind: Kind) -> u32 {
        self.most_slots[usize::from(kind.is_recorded)]
    }

    pub fn bytes(self) -> u64 {
        self.chunks * u64::from(self.chunk_slots) * self.kind.bytes_per_slot()
    }
}
