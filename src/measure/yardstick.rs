//! The least that any step must do: move each particle's 32 bytes.

use crate::gpu::shaders::{self, Features, Shader, Stage};
use crate::gpu::{self, bindings, largest_binding, most_threads};

pub struct Yardstick {
    pipeline: wgpu::ComputePipeline,
    chunks: Vec<([wgpu::Buffer; 2], wgpu::BindGroup)>,
}

impl Yardstick {
    pub const BYTES_PER_PARTICLE: u64 = 32;

    pub fn new(device: &wgpu::Device, particles: u64) -> Self {
        let limits = device.limits();
        let most = (largest_binding(&limits) / 16).min(most_threads(&limits));
        let layout = bindings::compute(device, &[bindings::WRITE; 2]);
        let chunk = |first: u64| {
            let arrays = [(); 2].map(|()| {
                gpu::storage(device, "motes yardstick", 16 * most.min(particles - first))
            });
            let group = bindings::group(device, &layout, bindings::buffers(&arrays));
            (arrays, group)
        };
        Self {
            pipeline: Shader::new(device, Stage::Touch, &Features::default())
                .compute(device, &[&layout]),
            chunks: (0..particles).step_by(most as usize).map(chunk).collect(),
        }
    }

    pub fn touch(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = gpu::compute_pass(encoder, "motes touch");
        pass.set_pipeline(&self.pipeline);
        for ([positions, _], group) in &self.chunks {
            pass.set_bind_group(0, group, &[]);
            shaders::dispatch(&mut pass, (positions.size() / 16) as u32);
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
