//! A round of work: at most one interval for each emitter of each instance. Its births, and then
//! its steps, go into one dispatch for each arena and length of step.

use std::sync::Arc;

use bytemuck::Pod;

use super::pool::Pool;
use super::work::Job;
use crate::error::Result;
use crate::gpu::range_table::{Listed, RangeTable};
use crate::gpu::{self, Belt, Context, Pipeline, shader};

struct Dispatch {
    pipeline: Pipeline,
    arena: wgpu::BindGroup,
    offset: u32,
    threads: u32,
}

/// Records rounds into the host's encoder.
pub struct Recorder {
    table: RangeTable,
    pub belt: Belt,
}

impl Recorder {
    pub fn new(context: &Arc<Context>) -> Self {
        Self { table: RangeTable::new(context), belt: Belt::new(&context.device) }
    }

    /// Records and forgets all that is planned on `pools`.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, pools: &mut [Pool]) -> Result<()> {
        let (mut dispatches, mut uploaded) = (Vec::new(), Ok(()));
        for pool in pools.iter_mut() {
            pool.arenas.iter_mut().for_each(|arena| arena.settle(encoder));
            uploaded = uploaded.and(pool.work.uploads.drain(..).try_for_each(|upload| {
                upload.record(&mut self.belt, encoder, &pool.arenas[upload.arena])
            }));
            self.batch(pool, &mut dispatches);
        }
        uploaded.and(self.table.flush(&mut self.belt, encoder))?;
        if !dispatches.is_empty() {
            let mut pass = gpu::compute_pass(encoder, "motes simulate");
            for Dispatch { pipeline, arena, offset, threads } in dispatches {
                pass.set_pipeline(pipeline.compute()?);
                pass.set_bind_group(0, &arena, &[]);
                pass.set_bind_group(1, self.table.group(), &[offset]);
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

    fn batch(&mut self, pool: &mut Pool, dispatches: &mut Vec<Dispatch>) {
        let Pool { work, kernels, arenas, sizing, .. } = pool;
        let (table, is_shared) = (&mut self.table, sizing.is_shared);
        let mut add = |pipeline: &Pipeline, arena: usize, offset, threads| {
            let (pipeline, arena) = (pipeline.clone(), arenas[arena].buffers.writer.clone());
            dispatches.push(Dispatch { pipeline, arena, offset, threads });
        };
        for (arena, listed) in list(table, &mut work.spawn_data, is_shared, |_| 0) {
            add(kernels.spawn_data(), arena, listed.offset, listed.items);
        }
        for (arena, listed) in list(table, &mut work.births, is_shared, |_| 0) {
            let births = &kernels.simulators(arenas[arena].kind.has_spawn_data)[0];
            add(births, arena, listed.offset, listed.items);
        }
        for (arena, listed) in list(table, &mut work.steps, is_shared, |step| step.substeps) {
            // The plain step's threads take several slots each.
            let threads = if kernels.extrapolates() { listed.items } else { listed.walkers };
            let step = &kernels.simulators(arenas[arena].kind.has_spawn_data)[1];
            add(step, arena, listed.offset, threads);
        }
    }
}

/// Moves `jobs` into `table`, in batches that each have one arena and one `kind`.
fn list<T: Pod>(
    table: &mut RangeTable,
    jobs: &mut Vec<Job<T>>,
    is_shared: bool,
    kind: fn(&T) -> u32,
) -> Vec<(usize, Listed)> {
    let key = |(arena, _, own): &Job<T>| (*arena, kind(own));
    jobs.sort_by_cached_key(key);
    let mut batches = Vec::new();
    for alike in jobs.chunk_by(|first, second| key(first) == key(second)) {
        let ranges: Vec<_> = alike.iter().map(|&(_, range, own)| (range, own)).collect();
        batches
            .extend(table.push(&ranges, is_shared).into_iter().map(|listed| (alike[0].0, listed)));
    }
    jobs.clear();
    batches
}
