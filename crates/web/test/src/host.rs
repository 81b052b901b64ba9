//! What a host program does and `verify` does not, so that every shader meets the browser's compiler.

use std::time::Duration;

use futures_channel::oneshot;
use motes::glam::Vec3;
use motes::wgpu::{self, TextureFormat as Format, TextureUsages as Usage};
use motes::{
    Burst, Camera, Drift, HostDepth, Mode, Options, Renderer, Scene, Simulation, Snapshot, Spawn,
    Target, View,
};
use wasm_bindgen::prelude::*;

use crate::{Checks, Outcome, ensure};

/// The sparks lie on both sides of the largest splat, and the smoke is splatted as optical depth.
const SCENE: &str = r#"
[camera]
eye = [0, 0, 2]

[[emitter]]
name = "sparks"
count = 40
velocity = { min = [-1, -1, 0], max = [1, 1, 0] }
life = 2
size = { min = 4, max = 120 }
color = { min = [1, 0, 0, 1], max = [1, 1, 0, 1] }
blend = "add"

[[emitter]]
name = "smoke"
count = 10
life = 2
size = 10
order = "none"
"#;
/// Two instances of the scene, and one burst.
const ALIVE: usize = 2 * (40 + 10) + 25;
/// A row of this many pixels needs no padding in a copy.
const SIDE: u32 = 64;
const DEPTH: Format = Format::Depth32Float;

#[wasm_bindgen]
impl Checks {
    pub async fn instances_are_read_back(&self, closed_form: bool) -> Outcome {
        let simulation = self.busy_simulation(closed_form)?;
        let mut snapshot = Snapshot::new(&self.device)?;
        let mut encoder = self.encoder();
        snapshot.capture(&mut encoder, &simulation)?;
        let readback = snapshot.read_back(&mut encoder)?;
        self.queue.submit([encoder.finish()]);
        let particles = self.until(|| Ok(readback.particles()?)).await?;
        ensure(particles.len() == ALIVE, format!("{} are alive, not {ALIVE}", particles.len()))
    }

    pub async fn tools_run(&self) -> Outcome {
        let source = wgpu::ShaderSource::Wgsl(Snapshot::wgsl(0).into());
        let _ =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let simulation = self.busy_simulation(false)?;
        let mut drift = Drift::new(&self.device)?;
        let mut encoder = self.encoder();
        drift.measure(&mut encoder, &simulation)?;
        self.queue.submit([encoder.finish()]);
        let largest = self.until(|| Ok(drift.largest())).await?;
        ensure(largest < 1e-4, format!("the drift is {largest}"))
    }

    /// Draws into a multisampled float target, or else into an sRGB one.
    pub async fn host_depth_hides(&self, closed_form: bool, multisampled: bool) -> Outcome {
        let simulation = self.busy_simulation(closed_form)?;
        let (format, samples) =
            if multisampled { (Format::Rgba16Float, 4) } else { (Format::Rgba8UnormSrgb, 1) };
        let mut view = View::new(&self.device, Target::new(format).samples(samples).depth(DEPTH))?;
        for renderer in [Renderer::Quads, Renderer::Splat] {
            view.set_renderer(renderer);
            for (wall, shows) in [(1.0, true), (0.0, false)] {
                let is_lit = self.is_lit(&mut view, &simulation, (format, samples), wall).await?;
                ensure(is_lit == shows, format!("{renderer:?} is wrong with a wall at {wall}"))?;
            }
        }
        ensure(view.drawn().splat > 0, "nothing was splatted")
    }
}

impl Checks {
    fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    async fn until<T>(&self, mut poll: impl FnMut() -> Outcome<Option<T>>) -> Outcome<T> {
        for _ in 0..100 {
            self.settle().await?;
            if let Some(value) = poll()? {
                return Ok(value);
            }
        }
        Err(JsError::new("nothing came back from the GPU"))
    }

    fn busy_simulation(&self, closed_form: bool) -> Outcome<Simulation> {
        let mode = if closed_form { Mode::ClosedForm } else { Mode::Compute };
        let (scene, options) = (Scene::parse(SCENE)?, Options::default().mode(mode));
        let mut simulation = Simulation::with_options(&self.device, &self.queue, &scene, options)?;
        let second = simulation.spawn(Spawn::at(0.5 * Vec3::X))?;
        simulation.instance(second)?.fire("sparks", Burst::of(25))?;
        let mut encoder = self.encoder();
        let progress = simulation.advance(&mut encoder, Duration::from_millis(100))?;
        self.queue.submit([encoder.finish()]);
        ensure(progress.arrived, "one frame took several calls")?;
        Ok(simulation)
    }

    fn texture(&self, format: Format, sample_count: u32, usage: Usage) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | Usage::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Whether any particle shows in front of a wall at the depth `wall`.
    async fn is_lit(
        &self,
        view: &mut View,
        simulation: &Simulation,
        (format, samples): (Format, u32),
        wall: f32,
    ) -> Outcome<bool> {
        let picture = self.texture(format, 1, Usage::COPY_SRC);
        let multisampled = (samples > 1).then(|| self.texture(format, samples, Usage::empty()));
        let depth = self.texture(DEPTH, samples, Usage::TEXTURE_BINDING);
        let begin = |encoder: &mut wgpu::CommandEncoder, load| {
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: multisampled.as_ref().unwrap_or(&picture),
                    depth_slice: None,
                    resolve_target: multisampled.as_ref().map(|_| &picture),
                    ops: Default::default(),
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops: Some(wgpu::Operations { load, store: wgpu::StoreOp::Store }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.forget_lifetime()
        };

        let mut encoder = self.encoder();
        drop(begin(&mut encoder, wgpu::LoadOp::Clear(wall)));
        view.set_host_depth(Some(HostDepth::new(depth.texture()).softness(0.1)));
        let camera = Camera::of_scene(&simulation.scene().camera, [SIDE; 2]);
        view.prepare(&mut encoder, &[simulation], &camera)?;
        view.render(&mut begin(&mut encoder, wgpu::LoadOp::Load));
        Ok(self.read(encoder, picture.texture()).await?.iter().any(|&byte| byte != 0))
    }

    async fn read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> Outcome<Vec<u8>> {
        let bytes_per_row = texture.format().block_copy_size(None).map(|bytes| bytes * SIDE);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(bytes_per_row.unwrap_or(0) * SIDE),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        let (sender, mapped) = oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        mapped.await??;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
