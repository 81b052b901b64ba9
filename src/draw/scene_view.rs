//! Drawing a simulation as its scene asks.

use glam::Vec2;

use super::choice::Setting;
use super::full_screen::begin_pass;
use super::{Camera, Drawn, Post, Renderer, Target, View, needs, post};
use crate::error::Result;
use crate::gpu::{Context, Pipeline};
use crate::scene::{self, Scene};
use crate::simulation::Simulation;

/// Draws one simulation with its scene's camera, background, props and [`Hdr`](scene::Hdr). To put
/// particles among your own geometry, use a [`View`].
///
/// ```no_run
/// # use motes::wgpu;
/// # fn host(device: &wgpu::Device, mut encoder: wgpu::CommandEncoder, window: wgpu::TextureView,
/// #     sparks: motes::Simulation) -> motes::Result<()> {
/// let mut view = motes::SceneView::new(device, wgpu::TextureFormat::Bgra8Unorm)?;
///
/// // Each frame:
/// view.prepare(&mut encoder, &sparks, [1280, 720])?;
/// let load = wgpu::LoadOp::Clear(view.clear_color());
/// view.render(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
///     color_attachments: &[Some(wgpu::RenderPassColorAttachment {
///         view: &window,
///         depth_slice: None,
///         resolve_target: None,
///         ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
///     })],
///     ..Default::default()
/// }));
/// # Ok(())
/// # }
/// ```
pub struct SceneView {
    device: wgpu::Device,
    target: Target,
    renderer: Renderer,
    camera: Option<scene::Camera>,
    origin: [u32; 2],
    clear_color: wgpu::Color,
    view: View,
    /// Whether `view` draws into a post's texture, and not into the host's pass.
    draws_light: bool,
    /// The view for the other case, once there has been one.
    resting: Option<View>,
    pub(super) compiles_ahead: bool,
    /// The pixels by which `prepare` moves the picture.
    pub(super) shift: Vec2,
    post: Option<Post>,
    is_prepared: bool,
}

impl SceneView {
    /// A view for render passes with one colour attachment of `format`.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            target: format.into(),
            renderer: Renderer::Auto,
            camera: None,
            origin: [0; 2],
            clear_color: wgpu::Color::BLACK,
            view: View::new(device, format)?,
            draws_light: false,
            resting: None,
            compiles_ahead: true,
            shift: Vec2::ZERO,
            post: None,
            is_prepared: false,
        })
    }

    /// Sets the renderer from the next [`prepare`](Self::prepare) on.
    pub fn set_renderer(&mut self, renderer: Renderer) {
        self.renderer = renderer;
    }

    /// Looks through `camera` from the next [`prepare`](Self::prepare) on, or with `None` through
    /// the scene's own again.
    pub fn set_camera(&mut self, camera: Option<scene::Camera>) {
        self.camera = camera;
    }

    /// Sets the viewport's top left corner in the pass, if it is not (0, 0), so that props and meshes
    /// hide the right pixels.
    pub fn set_origin(&mut self, origin: [u32; 2]) {
        self.origin = origin;
    }

    /// Gets ready to draw `simulation` as it is now into a viewport of `size` pixels. Call it after
    /// advancing and before the render pass. After an error, the view draws nothing.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        size: [u32; 2],
    ) -> Result<()> {
        let scene = simulation.scene();
        self.clear_color = background(scene, self.target);
        self.prepare_particles(encoder, simulation, (size, self.shift), scene.hdr.is_some())?;
        if let Some(hdr) = &scene.hdr {
            let post = self.post.take().map_or_else(|| Post::new(&self.device, self.target), Ok)?;
            let post = self.post.insert(post);
            let behind = background(scene, Post::FORMAT.into());
            self.view.render_into(encoder, post.texture(size)?, behind);
            post.prepare(encoder, hdr)?;
        } else if let Some(post) = &mut self.post {
            post.rest();
        }
        self.is_prepared = !size.contains(&0);
        Ok(())
    }

    /// Gets the particles alone ready, moved by `shift` pixels, for a pass into a post's texture
    /// or else into the view's own format.
    pub(super) fn prepare_particles(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        (size, shift): ([u32; 2], Vec2),
        draws_light: bool,
    ) -> Result<()> {
        self.is_prepared = false;
        if draws_light != self.draws_light {
            let target = if draws_light { Post::FORMAT.into() } else { self.target };
            self.view.rest()?;
            let next = self.resting.take().map_or_else(|| View::new(&self.device, target), Ok)?;
            self.resting = Some(std::mem::replace(&mut self.view, next));
            self.draws_light = draws_light;
        }
        let camera = self.camera.unwrap_or_else(|| simulation.scene().camera_at(simulation.time()));
        self.view.compiles_ahead = self.compiles_ahead;
        self.view.draws_props = true;
        self.view.set_origin(if draws_light { [0; 2] } else { self.origin });
        self.view.set_renderer(self.renderer);
        let exposure = simulation.scene().hdr.as_ref().map_or(0.0, |hdr| hdr.exposure);
        let camera = Camera::of_scene(&camera, size).shifted(shift).with_exposure(exposure);
        self.view.prepare(encoder, &[simulation], &camera)
    }

    /// The view that [`prepare_particles`](Self::prepare_particles) has prepared.
    pub(super) fn particles(&self) -> &View {
        &self.view
    }

    /// Asks for all that drawing `simulation` can need; see [`View::pipelines`].
    pub(crate) fn pipelines(
        &self,
        simulation: &Simulation,
        have_spawn_data: bool,
    ) -> Vec<Pipeline> {
        let hdr = simulation.scene().hdr.as_ref();
        let target = if hdr.is_some() { Post::FORMAT.into() } else { self.target };
        let setting = Setting { renderer: self.renderer, target, ..self.view.setting() };
        let setting = setting.with_solids(needs::has_solids(simulation, true));
        let mut all = needs::pipelines(setting, simulation, (have_spawn_data, true));
        all.extend(
            hdr.into_iter()
                .flat_map(|hdr| post::pipelines(self.context(), (self.target, false), hdr)),
        );
        all
    }

    pub(crate) fn context(&self) -> &std::sync::Arc<Context> {
        self.view.context()
    }

    /// The background of the scene that was prepared, to clear the render pass with.
    pub fn clear_color(&self) -> wgpu::Color {
        self.clear_color
    }

    /// Records what was prepared. It sets pipelines, bind groups and the index buffer, and leaves
    /// the viewport as it is, which must have the prepared size.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        match &self.post {
            _ if !self.is_prepared => {}
            Some(post) if self.draws_light => post.render(pass),
            _ => self.view.render(pass),
        }
    }

    /// Records what was prepared into render passes of its own, which clear `target` to the
    /// scene's background and cover all of it. Unlike one pass, they are safe on any GPU with any
    /// number of quads; see [`View::parts`].
    pub fn render_into(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        if self.is_prepared && !self.draws_light {
            return self.view.render_into(encoder, target, self.clear_color);
        }
        let load = wgpu::LoadOp::Clear(self.clear_color);
        self.render(&mut begin_pass(encoder, "motes scene", target, load));
    }

    /// Which renderer took how much, as [`View::drawn`] gives it.
    pub fn drawn(&self) -> Drawn {
        self.view.drawn()
    }
}

pub(super) fn background(scene: &Scene, target: Target) -> wgpu::Color {
    let mut color = scene.background;
    if target.is_8_bit() {
        // Rounded here, because drivers round a clear colour such as 0.3 differently.
        color = (color * 255.0).round() / 255.0;
    }
    let [r, g, b] = target.decode(color).as_dvec3().to_array();
    wgpu::Color { r, g, b, a: 1.0 }
}
