//! A round of work: at most one interval for each family of each instance. For each emitter, parents
//! first, its births and then its steps go into one dispatch for each arena and length of step.

use std::sync::Arc;

use bytemuck::Pod;

use super::pool::Pool;
use super::surroundings::Surroundings;
use super::work::Job;
use crate::error::Result;
use crate::gpu::range_table::{Listed, RangeTable};
use crate::gpu::{self, Belt, Context, Pipeline, shader};
use crate::layout::Making;
use crate::schedule::Edition;

struct Dispatch {
    pipeline: Pipeline,
    pool: usize,
    arena: usize,
    /// The arena of its parent's whose events it reads.
    parent_arena: Option<usize>,
    offset: u32,
    threads: u32,
}

/// Records rounds into the host's encoder.
pub struct Recorder {
    table: RangeTable,
    pub belt: Belt,
    /// The pools, with each parent before its children.
    order: Vec<usize>,
}

impl Recorder {
    pub fn new(context: &Arc<Context>, order: Vec<usize>) -> Self {
        Self { table: RangeTable::new(context), belt: Belt::new(&context.device), order }
    }

    /// Records and forgets all that is planned on `pools`.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        pools: &mut [Pool],
        world: &Surroundings,
    ) -> Result<()> {
        let (mut dispatches, mut uploaded) = (Vec::new(), Ok(()));
        for &index in &self.order {
            let pool = &mut pools[index];
            pool.arenas.iter_mut().for_each(|arena| arena.settle(encoder));
            uploaded = uploaded.and(pool.work.uploads.drain(..).try_for_each(|upload| {
                upload.record(&mut self.belt, encoder, &pool.arenas[upload.arena])
            }));
            batch(&mut self.table, (index, pool), world, &mut dispatches);
        }
        uploaded.and(self.table.flush(&mut self.belt, encoder))?;
        if !dispatches.is_empty() {
            pools
                .iter()
                .flat_map(|pool| &pool.arenas)
                .for_each(|arena| arena.forget_events(encoder));
            let mut pass = gpu::compute_pass(encoder, "motes simulate");
            for Dispatch { pipeline, pool, arena, parent_arena, offset, threads } in dispatches {
                pass.set_pipeline(pipeline.compute()?);
                pass.set_bind_group(0, &pools[pool].arenas[arena].buffers.writer, &[]);
                pass.set_bind_group(1, self.table.group(), &[offset]);
                if let Some((parent, arena)) = pools[pool].parent.zip(parent_arena) {
                    pass.set_bind_group(
                        2,
                        pools[parent].arenas[arena].buffers.bequeather.as_ref(),
                        &[],
                    );
                }
                shader::dispatch(&mut pass, threads);
            }
        }
        for pool in pools {
            for chunk in pool.work.retired.drain(..) {
                pool.arenas[chunk.arena].give_back(encoder, &chunk);
            }
        }
        Ok(())
    }
}

fn batch(
    table: &mut RangeTable,
    (index, pool): (usize, &mut Pool),
    world: &Surroundings,
    dispatches: &mut Vec<Dispatch>,
) {
    let Pool { work, kernels, arenas, sizing, edition, .. } = pool;
    for job in work.spawn_data.iter_mut().chain(&mut work.births) {
        job.words = Making { first_age: table.push_texels(&job.ages), ..job.words };
    }
    let mut lister =
        Lister { table, world, is_shared: sizing.is_shared, defaults: edition.as_ref() };
    let mut add = |pipeline: Option<&Pipeline>, arena, parent_arena, (offset, threads)| {
        dispatches.extend(pipeline.cloned().map(|pipeline| Dispatch {
            pipeline,
            pool: index,
            arena,
            parent_arena,
            offset,
            threads,
        }));
    };
    let each = |listed: Listed| (listed.offset, listed.items);
    let is_explicit = |arena: usize| arenas[arena].kind.is_explicit;
    for (arena, _, listed) in lister.list(&mut work.take_backs) {
        add(kernels.simulators(is_explicit(arena)).take_back.as_ref(), arena, None, each(listed));
    }
    for (arena, _, listed) in lister.list(&mut work.spawn_data) {
        add(Some(kernels.spawn_data()), arena, None, each(listed));
    }
    for (arena, _, listed) in lister.list(&mut work.births) {
        add(kernels.simulators(is_explicit(arena)).births.as_ref(), arena, None, each(listed));
    }
    for (arena, parent_arena, listed) in lister.list(&mut work.child_births) {
        add(
            kernels.simulators(is_explicit(arena)).births.as_ref(),
            arena,
            Some(parent_arena as usize),
            each(listed),
        );
    }
    for (arena, _, listed) in lister.list(&mut work.steps) {
        // The threads of the plain step take several items each.
        let threads = if kernels.extrapolates() { listed.items } else { listed.walkers };
        add(
            kernels.simulators(is_explicit(arena)).step.as_ref(),
            arena,
            None,
            (listed.offset, threads),
        );
    }
}

struct Lister<'a> {
    table: &'a mut RangeTable,
    world: &'a Surroundings,
    is_shared: bool,
    defaults: Option<&'a Arc<Edition>>,
}

impl Lister<'_> {
    /// Moves `jobs` into the table, in batches that each have one arena and one sort.
    fn list<T: Pod>(&mut self, jobs: &mut Vec<Job<T>>) -> Vec<(usize, u32, Listed)> {
        let mut last = None;
        for Job { range, edition, .. } in jobs.iter_mut() {
            let Some(edition) = edition.as_ref().or(self.defaults) else { break };
            let known = last.filter(|&(own, _)| own == Arc::as_ptr(edition));
            range.edition = known.map_or_else(|| self.push(edition), |(_, texel)| texel);
            last = Some((Arc::as_ptr(edition), range.edition));
        }
        let key = |job: &Job<T>| (job.arena, job.sort);
        jobs.sort_by_cached_key(key);
        let mut batches = Vec::new();
        for alike in jobs.chunk_by(|first, second| key(first) == key(second)) {
            let ranges: Vec<_> = alike.iter().map(|job| (job.range, job.words)).collect();
            let listed = self.table.push(&ranges, self.is_shared);
            batches
                .extend(listed.into_iter().map(|listed| (alike[0].arena, alike[0].sort, listed)));
        }
        jobs.clear();
        batches
    }

    fn push(&mut self, edition: &Edition) -> u32 {
        let first = self.table.push_texels(&edition.texels) + edition.first_row;
        for (number, field) in &edition.fields {
            self.table.push_texels(&[self.world.driven_field(*number, field)]);
        }
        for (number, collider) in &edition.colliders {
            self.table.push_texels(&[self.world.driven_collider(*number, collider)]);
        }
        first
    }
}
