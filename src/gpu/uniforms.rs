//! A frame's small uniforms, side by side in a few buffers.

use bytemuck::Pod;

use super::bindings::Resource;
use super::{Belt, uniform};
use crate::error::Result;

/// The largest alignment that a device may ask for.
pub const UNIFORM_STRIDE: usize = 256;
const PAGE_BYTES: usize = 1 << 14;

#[derive(Default)]
pub struct Uniforms {
    pages: Vec<wgpu::Buffer>,
    bytes: Vec<u8>,
}

impl Uniforms {
    pub fn push<T: Pod>(&mut self, device: &wgpu::Device, value: T) -> Resource {
        let (uniform, place) = self.reserve::<T>(device);
        self.write(place, value);
        uniform
    }

    /// A uniform whose value comes later, and the place to [`write`](Self::write) that.
    pub fn reserve<T>(&mut self, device: &wgpu::Device) -> (Resource, usize) {
        const { assert!(size_of::<T>() <= PAGE_BYTES) };
        let size = size_of::<T>().next_multiple_of(UNIFORM_STRIDE);
        if self.bytes.len() % PAGE_BYTES + size > PAGE_BYTES {
            self.bytes.resize(self.bytes.len().next_multiple_of(PAGE_BYTES), 0);
        }
        let place = self.bytes.len();
        let (page, offset) = (place / PAGE_BYTES, place % PAGE_BYTES);
        if page == self.pages.len() {
            self.pages.push(uniform::<[u8; PAGE_BYTES]>(device, "motes uniforms"));
        }
        self.bytes.resize(place + size, 0);
        (Resource::Part(self.pages[page].clone(), offset as u64, size_of::<T>() as u64), place)
    }

    pub fn write<T: Pod>(&mut self, place: usize, value: T) {
        self.bytes[place..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    }

    /// Uploads what was pushed, and starts anew.
    pub fn flush(&mut self, belt: &mut Belt, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let mut pages = self.pages.iter().zip(self.bytes.chunks(PAGE_BYTES));
        let uploaded = pages.try_for_each(|(page, bytes)| belt.upload(encoder, page, 0, bytes));
        self.bytes.clear();
        uploaded
    }
}
