//! From linear light to the picture: exposure, bloom and tone mapping.

use std::sync::Arc;

use glam::UVec2;

use super::Target;
use super::bloom::{Bloom, Pyramid};
use super::full_screen::{Inputs, LAYOUT, size_of_view, texture};
use crate::error::{InputError, Result};
use crate::gpu::flags::PostFlags;
use crate::gpu::shader::{Recipe, Stage};
use crate::gpu::{self, Belt, Context, Pipeline};
use crate::scene::{Hdr, ToneMap};

/// A texture of linear light, and the passes that develop it into your render pass.
///
/// Draw into [`texture`](Self::texture), with a [`View`](crate::View) and with pipelines of your
/// own if you like. [`SceneView`](crate::SceneView) does all of this for one simulation.
///
/// ```no_run
/// # use motes::wgpu;
/// # fn host(device: &wgpu::Device, mut encoder: wgpu::CommandEncoder, camera: motes::Camera,
/// #     sparks: motes::Simulation, mut pass: wgpu::RenderPass<'_>) -> motes::Result<()> {
/// use motes::{Post, View, scene::Hdr};
///
/// let mut view = View::new(device, Post::FORMAT)?;
/// let mut post = Post::new(device, wgpu::TextureFormat::Bgra8Unorm)?;
///
/// // Each frame:
/// view.prepare(&mut encoder, &[&sparks], &camera.with_exposure(1.0))?;
/// view.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
///     color_attachments: &[Some(wgpu::RenderPassColorAttachment {
///         view: post.texture([1280, 720])?,
///         depth_slice: None,
///         resolve_target: None,
///         ops: Default::default(), // clears to black
///     })],
///     ..Default::default()
/// }));
/// post.prepare(&mut encoder, &Hdr::default().exposure(1.0))?;
/// // In the pass that draws to the window:
/// post.render(&mut pass);
/// # Ok(())
/// # }
/// ```
pub struct Post {
    context: Arc<Context>,
    target: Target,
    is_for_film: bool,
    inputs: Inputs,
    belt: Belt,
    /// The texture, and the group that reads it alone.
    light: Option<(wgpu::TextureView, wgpu::BindGroup)>,
    glow: Option<Glow>,
    prepared: Option<(wgpu::RenderPipeline, wgpu::BindGroup)>,
}

struct Glow {
    coarsest: [u32; 2],
    pyramid: Pyramid,
    /// Reads the light and the pyramid's finest level.
    reader: wgpu::BindGroup,
}

impl Post {
    /// The format of [`texture`](Self::texture), which is `Rgba16Float`.
    pub const FORMAT: wgpu::TextureFormat = super::full_screen::LIGHT;

    /// For render passes with these attachments: a colour format, or a whole [`Target`]. An sRGB
    /// or float format gets linear light, and any other gets sRGB with a fixed dither.
    pub fn new(device: &wgpu::Device, target: impl Into<Target>) -> Result<Self> {
        let target = target.into();
        gpu::check_device(device)?;
        target.check(device.features())?;
        Self::unchecked(device, target, false)
    }

    /// One that keeps the light's alpha, and does not tone-map into a float `format`.
    pub(super) fn for_film(device: &wgpu::Device, format: wgpu::TextureFormat) -> Result<Self> {
        Self::unchecked(device, format.into(), true)
    }

    fn unchecked(device: &wgpu::Device, target: Target, is_for_film: bool) -> Result<Self> {
        Ok(Self {
            context: Context::of(device),
            target,
            is_for_film,
            inputs: gpu::guarded(device, || Inputs::new(device))?,
            belt: Belt::new(device),
            light: None,
            glow: None,
            prepared: None,
        })
    }

    /// The attachment to draw light into, which is made anew when `size` changes. A side of 0
    /// counts as 1.
    pub fn texture(&mut self, size: [u32; 2]) -> Result<&wgpu::TextureView> {
        let (device, size) = (&self.context.device, size.map(|side| side.max(1)));
        let ([width, height], most) = (size, device.limits().max_texture_dimension_2d);
        if width.max(height) > most {
            let problem = format!("a picture cannot be {width}x{height} on this device");
            return Err(
                InputError::new(problem, format!("use sides of up to {most} pixels")).into()
            );
        }
        let light = match self.light.take().filter(|(light, _)| size_of_view(light) == size) {
            Some(light) => light,
            None => {
                (self.glow, self.prepared) = (None, None);
                gpu::guarded(device, || {
                    let light = texture(device, "motes light", size);
                    let reader = self.inputs.bind(device, &light, &light);
                    (light, reader)
                })?
            }
        };
        Ok(&self.light.insert(light).0)
    }

    /// Records the bloom of the texture. Call it after drawing the light and before the render
    /// pass. The first call with a tone map, or with bloom, waits for its pipelines. After an error,
    /// and until there is a texture, nothing is drawn.
    pub fn prepare(&mut self, encoder: &mut wgpu::CommandEncoder, hdr: &Hdr) -> Result<()> {
        self.prepared = None;
        hdr.check()?;
        let Some(light) = self.light.clone() else { return Ok(()) };
        let (device, pipeline) =
            (self.context.device.clone(), self.pipelines(hdr)[0].render()?.clone());
        let reader = gpu::watched(&device, || self.record(encoder, light, hdr)).flatten()?;
        self.prepared = Some((pipeline, reader));
        Ok(())
    }

    /// Frees its textures.
    pub(super) fn rest(&mut self) {
        (self.light, self.glow, self.prepared) = (None, None, None);
    }

    /// Asks for all that developing with `hdr` needs.
    pub(crate) fn pipelines(&self, hdr: &Hdr) -> Vec<Pipeline> {
        pipelines(&self.context, (self.target, self.is_for_film), hdr)
    }

    /// Returns the group that the tone map reads.
    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (light, reader): (wgpu::TextureView, wgpu::BindGroup),
        hdr: &Hdr,
    ) -> Result<wgpu::BindGroup> {
        if hdr.bloom == 0.0 {
            self.glow = None;
            return self.upload(encoder, hdr, [0; 2]).map(|()| reader);
        }
        let (device, size) = (&self.context.device, size_of_view(&light));
        let coarsest = Pyramid::coarsest(size, hdr.bloom_radius);
        let glow = match self.glow.take().filter(|glow| glow.coarsest == coarsest) {
            Some(glow) => glow,
            None => gpu::guarded(device, || {
                let pyramid = Pyramid::new(device, &self.inputs, size, coarsest);
                let reader = self.inputs.bind(device, &light, pyramid.finest());
                Glow { coarsest, pyramid, reader }
            })?,
        };
        self.upload(encoder, hdr, size_of_view(glow.pyramid.finest()))?;
        Bloom::new(&self.context).record(encoder, &reader, &glow.pyramid)?;
        Ok(self.glow.insert(glow).reader.clone())
    }

    fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        hdr: &Hdr,
        glow_size: [u32; 2],
    ) -> Result<()> {
        let gain = hdr.exposure.exp2();
        let uniform = crate::layout::Post {
            glow_size: UVec2::from(glow_size).as_vec2(),
            direct_gain: gain * (1.0 - hdr.bloom),
            glow_gain: gain * hdr.bloom,
        };
        self.belt.upload(encoder, &self.inputs.uniform, 0, bytemuck::bytes_of(&uniform))?;
        self.belt.finish(encoder);
        Ok(())
    }

    /// Covers the viewport, which should have the texture's size, with the opaque picture. It sets
    /// a pipeline and bind group 0. A pixel whose light has overflowed the texture is white.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some((pipeline, reader)) = &self.prepared {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, reader, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

/// Asks for the tone map into a target that may be a film's, and then for any bloom's pipelines.
pub(super) fn pipelines(
    context: &Context,
    (target, is_for_film): (Target, bool),
    hdr: &Hdr,
) -> Vec<Pipeline> {
    let steps = if target.is_8_bit() { 255 } else { 1023 };
    let flags = PostFlags {
        bloom: hdr.bloom > 0.0,
        filmic: hdr.tone_map == ToneMap::Filmic,
        reinhard: hdr.tone_map == ToneMap::Reinhard,
        keeps_alpha: is_for_film,
        keeps_light: is_for_film && target.is_linear(),
        steps: if target.is_linear() { 0 } else { steps },
        ..PostFlags::default()
    };
    let mut attachments = target.attachments(false);
    attachments.color.blend = None;
    let tone_map = context.pipeline(Recipe::render(Stage::ToneMap, flags, &[LAYOUT], attachments));
    let bloom = flags.bloom.then(|| Bloom::new(context).0);
    [tone_map].into_iter().chain(bloom.into_iter().flatten()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bloom_is_compiled_once_and_only_if_there_is_any() {
        let (device, queue) = gpu::test_device();
        let mut post = Post::new(&device, wgpu::TextureFormat::Rgba8Unorm).unwrap();
        let mut compiled = |side, bloom| {
            let (before, mut encoder) = (post.context.pipelines.compiled(), gpu::encoder(&device));
            post.texture([side; 2]).unwrap();
            post.prepare(&mut encoder, &Hdr::default().bloom(bloom)).unwrap();
            queue.submit([encoder.finish()]);
            (post.context.pipelines.compiled() - before, post.glow.is_some())
        };
        assert_eq!(compiled(64, 0.0), (1, false));
        assert_eq!(compiled(64, 0.1), (4, true));
        assert_eq!(compiled(99, 0.5), (0, true));
    }
}
