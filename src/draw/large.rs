//! The lists through which the splat renderer hands large sprites to the quads; see
//! `shaders/shared/list.wgsl`. Their size follows the picture's, not the number of particles.

use std::ops::Range;

use crate::error::Result;
use crate::gpu::layout::Batch;
use crate::gpu::mailbox::Mailbox;
use crate::gpu::{self, Belt, bindings, largest_binding};

const HEADER_WORDS: usize = 6;
/// A large sprite covers dozens of pixels, so by the time that the lists overflow, filling the
/// sprites costs more than walking the batches.
const PIXELS_PER_ENTRY: u64 = 2;

pub struct LargeLists {
    pub buffer: wgpu::Buffer,
    pub reader: wgpu::BindGroup,
    headers: Vec<[u32; HEADER_WORDS]>,
    /// The entries that are not given out yet.
    entries: Range<u32>,
    entries_per_place: f64,
    counts: Mailbox,
}

impl LargeLists {
    pub fn new(device: &wgpu::Device) -> Self {
        let (buffer, reader) = allocate(device, 1);
        Self {
            buffer,
            reader,
            headers: Vec::new(),
            entries: 0..0,
            entries_per_place: 0.0,
            counts: Mailbox::default(),
        }
    }

    pub fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        bindings::layout(device, &[(0, wgpu::ShaderStages::VERTEX, bindings::READ)])
    }

    /// Makes room for the lists of up to `batches` batches, with about `places` places in all.
    pub fn start(
        &mut self,
        device: &wgpu::Device,
        pixels: u64,
        batches: u64,
        places: u64,
    ) -> Result<()> {
        let header_words = batches.next_power_of_two() * HEADER_WORDS as u64;
        let most_entries = (largest_binding(&device.limits()) / 4).saturating_sub(header_words);
        let entries = if batches == 0 { 0 } else { (pixels / PIXELS_PER_ENTRY).min(most_entries) };
        if 4 * (header_words + entries) > self.buffer.size() {
            (self.buffer, self.reader) =
                gpu::guarded(device, || allocate(device, header_words + entries))?;
        }
        self.headers.clear();
        self.entries = header_words as u32..(header_words + entries) as u32;
        self.entries_per_place = entries as f64 / places.max(1) as f64;
        Ok(())
    }

    /// Gives `batch` a header, and its share of the entries if they can be drawn in `any_order`.
    pub fn assign(&mut self, batch: &mut Batch, any_order: bool) {
        let share = (f64::from(batch.places) * self.entries_per_place) as u32;
        batch.list_header = (self.headers.len() * HEADER_WORDS) as u32;
        batch.list_start = self.entries.start;
        batch.list_capacity = if any_order { share.min(self.entries.len() as u32) } else { 0 };
        self.entries.start += batch.list_capacity;
        self.headers.push([super::quads::INDICES_PER_INSTANCE, 0, 0, 0, 0, 0]);
    }

    pub fn upload(&self, belt: &mut Belt, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        belt.upload(encoder, &self.buffer, 0, bytemuck::cast_slice(&self.headers))
    }

    pub fn ask_for_count(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        if !self.headers.is_empty() {
            self.counts.post(device, encoder, &self.buffer, self.headers.len() * HEADER_WORDS);
        }
    }

    /// The large sprites in the newest frame whose count has come back.
    pub fn count(&self) -> u64 {
        let listed = |words: &[u32]| {
            words.chunks(HEADER_WORDS).map(|header| u64::from(header[HEADER_WORDS - 1])).sum()
        };
        if self.headers.is_empty() { 0 } else { self.counts.read(listed) }
    }
}

fn allocate(device: &wgpu::Device, words: u64) -> (wgpu::Buffer, wgpu::BindGroup) {
    use wgpu::BufferUsages as Usage;
    let usage = Usage::STORAGE | Usage::INDIRECT | Usage::COPY_DST | Usage::COPY_SRC;
    let buffer = gpu::buffer(device, "motes large sprites", 4 * words, usage);
    let reader = bindings::group(device, &LargeLists::layout(device), bindings::buffers([&buffer]));
    (buffer, reader)
}
