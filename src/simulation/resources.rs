//! What an emitter keeps on the GPU apart from its particles: its parameters and its shapes.

use glam::UVec4;

use crate::error::Result;
use crate::gpu;
use crate::scene::Scene;
use crate::schedule::Draws;

/// The texels in a row of a shape's data; see `shaders/common/forms.wesl`.
const SHAPE_WIDTH: usize = 4096;

pub struct Resources {
    pub parameters: wgpu::Buffer,
    pub shapes: wgpu::TextureView,
}

impl Resources {
    /// `levels` has the draws of the emitter at `index` and its ancestors, from the first.
    pub fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        (scene, index): (&Scene, usize),
        levels: &[Draws<'_>],
    ) -> Result<Self> {
        let parameters = super::parameters::parameters(scene, index, levels);
        let mut texels: Vec<UVec4> =
            levels.iter().flat_map(|draws| &draws.figure.texels).copied().collect();
        let width = texels.len().clamp(1, SHAPE_WIDTH);
        texels.resize(texels.len().max(1).next_multiple_of(width), UVec4::ZERO);
        let shapes = [(
            [width as u32, (texels.len() / width) as u32],
            bytemuck::cast_slice(&texels).to_vec(),
        )];
        gpu::guarded(device, || {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let bytes = bytemuck::bytes_of(&*parameters);
            Ok(Self {
                parameters: gpu::filled(device, "motes emitter", bytes, usage)?,
                shapes: gpu::filled_texture(
                    device,
                    queue,
                    wgpu::TextureFormat::Rgba32Uint,
                    &shapes,
                ),
            })
        })?
    }
}
