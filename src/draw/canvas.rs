//! Drawing without a window.

use super::SceneView;
use super::post::begin_pass;
use crate::error::{InputError, Result};
use crate::gpu::{self, largest_binding, wait};
use crate::simulation::Simulation;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A texture on which a simulation is drawn with its scene's camera, background and HDR.
pub struct Canvas {
    view: SceneView,
    target: wgpu::TextureView,
    size: [u32; 2],
}

/// Pixels in the CPU's memory.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Four bytes of sRGB and alpha for each pixel, row by row from the top left.
    pub rgba: Vec<u8>,
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.size[0], self.size[1])
    }
}

impl Canvas {
    /// A canvas of `size` pixels.
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Result<Self> {
        let [width, height] = size;
        let most = device.limits().max_texture_dimension_2d;
        if !size.iter().all(|side| (1..=most).contains(side)) {
            let problem = format!("a picture cannot be {width}x{height} on this device");
            return Err(
                InputError::new(problem, format!("use sides from 1 to {most} pixels")).into()
            );
        }
        let view = SceneView::new(device, FORMAT)?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target =
            gpu::guarded(device, || gpu::texture(device, "motes canvas", size, FORMAT, usage))?;
        Ok(Self { view, target, size })
    }

    /// The view that draws on it, whose renderer can be set.
    pub fn view(&mut self) -> &mut SceneView {
        &mut self.view
    }

    /// Records the drawing of `simulation` as it is now.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
    ) -> Result<()> {
        self.view.prepare(encoder, simulation, self.size)?;
        let load = wgpu::LoadOp::Clear(self.view.clear_color());
        self.view.render(&mut begin_pass(encoder, "motes canvas", &self.target, load));
        Ok(())
    }

    /// Draws `simulation` as it is now, and waits for the pixels.
    pub fn picture(&mut self, simulation: &Simulation) -> Result<Picture> {
        wait::block_on(self.read(simulation))
    }

    pub(crate) async fn read(&mut self, simulation: &Simulation) -> Result<Picture> {
        let Simulation { device, queue, .. } = simulation;
        let mut encoder = gpu::encoder(device);
        let drawn = self.draw(&mut encoder, simulation);
        wait::submit(device, queue, encoder).await?;
        drawn?;

        let [width, height] = self.size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band =
            (largest_binding(&device.limits()) / u64::from(stride)).clamp(1, height.into()) as u32;
        let staging =
            gpu::guarded(device, || gpu::staging(device, u64::from(stride) * u64::from(band)))?;
        let mut rgba = Vec::with_capacity(4 * width as usize * height as usize);
        for top in (0..height).step_by(band as usize) {
            let rows = band.min(height - top);
            let mut encoder = gpu::encoder(device);
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                    ..self.target.texture().as_image_copy()
                },
                wgpu::TexelCopyBufferInfo {
                    buffer: &staging,
                    layout: wgpu::TexelCopyBufferLayout {
                        offset: 0,
                        bytes_per_row: Some(stride),
                        rows_per_image: None,
                    },
                },
                wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 },
            );
            wait::submit_and_read(device, queue, encoder, &staging, |bytes| {
                for row in bytes.chunks(stride as usize).take(rows as usize) {
                    rgba.extend_from_slice(&row[..4 * width as usize]);
                }
            })
            .await?;
        }
        Ok(Picture { size: self.size, rgba })
    }
}
