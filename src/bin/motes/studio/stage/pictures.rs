//! The textures that the stage draws on, which keep the last whole picture.

use motes::{Error, Result};
use wgpu::util::DeviceExt;

use crate::studio::request::HEAT;

/// Display values, which both egui and the classic blends work on.
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub struct Pictures {
    device: wgpu::Device,
    /// One, or one for each mode and their difference.
    pub targets: Vec<wgpu::TextureView>,
    /// How often each pixel is painted, while that is shown.
    counts: Option<wgpu::TextureView>,
    heat_colors: wgpu::TextureView,
    difference: Option<wgpu::RenderPipeline>,
    heat: Option<wgpu::RenderPipeline>,
}

impl Pictures {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let row = descriptor([HEAT.len() as u32, 1]);
        let heat_colors =
            device.create_texture_with_data(queue, &row, Default::default(), HEAT.as_flattened());
        Self {
            device: device.clone(),
            targets: Vec::new(),
            counts: None,
            heat_colors: heat_colors.create_view(&Default::default()),
            difference: None,
            heat: None,
        }
    }

    /// Returns what each of so many `simulations` is drawn on.
    pub fn prepare(
        &mut self,
        simulations: usize,
        is_counted: bool,
        size: [u32; 2],
    ) -> Result<&[wgpu::TextureView]> {
        let count = 2 * simulations - 1;
        let is_same = self.targets.len() == count && self.counts.is_some() == is_counted;
        if !is_same || size_of(&self.targets[0]) != size {
            let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
            let textures = Vec::from_iter(
                (0..count + usize::from(is_counted)).map(|_| texture(&self.device, size)),
            );
            if pollster::block_on(scope.pop()).is_some() {
                return Err(Error::OutOfMemory);
            }
            self.targets =
                textures.iter().map(|new| new.create_view(&Default::default())).collect();
            self.counts = self.targets.pop_if(|_| is_counted);
        }
        Ok(if is_counted { self.counts.as_slice() } else { &self.targets })
    }

    /// Draws the difference, or the colours of the counts.
    pub fn finish(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let (pipeline, entry_point, [first, second], target) =
            match (&self.targets[..], &self.counts) {
                ([first, second, target], _) => {
                    (&mut self.difference, "fs_difference", [first, second], target)
                }
                ([target], Some(counts)) => {
                    (&mut self.heat, "fs_heat", [counts, &self.heat_colors], target)
                }
                _ => return,
            };
        let pipeline = pipeline.get_or_insert_with(|| filter_pipeline(&self.device, entry_point));
        let entry = |binding, view| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::TextureView(view),
        };
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("motes filter"),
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

pub fn texture(device: &wgpu::Device, size: [u32; 2]) -> wgpu::Texture {
    device.create_texture(&descriptor(size))
}

fn descriptor([width, height]: [u32; 2]) -> wgpu::TextureDescriptor<'static> {
    use wgpu::TextureUsages as Usage;
    wgpu::TextureDescriptor {
        label: Some("motes stage"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        view_formats: &[],
    }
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

fn filter_pipeline(device: &wgpu::Device, entry_point: &str) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("filters.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("motes filter"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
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
