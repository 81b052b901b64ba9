//! How much memory an adapter has for particles, which wgpu does not tell.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The share that is left for pictures, staging buffers and other programs.
const HEADROOM: f64 = 0.1;

/// A discrete GPU's own memory where it can be learnt, and otherwise the system's.
pub fn available(adapter: &wgpu::Adapter) -> u64 {
    let is_discrete = adapter.get_info().device_type == wgpu::DeviceType::DiscreteGpu;
    let bytes = is_discrete.then(|| largest_local_heap(adapter)).flatten().or_else(system);
    bytes.map_or(u64::MAX, |bytes| (bytes as f64 * (1.0 - HEADROOM)) as u64)
}

fn system() -> Option<u64> {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    )
    .ok()?;
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let free = Some(system.available_memory().min(container)).filter(|&bytes| bytes > 0);
    free.into_iter().chain(address_space()).min()
}

/// What `ulimit -v` leaves to this process.
#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live struct of the type that it fills.
    let is_known = unsafe { libc::getrlimit64(libc::RLIMIT_AS, &raw mut limit) } == 0;
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let used = status.lines().find_map(|line| line.strip_prefix("VmSize:")?.strip_suffix("kB"))?;
    is_known.then_some(limit.rlim_cur.saturating_sub(1024 * used.trim().parse::<u64>().ok()?))
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}

#[cfg(any(windows, target_os = "linux"))]
fn largest_local_heap(adapter: &wgpu::Adapter) -> Option<u64> {
    const DEVICE_LOCAL: u32 = 1;
    // SAFETY: the handles are used only for a query, while the adapter is alive.
    let properties = unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        vulkan
            .shared_instance()
            .raw_instance()
            .get_physical_device_memory_properties(vulkan.raw_physical_device())
    };
    let local = properties
        .memory_heaps_as_slice()
        .iter()
        .filter(|heap| heap.flags.as_raw() & DEVICE_LOCAL != 0);
    local.map(|heap| heap.size).max()
}

#[cfg(not(any(windows, target_os = "linux")))]
fn largest_local_heap(_: &wgpu::Adapter) -> Option<u64> {
    None
}
