//! What all instances share of one emitter: its memory, and the work that is planned on it.

use std::sync::Arc;

use super::arena::{Arena, Kind};
use super::bearing::Bearing;
use super::blueprint::PoolPlan;
use super::chunk::Chunk;
use super::driving::Driving;
use super::kernels::Kernels;
use super::resources::{Resources, ShapeTextures};
use super::roster::Roster;
use super::sizing::Sizing;
use super::work::Work;
use super::{Options, code, features, parameters};
use crate::error::{Error, Result};
use crate::gpu::Context;
use crate::gpu::bindings::Resource;
use crate::scene::Scene;
use crate::schedule::{Ancestry, Distributions, Edition, Extent, Recall, Schedule, Seed};

const MOST_FUSED_TICKS: i64 = 64;
/// The most slots that a thread of a child's own step takes.
const MOST_TRAVELLERS: u32 = 8;
const FEWEST_RESERVED_SLOTS: u64 = 256;

pub struct Pool {
    pub device: wgpu::Device,
    /// The emitter whose births these follow: its first ancestor, or itself.
    pub first: usize,
    pub parent: Option<usize>,
    pub is_local: bool,
    pub ancestry: Ancestry,
    /// Whether the scene's own births may come in another order than that of their spawn indices.
    pub is_born_out_of_order: bool,
    /// What a tick costs, in ticks of a constant acceleration.
    pub tick_cost: u64,
    pub most_fused_ticks: i64,
    /// Those of a tick, if its particles act on each other.
    pub substeps: u32,
    /// The items that a thread of its step is given; see `shaders/simulation/travel.wesl`.
    pub slots_per_item: u32,
    /// The most events that one of its slots has in a round, and the most children that one of its parent's gives.
    pub events_per_slot: u32,
    pub fan_out: u32,
    pub children_per_parent: u64,
    /// How many of those a thread takes, if they all come.
    pub births_per_thread: u64,
    /// The ticks between a trail's points, and their number.
    pub trail: Option<(u32, u32)>,
    /// The births under the scene's own seed.
    pub schedule: Schedule,
    /// Whether another seed gives another schedule, as it does to points with drawn values.
    pub is_seeded: bool,
    pub sizing: Sizing,
    pub extent: Extent,
    pub recall: Recall,
    pub driving: Driving,
    /// Under the defaults, if parameters bear on it.
    pub edition: Option<Arc<Edition>>,
    pub resources: Resources,
    pub arenas: Vec<Arena>,
    pub kernels: Kernels,
    pub work: Work,
}

/// The bytes that a simulation's pools have, and the most that they may.
#[derive(Debug, Clone, Copy)]
pub struct Memory {
    pub used: u64,
    pub options: Options,
}

impl Memory {
    pub fn check(self, more: u64) -> Result<()> {
        self.options.check_memory(self.used.saturating_add(more))
    }
}

impl Pool {
    /// Its pipelines may still be compiling.
    pub fn new(
        (context, queue): (&Arc<Context>, &wgpu::Queue),
        ([scene, featured], index): ([&Scene; 2], usize),
        (PoolPlan { schedule, flags, driving, sizing }, bearings): (PoolPlan, &[Bearing]),
        shared: (&mut ShapeTextures, [Resource; 3]),
    ) -> Result<Self> {
        let (device, first, own) = (&context.device, scene.lineage(index)[0], flags.emitter);
        let (seed, has_state) = (Seed::of(scene.seed), sizing.kind().has_state);
        let (distributions, roster) =
            (Distributions::new(scene, index, seed), Roster::new(featured, index));
        let uniform = parameters::parameters(scene, index, &distributions, &roster, bearings);
        let code = own
            .extrapolated
            .then(|| code::code(featured, index, &roster, driving.rows.count_ones() as usize));
        let (ancestry, is_root) = (Ancestry::of(scene, index), first == index);
        let turns = context.tuning.items_per_thread;
        let mut pool = Self {
            device: device.clone(),
            first,
            parent: scene.parent_of(index),
            is_local: own.local,
            ancestry,
            is_born_out_of_order: scene.is_born_out_of_order(index),
            is_seeded: schedule.pattern().is_none()
                && Distributions::new(scene, first, seed).is_random(),
            extent: Extent::new(scene, index, Some(&schedule), &distributions.figure),
            recall: Recall {
                timing: is_root && (!has_state || own.long_lived),
                position: is_root && !has_state,
                rotation: is_root && (!has_state || own.force_from_velocity || own.keeps_turn),
                nothing: sizing.is_explicit,
            },
            // lavapipe ends all of a thread's loops after 65,535 turns.
            most_fused_ticks: match (
                roster.has_long_loops(),
                bearings[index].per_slot > 0 || !is_root,
            ) {
                (true, _) => 1,
                (_, true) => bearings[index].most_ticks(),
                _ => MOST_FUSED_TICKS,
            },
            substeps: ancestry.coupling.map_or(1, |own| scene.substeps_of(own)),
            slots_per_item: match own.extrapolated && !is_root && !roster.has_long_loops() {
                true => turns.min(MOST_TRAVELLERS),
                false => 1,
            },
            events_per_slot: bearings[index].per_slot,
            fan_out: uniform.emitter.fan_out,
            children_per_parent: scene.children_per_parent(index),
            births_per_thread: 8 * u64::from(turns),
            tick_cost: features::tick_cost(scene, index),
            trail: scene.emitters[index].trail.as_ref().map(|trail| trail.spacing(scene.tick_rate)),
            schedule,
            sizing,
            edition: driving.edition(scene, index, seed, bearings),
            driving,
            resources: Resources::new((device, queue), (&uniform, &distributions), shared)?,
            arenas: Vec::new(),
            kernels: Kernels::new(context, flags, code, has_state),
            work: Work::default(),
        };
        if ancestry.children_per_root > 0 {
            pool.kernels.simulators(sizing.is_explicit);
            if sizing.is_explicit && is_root && pool.schedule.pattern().is_some() {
                pool.kernels.spawn_data();
            }
        }
        Ok(pool)
    }

    fn compile(&mut self, is_explicit: bool) -> Result<()> {
        self.kernels.simulators(is_explicit).all().try_for_each(|own| own.wait().map(drop))
    }

    pub fn slots(&self) -> u64 {
        self.arenas.iter().map(|arena| u64::from(arena.slots())).sum()
    }

    fn arenas_of(&self, kind: Kind) -> impl Iterator<Item = &Arena> {
        self.arenas.iter().filter(move |arena| arena.kind == kind)
    }

    /// The chunks of the scene's size that are lacking for `instances` instances.
    fn lacking(&self, instances: u64) -> u64 {
        let (size, most_chunks) =
            (self.sizing.chunk_slots.max(1), self.sizing.kind().most_chunks());
        let held =
            self.arenas_of(self.sizing.kind()).map(|arena| (arena.slots() / size).min(most_chunks));
        (instances * self.sizing.chunks).saturating_sub(held.map(u64::from).sum())
    }

    pub fn bytes_lacking(&self, instances: u64) -> u64 {
        self.lacking(instances)
            * u64::from(self.sizing.chunk_slots)
            * self.sizing.kind().bytes_per_slot()
    }

    /// Makes room for `instances` instances of the scene as it is written.
    pub fn hold(&mut self, instances: u64, memory: &mut Memory) -> Result<()> {
        let most_chunks = self.sizing.kind().most_chunks();
        loop {
            let (lacking, size) = (self.lacking(instances), self.sizing.chunk_slots);
            if lacking == 0 {
                return Ok(());
            }
            let together = if self.sizing.is_shared {
                self.sizing.most_slots(self.sizing.kind()) / size
            } else {
                1
            };
            let chunks = lacking.min(together.min(most_chunks).into()) as u32;
            // An arena that is out of free-list counters would gain nothing by growing.
            let has_counters = |arena: &Arena| arena.slots() / size < most_chunks;
            self.grow(self.sizing.kind(), chunks * size, memory, has_counters)?;
        }
    }

    /// Makes room for `slots` more than the chunks have.
    pub fn reserve(&mut self, is_explicit: bool, slots: u64, memory: &mut Memory) -> Result<()> {
        let kind = self.sizing.kind_of(is_explicit);
        let free: u64 = self.arenas_of(kind).map(|arena| u64::from(arena.free_slots())).sum();
        let mut lacking = slots.saturating_sub(free);
        memory.check(lacking.saturating_mul(kind.bytes_per_slot()))?;
        self.compile(is_explicit)?;
        // A large emitter's arenas do not double, so many small calls must not add one each.
        let held: u64 = self.arenas_of(kind).map(|arena| u64::from(arena.slots())).sum();
        let ample = lacking.max(held / 2).max(FEWEST_RESERVED_SLOTS);
        if lacking > 0 && memory.check(ample * kind.bytes_per_slot()).is_ok() {
            lacking = ample;
        }
        while lacking > 0 {
            let slots = lacking.min(self.sizing.most_slots(kind).into());
            self.grow(kind, slots as u32, memory, Arena::takes_chunks)?;
            lacking -= slots;
        }
        Ok(())
    }

    /// Adds `slots` in a row, and returns the arena. Small emitters' arenas double, so that their
    /// instances stay together, as long as they are `worth_growing`.
    fn grow(
        &mut self,
        kind: Kind,
        slots: u32,
        memory: &mut Memory,
        worth_growing: impl Fn(&Arena) -> bool,
    ) -> Result<usize> {
        let (most, bytes) =
            (self.sizing.most_slots(kind), |slots| u64::from(slots) * kind.bytes_per_slot());
        memory.check(bytes(slots))?;
        let can_grow = |arena: &Arena| {
            arena.kind == kind && arena.slots() + slots <= most && worth_growing(arena)
        };
        let Some(index) = self.arenas.iter().rposition(can_grow).filter(|_| self.sizing.is_shared)
        else {
            self.arenas.push(Arena::new(&self.device, &self.resources, kind, slots)?);
            memory.used += bytes(slots);
            return Ok(self.arenas.len() - 1);
        };
        let present = self.arenas[index].slots();
        let doubling = slots.max(present.min(most - present));
        let added = if memory.check(bytes(doubling)).is_ok() { doubling } else { slots };
        self.arenas[index].enlarge(&self.device, &self.resources, present + added)?;
        memory.used += bytes(added);
        Ok(index)
    }

    /// A chunk for a range that starts at `spawn_index`: of so many slots and entries if memory allows, or else smaller.
    pub fn open(
        &mut self,
        is_explicit: bool,
        [slots, entries]: [u64; 2],
        spawn_index: u64,
        memory: &mut Memory,
    ) -> Result<Chunk> {
        let kind = self.sizing.kind_of(is_explicit);
        self.compile(is_explicit)?;
        let fitting = slots.min(self.sizing.most_slots(kind).into());
        let size @ [slots, _] =
            [fitting, if fitting == slots { entries } else { fitting }].map(|own| own as u32);
        if let Some(chunk) = self.take(kind, size, spawn_index) {
            return Ok(chunk);
        }
        match self.grow(kind, slots, memory, Arena::takes_chunks) {
            Ok(index) => {
                self.arenas[index].take(index, size, spawn_index).ok_or(Error::OutOfMemory)
            }
            Err(error) => {
                let mut halves =
                    std::iter::successors(Some(slots), |slots| (*slots > 1).then_some(slots / 2));
                halves.find_map(|slots| self.take(kind, [slots; 2], spawn_index)).ok_or(error)
            }
        }
    }

    fn take(&mut self, kind: Kind, size: [u32; 2], spawn_index: u64) -> Option<Chunk> {
        let mut arenas = self.arenas.iter_mut().enumerate().filter(|(_, arena)| arena.kind == kind);
        arenas.find_map(|(index, arena)| arena.take(index, size, spawn_index))
    }
}
