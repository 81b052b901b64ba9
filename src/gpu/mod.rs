//! Plumbing that every GPU stage shares.

mod belt;
pub mod bindings;
mod cache;
mod context;
pub mod driven_rows;
mod faults;
pub mod flags;
mod in_place;
mod limits;
pub mod lock;
pub mod meshes;
mod pipelines;
pub mod prune;
pub mod range_table;
pub mod readback_ring;
pub mod shader;
pub mod sprites;
#[cfg(test)]
mod translation;
pub mod tuning;
pub mod uniforms;
pub mod wait;
#[cfg(not(target_family = "wasm"))]
mod workers;

pub use belt::Belt;
pub use context::{Context, GRID_SIDE, TILE_WORDS};
pub use faults::{check_device, failure, guarded, watched};
pub use limits::{largest_binding, most_threads};
pub use pipelines::Pipeline;
use wgpu::util::DeviceExt;

use self::faults::mapped;
use crate::error::Result;

/// A level of a texture: its size and its bytes.
pub type Level = ([u32; 2], Vec<u8>);

pub fn buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// A buffer that holds `bytes`. wgpu's own helper panics on a lost device.
pub fn filled(
    device: &wgpu::Device,
    label: &str,
    bytes: &[u8],
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer> {
    let buffer = mapped(device, label, bytes.len() as u64, usage);
    buffer.get_mapped_range_mut(..).map_err(|_| failure(device))?.copy_from_slice(bytes);
    buffer.unmap();
    Ok(buffer)
}

/// A storage buffer that can also be cleared, filled and read back.
pub fn storage(device: &wgpu::Device, label: &str, size: u64) -> wgpu::Buffer {
    use wgpu::BufferUsages as Usage;
    buffer(device, label, size, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
}

pub fn uniform<T>(device: &wgpu::Device, label: &str) -> wgpu::Buffer {
    buffer(
        device,
        label,
        size_of::<T>() as u64,
        wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
    )
}

pub fn texture(
    device: &wgpu::Device,
    label: &str,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

pub fn filled_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    format: wgpu::TextureFormat,
    levels: &[Level],
) -> wgpu::TextureView {
    let [width, height] = levels[0].0;
    let descriptor = wgpu::TextureDescriptor {
        label: Some("motes image"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes: Vec<u8> = levels.iter().flat_map(|(_, bytes)| bytes).copied().collect();
    let texture = device.create_texture_with_data(queue, &descriptor, Default::default(), &bytes);
    texture.create_view(&Default::default())
}

pub fn staging(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    buffer(
        device,
        "motes readback",
        size,
        wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
    )
}

pub fn encoder(device: &wgpu::Device) -> wgpu::CommandEncoder {
    device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("motes") })
}

pub fn compute_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
) -> wgpu::ComputePass<'a> {
    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
        label: Some(label),
        timestamp_writes: None,
    })
}

#[cfg(test)]
pub fn test_device() -> (wgpu::Device, wgpu::Queue) {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&Default::default())).expect("an adapter");
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
}
