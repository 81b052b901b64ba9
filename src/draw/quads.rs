//! The reference renderer: instanced quads, pulled from the storage buffers.

use super::Target;
use super::large::LargeLists;
use crate::error::Result;
use crate::gpu::shaders::{Features, QUADS_PER_INSTANCE, Shader, Stage};
use crate::gpu::{self, Pipelines, bindings};
use crate::scene::{Blend, Emitter};

const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];
pub const INDICES_PER_INSTANCE: u32 = CORNERS.len() as u32 * QUADS_PER_INSTANCE;

pub struct Quads {
    target: Target,
    /// An instance of quads, and then one of triangles.
    indices: wgpu::Buffer,
    pipelines: Pipelines<(Stage, Blend, Features), wgpu::RenderPipeline>,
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
    pub fn new(device: &wgpu::Device, target: Target) -> Result<Self> {
        let instance = |corners: &'static [u32]| {
            (0..QUADS_PER_INSTANCE)
                .flat_map(move |quad| corners.iter().map(move |corner| (4 * quad + corner) as u16))
        };
        let indices: Vec<u16> = instance(&CORNERS).chain(instance(&CORNERS[..3])).collect();
        let (bytes, usage) = (bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX);
        let indices = gpu::filled(device, "motes quads", bytes, usage)?;
        Ok(Self { target, indices, pipelines: Pipelines::default() })
    }

    pub fn start(&mut self) {
        self.pipelines.trim();
    }

    /// The pipeline of `stage`, which is the quads of `emitter` or its trails.
    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        stage: Stage,
        emitter: &Emitter,
        features: Features,
    ) -> Result<wgpu::RenderPipeline> {
        let blend = emitter.blend;
        let features = features.with("ANY_ORDER", self.target.is_order_free(blend));
        self.pipelines.get(device, (stage, blend, features), |(.., features)| {
            let groups = [
                &bindings::arena_reader(device),
                &bindings::batch(device),
                &bindings::camera(device),
                &LargeLists::layout(device),
            ];
            let entry_point = match stage {
                Stage::Trails => "trail",
                _ if emitter.has_cards() => "cards",
                _ => "classic",
            };
            let attachments = self.target.attachments(blend, true);
            Shader::new(device, stage, features).entry_point(entry_point).render(
                device,
                &groups,
                attachments,
            )
        })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, amount: Amount, lists: &LargeLists) {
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
