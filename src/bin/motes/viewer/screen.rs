//! The window and its surface.

use std::sync::Arc;

use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::no_window;
use crate::failure::Outcome;
use crate::gpu::{Gpu, GpuArgs};

pub struct Screen {
    pub window: Arc<Window>,
    pub config: wgpu::SurfaceConfiguration,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    is_configured: bool,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        size: [u32; 2],
        args: &GpuArgs,
    ) -> Outcome<(Self, Gpu)> {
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
        let surface = instance.create_surface(Arc::clone(&window)).map_err(no_window)?;
        let gpu = args.open_for(&instance, Some(&surface))?;

        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| no_window("the adapter cannot present"))?;
        // Both egui and the classic blends work on display values.
        config.format = egui_wgpu::preferred_framebuffer_format(
            &surface.get_capabilities(&gpu.adapter).formats,
        )
        .map_err(no_window)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok((Self { window, config, instance, surface, is_configured: false }, gpu))
    }

    /// The texture for the next frame, if the window can show one now.
    pub fn acquire(&mut self, device: &wgpu::Device) -> Outcome<Option<wgpu::SurfaceTexture>> {
        use wgpu::CurrentSurfaceTexture as Current;
        let size = <[u32; 2]>::from(self.window.inner_size())
            .map(|side| side.min(device.limits().max_texture_dimension_2d));
        if size.contains(&0) {
            return Ok(None);
        }
        if !self.is_configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(device, &self.config);
            self.is_configured = true;
        }
        match self.surface.get_current_texture() {
            Current::Success(texture) | Current::Suboptimal(texture) => return Ok(Some(texture)),
            Current::Occluded => return Ok(None),
            Current::Lost => {
                self.surface =
                    self.instance.create_surface(Arc::clone(&self.window)).map_err(no_window)?
            }
            Current::Timeout | Current::Outdated | Current::Validation => {}
        }
        self.is_configured = false;
        self.window.request_redraw();
        Ok(None)
    }
}
