//! The reference renderer: instanced quads, pulled from the storage buffers in paint order.

use std::collections::HashMap;

use wgpu::util::DeviceExt;

use crate::error::Result;
use crate::gpu::shaders::{Features, QUADS_PER_INSTANCE, Shader, Stage};
use crate::gpu::{self, bindings};
use crate::scene::Blend;
use crate::simulation::Mode;

const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];

pub struct Quads {
    format: wgpu::TextureFormat,
    indices: wgpu::Buffer,
    pipelines: HashMap<(Mode, Blend, Features), wgpu::RenderPipeline>,
}

impl Quads {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let indices: Vec<u16> = (0..QUADS_PER_INSTANCE)
            .flat_map(|quad| CORNERS.map(|corner| (4 * quad + corner) as u16))
            .collect();
        let indices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("motes quads"),
            contents: bytemuck::cast_slice(&indices),
            usage: wgpu::BufferUsages::INDEX,
        });
        Self { format, indices, pipelines: HashMap::new() }
    }

    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        camera: &wgpu::BindGroupLayout,
        key: (Mode, Blend, Features),
    ) -> Result<wgpu::RenderPipeline> {
        gpu::cached(device, &mut self.pipelines, key, |(mode, blend, features)| {
            let shader = Shader::new(device, Stage::Quads(*mode), features);
            let layout = shader
                .layout(device, &[&bindings::chunk_reader(device), &bindings::run(device), camera]);
            let target = wgpu::ColorTargetState {
                format: self.format,
                blend: Some(blend_state(*blend)),
                write_mask: wgpu::ColorWrites::ALL,
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("motes quads"),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &shader.module,
                    entry_point: None,
                    compilation_options: shader.options(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module: &shader.module,
                    entry_point: None,
                    compilation_options: shader.options(),
                    targets: &[Some(target)],
                }),
                primitive: wgpu::PrimitiveState::default(),
                depth_stencil: None,
                multisample: wgpu::MultisampleState::default(),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, quads: u32) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        let indices = CORNERS.len() as u32 * quads.min(QUADS_PER_INSTANCE);
        pass.draw_indexed(0..indices, 0, 0..quads.div_ceil(QUADS_PER_INSTANCE));
    }
}

/// The shaders multiply colour by alpha themselves.
fn blend_state(blend: Blend) -> wgpu::BlendState {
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
