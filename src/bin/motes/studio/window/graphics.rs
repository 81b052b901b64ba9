//! Everything that lives and dies with the device.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, OnceLock};

use egui::epaint::{ImageDelta, TextureAtlas};
use egui::{Context, TextureId};

use super::screen::Screen;
use crate::failure::Outcome;
use crate::gpu::Gpu;
use crate::studio::stage::Stage;
use crate::studio::stage::pictures::{self, begin_pass};

pub struct Graphics {
    pub stage: Stage,
    painter: egui_wgpu::Renderer,
    /// egui's names for the stage's pictures, and the texture that each stands for now.
    slots: [(TextureId, wgpu::TextureView); 3],
    /// Why the device cannot be trusted any more.
    fault: Arc<OnceLock<String>>,
    pub gpu: Gpu,
}

impl Graphics {
    pub fn open(screen: &mut impl Screen) -> Outcome<Self> {
        let (gpu, format) = screen.open_gpu()?;
        // In place of the commands' handlers, which end the process.
        let fault = Arc::new(OnceLock::new());
        let (lost, failed) = (Arc::clone(&fault), Arc::clone(&fault));
        gpu.device
            .set_device_lost_callback(move |_, _| drop(lost.set("the device was lost".into())));
        gpu.device.on_uncaptured_error(Arc::new(move |error| drop(failed.set(error.to_string()))));

        // Dithering would change the stage's pixels.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter = egui_wgpu::Renderer::new(&gpu.device, format, options);
        let blank = pictures::texture(&gpu.device, [1, 1]).create_view(&Default::default());
        let slots = [(); 3].map(|()| {
            (
                painter.register_native_texture(&gpu.device, &blank, wgpu::FilterMode::Nearest),
                blank.clone(),
            )
        });
        Ok(Self { stage: Stage::new(&gpu)?, painter, slots, fault, gpu })
    }

    /// Runs `work`, or says what became of the device. wgpu and egui panic in some calls on a
    /// lost device, which must not take the user's edits with it.
    pub fn guard<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T, String> {
        match (catch_unwind(AssertUnwindSafe(|| work(self))), self.fault.get()) {
            (_, Some(fault)) => Err(fault.clone()),
            (Ok(done), None) => Ok(done),
            (Err(panic), None) => resume_unwind(panic),
        }
    }

    /// Waits for the last frame, so that its figures are in and frames do not pile up. Returns
    /// whether the device still works.
    pub fn wait(&self) -> bool {
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        self.fault.get().is_none()
    }

    pub fn pictures(&self) -> Vec<TextureId> {
        self.slots.iter().map(|(id, _)| *id).take(self.stage.pictures.targets.len()).collect()
    }

    pub fn paint(
        &mut self,
        context: &Context,
        output: &mut egui::FullOutput,
        target: &wgpu::TextureView,
    ) {
        self.update_textures(context, &mut output.textures_delta);
        let Gpu { device, queue, .. } = &self.gpu;
        let pixels_per_point = output.pixels_per_point;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: pictures::size_of(target),
            pixels_per_point,
        };
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let mut pass = begin_pass(&mut encoder, target, wgpu::Color::BLACK).forget_lifetime();
        self.painter.render(&mut pass, &shapes, &screen);
        drop(pass);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }

    fn update_textures(&mut self, context: &Context, changes: &mut egui::TexturesDelta) {
        let Gpu { device, queue, .. } = &self.gpu;
        // egui sends the whole font atlas just once, which may have been to an earlier device.
        let font = TextureId::default();
        if self.painter.texture(&font).is_none() {
            changes.set.remove(&font);
            let atlas = ImageDelta::full(
                context.fonts(|fonts| fonts.image()),
                TextureAtlas::texture_options(),
            );
            self.painter.update_texture(device, queue, font, &atlas);
        }
        for (id, deltas) in changes.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        for ((id, held), picture) in self.slots.iter_mut().zip(&self.stage.pictures.targets) {
            if held != picture {
                held.clone_from(picture);
                self.painter.update_egui_texture_from_wgpu_texture(
                    device,
                    held,
                    wgpu::FilterMode::Nearest,
                    *id,
                );
            }
        }
    }
}
