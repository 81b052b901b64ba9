//! One dispatch of a round, ready to be recorded.

use crate::error::Result;
use crate::gpu::range_table::{Listed, RangeTable};
use crate::gpu::{Pipeline, shader};

#[derive(Clone)]
pub struct Dispatch {
    pub pipeline: Pipeline,
    /// What it works on, which is mostly an arena.
    pub subject: wgpu::BindGroup,
    /// That of its batch.
    pub offset: u32,
    /// A third group, with its dynamic offset if it takes one.
    pub other: Option<(wgpu::BindGroup, Option<u32>)>,
    pub threads: u32,
}

impl Dispatch {
    /// With a thread for each item.
    pub fn new(pipeline: &Pipeline, subject: &wgpu::BindGroup, listed: Listed) -> Self {
        let (pipeline, subject) = (pipeline.clone(), subject.clone());
        Self { pipeline, subject, offset: listed.offset, other: None, threads: listed.items }
    }

    pub fn with(&self, group: &wgpu::BindGroup, offset: Option<u32>) -> Self {
        Self { other: Some((group.clone(), offset)), ..self.clone() }
    }

    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, table: &RangeTable) -> Result<()> {
        pass.set_pipeline(self.pipeline.compute()?);
        pass.set_bind_group(0, &self.subject, &[]);
        pass.set_bind_group(1, table.group(), &[self.offset]);
        if let Some((group, offset)) = &self.other {
            pass.set_bind_group(2, group, offset.as_slice());
        }
        shader::dispatch(pass, self.threads);
        Ok(())
    }
}
