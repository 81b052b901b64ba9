//! The read-only view of a simulation, which is all that drawing and sampling see of it.
//! `shaders/particles/view.wesl` is its other half.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::Vec4;

use crate::error::InputError;
use crate::gpu::Context;
use crate::gpu::bindings::{ARENA_READER, BATCH, Layout};
use crate::gpu::flags::Flags;
use crate::gpu::range_table::{Listed, RangeTable};
use crate::gpu::sprites::{Outline, SpriteSet};
use crate::instance_id::InstanceId;
use crate::layout::{DispatchRange, Reading};
use crate::mode::Mode;
use crate::scene::{Blend, Emitter, Order, Region, Scene};
use crate::schedule::{Conditions, Extent};
use crate::simulation::{Appearance, Chunk, InstanceState, Sight, Simulation};
use crate::time::{Time, seconds};

/// The first two bind groups of a stage that reads particles.
pub const PARTICLES: [Layout; 2] = [ARENA_READER, BATCH];

/// One emitter's particles at the present instant, of all instances.
#[derive(Clone, Copy)]
pub(crate) struct Particles<'a> {
    simulation: &'a Simulation,
    index: usize,
    /// The instances that it is of, by their places, unless that is all.
    shown: Option<&'a [usize]>,
}

/// Some spawn indices of one chunk.
#[derive(Clone)]
pub(crate) struct ChunkRange<'a> {
    /// The index of its instance.
    pub instance: usize,
    /// That instance's place among those that are shown.
    pub rank: usize,
    pub chunk: &'a Chunk,
    pub spawn_indices: Range<u64>,
}

impl ChunkRange<'_> {
    pub fn count(&self) -> u64 {
        self.spawn_indices.end - self.spawn_indices.start
    }
}

/// The order in which a stage's items go through a chunk's range.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Walk {
    ByBirth,
    /// As they lie in memory, which differs between runs.
    AnyOrder,
}

/// Where a chunk's range goes in a stage's output.
#[derive(Clone, Copy, Default)]
pub(crate) struct Output {
    pub first: u32,
    /// A number that all its particles take.
    pub label: u32,
    /// Where its instance's first range goes.
    pub first_of_instance: u32,
}

/// A batch that is ready to bind.
#[derive(Clone)]
pub(crate) struct BoundBatch {
    pub arena: wgpu::BindGroup,
    pub has_spawn_data: bool,
    pub listed: Listed,
}

impl BoundBatch {
    pub fn bind(&self, pass: &mut wgpu::ComputePass<'_>, table: &RangeTable) {
        pass.set_bind_group(0, &self.arena, &[]);
        pass.set_bind_group(1, table.group(), &[self.listed.offset]);
    }
}

impl Simulation {
    pub(crate) fn check_runs_on(&self, context: &Arc<Context>) -> Result<(), InputError> {
        if Arc::ptr_eq(&self.context, context) {
            return Ok(());
        }
        let cure = "create views, snapshots and simulations on one device";
        Err(InputError::new("the simulation runs on another device", cure))
    }

    /// Those of the emitter at `index`.
    pub(crate) fn particles_of(&self, index: usize) -> Particles<'_> {
        Particles { simulation: self, index, shown: None }
    }

    /// The places of the instances that may be seen. `can_see` is given a box, and how many pixels at w = 1
    /// sprites reach beyond it.
    pub(crate) fn in_sight(
        &self,
        layers: u64,
        can_see: impl Fn(&Region, f32) -> bool,
    ) -> Vec<usize> {
        let is_seen = |state: &InstanceState| match &state.sight {
            _ if state.layers & layers == 0 => false,
            Sight::Nowhere => false,
            Sight::Within(region, pixels) => can_see(region, *pixels),
            Sight::Anywhere => true,
        };
        (0..self.instances.len()).filter(|&place| is_seen(&self.instances[place])).collect()
    }

    /// Those of each emitter that is not muted, in paint order.
    pub(crate) fn emitters(&self) -> impl Iterator<Item = Particles<'_>> + Clone {
        self.scene().unmuted().map(|index| self.particles_of(index))
    }
}

impl<'a> Particles<'a> {
    /// Only those of the instances that are `shown`.
    pub fn among(self, shown: Option<&'a [usize]>) -> Self {
        Self { shown, ..self }
    }

    /// Those instances, each with its place.
    fn states(self) -> impl Iterator<Item = (usize, &'a InstanceState)> + Clone {
        let place = move |rank: usize| self.shown.map_or(rank, |shown| shown[rank]);
        (0..self.instances()).map(place).map(|place| (place, &self.simulation.instances[place]))
    }

    /// Its features. A number that a parameter drives means nothing here but that it is not 0.
    pub fn emitter(self) -> &'a Emitter {
        &self.simulation.featured().emitters[self.index]
    }

    /// What messages call its emitter.
    pub fn label(self) -> String {
        self.simulation.scene().label(self.index)
    }

    /// The sprites that it is drawn with, and the number of its own among them.
    pub fn sprites(self) -> (&'a SpriteSet, usize) {
        (&self.appearance().sprites, self.appearance().numbers.0)
    }

    pub fn appearance(self) -> &'a Appearance {
        &self.simulation.appearances[self.index]
    }

    pub fn scene(self) -> &'a Scene {
        self.simulation.scene()
    }

    pub fn time(self) -> Time {
        self.simulation.time()
    }

    /// How many it is of, with or without particles.
    pub fn instances(self) -> usize {
        self.shown.map_or(self.simulation.instances.len(), <[usize]>::len)
    }

    /// The most that the scene as it is written has in all instances, shown or not.
    pub fn most_in_all_instances(self) -> u64 {
        self.most_in_an_instance() * self.simulation.instances.len() as u64
    }

    pub fn outline(self) -> &'a Outline {
        let (sprites, number) = self.sprites();
        &sprites.sprites[number].outline
    }

    /// The queue that its sprites were uploaded through.
    pub fn queue(self) -> &'a wgpu::Queue {
        &self.simulation.queue
    }

    /// The places that each trail remembers.
    pub fn trail_points(self) -> Option<u32> {
        self.simulation.pools[self.index].trail.map(|(_, points)| points)
    }

    /// All that may be alive, by instance and spawn index.
    pub fn chunk_ranges(self) -> impl Iterator<Item = ChunkRange<'a>> + Clone {
        let is_muted = self.emitter().mute;
        self.states().filter(move |_| !is_muted).enumerate().flat_map(
            move |(rank, (instance, state))| {
                let chunks = state.sources[self.index].chunks.iter();
                chunks.map(move |chunk| ChunkRange {
                    instance,
                    rank,
                    chunk,
                    spawn_indices: chunk.spawn_indices.clone(),
                })
            },
        )
    }

    pub fn instance_of(self, chunk_range: &ChunkRange<'_>) -> InstanceId {
        self.simulation.instances[chunk_range.instance].id
    }

    /// How many may be alive now.
    pub fn count(self) -> u64 {
        self.chunk_ranges().map(|chunk_range| chunk_range.count()).sum()
    }

    /// The most that can be alive, in either mode. Those that the host asks for have no bound but
    /// their chunks.
    pub fn most(self) -> u64 {
        let sources = self.states().map(|(_, state)| &state.sources[self.index]);
        sources
            .map(|source| match source.feed.may_grow {
                true => source.chunks.iter().map(|chunk| u64::from(chunk.entries)).sum(),
                false => self.most_in_an_instance(),
            })
            .sum()
    }

    /// Of the scene as it is written.
    pub fn most_in_an_instance(self) -> u64 {
        self.simulation.pools[self.index].sizing.most_alive
    }

    /// Whether the scene's own births have spawn data.
    pub fn has_spawn_data(self) -> bool {
        self.simulation.pools[self.index].sizing.is_explicit
    }

    pub fn has_closed_form(self) -> bool {
        self.scene().lack_of_closed_form(self.index).is_none()
    }

    /// Whether the closed form knows all that has happened to `chunk_range`. Compute mode forgets how an
    /// instance has moved, and what its rate and gravity have been.
    pub fn has_whole_history(self, chunk_range: &ChunkRange<'_>) -> bool {
        let state = &self.simulation.instances[chunk_range.instance];
        let source = &state.sources[self.index];
        let kernels = &self.simulation.pools[self.index].kernels;
        source.horizon() >= state.timeline.known_from
            && kernels.flags(false).emitter.birth_rows == 0
            && (chunk_range.chunk.is_explicit || source.feed.has_closed_form && !kernels.is_timed())
    }

    /// Whether paint order shows, and is not the order of its [`chunk_ranges`](Self::chunk_ranges). With
    /// `have_spawn_data`, it answers for particles that have spawn data.
    pub fn needs_sorting_by_birth(self, have_spawn_data: bool) -> bool {
        let emitter = self.emitter();
        let shows = emitter.blend != Blend::Add && emitter.order != Order::None;
        // An ancestor with spawn data has a life of its own.
        let has_any = || {
            have_spawn_data
                || self.has_spawn_data()
                || self.chunk_ranges().any(|own| own.chunk.is_explicit)
        };
        let is_out_of_order = self.simulation.pools[self.index].is_born_out_of_order;
        shows && emitter.parent.is_some() && (is_out_of_order || has_any())
    }

    /// The flags of a shader that reads them as the simulation runs.
    pub fn flags(self, has_spawn_data: bool) -> Flags {
        self.flags_by(self.simulation.options.mode, has_spawn_data)
    }

    /// The same by the route `mode`.
    pub fn flags_by(self, mode: Mode, has_spawn_data: bool) -> Flags {
        let mut flags = self.simulation.pools[self.index].kernels.flags(has_spawn_data);
        flags.emitter.closed_form = mode == Mode::ClosedForm;
        flags.emitter.gravity_changes =
            flags.emitter.closed_form && self.simulation.forces_were_set;
        flags
    }

    /// Bounds on them as the scene is written.
    pub fn own_extent(self) -> Extent {
        self.simulation.pools[self.index].extent
    }

    /// Bounds on them, for each instance that has any.
    pub fn extents(self) -> impl Iterator<Item = Extent> {
        let (pool, scene) = (&self.simulation.pools[self.index], self.scene());
        let states =
            self.states().filter(move |(_, state)| !state.sources[self.index].chunks.is_empty());
        states.map(move |(_, state)| {
            let (source, world) = (&state.sources[self.index], state.world(scene));
            let (reach, scale) = (&source.feed.reach, world.timeline.at(source.stepped).scale);
            let present = source.edition(world).map_or(&pool.extent, |own| &own.extent);
            let mut extent = reach.widen(reach.own_extent(&pool.extent, present), scale);
            extent.tint = extent.tint.filter(|_| state.tint.truncate() == glam::Vec3::ONE);
            match state.place {
                _ if state.gravities != scene.gravity.into() => extent.anywhere(),
                Some(place) if pool.is_local => extent.carried(place, scale),
                _ if state.largest_scale != 1.0 || scale != 1.0 => extent.anywhere(),
                _ => extent,
            }
        })
    }

    /// Adds `chunk_ranges` to `table`, in order. `place` says where each goes.
    pub fn bind(
        self,
        chunk_ranges: &[ChunkRange<'_>],
        walk: Walk,
        table: &mut RangeTable,
        mut place: impl FnMut(&ChunkRange<'_>) -> Output,
    ) -> Vec<BoundBatch> {
        let pool = &self.simulation.pools[self.index];
        let by_slot =
            walk == Walk::AnyOrder && pool.sizing.kind().has_state && pool.parent.is_none();
        let mut bound = Vec::new();
        for chunk_ranges in
            chunk_ranges.chunk_by(|first, second| first.chunk.arena == second.chunk.arena)
        {
            let describe = |chunk_range| {
                let (
                    (range, reading),
                    Output { first: first_output, label, first_of_instance: instance_output },
                ) = (self.range(chunk_range, table), place(chunk_range));
                let items = if by_slot { chunk_range.chunk.high_water } else { range.count };
                let by_slot = u32::from(by_slot) | (chunk_range.rank as u32) << 1;
                (
                    DispatchRange { items, ..range },
                    Reading { first_output, label, by_slot, instance_output, ..reading },
                )
            };
            let ranges: Vec<_> = chunk_ranges.iter().map(describe).collect();
            let arena = &pool.arenas[chunk_ranges[0].chunk.arena];
            let batches = table.push(&ranges, pool.sizing.is_shared);
            bound.extend(batches.into_iter().map(|listed| BoundBatch {
                arena: arena.buffers.reader.clone(),
                has_spawn_data: arena.kind.is_explicit,
                listed,
            }));
        }
        bound
    }

    fn range(
        self,
        chunk_range: &ChunkRange<'_>,
        table: &mut RangeTable,
    ) -> (DispatchRange, Reading) {
        let state = &self.simulation.instances[chunk_range.instance];
        let (source, world) = (&state.sources[self.index], state.world(self.simulation.scene()));
        let pool = &self.simulation.pools[self.index];
        let mut range =
            source.range(world, pool, chunk_range.chunk, chunk_range.spawn_indices.clone());
        let mut reading = Reading::zeroed();
        if let Some(edition) = source.edition(world).or(pool.edition.as_ref()) {
            range.edition = table.push_texels(&edition.texels) + edition.first_row;
        }
        if let Some((apart, points)) = self.simulation.pools[self.index].trail {
            let newest = world.ticks.last_by(source.stepped).div_euclid(apart.into());
            let stored = world.ticks.instant(newest * i64::from(apart));
            reading.trail_newest = newest.rem_euclid(points.into()) as u32;
            reading.trail_since = seconds(source.now - stored) as f32;
        }
        if state.timeline.has_changed() {
            let change = |(instant, before): (i64, &Conditions)| {
                let scale = if pool.is_local { 1.0 } else { before.scale };
                [before.gravity.extend(seconds(source.now - instant) as f32), Vec4::splat(scale)]
            };
            let changes: Vec<_> =
                state.timeline.changes(source.horizon(), source.now).map(change).collect();
            reading.changes = changes.len() as u32;
            reading.first_change = table.push_texels(&changes);
        }
        (range, reading)
    }
}
