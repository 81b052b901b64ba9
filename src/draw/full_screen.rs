//! What the passes over a whole picture share.

use crate::gpu;
use crate::gpu::bindings::{FILTERED, Layout, Resource, SAMPLER, UNIFORM};

/// The format of linear light.
pub(super) const LIGHT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(super) const LAYOUT: Layout =
    Layout(wgpu::ShaderStages::FRAGMENT, &[UNIFORM, FILTERED, FILTERED, SAMPLER]);

/// What every pass binds beside its textures.
pub(super) struct Inputs {
    pub uniform: wgpu::Buffer,
    bilinear: wgpu::Sampler,
}

impl Inputs {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = gpu::uniform::<crate::layout::Post>(device, "motes post");
        Self { uniform, bilinear: bilinear(device) }
    }

    pub fn bind(
        &self,
        device: &wgpu::Device,
        source: &wgpu::TextureView,
        glow: &wgpu::TextureView,
    ) -> wgpu::BindGroup {
        let (uniform, bilinear) = (Resource::from(&self.uniform), (&self.bilinear).into());
        LAYOUT.bind(device, &[uniform, source.into(), glow.into(), bilinear])
    }
}

pub(super) fn bilinear(device: &wgpu::Device) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("motes bilinear"),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    })
}

pub(super) fn texture(device: &wgpu::Device, label: &str, size: [u32; 2]) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    gpu::texture(device, label, size, LIGHT, usage)
}

pub(super) fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    })
}
