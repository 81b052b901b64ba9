//! How large an emitter's pool is, and how it is cut into chunks that fit the device's limits.

use super::Mode;
use crate::error::{Error, Result};
use crate::gpu::layout::Record;
use crate::gpu::shaders::WORKGROUP_SIZE;
use crate::schedule::{Schedule, Ticks};

/// A pool has the spare slots to fuse this many ticks into one dispatch, however full it is.
pub const SPARE_TICKS: i64 = 8;
/// A slot's tag has 24 bits for its entry plus one.
const MOST_SLOTS_IN_A_CHUNK: u64 = 1 << 23;
/// A pool of several chunks needs one more than its slots fill. This many keep that one small.
const FEWEST_CHUNKS: u64 = 16;
/// Position and velocity with their two words, a place on the free list and one in the order.
const STATE_BYTES: u64 = 16 + 16 + 4 + 4;

#[derive(Debug, Clone, Copy)]
pub struct Sizing {
    /// The longest range of serials that the pool holds.
    pub serials: u64,
    /// The same without the spare slots.
    pub most_alive: u64,
    pub chunks: u64,
    pub chunk_slots: u32,
    pub most_chunk_slots: u32,
    pub has_state: bool,
    pub has_records: bool,
}

impl Sizing {
    pub fn new(schedule: &Schedule, ticks: Ticks, mode: Mode, limits: &wgpu::Limits) -> Self {
        let has_state = mode == Mode::Compute;
        let has_records = !matches!(schedule, Schedule::Pattern(_));
        let widest_element = if has_records { size_of::<Record>() as u64 } else { 16 };
        let most = (largest_binding(limits) / widest_element)
            .min(u64::from(limits.max_compute_workgroups_per_dimension) * u64::from(WORKGROUP_SIZE))
            .min(MOST_SLOTS_IN_A_CHUNK);
        // A step may end just short of one more tick.
        let serials = schedule.slots(if has_state { ticks.instant(SPARE_TICKS + 1) } else { 0 });
        let (chunks, chunk_slots) = if serials <= most {
            (serials.min(1), serials)
        } else {
            let filled = serials.div_ceil(most).max(FEWEST_CHUNKS);
            (filled + 1, serials.div_ceil(filled))
        };
        Self {
            serials,
            most_alive: schedule.slots(0),
            chunks,
            chunk_slots: chunk_slots as u32,
            most_chunk_slots: most as u32,
            has_state,
            has_records,
        }
    }

    pub fn bytes_per_slot(self) -> u64 {
        u64::from(self.has_state) * STATE_BYTES
            + u64::from(self.has_records) * size_of::<Record>() as u64
    }

    pub fn bytes(self) -> u64 {
        self.chunks * u64::from(self.chunk_slots) * self.bytes_per_slot()
    }
}

pub fn largest_binding(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)
}

pub fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let threads =
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
    let needs = [
        ("threads in a workgroup", threads.into(), WORKGROUP_SIZE.into()),
        ("workgroups in a dispatch", limits.max_compute_workgroups_per_dimension.into(), 1),
        ("storage buffers in a stage", limits.max_storage_buffers_per_shader_stage.into(), 8),
        ("bytes in a storage buffer", largest_binding(limits), 1 << 16),
    ];
    match needs.into_iter().find(|&(_, has, needs): &(_, u64, u64)| has < needs) {
        Some((what, has, needs)) => Err(Error::Unsupported(format!(
            "it allows {has} {what}, and {needs} are needed; request wgpu's default limits"
        ))),
        None => Ok(()),
    }
}
