//! The least that any step must do: move each particle's 32 bytes.

use crate::error::Result;
use crate::gpu::bindings::{Layout, Resource, WRITE};
use crate::gpu::flags::Flags;
use crate::gpu::shader::{self, Recipe, Stage};
use crate::gpu::{self, Context, largest_binding, most_threads};

pub struct Baseline {
    pipeline: wgpu::ComputePipeline,
    chunks: Vec<([wgpu::Buffer; 2], wgpu::BindGroup)>,
}

impl Baseline {
    pub const BYTES_PER_PARTICLE: u64 = 32;

    pub fn new(context: &Context, particles: u64) -> Result<Self> {
        let Context { device, limits, .. } = context;
        let most = (largest_binding(limits) / 16).min(most_threads(limits));
        let layout = Layout::compute(&[WRITE; 2]);
        let chunk = |first: u64| {
            let arrays = [(); 2]
                .map(|()| gpu::storage(device, "motes baseline", 16 * most.min(particles - first)));
            let group = layout.bind(device, &arrays.each_ref().map(Resource::from));
            (arrays, group)
        };
        let pipeline = context.pipeline(Recipe::compute(Stage::Touch, Flags::default(), &[layout]));
        Ok(Self {
            pipeline: pipeline.compute()?.clone(),
            chunks: (0..particles).step_by(most as usize).map(chunk).collect(),
        })
    }

    pub fn touch(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = gpu::compute_pass(encoder, "motes touch");
        pass.set_pipeline(&self.pipeline);
        for ([positions, _], group) in &self.chunks {
            pass.set_bind_group(0, group, &[]);
            shader::dispatch(&mut pass, (positions.size() / 16) as u32);
        }
    }

    /// Copies each array over the other, which reads and writes as many bytes as `touch`.
    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder) {
        for (from, to) in [(0, 1), (1, 0)] {
            for (arrays, _) in &self.chunks {
                encoder.copy_buffer_to_buffer(&arrays[from], 0, &arrays[to], 0, None);
            }
        }
    }
}
