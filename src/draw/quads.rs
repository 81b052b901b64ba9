//! The reference renderer: instanced quads, pulled from the storage buffers.

use std::collections::HashMap;

use wgpu::util::DeviceExt;

use super::large::LargeLists;
use crate::error::Result;
use crate::gpu::shaders::{Features, QUADS_PER_INSTANCE, Shader, Stage};
use crate::gpu::{self, bindings};
use crate::scene::Blend;
use crate::simulation::Mode;

const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];
pub const INDICES_PER_INSTANCE: u32 = CORNERS.len() as u32 * QUADS_PER_INSTANCE;

pub struct Quads {
    format: wgpu::TextureFormat,
    /// An instance of quads, and then one of triangles.
    indices: wgpu::Buffer,
    pipelines: HashMap<(Mode, Blend, Features), wgpu::RenderPipeline>,
}

/// What a draw has.
#[derive(Clone, Copy)]
pub enum Amount {
    Quads(u32),
    /// So many sprites, each cut out of one triangle.
    Triangles(u32),
    /// As many quads as the list with this header says.
    Listed(u32),
}

impl Quads {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let instance = |corners: &'static [u32]| {
            (0..QUADS_PER_INSTANCE)
                .flat_map(move |quad| corners.iter().map(move |corner| (4 * quad + corner) as u16))
        };
        let indices: Vec<u16> = instance(&CORNERS).chain(instance(&CORNERS[..3])).collect();
        let indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("motes quads"),
            contents: bytemuck::cast_slice(&indices),
            usage: wgpu::BufferUsages::INDEX,
        });
        Self { format, indices, pipelines: HashMap::new() }
    }

    /// Whether every order of blending gives the same bytes: only sums of whole 255ths do.
    pub fn is_order_free(&self, blend: Blend) -> bool {
        use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
        blend == Blend::Add && matches!(self.format, Rgba8Unorm | Bgra8Unorm)
    }

    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        mode: Mode,
        blend: Blend,
        features: Features,
    ) -> Result<wgpu::RenderPipeline> {
        let features = features.with("ANY_ORDER", self.is_order_free(blend));
        gpu::cached(device, &mut self.pipelines, (mode, blend, features), |(.., features)| {
            let groups = [
                &bindings::chunk_reader(device),
                &bindings::run(device),
                &bindings::camera(device),
                &LargeLists::layout(device),
            ];
            Shader::new(device, Stage::Quads(mode), features).render(
                device,
                &groups,
                self.format,
                blend_state(blend),
            )
        })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, amount: Amount, lists: &LargeLists) {
        pass.set_bind_group(3, &lists.reader, &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let (first, corners, sprites) = match amount {
            Amount::Quads(sprites) => (0, 6, sprites),
            Amount::Triangles(sprites) => (INDICES_PER_INSTANCE, 3, sprites),
            Amount::Listed(header) => {
                return pass.draw_indexed_indirect(&lists.buffer, 4 * u64::from(header));
            }
        };
        let indices = first..first + corners * sprites.min(QUADS_PER_INSTANCE);
        pass.draw_indexed(indices, 0, 0..sprites.div_ceil(QUADS_PER_INSTANCE));
    }
}

/// The shaders multiply colour by alpha themselves.
pub fn blend_state(blend: Blend) -> wgpu::BlendState {
    use wgpu::BlendFactor::{One, Zero};
    let add = |src_factor| wgpu::BlendComponent {
        src_factor,
        dst_factor: One,
        operation: wgpu::BlendOperation::Add,
    };
    match blend {
        Blend::Alpha | Blend::Premultiplied => wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        Blend::Add => wgpu::BlendState { color: add(One), alpha: add(Zero) },
    }
}
