//! Turns what wgpu would panic with into errors, without touching the host's handlers.

use std::cell::RefCell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::tuning::WORKGROUP_SIZE;
use crate::error::{Error, Result};

type Verdict = Pin<Box<dyn Future<Output = Option<wgpu::Error>>>>;

thread_local! {
    /// A browser gives its verdict on a scope later, so a later call reports it.
    static UNSETTLED: RefCell<Vec<(wgpu::Device, Verdict)>> = const { RefCell::new(Vec::new()) };
}

/// Runs `create`, and returns what it made if that is sound. A lost device reports no fault, and
/// hands out invalid objects that would fail later, in the host's own calls.
pub fn guarded<T>(device: &wgpu::Device, create: impl FnOnce() -> T) -> Result<T> {
    let created = watched(device, create)?;
    if is_lost(device) { Err(Error::DeviceLost) } else { Ok(created) }
}

/// Runs `work`, and returns the first fault that the device reports. It is cheap enough for a frame.
pub fn watched<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let done = work();
    let mut fault = None;
    UNSETTLED.with_borrow_mut(|unsettled| {
        // A failed allocation makes later calls invalid, so its scope is read first.
        for scope in scopes.into_iter().rev() {
            unsettled.push((device.clone(), Box::pin(scope.pop())));
        }
        let mut context = Context::from_waker(Waker::noop());
        unsettled.retain_mut(|(owner, verdict)| {
            match (owner == device).then(|| verdict.as_mut().poll(&mut context)) {
                Some(Poll::Ready(error)) => {
                    fault = fault.take().or(error);
                    false
                }
                _ => true,
            }
        });
    });
    match fault {
        None => Ok(done),
        Some(_) if is_lost(device) => Err(Error::DeviceLost),
        Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::OutOfMemory),
        Some(error) => Err(Error::Gpu(error.to_string())),
    }
}

/// Why a new buffer could not be mapped.
pub fn failure(device: &wgpu::Device) -> Error {
    if is_lost(device) { Error::DeviceLost } else { Error::OutOfMemory }
}

/// The device's one callback for its loss belongs to the host, so this asks it for a buffer.
fn is_lost(device: &wgpu::Device) -> bool {
    let _scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
    mapped(device, "motes probe", 4, usage).get_mapped_range_mut(..).is_err()
}

/// Checks that `device` works, and can run Motes.
pub fn check_device(device: &wgpu::Device) -> Result<()> {
    let limits = device.limits();
    let threads =
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
    let needs = [
        ("threads in a compute workgroup", threads.into(), WORKGROUP_SIZE.into()),
        ("workgroups in a dispatch", limits.max_compute_workgroups_per_dimension.into(), 1),
        ("storage buffers in a stage", limits.max_storage_buffers_per_shader_stage.into(), 8),
        ("bytes in a storage buffer", super::largest_binding(&limits), 1 << 16),
        ("bytes in a uniform buffer", limits.max_uniform_buffer_binding_size, 1 << 16),
        ("bind groups", limits.max_bind_groups.into(), 4),
    ];
    match needs.into_iter().find(|&(_, has, needs): &(_, u64, u64)| has < needs) {
        Some((what, has, needs)) => Err(Error::Unsupported(format!(
            "it allows {has} {what}, and {needs} are needed; request wgpu's default limits"
        ))),
        None if is_lost(device) => Err(Error::DeviceLost),
        None => Ok(()),
    }
}

pub fn mapped(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    let label = Some(label);
    device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: true })
}
