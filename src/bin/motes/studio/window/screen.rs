//! The window and its surface.

use std::sync::Arc;

use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::failure::{Failure, Outcome};
use crate::gpu::{Gpu, GpuArgs};

/// Where the studio's frames go.
pub trait Screen {
    /// Opens a device that can draw here, in place of any earlier one, and gives the format.
    fn open_gpu(&mut self) -> Outcome<(Gpu, wgpu::TextureFormat)>;

    /// In pixels.
    fn size(&self) -> [u32; 2];

    /// The texture for the next frame, if one can be shown now. No side of `size` is 0.
    fn acquire(&mut self, gpu: &Gpu, size: [u32; 2]) -> Option<wgpu::TextureView>;

    fn present(&mut self, gpu: &Gpu);
}

pub struct WindowScreen {
    frame: Option<wgpu::SurfaceTexture>,
    surface: Option<wgpu::Surface<'static>>,
    config: Option<wgpu::SurfaceConfiguration>,
    is_configured: bool,
    instance: wgpu::Instance,
    args: GpuArgs,
    pub window: Arc<Window>,
}

impl WindowScreen {
    pub fn open(event_loop: &ActiveEventLoop, size: [u32; 2], args: GpuArgs) -> Outcome<Self> {
        let [width, height] = size.map(|side| side.min(16_384));
        let attributes = Window::default_attributes()
            .with_title("Motes")
            .with_inner_size(winit::dpi::LogicalSize::new(width, height));
        let window = Arc::new(event_loop.create_window(attributes).map_err(no_window)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            args.backend.instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        // With no driver there is no surface either, and the driver is the thing to ask for.
        crate::gpu::adapters(&instance)?;
        Ok(Self {
            frame: None,
            surface: None,
            config: None,
            is_configured: false,
            instance,
            args,
            window,
        })
    }

    fn new_surface(&mut self) -> Outcome<wgpu::Surface<'static>> {
        // A window has one swapchain at a time.
        (self.frame, self.is_configured) = (None, false);
        self.surface = None;
        self.instance.create_surface(Arc::clone(&self.window)).map_err(no_window)
    }
}

impl Screen for WindowScreen {
    fn open_gpu(&mut self) -> Outcome<(Gpu, wgpu::TextureFormat)> {
        let surface = self.new_surface()?;
        let gpu = self.args.open_for(&self.instance, Some(&surface))?;
        let config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| no_window("the adapter cannot present"))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let format = egui_wgpu::preferred_framebuffer_format(&formats).map_err(no_window)?;
        let present_mode = wgpu::PresentMode::AutoVsync;
        self.config = Some(wgpu::SurfaceConfiguration { format, present_mode, ..config });
        self.surface = Some(surface);
        Ok((gpu, format))
    }

    fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
    }

    fn acquire(&mut self, gpu: &Gpu, size: [u32; 2]) -> Option<wgpu::TextureView> {
        use wgpu::CurrentSurfaceTexture as Current;
        if self.surface.is_none() {
            self.surface = self.new_surface().ok();
        }
        let (surface, config) = self.surface.as_ref().zip(self.config.as_mut())?;
        if !self.is_configured || size != [config.width, config.height] {
            [config.width, config.height] = size;
            surface.configure(&gpu.device, config);
            self.is_configured = true;
        }
        match surface.get_current_texture() {
            Current::Success(frame) | Current::Suboptimal(frame) => {
                return Some(self.frame.insert(frame).texture.create_view(&Default::default()));
            }
            Current::Occluded => return None,
            Current::Lost => self.surface = None,
            Current::Timeout | Current::Outdated | Current::Validation => {}
        }
        self.is_configured = false;
        self.window.request_redraw();
        None
    }

    fn present(&mut self, gpu: &Gpu) {
        if let Some(frame) = self.frame.take() {
            self.window.pre_present_notify();
            gpu.queue.present(frame);
        }
    }
}

pub fn no_window(cause: impl std::fmt::Display) -> Failure {
    // winit starts its messages with a place in its own source.
    let cause = cause.to_string();
    let cause = cause
        .split_once(".rs:")
        .map_or(&*cause, |(_, rest)| rest.trim_start_matches(|c: char| !c.is_alphabetic()));
    Failure::system(
        format!("cannot open a window: {cause}"),
        "the studio needs a display (on X11, with libxkbcommon-x11, libXcursor and libXi); \
         `motes render` and `motes verify` do not",
    )
}
