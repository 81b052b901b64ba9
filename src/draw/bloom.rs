//! The glow around bright light: a pyramid of ever coarser levels, blurred down and summed up.
//!
//! The coarsest level's size follows from the radius, and each finer one doubles it. Halving the
//! picture instead would tie the glow's width to the resolution, and lose light at odd sizes.

use super::full_screen::{self, Inputs};
use crate::error::Result;
use crate::gpu::flags::PostFlags;
use crate::gpu::shader::{Recipe, Stage};
use crate::gpu::{Context, Pipeline};

/// So many of the coarsest levels share the light equally, which makes it fall off as 1/r².
const OCTAVES: usize = 6;
/// The glow of a level reaches about this many of its texels.
const REACH: f32 = 2.0;

/// The pipelines that gather the light, and that blur it down and up.
pub struct Bloom(pub [Pipeline; 3]);

/// The textures for one size and radius, finest first, each with the group that reads it.
pub struct Pyramid(Vec<(wgpu::TextureView, wgpu::BindGroup)>);

impl Bloom {
    pub fn new(context: &Context) -> Self {
        let pipeline = |(stage, down, blend)| {
            let color = wgpu::ColorTargetState { blend, ..full_screen::LIGHT.into() };
            let flags = PostFlags { down, ..PostFlags::default() };
            context.pipeline(Recipe::render(stage, flags, &[full_screen::LAYOUT], color))
        };
        let mix = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let up = (Stage::BloomBlur, false, Some(wgpu::BlendState { color: mix, alpha: mix }));
        Self([(Stage::BloomGather, true, None), (Stage::BloomBlur, true, None), up].map(pipeline))
    }

    /// Leaves the glow of the picture that `light` reads in the pyramid's finest level.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        light: &wgpu::BindGroup,
        Pyramid(levels): &Pyramid,
    ) -> Result<()> {
        let (gather, down, up) = (self.0[0].render()?, self.0[1].render()?, self.0[2].render()?);
        let mut draw = |pipeline, source: &wgpu::BindGroup, target, share: Option<f64>| {
            let load = share.map_or(wgpu::LoadOp::default(), |_| wgpu::LoadOp::Load);
            let mut pass = full_screen::begin_pass(encoder, "motes bloom", target, load);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, source, &[]);
            if let Some(share) = share {
                pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
            }
            pass.draw(0..3, 0..1);
        };
        draw(gather, light, &levels[0].0, None);
        for pair in levels.windows(2) {
            draw(down, &pair[0].1, &pair[1].0, None);
        }
        for (coarser, pair) in (1..).zip(levels.windows(2).rev()) {
            // The finest level stands in for the octaves that a small picture lacks.
            let octaves = if coarser + 1 == levels.len() { OCTAVES } else { coarser + 1 };
            let share = if coarser < OCTAVES { coarser as f64 / octaves as f64 } else { 1.0 };
            draw(up, &pair[1].1, &pair[0].0, Some(share));
        }
        Ok(())
    }
}

impl Pyramid {
    /// The size of the coarsest level, which with the picture's settles all others.
    pub fn coarsest(picture: [u32; 2], radius: f32) -> [u32; 2] {
        let height = ((REACH / radius).round() as u32).clamp(1, picture[1].div_ceil(2));
        let width = (height as f32 * picture[0] as f32 / picture[1] as f32).round() as u32;
        [width.clamp(1, picture[0].div_ceil(2)), height]
    }

    pub fn new(
        device: &wgpu::Device,
        inputs: &Inputs,
        picture: [u32; 2],
        coarsest: [u32; 2],
    ) -> Self {
        let finer = |&[width, height]: &[u32; 2]| {
            let width = if 2 * width <= picture[0] { 2 * width } else { width };
            (4 * height <= picture[1]).then_some([width, 2 * height])
        };
        let sizes: Vec<_> = std::iter::successors(Some(coarsest), finer).collect();
        let level = |&size| {
            let texture = full_screen::texture(device, "motes bloom", size);
            let reader = inputs.bind(device, &texture, &texture);
            (texture, reader)
        };
        Self(sizes.iter().rev().map(level).collect())
    }

    pub fn finest(&self) -> &wgpu::TextureView {
        &self.0[0].0
    }
}
