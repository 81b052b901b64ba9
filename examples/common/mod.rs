//! What a host has already: a device, and a texture to draw into. Nothing here uses Motes.

use std::path::Path;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// A row is a multiple of 256 bytes, so a copy of it needs no padding.
pub const SIZE: [u32; 2] = [1280, 720];
pub const ASPECT: f32 = SIZE[0] as f32 / SIZE[1] as f32;

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    texture: wgpu::Texture,
}

impl Host {
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let required_features = adapter.features() & motes::OPTIONAL_FEATURES;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Ok(Self { device, queue, texture })
    }

    /// A pass that clears the texture to the night sky.
    pub fn pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let night = wgpu::Color { r: 0.002, g: 0.003, b: 0.008, a: 1.0 };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(night), ..Default::default() },
            })],
            ..Default::default()
        })
    }

    /// Waits for the GPU, and writes the texture to a PNG file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let [width, height] = SIZE;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * width * height).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        // If the mapping fails, `get_mapped_range` says so.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| ());
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        let pixels = buffer.get_mapped_range(..)?;
        image::save_buffer(&path, &pixels, width, height, image::ColorType::Rgba8)?;
        println!("wrote {}", path.as_ref().display());
        Ok(())
    }
}
