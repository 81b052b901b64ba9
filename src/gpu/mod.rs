//! Plumbing that every GPU stage shares.

pub mod bindings;
pub mod layout;
pub mod mailbox;
pub mod run_table;
pub mod shaders;

use std::collections::hash_map::{Entry, HashMap};
use std::hash::Hash;
use std::sync::mpsc;

use crate::error::{Error, Result};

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

/// Runs `create`, and returns what wgpu would otherwise panic with.
pub fn guarded<T>(device: &wgpu::Device, create: impl FnOnce() -> T) -> Result<T> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let created = create();
    // A failed allocation makes later calls invalid, so its scope is read first.
    let errors: Vec<_> =
        scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    match errors.first() {
        None => Ok(created),
        Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory),
        Some(error) => Err(Error::Gpu(error.to_string())),
    }
}

/// The pipeline for `key`, which `create` makes if the cache lacks it.
pub fn cached<K: Eq + Hash, T: Clone>(
    device: &wgpu::Device,
    cache: &mut HashMap<K, T>,
    key: K,
    create: impl FnOnce(&K) -> T,
) -> Result<T> {
    Ok(match cache.entry(key) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => {
            let created = guarded(device, || create(entry.key()))?;
            entry.insert(created).clone()
        }
    })
}

pub fn submit_and_wait(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    encoder: wgpu::CommandEncoder,
) -> Result<()> {
    guarded(device, || queue.submit([encoder.finish()]))?;
    device
        .poll(wgpu::PollType::wait_indefinitely())
        .map_err(|error| Error::Gpu(error.to_string()))?;
    Ok(())
}

/// Submits `encoder`, which fills `staging`, and lends `read` the bytes.
pub fn submit_and_read<T>(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    encoder: wgpu::CommandEncoder,
    staging: &wgpu::Buffer,
    read: impl FnOnce(&[u8]) -> T,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    encoder.map_buffer_on_submit(staging, wgpu::MapMode::Read, .., move |outcome| {
        sender.send(outcome).ok();
    });
    submit_and_wait(device, queue, encoder)?;
    // If another thread polls the device too, the callback may still be running there.
    let failure = || Error::Gpu("a buffer could not be read back".into());
    receiver.recv().map_err(|_| failure())?.map_err(|_| failure())?;
    let value = read(&staging.get_mapped_range(..).map_err(|_| failure())?);
    staging.unmap();
    Ok(value)
}

/// Copies `bytes` to `target` at this point of `encoder`. A `Queue::write_buffer` would land
/// before the whole submission, and spoil what was recorded earlier.
pub fn upload(
    belt: &mut wgpu::util::StagingBelt,
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::Buffer,
    offset: u64,
    bytes: &[u8],
) {
    if let Some(size) = wgpu::BufferSize::new(bytes.len() as u64) {
        belt.write_buffer(encoder, target, offset, size).copy_from_slice(bytes);
    }
}

pub fn belt(device: &wgpu::Device) -> wgpu::util::StagingBelt {
    wgpu::util::StagingBelt::new(device.clone(), 1 << 14)
}
