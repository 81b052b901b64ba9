//! Buffers that fit one binding, from which instances take their chunks. All of it that is not in
//! a chunk is zero, which is a row of free slots with their free list in order.

use range_alloc::RangeAllocator;

use super::chunk::Chunk;
use super::resources::Resources;
use crate::error::Result;
use crate::gpu::layout::Record;
use crate::gpu::mailbox::Mailbox;
use crate::gpu::{self, bindings};

pub const MOST_CHUNKS: u32 = 8192;

/// Which arrays an arena has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    /// The simulated state, which closed-form mode does without.
    pub has_state: bool,
    pub is_recorded: bool,
    /// A slot's elements of `velocities`; see `shaders/shared/slot.wgsl`.
    pub stride: u32,
}

impl Kind {
    /// The bytes of an element of records, positions, velocities, order and free list.
    fn elements(self) -> [u64; 5] {
        let state = u64::from(self.has_state);
        let record = u64::from(self.is_recorded) * size_of::<Record>() as u64;
        [record, 16 * state, 16 * state * u64::from(self.stride), 4 * state, 4 * state]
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
    /// The tops below `tops_in_use` that no chunk has.
    free_tops: Vec<u32>,
    tops_in_use: u32,
    used_slots: Mailbox,
}

pub struct Buffers {
    pub records: wgpu::Buffer,
    pub positions: wgpu::Buffer,
    velocities: wgpu::Buffer,
    pub order: wgpu::Buffer,
    pub free_list: wgpu::Buffer,
    pub tops: wgpu::Buffer,
    pub reader: wgpu::BindGroup,
    pub writer: wgpu::BindGroup,
}

impl Buffers {
    fn new(device: &wgpu::Device, resources: &Resources, kind: Kind, slots: u32) -> Result<Self> {
        gpu::guarded(device, || {
            let labels = ["records", "positions", "velocities", "order", "free list"];
            let [records, positions, velocities, order, free_list] = std::array::from_fn(|index| {
                // An array that this kind lacks has one element, for the bind groups.
                let least = [size_of::<Record>() as u64, 16, 16, 4, 4][index];
                let bytes = (kind.elements()[index] * u64::from(slots)).max(least);
                gpu::storage(device, &format!("motes {}", labels[index]), bytes)
            });
            let tops = gpu::storage(device, "motes tops", 4 * u64::from(MOST_CHUNKS));
            let readable = [&resources.parameters, &records, &positions, &velocities, &order];
            let sprite = [
                (9, wgpu::BindingResource::TextureView(&resources.sprite.texture)),
                (10, wgpu::BindingResource::Sampler(&resources.sampler)),
            ];
            let shapes = [(8, wgpu::BindingResource::TextureView(&resources.shapes))];
            let read = bindings::buffers(readable).chain(shapes.clone()).chain(sprite);
            let written =
                bindings::buffers(readable.into_iter().chain([&free_list, &tops])).chain(shapes);
            let reader = bindings::group(device, &bindings::arena_reader(device), read);
            let writer = bindings::group(device, &bindings::arena_writer(device), written);
            Self { records, positions, velocities, order, free_list, tops, reader, writer }
        })
    }

    fn all(&self) -> [&wgpu::Buffer; 6] {
        [&self.records, &self.positions, &self.velocities, &self.order, &self.free_list, &self.tops]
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
            free_tops: Vec::new(),
            tops_in_use: 0,
            used_slots: Mailbox::default(),
        })
    }

    pub fn slots(&self) -> u32 {
        self.free.initial_range().end
    }

    pub fn free_slots(&self) -> u32 {
        if self.takes_chunks() { self.free.total_available() } else { 0 }
    }

    pub fn takes_chunks(&self) -> bool {
        self.tops_in_use < MOST_CHUNKS || !self.free_tops.is_empty()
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

    /// A chunk of `slots` for a run that starts at `serial`. This arena's index is `arena`.
    pub fn take(&mut self, arena: usize, slots: u32, serial: u64) -> Option<Chunk> {
        let base = self.takes_chunks().then(|| self.free.allocate_range(slots).ok())??.start;
        let top = self.free_tops.pop().unwrap_or(self.tops_in_use);
        self.tops_in_use = self.tops_in_use.max(top + 1);
        let (is_recorded, serials) = (self.kind.is_recorded, serial..serial);
        Some(Chunk { arena, base, top, slots, is_recorded, serials, origin: serial, high_water: 0 })
    }

    /// Zeroes what `chunk` has touched, and takes it back.
    pub fn give_back(&mut self, encoder: &mut wgpu::CommandEncoder, chunk: &Chunk) {
        if self.kind.has_state {
            let (base, touched) = (u64::from(chunk.base), u64::from(chunk.high_water));
            encoder.clear_buffer(&self.buffers.positions, 16 * base, Some(16 * touched));
            encoder.clear_buffer(&self.buffers.free_list, 4 * base, Some(4 * touched));
            encoder.clear_buffer(&self.buffers.tops, 4 * u64::from(chunk.top), Some(4));
        }
        self.free.free_range(chunk.base..chunk.base + chunk.slots);
        self.free_tops.push(chunk.top);
    }

    pub fn ask_for_counts(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) {
        if self.kind.has_state && self.free_tops.len() < self.tops_in_use as usize {
            self.used_slots.post(device, encoder, &self.buffers.tops, self.tops_in_use as usize);
        }
    }

    /// The slots of `chunk` that were in use when the GPU last reported. Without state, the
    /// particles that may be alive.
    pub fn used(&self, chunk: &Chunk) -> u32 {
        let reported = |tops: &[u32]| tops.get(chunk.top as usize).copied().unwrap_or(0);
        chunk.count().min(if self.kind.has_state {
            self.used_slots.read(reported)
        } else {
            u32::MAX
        })
    }
}
