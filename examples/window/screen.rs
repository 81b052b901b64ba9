//! The window, its device, and the attachments that follow its size.

use std::sync::Arc;

use wgpu::{LoadOp, StoreOp, TextureFormat, TextureUsages};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::Result;

pub const SAMPLES: u32 = 4;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Screen {
    pub window: Arc<Window>,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// What the passes draw into: the surface's format, as sRGB.
    pub format: TextureFormat,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Colour and depth, unless the surface has to be configured.
    attachments: Option<[wgpu::Texture; 2]>,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Motes in a window")
            .with_inner_size(winit::dpi::LogicalSize::new(800, 600));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(Arc::clone(&window))?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let required_features = adapter.features() & motes::OPTIONAL_FEATURES;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;

        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("cannot present")?;
        let format = config.format.add_srgb_suffix();
        config.view_formats.push(format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { window, device, queue, format, surface, config, attachments: None })
    }

    pub fn size(&self) -> [u32; 2] {
        let most = self.device.limits().max_texture_dimension_2d;
        <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(most))
    }

    /// The next frame, if the window can show one now. A minimised one may have a size of zero.
    pub fn acquire(&mut self) -> Result<Option<Frame>> {
        use wgpu::CurrentSurfaceTexture as Current;
        let size = self.size();
        if size.contains(&0) {
            return Ok(None);
        }
        let fits = size == [self.config.width, self.config.height];
        let attachments = self.attachments.take().filter(|_| fits);
        let attachments = attachments.unwrap_or_else(|| self.configure(size));
        let [color, depth] = self.attachments.insert(attachments).clone();
        match self.surface.get_current_texture() {
            Current::Success(surface) | Current::Suboptimal(surface) => {
                return Ok(Some(Frame { surface, color, depth }));
            }
            Current::Lost | Current::Validation => return Err("the surface failed".into()),
            Current::Occluded => {}
            Current::Timeout | Current::Outdated => {
                self.attachments = None;
                self.window.request_redraw();
            }
        }
        Ok(None)
    }

    pub fn present(&self, frame: Frame) {
        self.window.pre_present_notify();
        self.queue.present(frame.surface);
        self.window.request_redraw();
    }

    fn configure(&mut self, [width, height]: [u32; 2]) -> [wgpu::Texture; 2] {
        (self.config.width, self.config.height) = (width, height);
        self.surface.configure(&self.device, &self.config);
        let attachment = |format, usage| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: SAMPLES,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            })
        };
        // `HostDepth` reads the depth in a shader.
        let depth = attachment(DEPTH, TextureUsages::TEXTURE_BINDING);
        [attachment(self.format, TextureUsages::empty()), depth]
    }
}

pub struct Frame {
    surface: wgpu::SurfaceTexture,
    color: wgpu::Texture,
    pub depth: wgpu::Texture,
}

impl Frame {
    /// Clears the attachments. With reversed Z, the farthest depth is 0.
    pub fn first_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        self.pass(encoder, (LoadOp::Clear(wgpu::Color::BLACK), LoadOp::Clear(0.0)), None)
    }

    /// Draws over what is there, and resolves the samples into the window.
    pub fn last_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let format = Some(self.color.format());
        let as_srgb = wgpu::TextureViewDescriptor { format, ..Default::default() };
        let window = self.surface.texture.create_view(&as_srgb);
        self.pass(encoder, (LoadOp::Load, LoadOp::Load), Some(&window))
    }

    fn pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        (color, depth): (LoadOp<wgpu::Color>, LoadOp<f32>),
        resolve_target: Option<&wgpu::TextureView>,
    ) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load: color, store: StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: depth, store: StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
