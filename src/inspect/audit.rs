//! The audit of the pool: every slot is either live or on the free list, exactly once.

use crate::error::Result;
use crate::gpu;
use crate::simulation::{Chunk, Simulation};

/// The bits of a slot's tag that hold its entry plus one; see `shaders/shared/slot.wgsl`.
const ENTRY_MASK: u32 = 0xff_ffff;

/// The state of every slot of a simulation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// Slots that hold a particle, with those that have died since the last tick.
    pub live: u64,
    /// Empty slots that are on the free list once.
    pub free: u64,
    /// Empty slots that are not on the free list, and will never be used again.
    pub leaked: u64,
    /// Slots that are on the free list twice, or on it while they hold a particle.
    pub doubled: u64,
    /// Particles that are long dead or not in the birth order, and free-list entries that name no
    /// slot.
    pub stray: u64,
}

impl Audit {
    /// Whether no slot is leaked, doubled or stray.
    pub fn is_clean(&self) -> bool {
        self.leaked + self.doubled + self.stray == 0
    }
}

impl Simulation {
    /// Reads the pool back, a chunk at a time, and accounts for every slot. It submits and waits
    /// for the GPU, so all earlier encoders must have been submitted.
    pub fn audit(&self) -> Result<Audit> {
        let mut audit = Audit::default();
        for chunk in self.emitters.iter().flat_map(|emitter| emitter.pool.chunks()) {
            let Some(state) = &chunk.state else { continue };
            let tags = self.read_words(&state.positions, 4)?;
            count(
                chunk,
                &tags,
                &self.read_words(&state.order, 1)?,
                &self.read_words(&state.free_list, 1)?,
                &mut audit,
            );
        }
        Ok(audit)
    }

    /// The last word of each element of `width` words.
    fn read_words(&self, buffer: &wgpu::Buffer, width: usize) -> Result<Vec<u32>> {
        let staging = gpu::guarded(&self.device, || gpu::staging(&self.device, buffer.size()))?;
        let mut encoder = gpu::encoder(&self.device);
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None);
        gpu::submit_and_read(&self.device, &self.queue, encoder, &staging, |bytes| {
            bytemuck::cast_slice(bytes).chunks(width).map(|element| element[width - 1]).collect()
        })
    }
}

fn count(chunk: &Chunk, tags: &[u32], order: &[u32], free_list: &[u32], audit: &mut Audit) {
    let (used, stack) = (free_list[0], &free_list[1..]);
    let mut listings = vec![0_u8; tags.len()];
    for (index, stored) in (0..).zip(stack).skip(used as usize) {
        match listings.get_mut((stored ^ index) as usize) {
            Some(times) => *times = times.saturating_add(1),
            None => audit.stray += 1,
        }
    }
    let oldest_entry = chunk.entry(chunk.serials.start);
    for ((slot, &tag), times) in (0..).zip(tags).zip(listings) {
        match (tag != 0, times) {
            (true, 0) => audit.live += 1,
            (false, 1) => audit.free += 1,
            (false, 0) => audit.leaked += 1,
            _ => audit.doubled += 1,
        }
        if tag != 0 {
            let entry = (tag & ENTRY_MASK).wrapping_sub(1);
            let in_order = order.get(entry as usize) == Some(&slot);
            let is_current =
                in_order && (entry + chunk.slots - oldest_entry) % chunk.slots < chunk.count();
            audit.stray += u64::from(!is_current);
        }
    }
}
