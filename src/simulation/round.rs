//! A round of work: at most one stretch for each emitter of each instance. Its births, and then
//! its steps, go into one dispatch for each arena and length of step.

use super::chunk::Chunk;
use super::pool::Pool;
use crate::error::Result;
use crate::gpu::layout::{Record, Run};
use crate::gpu::run_table::RunTable;
use crate::gpu::{self, Belt, shaders};

/// What is planned on one pool. The first of each tuple is an arena.
#[derive(Default)]
pub struct Work {
    /// Records to write from an element on.
    pub uploads: Vec<(usize, u32, Vec<Record>)>,
    pub to_record: Vec<(usize, Run)>,
    pub births: Vec<(usize, Run)>,
    pub steps: Vec<(usize, Run)>,
    pub previews: Vec<(usize, Run)>,
    /// Chunks that their instances are done with.
    pub retired: Vec<Chunk>,
}

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    arena: wgpu::BindGroup,
    offset: u32,
    threads: u32,
}

/// Records rounds into the host's encoder.
pub struct Recorder {
    table: RunTable,
    pub belt: Belt,
}

impl Recorder {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { table: RunTable::new(device), belt: Belt::new(device) }
    }

    /// Records and forgets all that is planned on `pools`.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, pools: &mut [Pool]) -> Result<()> {
        let (mut dispatches, mut uploaded) = (Vec::new(), Ok(()));
        for pool in pools.iter_mut() {
            pool.arenas.iter_mut().for_each(|arena| arena.settle(encoder));
            uploaded = uploaded.and(pool.work.uploads.drain(..).try_for_each(
                |(arena, first, records)| {
                    let offset = u64::from(first) * size_of::<Record>() as u64;
                    let target = &pool.arenas[arena].buffers.records;
                    self.belt.upload(encoder, target, offset, bytemuck::cast_slice(&records))
                },
            ));
            self.batch(pool, &mut dispatches);
        }
        uploaded.and(self.table.flush(&mut self.belt, encoder))?;
        if !dispatches.is_empty() {
            let mut pass = gpu::compute_pass(encoder, "motes simulate");
            for Dispatch { pipeline, arena, offset, threads } in dispatches {
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &arena, &[]);
                pass.set_bind_group(1, self.table.group(), &[offset]);
                shaders::dispatch(&mut pass, threads);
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
        // Each with its place among the simulators.
        let stages = [
            (None, &mut work.to_record),
            (Some(0), &mut work.births),
            (Some(1), &mut work.steps),
            (Some(2), &mut work.previews),
        ];
        for (stage, jobs) in stages {
            // The plain step's threads take several slots each.
            let walks = stage == Some(1) && !kernels.previews();
            let kind = |(arena, run): &(usize, Run)| (*arena, run.pieces);
            jobs.sort_by_cached_key(kind);
            for jobs in jobs.chunk_by(|first, second| kind(first) == kind(second)) {
                let arena = &arenas[jobs[0].0];
                let simulators = &kernels.simulators[usize::from(arena.kind.is_recorded)];
                let pipeline =
                    stage.map_or(kernels.recorder.as_ref(), |stage| simulators.get(stage));
                let pipeline = pipeline.expect("a stage is compiled before it is planned");
                let runs: Vec<Run> = jobs.iter().map(|&(_, run)| run).collect();
                let batches = self.table.push(&runs, sizing.is_shared, |_| ());
                dispatches.extend(batches.into_iter().map(|listed| Dispatch {
                    pipeline: pipeline.clone(),
                    arena: arena.buffers.writer.clone(),
                    offset: listed.offset,
                    threads: if walks { listed.walkers() } else { listed.batch.places },
                }));
            }
            jobs.clear();
        }
    }
}
