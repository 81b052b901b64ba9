//! What an emitter keeps on the GPU apart from its particles: its parameters and its shapes.

use glam::UVec4;

use crate::error::Result;
use crate::gpu::{self, bindings::Resource};
use crate::layout::Parameters;
use crate::scene::shapes::ShapeFile;
use crate::schedule::Distributions;

/// Of a shape's data and of the colliders' triangles; see `shaders/common/figure.wesl`.
pub const TEXELS_IN_A_ROW: usize = 4096;

pub struct Resources {
    pub parameters: wgpu::Buffer,
    pub shapes: wgpu::TextureView,
    /// The uniform and the triangles of its surroundings, and the reports.
    pub shared: [Resource; 3],
}

/// The textures that a scene's emitters have so far, each by the files that it was made from.
#[derive(Default)]
pub struct ShapeTextures(Vec<(Vec<ShapeFile>, wgpu::TextureView)>);

impl Resources {
    pub fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        (parameters, Distributions { figure, target, .. }): (&Parameters, &Distributions),
        (ShapeTextures(known), shared): (&mut ShapeTextures, [Resource; 3]),
    ) -> Result<Self> {
        let files: Vec<_> =
            [figure, target].into_iter().filter_map(|own| own.file.clone()).collect();
        gpu::guarded(device, || {
            let place = known.iter().position(|(own, _)| *own == files).unwrap_or_else(|| {
                let bytes = [figure, target]
                    .map(|own| bytemuck::cast_slice::<_, u8>(own.texels()))
                    .concat();
                known.push((files, texel_texture(device, queue, bytes)));
                known.len() - 1
            });
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let parameters =
                gpu::filled(device, "motes emitter", bytemuck::bytes_of(parameters), usage)?;
            Ok(Self { parameters, shapes: known[place].1.clone(), shared })
        })?
    }
}

pub fn texel_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut bytes: Vec<u8>,
) -> wgpu::TextureView {
    let count = (bytes.len() / size_of::<UVec4>()).max(1);
    let (width, height) = (count.min(TEXELS_IN_A_ROW), count.div_ceil(TEXELS_IN_A_ROW));
    bytes.resize(width * height * size_of::<UVec4>(), 0);
    gpu::filled_texture(
        device,
        queue,
        wgpu::TextureFormat::Rgba32Uint,
        &[([width as u32, height as u32], bytes)],
    )
}
