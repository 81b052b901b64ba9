//! Averaging a picture's samples on the GPU.

use std::sync::Arc;

use super::full_screen::begin_pass;
use crate::error::Result;
use crate::gpu::bindings::{Layout, Resource, UNFILTERED};
use crate::gpu::flags::PostFlags;
use crate::gpu::shader::{Recipe, Stage};
use crate::gpu::{self, Context};

const SUMS: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Float;
const LAYOUT: Layout = Layout(wgpu::ShaderStages::FRAGMENT, &[UNFILTERED; 2]);

pub struct Average {
    context: Arc<Context>,
    /// Sample `n` is added to the texture `n % 2`, and lands in the other.
    sums: [wgpu::TextureView; 2],
}

impl Average {
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let texture = |()| gpu::texture(device, "motes sums", size, SUMS, usage);
        let sums = gpu::guarded(device, || [(); 2].map(texture))?;
        Ok(Self { context: Context::of(device), sums })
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
        let format = target.texture().format();
        let flags = PostFlags { mean: format != SUMS, ..PostFlags::default() };
        let color = wgpu::ColorTargetState::from(format);
        let pipeline =
            self.context.pipeline(Recipe::render(Stage::Average, flags, &[LAYOUT], color));
        let views = [sample, &self.sums[count as usize % 2]].map(Resource::from);
        let mut pass = begin_pass(encoder, "motes average", target, wgpu::LoadOp::default());
        pass.set_pipeline(pipeline.render()?);
        pass.set_bind_group(0, &LAYOUT.bind(&self.context.device, &views), &[]);
        pass.draw(0..3, count..count + 1);
        Ok(())
    }
}
