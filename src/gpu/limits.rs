//! What follows from a device's limits.

use super::tuning;

pub fn largest_binding(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}

/// The most threads in one dispatch.
pub fn most_threads(limits: &wgpu::Limits) -> u64 {
    u64::from(limits.max_compute_workgroups_per_dimension) * u64::from(tuning::WORKGROUP_SIZE)
}
