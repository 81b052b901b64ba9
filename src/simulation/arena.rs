//! Buffers that fit one binding, from which instances take their chunks. All of it that is not in
//! a chunk is zero, which is a row of free slots with their free list in order.

use range_alloc::RangeAllocator;

use super::chunk::Chunk;
use super::resources::Resources;
use crate::error::Result;
use crate::gpu;
use crate::gpu::bindings::{ARENA_READER, ARENA_WRITER, Resource};
use crate::gpu::readback_ring::ReadbackRing;
use crate::layout::SpawnData;

pub const MOST_CHUNKS: u32 = 8192;
/// The indices start with a free-list counter for each chunk. Then each slot has a word of the order
/// and a word of the free list.
const COUNTER_BYTES: u64 = 4 * MOST_CHUNKS as u64;
const INDEX_BYTES: u64 = 8;

/// Which arrays an arena has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    /// The simulated state, which closed-form mode does without.
    pub has_state: bool,
    pub has_spawn_data: bool,
    /// Spawn data has a second element for each particle; see `shaders/common/features.wesl`.
    pub keeps_turn: bool,
    /// A slot's elements of `attributes`; see `shaders/common/slot.wesl`.
    pub attributes: u32,
}

impl Kind {
    /// The bytes that a slot has of spawn data, positions, velocities, attributes and indices.
    fn elements(self) -> [u64; 5] {
        let state = u64::from(self.has_state);
        let spawn_data = (u64::from(self.has_spawn_data) << u64::from(self.keeps_turn))
            * size_of::<SpawnData>() as u64;
        let attributes = 16 * u64::from(self.attributes);
        [spawn_data, 16 * state, 16 * state, attributes * state, INDEX_BYTES * state]
    }

    pub fn widest_element(self) -> u64 {
        self.elements().into_iter().fold(16, u64::max)
    }

    pub fn bytes_per_slot(self) -> u64 {
        self.elements().into_iter().sum()
    }
}

pub struct Arena {
    pub kind: Kind,
    pub buffers: Buffers,
    /// Larger buffers, which take over once there is an encoder to copy into them.
    next: Option<Buffers>,
    free: RangeAllocator<u32>,
    /// The free-list counters below `counters_in_use` that no chunk has.
    free_counters: Vec<u32>,
    counters_in_use: u32,
    used_slots: ReadbackRing,
}

/// See `shaders/common/streams.wesl`.
pub struct Buffers {
    pub spawn_data: wgpu::Buffer,
    pub positions: wgpu::Buffer,
    velocities: wgpu::Buffer,
    attributes: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub reader: wgpu::BindGroup,
    pub writer: wgpu::BindGroup,
}

impl Buffers {
    fn new(device: &wgpu::Device, resources: &Resources, kind: Kind, slots: u32) -> Result<Self> {
        gpu::guarded(device, || {
            let labels = ["spawn data", "positions", "velocities", "attributes", "indices"];
            let mut sizes = kind.elements().map(|bytes| bytes * u64::from(slots));
            sizes[4] += COUNTER_BYTES;
            let all: [wgpu::Buffer; 5] = std::array::from_fn(|index| {
                // An array that this kind lacks has one element, for the bind groups.
                let least = if index == 0 { size_of::<SpawnData>() as u64 } else { 16 };
                gpu::storage(device, &format!("motes {}", labels[index]), sizes[index].max(least))
            });
            let buffers = [&resources.parameters].into_iter().chain(&all).map(Resource::from);
            let bound: Vec<_> = buffers.chain([(&resources.shapes).into()]).collect();
            let reader = ARENA_READER.bind(device, &bound);
            let writer = ARENA_WRITER.bind(device, &[&bound[..], &resources.shared].concat());
            let [spawn_data, positions, velocities, attributes, indices] = all;
            Self { spawn_data, positions, velocities, attributes, indices, reader, writer }
        })
    }

    fn all(&self) -> [&wgpu::Buffer; 5] {
        [&self.spawn_data, &self.positions, &self.velocities, &self.attributes, &self.indices]
    }
}

impl Arena {
    pub fn new(
        device: &wgpu::Device,
        resources: &Resources,
        kind: Kind,
        slots: u32,
    ) -> Result<Self> {
        Ok(Self {
            kind,
            buffers: Buffers::new(device, resources, kind, slots)?,
            next: None,
            free: RangeAllocator::new(0..slots),
            free_counters: Vec::new(),
            counters_in_use: 0,
            used_slots: ReadbackRing::default(),
        })
    }

    pub fn slots(&self) -> u32 {
        self.free.initial_range().end
    }

    pub fn free_slots(&self) -> u32 {
        if self.takes_chunks() { self.free.total_available() } else { 0 }
    }

    pub fn takes_chunks(&self) -> bool {
        self.counters_in_use < MOST_CHUNKS || !self.free_counters.is_empty()
    }

    pub fn enlarge(
        &mut self,
        device: &wgpu::Device,
        resources: &Resources,
        slots: u32,
    ) -> Result<()> {
        self.next = Some(Buffers::new(device, resources, self.kind, slots)?);
        self.free.grow_to(slots);
        Ok(())
    }

    /// Gives its memory back, whoever still has it bound.
    pub fn destroy(&self) {
        self.buffers.all().into_iter().for_each(wgpu::Buffer::destroy);
    }

    /// Moves into the larger buffers, if there are any.
    pub fn settle(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(next) = self.next.take() {
            for (from, to) in self.buffers.all().into_iter().zip(next.all()) {
                encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
            }
            self.buffers = next;
        }
    }

    /// A chunk of `slots` for a range that starts at `spawn_index`. This arena's index is `arena`.
    pub fn take(&mut self, arena: usize, slots: u32, spawn_index: u64) -> Option<Chunk> {
        let base = self.takes_chunks().then(|| self.free.allocate_range(slots).ok())??.start;
        let counter = self.free_counters.pop().unwrap_or(self.counters_in_use);
        self.counters_in_use = self.counters_in_use.max(counter + 1);
        let (has_spawn_data, spawn_indices) = (self.kind.has_spawn_data, spawn_index..spawn_index);
        Some(Chunk {
            arena,
            base,
            counter,
            slots,
            has_spawn_data,
            spawn_indices,
            origin: spawn_index,
            high_water: 0,
        })
    }

    /// Zeroes what `chunk` has touched, and takes it back.
    pub fn give_back(&mut self, encoder: &mut wgpu::CommandEncoder, chunk: &Chunk) {
        if self.kind.has_state {
            let (base, touched) = (u64::from(chunk.base), u64::from(chunk.high_water));
            encoder.clear_buffer(&self.buffers.positions, 16 * base, Some(16 * touched));
            let (start, length) = (COUNTER_BYTES + INDEX_BYTES * base, INDEX_BYTES * touched);
            encoder.clear_buffer(&self.buffers.indices, start, Some(length));
            encoder.clear_buffer(&self.buffers.indices, 4 * u64::from(chunk.counter), Some(4));
        }
        self.free.free_range(chunk.base..chunk.base + chunk.slots);
        self.free_counters.push(chunk.counter);
    }

    pub fn ask_for_counts(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        if self.kind.has_state && self.free_counters.len() < self.counters_in_use as usize {
            self.used_slots.post(
                device,
                encoder,
                &self.buffers.indices,
                self.counters_in_use as usize,
            );
        }
    }

    /// The slots of `chunk` that were in use when the GPU last reported. Without state, the
    /// particles that may be alive.
    pub fn used(&self, chunk: &Chunk) -> u32 {
        let reported =
            |counters: &[u32]| counters.get(chunk.counter as usize).copied().unwrap_or(0);
        chunk.count().min(if self.kind.has_state {
            self.used_slots.read(reported)
        } else {
            u32::MAX
        })
    }
}
