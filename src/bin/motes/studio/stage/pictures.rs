//! The textures that the stage draws on, which keep the last whole picture.

use motes::{Error, Result};

/// Display values, which both egui and the classic blends work on.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Pictures {
    device: wgpu::Device,
    /// One, or one for each mode and their difference.
    pub targets: Vec<wgpu::TextureView>,
    difference: Option<wgpu::RenderPipeline>,
}

impl Pictures {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), targets: Vec::new(), difference: None }
    }

    pub fn resize(&mut self, count: usize, size: [u32; 2]) -> Result<()> {
        if self.targets.len() == count && self.targets.iter().all(|view| size_of(view) == size) {
            return Ok(());
        }
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let textures: Vec<_> = (0..count).map(|_| texture(&self.device, size)).collect();
        if pollster::block_on(scope.pop()).is_some() {
            return Err(Error::OutOfMemory);
        }
        self.targets = textures.iter().map(|new| new.create_view(&Default::default())).collect();
        Ok(())
    }

    /// Draws the third picture from the first two, if there are three.
    pub fn subtract(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let [first, second, target] = &self.targets[..] else { return };
        let pipeline = self.difference.get_or_insert_with(|| difference_pipeline(&self.device));
        let entry = |binding, view| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::TextureView(view),
        };
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("motes difference"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[entry(0, first), entry(1, second)],
        });
        let mut pass = begin_pass(encoder, target, wgpu::Color::BLACK);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

pub fn size_of(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

pub fn texture(device: &wgpu::Device, [width, height]: [u32; 2]) -> wgpu::Texture {
    use wgpu::TextureUsages as Usage;
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("motes stage"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        view_formats: &[],
    })
}

pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    background: wgpu::Color,
) -> wgpu::RenderPass<'a> {
    let ops =
        wgpu::Operations { load: wgpu::LoadOp::Clear(background), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}

fn difference_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("difference.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("motes difference"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
