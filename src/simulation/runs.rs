//! The present particles as the stages that only read them see them.

use std::ops::Range;

use glam::Vec4;

use super::{Chunk, Simulation};
use crate::error::InputError;
use crate::gpu::layout::{Batch, Run};
use crate::gpu::run_table::{Listed, RunTable};
use crate::gpu::shaders::Features;
use crate::instance_id::InstanceId;
use crate::mode::Mode;
use crate::scene::{Blend, Order, Space};
use crate::schedule::Extent;
use crate::time::seconds;

/// Some serials of one chunk.
#[derive(Clone)]
pub(crate) struct Piece<'a> {
    /// The index of its instance.
    pub instance: usize,
    pub chunk: &'a Chunk,
    pub serials: Range<u64>,
}

impl Piece<'_> {
    pub fn count(&self) -> u64 {
        self.serials.end - self.serials.start
    }
}

/// A batch that is ready to bind.
#[derive(Clone)]
pub(crate) struct BoundBatch {
    pub arena: wgpu::BindGroup,
    pub is_recorded: bool,
    pub listed: Listed,
}

impl BoundBatch {
    pub fn bind(&self, pass: &mut wgpu::ComputePass<'_>, table: &RunTable) {
        pass.set_bind_group(0, &self.arena, &[]);
        pass.set_bind_group(1, table.group(), &[self.listed.offset]);
    }
}

impl Simulation {
    pub(crate) fn check_runs_on(&self, device: &wgpu::Device) -> Result<(), InputError> {
        if self.device == *device {
            return Ok(());
        }
        let cure = "create views, snapshots and simulations on one device";
        Err(InputError::new("the simulation runs on another device", cure))
    }

    /// All that may be alive of an emitter, by instance and serial.
    pub(crate) fn pieces(&self, emitter: usize) -> impl Iterator<Item = Piece<'_>> + Clone {
        self.instances.iter().enumerate().flat_map(move |(instance, state)| {
            let chunks = state.sources[emitter].chunks.iter();
            chunks.map(move |chunk| Piece { instance, chunk, serials: chunk.serials.clone() })
        })
    }

    /// Whether an emitter's paint order shows, and is not the order of its [`pieces`](Self::pieces).
    pub(crate) fn needs_sorting_by_birth(&self, index: usize) -> bool {
        let (emitter, pool) = (&self.scene.emitters[index], &self.pools[index]);
        let shows = emitter.blend != Blend::Add && emitter.order != Order::None;
        // A recorded ancestor has a life of its own.
        let has_records = || {
            pool.sizing.kind.is_recorded
                || self.pieces(index).any(|piece| pool.arenas[piece.chunk.arena].kind.is_recorded)
        };
        shows && emitter.parent.is_some() && (pool.is_born_out_of_order || has_records())
    }

    pub(crate) fn instance_of(&self, piece: &Piece<'_>) -> InstanceId {
        self.instances[piece.instance].id
    }

    /// Adds an emitter's `pieces` to `table`, in order. `amend_run` and `amend_batch` may fill in
    /// the fields that belong to a stage.
    pub(crate) fn bind(
        &self,
        emitter: usize,
        pieces: &[Piece<'_>],
        table: &mut RunTable,
        mut amend_run: impl FnMut(&mut Run, &Piece<'_>),
        mut amend_batch: impl FnMut(&mut Batch),
    ) -> Vec<BoundBatch> {
        let pool = &self.pools[emitter];
        let mut bound = Vec::new();
        for pieces in pieces.chunk_by(|first, second| first.chunk.arena == second.chunk.arena) {
            let describe = |piece| {
                let mut run = self.run(emitter, piece, table);
                amend_run(&mut run, piece);
                run
            };
            let runs: Vec<Run> = pieces.iter().map(describe).collect();
            let arena = &pool.arenas[pieces[0].chunk.arena];
            let batches = table.push(&runs, pool.sizing.is_shared, &mut amend_batch);
            bound.extend(batches.into_iter().map(|listed| BoundBatch {
                arena: arena.buffers.reader.clone(),
                is_recorded: arena.kind.is_recorded,
                listed,
            }));
        }
        bound
    }

    fn run(&self, emitter: usize, piece: &Piece<'_>, table: &mut RunTable) -> Run {
        let state = &self.instances[piece.instance];
        let source = &state.sources[emitter];
        let mut run = source.run(state.world(&self.scene), piece.chunk, piece.serials.clone());
        run.instance = state.id.number() as u32;
        if self.scene.emitters[self.pools[emitter].first].space == Space::Local {
            let place = state.place.unwrap_or_default();
            (run.position, run.rotation) = (place.position, place.rotation.into());
        }
        if let Some((apart, points)) = self.pools[emitter].trail {
            let ticks = state.world(&self.scene).ticks;
            let newest = ticks.last_by(source.stepped).div_euclid(apart.into());
            run.trail_newest = newest.rem_euclid(points.into()) as u32;
            run.trail_since = seconds(source.now - ticks.instant(newest * i64::from(apart))) as f32;
        }
        if state.gravity.has_changed() {
            let changes = state.gravity.changes(source.horizon(), source.now);
            let changes: Vec<Vec4> = changes
                .map(|(instant, before)| before.extend(seconds(source.now - instant) as f32))
                .collect();
            run.changes = changes.len() as u32;
            run.first_change = table.push_words(bytemuck::cast_slice(&changes));
        }
        run
    }

    /// The pipeline constants for reading an emitter's particles by the route `mode`.
    pub(crate) fn features(&self, emitter: usize, is_recorded: bool, mode: Mode) -> Features {
        let replays_gravity = self.gravity_was_set && mode == Mode::ClosedForm;
        self.pools[emitter].features(is_recorded).with("GRAVITY_CHANGES", replays_gravity)
    }

    /// Bounds on an emitter's particles, for each instance that has any.
    pub(crate) fn extents(&self, emitter: usize) -> impl Iterator<Item = Extent> {
        let own = self.pools[emitter].extent;
        let is_local = self.scene.emitters[self.pools[emitter].first].space == Space::Local;
        let lit =
            self.instances.iter().filter(move |state| !state.sources[emitter].chunks.is_empty());
        lit.map(move |state| {
            let extent = own.reaching(&state.sources[emitter].feed.reach);
            match state.place {
                _ if self.gravity_was_set => extent.anywhere(),
                Some(place) if is_local => extent.carried(place),
                _ => extent,
            }
        })
    }

    /// The most particles of an emitter that can be alive, in either mode. Those that the host asks
    /// for have no bound but their chunks.
    pub(crate) fn most_particles(&self, emitter: usize) -> u64 {
        let scheduled = self.pools[emitter].sizing.most_alive;
        let sources = self.instances.iter().map(|state| &state.sources[emitter]);
        sources
            .map(|source| match source.feed.may_grow {
                true => source.chunks.iter().map(|chunk| u64::from(chunk.slots)).sum(),
                false => scheduled,
            })
            .sum()
    }
}
