//! How many slots an instance of an emitter needs, and how they are cut into chunks that fit the
//! device's limits.

use super::arena::Kind;
use super::bearing::Bearing;
use super::{Options, features};
use crate::gpu::flags::EmitterFlags;
use crate::gpu::{Context, largest_binding, most_threads};
use crate::scene::{Births, Scene};
use crate::schedule::{Ancestry, Anchors, Schedule, Ticks};

/// A pool has the spare slots to fuse this many ticks into one dispatch, however full it is.
pub const SPARE_TICKS: i64 = super::bearing::MOST_TICKS;
/// Instances with this many slots keep a GPU busy alone, so each has its own dispatches.
const FEWEST_UNSHARED_SLOTS: u64 = 1 << 18;
const MOST_ENTRIES_PER_SLOT: u64 = 16;

#[derive(Debug, Clone, Copy)]
pub struct Sizing {
    /// The longest range of spawn indices that an instance holds.
    pub spawn_indices: u64,
    /// The same without the spare ones.
    pub most_alive: u64,
    pub chunks: u64,
    pub chunk_slots: u32,
    /// More than its slots, where the scene's own births can never use them all at once.
    pub chunk_entries: u32,
    /// Whether those births are explicit.
    pub is_explicit: bool,
    pub anchors: Anchors,
    /// Instances share arenas, dispatches and draws.
    pub is_shared: bool,
    /// For births that the schedule derives and for explicit ones: their arrays, and the most slots of an arena.
    kinds: [Kind; 2],
    most_slots: [u32; 2],
}

impl Sizing {
    pub fn new(
        (scene, index): (&Scene, usize),
        (schedule, anchors): (&Schedule, Anchors),
        (flags, bearing): (&EmitterFlags, &Bearing),
        options: Options,
        Context { limits, tuning, .. }: &Context,
    ) -> Self {
        let (ticks, ancestry) = (Ticks { rate: scene.tick_rate }, Ancestry::of(scene, index));
        let trail = scene.emitters[index].trail.as_ref().filter(|_| flags.trails);
        let has_state = options.has_state();
        let kind = |is_explicit, entries_per_slot| Kind {
            has_state,
            is_explicit,
            is_child: flags.child,
            keeps_turn: flags.keeps_turn,
            attributes: features::attributes(flags, is_explicit)
                + trail.map_or(0, |own| own.spacing(ticks.rate).1),
            entries_per_slot,
            event_rows: bearing.rows * bearing.per_slot * u32::from(has_state),
        };
        let most_slots = |kind: Kind| {
            let entries = tuning.most_slots_in_an_arena / u64::from(kind.entries_per_slot);
            kind.most_slots(largest_binding(limits)).min(most_threads(limits)).min(entries).max(1)
        };
        let is_explicit =
            needs_explicit_births(scene, index, flags, has_state) || has_state && anchors.is_wide;
        // A step may end just short of one more tick.
        let margin = if has_state { ticks.instant(SPARE_TICKS + 1) } else { 0 };
        let spawn_indices = schedule.entries(ancestry, margin);
        let streamed = most_streamed(scene, index, schedule, ancestry.own_time + margin);
        let slots = streamed.clamp(spawn_indices.div_ceil(MOST_ENTRIES_PER_SLOT), spawn_indices);
        let sparse = kind(is_explicit, spawn_indices.div_ceil(slots.max(1)).max(1) as u32);
        let is_sparse = slots <= most_slots(sparse) && spawn_indices <= most_threads(limits);
        let kinds =
            [false, true].map(|own| kind(own, if is_sparse { sparse.entries_per_slot } else { 1 }));
        let most = most_slots(kinds[usize::from(is_explicit)]);
        let (chunks, chunk_slots, chunk_entries) = if is_sparse {
            (slots.min(1), slots, spawn_indices)
        } else if spawn_indices <= most {
            (1, spawn_indices, spawn_indices)
        } else {
            let filled = spawn_indices.div_ceil(most).max(tuning.fewest_chunks);
            (filled + 1, spawn_indices.div_ceil(filled), spawn_indices.div_ceil(filled))
        };
        Self {
            spawn_indices,
            most_alive: schedule.entries(ancestry, 0),
            chunks,
            chunk_slots: chunk_slots as u32,
            chunk_entries: chunk_entries as u32,
            is_explicit,
            anchors,
            // Instances whose particles act on each other take turns on one grid.
            is_shared: !options.has_few_instances
                && spawn_indices < FEWEST_UNSHARED_SLOTS
                && scene.emitters[index].coupling().is_none(),
            kinds,
            most_slots: kinds.map(|kind| most_slots(kind) as u32),
        }
    }

    pub fn kind_of(self, is_explicit: bool) -> Kind {
        self.kinds[usize::from(is_explicit)]
    }

    /// What the scene's own births need.
    pub fn kind(self) -> Kind {
        self.kind_of(self.is_explicit)
    }

    pub fn most_slots(self, kind: Kind) -> u32 {
        self.most_slots[usize::from(kind.is_explicit)]
    }

    pub fn slots(self) -> u64 {
        self.chunks * u64::from(self.chunk_slots)
    }

    pub fn bytes(self) -> u64 {
        self.slots() * self.kind().bytes_per_slot()
    }
}

/// Whether its shaders could not derive its births, now or once a parameter has changed, which must compile nothing.
fn needs_explicit_births(
    scene: &Scene,
    index: usize,
    flags: &EmitterFlags,
    has_state: bool,
) -> bool {
    let root = scene.lineage(index)[0];
    let first = &scene.emitters[root];
    let recalls_instants = !flags.child && (!has_state || flags.long_lived);
    let is_plain = !recalls_instants && scene.loop_period.is_none() && first.capacity.is_none();
    matches!(first.births, Births::Points(_) | Births::Host)
        || flags.timed && recalls_instants
        || scene.driven_schedule(root).any(|key| !(is_plain && ["rate", "every"].contains(&key)))
}

/// The most children of a stream that the scene's own parents have in any `window` of time.
fn most_streamed(scene: &Scene, index: usize, schedule: &Schedule, window: i64) -> u64 {
    let period = scene.emitters[index].births.child_period();
    let (Some(parent), Some(period), Some(pattern)) =
        (scene.parent_of(index), period, schedule.pattern())
    else {
        return u64::MAX;
    };
    let [earliest, latest] = scene.delays(parent);
    let length = latest - earliest + scene.emitters[parent].longest_life();
    let each = pattern.most_covered(length, window) * pattern.count as f64
        / (period as f64 / 2_f64.powi(32));
    let ends = 2.0 * pattern.most_spawned(length + window) as f64;
    ((each + ends) * scene.children_per_root(parent) as f64).ceil() as u64
}
