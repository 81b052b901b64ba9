//! The parameters of a batch of dispatches or draws, each at its own dynamic offset.

use glam::Vec4;

use super::layout::Run;
use super::{bindings, buffer, upload};

pub struct RunTable {
    device: wgpu::Device,
    alignment: usize,
    bytes: Vec<u8>,
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl RunTable {
    pub fn new(device: &wgpu::Device) -> Self {
        let (buffer, group) = allocate(device, 1 << 12);
        let alignment = device.limits().min_uniform_buffer_offset_alignment as usize;
        Self { device: device.clone(), alignment, bytes: Vec::new(), buffer, group }
    }

    /// Adds a run with the changes of gravity that it has seen, and returns its offset.
    pub fn push(&mut self, mut run: Run, gravity_changes: &[Vec4]) -> u32 {
        run.first_change = (self.bytes.len() / size_of::<Vec4>()) as u32;
        run.changes = gravity_changes.len() as u32;
        self.bytes.extend_from_slice(bytemuck::cast_slice(gravity_changes));
        let offset = self.bytes.len().next_multiple_of(self.alignment);
        self.bytes.resize(offset, 0);
        self.bytes.extend_from_slice(bytemuck::bytes_of(&run));
        offset as u32
    }

    /// Uploads what was pushed, and starts a new batch.
    pub fn flush(
        &mut self,
        belt: &mut wgpu::util::StagingBelt,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        if self.bytes.len() as u64 > self.buffer.size() {
            (self.buffer, self.group) =
                allocate(&self.device, self.bytes.len().next_power_of_two() as u64);
        }
        upload(belt, encoder, &self.buffer, 0, &self.bytes);
        self.bytes.clear();
    }

    /// The bind group of the batch that was flushed last.
    pub fn group(&self) -> &wgpu::BindGroup {
        &self.group
    }
}

fn allocate(device: &wgpu::Device, size: u64) -> (wgpu::Buffer, wgpu::BindGroup) {
    use wgpu::BufferUsages as Usage;
    let buffer =
        buffer(device, "motes runs", size, Usage::UNIFORM | Usage::STORAGE | Usage::COPY_DST);
    let one_run = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer: &buffer,
        offset: 0,
        size: wgpu::BufferSize::new(size_of::<Run>() as u64),
    });
    let group = bindings::group(
        device,
        &bindings::run(device),
        [(0, one_run), (1, buffer.as_entire_binding())],
    );
    (buffer, group)
}
