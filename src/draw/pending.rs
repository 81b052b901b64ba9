//! A picture on its way from the GPU, through a ring of buffers.

use std::sync::{Arc, Mutex};

use futures_channel::oneshot;

use crate::error::{Error, Result};
use crate::gpu::lock::lock;
use crate::gpu::{self, largest_binding, wait};

/// The buffers that have been read, and can be filled again.
pub type Spares = Arc<Mutex<Vec<wgpu::Buffer>>>;

/// A picture that the GPU may still be drawing. Send it to another thread to wait for it there,
/// and the next one can be taken meanwhile. It holds a buffer of the picture's size.
#[must_use]
pub struct Pending<T> {
    device: wgpu::Device,
    submission: wgpu::SubmissionIndex,
    size: [u32; 2],
    row_bytes: usize,
    /// Whole rows, as many in each as a buffer holds.
    bands: Vec<(wgpu::Buffer, oneshot::Receiver<bool>)>,
    spares: Spares,
    decode: fn([u32; 2], Vec<u8>) -> T,
}

impl<T> Pending<T> {
    /// Submits a copy of `texture`.
    pub(super) fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        texture: &wgpu::Texture,
        spares: &Spares,
        decode: fn([u32; 2], Vec<u8>) -> T,
    ) -> Result<Self> {
        let (width, height) = (texture.width(), texture.height());
        let row_bytes = width * texture.format().block_copy_size(None).expect("a colour format");
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let most_rows =
            (largest_binding(&device.limits()) / u64::from(stride)).clamp(1, height.into()) as u32;
        let (mut encoder, mut bands) = (gpu::encoder(device), Vec::new());
        for top in (0..height).step_by(most_rows as usize) {
            let rows = most_rows.min(height - top);
            let bytes = u64::from(stride) * u64::from(rows);
            let spare = lock(spares).extract_if(.., |spare| spare.size() == bytes).next();
            let buffer =
                spare.map_or_else(|| gpu::guarded(device, || gpu::staging(device, bytes)), Ok)?;
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: top, z: 0 },
                    ..texture.as_image_copy()
                },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { width, height: rows, depth_or_array_layers: 1 },
            );
            let (sender, mapped) = oneshot::channel();
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |outcome| {
                sender.send(outcome.is_ok()).ok();
            });
            bands.push((buffer, mapped));
        }
        Ok(Self {
            device: device.clone(),
            submission: gpu::watched(device, || queue.submit([encoder.finish()]))?,
            size: [width, height],
            row_bytes: row_bytes as usize,
            bands,
            spares: Arc::clone(spares),
            decode,
        })
    }

    /// Waits for the GPU to finish this picture, but no later one.
    pub fn wait(self) -> Result<T> {
        wait::block_on(self.read())
    }

    pub(super) async fn read(self) -> Result<T> {
        wait_for(&self.device, self.submission)?;
        let stride = self.row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let mut bytes = Vec::with_capacity(self.row_bytes * self.size[1] as usize);
        for (buffer, mapped) in self.bands {
            if mapped.await != Ok(true) {
                return Err(Error::DeviceLost);
            }
            for row in buffer.get_mapped_range(..).map_err(|_| Error::DeviceLost)?.chunks(stride) {
                bytes.extend_from_slice(&row[..self.row_bytes]);
            }
            buffer.unmap();
            lock(&self.spares).push(buffer);
        }
        Ok((self.decode)(self.size, bytes))
    }
}

pub fn wait_for(device: &wgpu::Device, submission: wgpu::SubmissionIndex) -> Result<()> {
    let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
    device.poll(until).map(drop).map_err(|error| Error::Gpu(error.to_string()))
}
