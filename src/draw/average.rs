//! Averaging a picture's samples on the GPU.

use std::collections::HashMap;

use super::post::begin_pass;
use crate::error::Result;
use crate::gpu::shaders::{Attachments, Features, Shader, Stage};
use crate::gpu::{self, bindings};

const SUMS: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;

pub struct Average {
    device: wgpu::Device,
    /// Sample `n` is added to the texture `n % 2`, and lands in the other.
    sums: [wgpu::TextureView; 2],
    /// By the format drawn into; any but that of the sums takes their mean.
    pipelines: HashMap<wgpu::TextureFormat, wgpu::RenderPipeline>,
}

impl Average {
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = |()| gpu::texture(device, "motes sums", size, SUMS, usage);
        let sums = gpu::guarded(device, || [(); 2].map(texture))?;
        Ok(Self { device: device.clone(), sums, pipelines: HashMap::new() })
    }

    /// Adds `sample` to the `earlier` ones.
    pub fn add(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sample: &wgpu::TextureView,
        earlier: u32,
    ) -> Result<()> {
        let target = self.sums[(earlier as usize + 1) % 2].clone();
        self.draw(encoder, sample, earlier, &target)
    }

    /// Fills `target` with the mean of the `count` samples so far.
    pub fn mean(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        count: u32,
    ) -> Result<()> {
        let unread = self.sums[0].clone();
        self.draw(encoder, &unread, count, target)
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        sample: &wgpu::TextureView,
        count: u32,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let (device, format) = (&self.device, target.texture().format());
        let floats = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entries = [0, 1].map(|index| (index, wgpu::ShaderStages::FRAGMENT, floats));
        let layout = bindings::layout(device, &entries);
        let pipeline = gpu::cached(device, &mut self.pipelines, format, |_| {
            let features = Features::default().with("MEAN", format != SUMS);
            let attachments = Attachments { color: format.into(), depth: None, samples: 1 };
            Shader::new(device, Stage::Average, &features).render(device, &[&layout], attachments)
        })?;
        let views = [sample, &self.sums[count as usize % 2]];
        let resources = (0..).zip(views.map(wgpu::BindingResource::TextureView));
        let mut pass = begin_pass(encoder, "motes average", target, wgpu::LoadOp::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings::group(device, &layout, resources), &[]);
        pass.draw(0..3, count..count + 1);
        Ok(())
    }
}
