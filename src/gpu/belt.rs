//! Uploads that land at their place in the host's encoder.
//!
//! `Queue::write_buffer` would land before the whole submission, and spoil what was recorded
//! earlier. wgpu's `StagingBelt` does this job too, but panics on a lost device.

use std::sync::{Arc, Mutex};

use super::faults::mapped;
use super::lock::lock;
use super::{failure, guarded};
use crate::error::{Error, Result};

/// The bytes of the widest texel.
const ALIGNMENT: u64 = 16;
const SMALLEST_BUFFER: u64 = 1 << 14;
/// Larger buffers carry a bulk of spawn data once, and are not worth keeping.
const LARGEST_KEPT: u64 = 1 << 25;

pub struct Belt {
    device: wgpu::Device,
    /// Each with the bytes that are used.
    open: Vec<(wgpu::Buffer, u64)>,
    returned: Arc<Mutex<Returned>>,
}

#[derive(Default)]
struct Returned {
    buffers: Vec<wgpu::Buffer>,
    /// A sound buffer fails to map only if the device is gone.
    has_failed: bool,
}

impl Belt {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), open: Vec::new(), returned: Arc::default() }
    }

    /// Copies `bytes` to `target` at this point of `encoder`.
    pub fn upload(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        offset: u64,
        bytes: &[u8],
    ) -> Result<()> {
        if !bytes.is_empty() {
            let (buffer, start) = self.stage(bytes)?;
            encoder.copy_buffer_to_buffer(&buffer, start, target, offset, bytes.len() as u64);
        }
        Ok(())
    }

    /// Likewise for `texels` from the row `top` on: a part of one row, or whole ones.
    pub fn upload_rows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        top: u32,
        texels: &[[u32; 4]],
    ) -> Result<()> {
        let (buffer, offset) = self.stage(bytemuck::cast_slice(texels))?;
        let width = target.width().min(texels.len() as u32);
        let height = texels.len() as u32 / width;
        let bytes_per_row = (height > 1).then_some(width * ALIGNMENT as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
        encoder.copy_buffer_to_texture(
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                ..target.as_image_copy()
            },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        Ok(())
    }

    /// Returns the buffer that `bytes` are in now, and where.
    fn stage(&mut self, bytes: &[u8]) -> Result<(wgpu::Buffer, u64)> {
        let size = bytes.len() as u64;
        let roomy = self.open.iter().position(|(buffer, used)| used + size <= buffer.size());
        let (buffer, used) = match roomy {
            Some(index) => self.open.swap_remove(index),
            None => (self.take(size)?, 0),
        };
        buffer
            .get_mapped_range_mut(used..used + size)
            .map_err(|_| failure(&self.device))?
            .copy_from_slice(bytes);
        self.open.push((buffer.clone(), (used + size).next_multiple_of(ALIGNMENT)));
        Ok((buffer, used))
    }

    fn take(&self, size: u64) -> Result<wgpu::Buffer> {
        let mut returned = lock(&self.returned);
        if returned.has_failed {
            return Err(Error::DeviceLost);
        }
        if let Some(index) = returned.buffers.iter().position(|buffer| buffer.size() >= size) {
            return Ok(returned.buffers.swap_remove(index));
        }
        // One that is too small makes way, so that the belt levels off.
        returned.buffers.pop();
        drop(returned);
        let most = self.device.limits().max_buffer_size & !(wgpu::MAP_ALIGNMENT - 1);
        let size = size.next_power_of_two().max(SMALLEST_BUFFER).min(most).max(size);
        let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
        guarded(&self.device, || mapped(&self.device, "motes upload", size, usage))
    }

    /// Ends the uploads into `encoder`. Their buffers come back once it has run.
    pub fn finish(&mut self, encoder: &wgpu::CommandEncoder) {
        for (buffer, _) in self.open.drain(..) {
            buffer.unmap();
            if buffer.size() > LARGEST_KEPT {
                continue;
            }
            let (returned, kept) = (Arc::clone(&self.returned), buffer.clone());
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., move |outcome| {
                match outcome {
                    Ok(()) => lock(&returned).buffers.push(kept),
                    Err(_) => lock(&returned).has_failed = true,
                }
            });
        }
    }
}
