//! The present particles as the stages that only read them see them.

use std::ops::Range;

use glam::Vec4;

use super::Simulation;
use crate::gpu::layout::Run;
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::Features;
use crate::time::seconds;

/// A run that is ready to bind.
#[derive(Clone)]
pub(crate) struct BoundRun {
    pub chunk: wgpu::BindGroup,
    /// Its dynamic offset in the table.
    pub offset: u32,
    pub serials: Range<u64>,
    pub places: u32,
    pub list_header: u32,
}

impl BoundRun {
    pub fn count(&self) -> u32 {
        (self.serials.end - self.serials.start) as u32
    }

    pub fn bind(&self, pass: &mut wgpu::ComputePass<'_>, table: &RunTable) {
        pass.set_bind_group(0, &self.chunk, &[]);
        pass.set_bind_group(1, table.group(), &[self.offset]);
    }
}

impl Simulation {
    /// Adds to `table` the runs that hold `wanted` of an emitter's serials, in paint order.
    /// `amend` may fill in the fields that belong to a stage.
    pub(crate) fn bind_runs(
        &self,
        emitter: usize,
        wanted: Range<u64>,
        table: &mut RunTable,
        mut amend: impl FnMut(&mut Run),
    ) -> Vec<BoundRun> {
        let emitter = &self.emitters[emitter];
        let changes = self.world.gravity.changes(emitter.horizon(), emitter.now);
        let changes: Vec<Vec4> = changes
            .map(|(instant, before)| before.extend(seconds(emitter.now - instant) as f32))
            .collect();
        let runs = emitter.pool.active.iter().filter_map(|chunk| {
            let serials = chunk.serials.start.max(wanted.start)..chunk.serials.end.min(wanted.end);
            (!serials.is_empty()).then(|| {
                let mut run = emitter.run(&self.world, chunk, serials.clone());
                amend(&mut run);
                BoundRun {
                    chunk: chunk.reader.clone(),
                    offset: table.push(run, &changes),
                    serials,
                    places: run.places,
                    list_header: run.list_header,
                }
            })
        });
        runs.collect()
    }

    /// The pipeline constants for reading an emitter's particles.
    pub(crate) fn features(&self, emitter: usize) -> Features {
        self.emitters[emitter].features.clone().with("GRAVITY_CHANGES", self.gravity_was_set)
    }
}
