//! What an emitter keeps on the GPU apart from its particles: its parameters and its shapes.

use glam::UVec4;

use crate::error::Result;
use crate::gpu;
use crate::scene::Scene;
use crate::scene::shapes::ShapeFile;
use crate::schedule::Distributions;

/// The texels in a row of a shape's data; see `shaders/common/figure.wesl`.
const SHAPE_WIDTH: usize = 4096;

pub struct Resources {
    pub parameters: wgpu::Buffer,
    pub shapes: wgpu::TextureView,
}

/// The textures that a scene's emitters have so far, each by the files that it was made from.
#[derive(Default)]
pub struct ShapeTextures(Vec<(Vec<ShapeFile>, wgpu::TextureView)>);

impl Resources {
    /// `levels` has the distributions of the emitter at `index` and its ancestors, from the first.
    pub fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        (scene, index): (&Scene, usize),
        levels: &[Distributions],
        ShapeTextures(known): &mut ShapeTextures,
    ) -> Result<Self> {
        let parameters = super::parameters::parameters(scene, index, levels);
        let files: Vec<_> =
            levels.iter().filter_map(|distributions| distributions.figure.file.clone()).collect();
        gpu::guarded(device, || {
            let place = known.iter().position(|(own, _)| *own == files).unwrap_or_else(|| {
                known.push((files, shape_texture(device, queue, levels)));
                known.len() - 1
            });
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let parameters =
                gpu::filled(device, "motes emitter", bytemuck::bytes_of(&*parameters), usage)?;
            Ok(Self { parameters, shapes: known[place].1.clone() })
        })?
    }
}

fn shape_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    levels: &[Distributions],
) -> wgpu::TextureView {
    let texels =
        levels.iter().map(|distributions| bytemuck::cast_slice(&distributions.figure.texels));
    let mut bytes = texels.collect::<Vec<&[u8]>>().concat();
    let count = (bytes.len() / size_of::<UVec4>()).max(1);
    let (width, height) = (count.min(SHAPE_WIDTH), count.div_ceil(SHAPE_WIDTH));
    bytes.resize(width * height * size_of::<UVec4>(), 0);
    gpu::filled_texture(
        device,
        queue,
        wgpu::TextureFormat::Rgba32Uint,
        &[([width as u32, height as u32], bytes)],
    )
}
