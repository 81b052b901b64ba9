//! What all instances share of one emitter: its memory, and the work that is planned on it.

use std::sync::Arc;

use super::arena::{Arena, Kind, MOST_CHUNKS};
use super::chunk::Chunk;
use super::kernels::Kernels;
use super::resources::{Resources, ShapeTextures};
use super::roster::Roster;
use super::sizing::Sizing;
use super::surroundings::Surroundings;
use super::work::Work;
use super::{Options, code, features};
use crate::error::{Error, Result};
use crate::gpu::Context;
use crate::mode::Mode;
use crate::scene::Scene;
use crate::schedule::{Ancestry, Distributions, Extent, Recall, Schedule, Seed};

const MOST_FUSED_TICKS: i64 = 64;
const FEWEST_RESERVED_SLOTS: u64 = 256;

pub struct Pool {
    device: wgpu::Device,
    /// The emitter whose births these follow: its first ancestor, or itself.
    pub first: usize,
    pub ancestry: Ancestry,
    /// Whether the scene's own births may come in another order than that of their spawn indices.
    pub is_born_out_of_order: bool,
    /// What a tick costs, in ticks of a constant acceleration.
    pub tick_cost: u64,
    pub most_fused_ticks: i64,
    /// The ticks between a trail's points, and their number.
    pub trail: Option<(u32, u32)>,
    /// The births under the scene's own seed.
    pub schedule: Schedule,
    /// Whether another seed gives another schedule, as it does to points with drawn values.
    pub is_seeded: bool,
    pub sizing: Sizing,
    pub extent: Extent,
    pub recall: Recall,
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
        (scene, index): (&Scene, usize),
        (sizing, schedule): (Sizing, Schedule),
        options: Options,
        (shapes, surroundings): (&mut ShapeTextures, &Surroundings),
    ) -> Result<Self> {
        let (device, lineage) = (&context.device, scene.lineage(index));
        let levels: Vec<_> = lineage
            .iter()
            .map(|&level| Distributions::new(scene, level, Seed::of(scene.seed)))
            .collect();
        let (first, is_closed_form) =
            (&scene.emitters[lineage[0]], options.mode == Mode::ClosedForm);
        let mut flags = features::flags(scene, index, &levels, options);
        (flags.line.shared, flags.line.reanchors) = (sizing.is_shared, sizing.anchors.is_far_flung);
        let roster = Roster::new(scene, index);
        let code = scene.lack_of_closed_form(index).map(|_| code::code(scene, &roster));
        let shared = [(&surroundings.uniform).into(), (&surroundings.triangles).into()];
        let mut pool = Self {
            device: device.clone(),
            first: lineage[0],
            ancestry: Ancestry::of(scene, index),
            is_born_out_of_order: scene.is_born_out_of_order(index),
            is_seeded: schedule.pattern().is_none() && levels[0].is_random(),
            extent: Extent::new(scene, index, &schedule, &levels[levels.len() - 1].figure),
            recall: Recall {
                timing: is_closed_form || features::is_long_lived(first),
                position: is_closed_form,
                rotation: is_closed_form
                    || first.force_from_velocity != 0.0
                    || sizing.kind.keeps_turn,
                nothing: sizing.kind.has_spawn_data,
            },
            // lavapipe ends all of a thread's loops after 65,535 turns.
            most_fused_ticks: if roster.has_long_loops() { 1 } else { MOST_FUSED_TICKS },
            tick_cost: features::tick_cost(scene, index),
            trail: scene.emitters[index].trail.as_ref().map(|trail| trail.spacing(scene.tick_rate)),
            schedule,
            sizing,
            resources: Resources::new(
                (device, queue),
                (scene, index),
                (&levels, &roster),
                (shapes, shared),
            )?,
            arenas: Vec::new(),
            kernels: Kernels::new(context, flags, code, sizing.kind.has_state),
            work: Work::default(),
        };
        if scene.emitters[index].mute {
            return Ok(pool);
        }
        pool.kernels.simulators(sizing.kind.has_spawn_data);
        if sizing.kind.has_spawn_data && pool.schedule.pattern().is_some() {
            pool.kernels.spawn_data();
        }
        Ok(pool)
    }

    fn compile(&mut self, has_spawn_data: bool) -> Result<()> {
        self.kernels.simulators(has_spawn_data).iter().try_for_each(|own| own.wait().map(drop))
    }

    pub fn slots(&self) -> u64 {
        self.arenas.iter().map(|arena| u64::from(arena.slots())).sum()
    }

    fn kind(&self, has_spawn_data: bool) -> Kind {
        Kind { has_spawn_data, ..self.sizing.kind }
    }

    fn arenas_of(&self, kind: Kind) -> impl Iterator<Item = &Arena> {
        self.arenas.iter().filter(move |arena| arena.kind == kind)
    }

    /// The chunks of the scene's size that are lacking for `instances` instances.
    fn lacking(&self, instances: u64) -> u64 {
        let size = self.sizing.chunk_slots.max(1);
        let held =
            self.arenas_of(self.sizing.kind).map(|arena| (arena.slots() / size).min(MOST_CHUNKS));
        (instances * self.sizing.chunks).saturating_sub(held.map(u64::from).sum())
    }

    pub fn bytes_lacking(&self, instances: u64) -> u64 {
        self.lacking(instances)
            * u64::from(self.sizing.chunk_slots)
            * self.sizing.kind.bytes_per_slot()
    }

    /// Makes room for `instances` instances of the scene as it is written.
    pub fn hold(&mut self, instances: u64, memory: &mut Memory) -> Result<()> {
        loop {
            let (lacking, size) = (self.lacking(instances), self.sizing.chunk_slots);
            if lacking == 0 {
                return Ok(());
            }
            let together = if self.sizing.is_shared {
                self.sizing.most_slots(self.sizing.kind) / size
            } else {
                1
            };
            let chunks = lacking.min(together.min(MOST_CHUNKS).into()) as u32;
            // An arena that is out of free-list counters would gain nothing by growing.
            let has_counters = |arena: &Arena| arena.slots() / size < MOST_CHUNKS;
            self.grow(self.sizing.kind, chunks * size, memory, has_counters)?;
        }
    }

    /// Makes room for `slots` more than the chunks have.
    pub fn reserve(&mut self, has_spawn_data: bool, slots: u64, memory: &mut Memory) -> Result<()> {
        let kind = self.kind(has_spawn_data);
        let free: u64 = self.arenas_of(kind).map(|arena| u64::from(arena.free_slots())).sum();
        let mut lacking = slots.saturating_sub(free);
        memory.check(lacking.saturating_mul(kind.bytes_per_slot()))?;
        self.compile(has_spawn_data)?;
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

    /// A chunk for a range that starts at `spawn_index`: of `slots` if memory allows, or else smaller.
    pub fn open(
        &mut self,
        has_spawn_data: bool,
        slots: u64,
        spawn_index: u64,
        memory: &mut Memory,
    ) -> Result<Chunk> {
        let kind = self.kind(has_spawn_data);
        self.compile(has_spawn_data)?;
        let slots = slots.min(self.sizing.most_slots(kind).into()) as u32;
        if let Some(chunk) = self.take(kind, slots, spawn_index) {
            return Ok(chunk);
        }
        match self.grow(kind, slots, memory, Arena::takes_chunks) {
            Ok(index) => {
                self.arenas[index].take(index, slots, spawn_index).ok_or(Error::OutOfMemory)
            }
            Err(error) => {
                let mut halves =
                    std::iter::successors(Some(slots), |slots| (*slots > 1).then_some(slots / 2));
                halves.find_map(|slots| self.take(kind, slots, spawn_index)).ok_or(error)
            }
        }
    }

    fn take(&mut self, kind: Kind, slots: u32, spawn_index: u64) -> Option<Chunk> {
        let mut arenas = self.arenas.iter_mut().enumerate().filter(|(_, arena)| arena.kind == kind);
        arenas.find_map(|(index, arena)| arena.take(index, slots, spawn_index))
    }
}
