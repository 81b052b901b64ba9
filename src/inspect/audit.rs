//! The audit of the pool: every slot is either live or on the free list, exactly once.

use crate::error::Result;
use crate::gpu::{self, wait};
use crate::simulation::{Arena, ArenaKind, Chunk, Simulation};

/// The bits of a slot's tag that hold its entry plus one; see `shaders/common/slot.wesl`.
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
    /// Particles that are long dead or not in the birth order, free-list entries that name no slot,
    /// and traces in memory that no instance has.
    pub stray: u64,
}

impl Audit {
    /// Whether no slot is leaked, doubled or stray.
    pub fn is_clean(&self) -> bool {
        self.leaked + self.doubled + self.stray == 0
    }
}

impl Simulation {
    /// Reads the pool back, an arena at a time, and accounts for every slot. It submits and waits
    /// for the GPU, so all earlier encoders must have been submitted.
    pub fn audit(&self) -> Result<Audit> {
        wait::block_on(self.read_audit())
    }

    pub(crate) async fn read_audit(&self) -> Result<Audit> {
        let mut audit = Audit::default();
        for (emitter, pool) in self.pools.iter().enumerate() {
            for (index, arena) in pool.arenas.iter().enumerate() {
                let is_here = |chunk: &&Chunk| chunk.arena == index;
                let chunks = self
                    .instances
                    .iter()
                    .flat_map(|own| &own.sources[emitter].chunks)
                    .filter(is_here);
                let retired = pool.work.retired.iter().filter(is_here);
                if arena.kind.has_state {
                    self.read_arena(arena).await?.count(chunks, retired, arena.slots(), &mut audit);
                }
            }
        }
        Ok(audit)
    }

    async fn read_arena(&self, arena: &Arena) -> Result<Contents> {
        let indices = self.read_words(&arena.buffers.indices, 1).await?;
        let tags = self.read_words(&arena.buffers.positions, 4).await?;
        Ok(Contents { kind: arena.kind, tags, indices })
    }

    /// The last word of each element of `width` words.
    async fn read_words(&self, buffer: &wgpu::Buffer, width: usize) -> Result<Vec<u32>> {
        let staging = gpu::guarded(&self.device, || gpu::staging(&self.device, buffer.size()))?;
        let mut encoder = gpu::encoder(&self.device);
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None);
        let last_words = |bytes: &[u8]| {
            bytemuck::cast_slice(bytes).chunks(width).map(|element| element[width - 1]).collect()
        };
        wait::submit_and_read(&self.device, &self.queue, encoder, &staging, last_words).await
    }
}

/// An arena's bookkeeping.
struct Contents {
    kind: ArenaKind,
    tags: Vec<u32>,
    indices: Vec<u32>,
}

impl Contents {
    /// `retired` chunks are cleared by the next advance, and `slots` includes growth to come.
    fn count<'a>(
        mut self,
        chunks: impl Iterator<Item = &'a Chunk>,
        retired: impl Iterator<Item = &'a Chunk>,
        slots: u32,
        audit: &mut Audit,
    ) {
        let mut unowned = u64::from(slots);
        for chunk in chunks {
            let tags = &self.tags[chunk.base as usize..][..chunk.slots as usize];
            let (order, stack) = self.indices[self.kind.first_index(chunk) as usize..]
                .split_at(chunk.entries as usize);
            // Those that are used, and those that are lent.
            let used =
                self.kind.counters(chunk).take(2).map(|word| self.indices[word as usize]).sum();
            count(chunk, tags, order, (used, &stack[..chunk.slots as usize]), audit);
            self.forget(chunk, chunk.slots);
            unowned -= u64::from(chunk.slots);
        }
        retired.for_each(|chunk| self.forget(chunk, chunk.high_water));
        // What no chunk has must be zero, or the next one there would start in disorder.
        let dirty = [self.tags, self.indices].concat().into_iter().filter(|&word| word != 0);
        audit.stray += dirty.count() as u64;
        audit.free += unowned;
    }

    fn forget(&mut self, chunk: &Chunk, slots: u32) {
        self.tags[chunk.base as usize..][..slots as usize].fill(0);
        self.indices[self.kind.first_index(chunk) as usize..][..(chunk.entries + slots) as usize]
            .fill(0);
        self.kind.counters(chunk).for_each(|word| self.indices[word as usize] = 0);
    }
}

fn count(
    chunk: &Chunk,
    tags: &[u32],
    order: &[u32],
    (used, stack): (u32, &[u32]),
    audit: &mut Audit,
) {
    let mut listings = vec![0_u8; tags.len()];
    for (index, stored) in (0..).zip(stack).skip(used as usize) {
        match listings.get_mut((stored ^ index) as usize) {
            Some(times) => *times = times.saturating_add(1),
            None => audit.stray += 1,
        }
    }
    let oldest_entry = chunk.entry(chunk.spawn_indices.start);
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
                in_order && (entry + chunk.entries - oldest_entry) % chunk.entries < chunk.count();
            audit.stray += u64::from(!is_current);
        }
    }
}
