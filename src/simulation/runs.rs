//! The present particles as the stages that only read them see them.

use std::ops::Range;

use glam::Vec4;

use super::Simulation;
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::Features;
use crate::time::seconds;

/// A run that is ready to bind.
pub(crate) struct BoundRun {
    pub chunk: wgpu::BindGroup,
    /// Its dynamic offset in the table.
    pub offset: u32,
    pub serials: Range<u64>,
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
    pub(crate) fn bind_runs(
        &self,
        emitter: usize,
        wanted: Range<u64>,
        table: &mut RunTable,
    ) -> Vec<BoundRun> {
        let emitter = &self.emitters[emitter];
        let changes = self.world.gravity.changes(emitter.horizon(), emitter.now);
        let changes: Vec<Vec4> = changes
            .map(|(instant, before)| before.extend(seconds(emitter.now - instant) as f32))
            .collect();
        let runs = emitter.pool.active.iter().filter_map(|chunk| {
            let serials = chunk.serials.start.max(wanted.start)..chunk.serials.end.min(wanted.end);
            (!serials.is_empty()).then(|| BoundRun {
                chunk: chunk.reader.clone(),
                offset: table.push(emitter.run(&self.world, chunk, serials.clone()), &changes),
                serials,
            })
        });
        runs.collect()
    }

    /// The pipeline constants for reading an emitter's particles.
    pub(crate) fn features(&self, emitter: usize) -> Features {
        self.emitters[emitter].features.clone().with("GRAVITY_CHANGES", self.gravity_was_set)
    }
}
