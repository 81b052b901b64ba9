//! Uploads that land at their place in the host's encoder.
//!
//! `Queue::write_buffer` would land before the whole submission, and spoil what was recorded
//! earlier. wgpu's `StagingBelt` does this job too, but panics on a lost device.

use std::sync::{Arc, Mutex};

use super::mailbox::lock;
use super::{failure, guarded, mapped};
use crate::error::{Error, Result};

const SMALLEST_BUFFER: u64 = 1 << 14;
/// Larger buffers carry a bulk of records once, and are not worth keeping.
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
        let size = bytes.len() as u64;
        if size == 0 {
            return Ok(());
        }
        let roomy = self.open.iter().position(|(buffer, used)| used + size <= buffer.size());
        let (buffer, used) = match roomy {
            Some(index) => self.open.swap_remove(index),
            None => (self.take(size)?, 0),
        };
        buffer
            .get_mapped_range_mut(used..used + size)
            .map_err(|_| failure(&self.device))?
            .copy_from_slice(bytes);
        encoder.copy_buffer_to_buffer(&buffer, used, target, offset, size);
        self.open.push((buffer, (used + size).next_multiple_of(wgpu::MAP_ALIGNMENT)));
        Ok(())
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
