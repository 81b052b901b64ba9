//! Buffers that fit one binding, from which instances take their chunks. All of it that is not in
//! a chunk is zero, which is a row of free slots with their free list in order.

use std::ops::Range;

use range_alloc::RangeAllocator;

use super::chunk::Chunk;
use super::resources::Resources;
use crate::error::Result;
use crate::gpu;
use crate::gpu::bindings::{ARENA_READER, ARENA_WRITER, PARENT_EVENTS, Resource};
use crate::gpu::readback_ring::ReadbackRing;
use crate::layout::SpawnData;

pub const MOST_CHUNKS: u32 = crate::layout::MOST_CHUNKS as u32;
/// A child's chunks have three counters each; see `shaders/common/streams.wesl`.
pub const MOST_CHILD_CHUNKS: u32 = MOST_CHUNKS / 3;
/// The indices and the events start with those counters.
const COUNTER_BYTES: u64 = 4 * MOST_CHUNKS as u64;

/// Which arrays an arena has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    /// The simulated state, which closed-form mode does without.
    pub has_state: bool,
    /// Its births have spawn data or, if they are children, more attributes.
    pub is_explicit: bool,
    pub is_child: bool,
    /// Spawn data has a second element for each particle; see `shaders/common/features.wesl`.
    pub keeps_turn: bool,
    /// A slot's elements of `attributes`; see `shaders/common/slot.wesl`.
    pub attributes: u32,
    pub entries_per_slot: u32,
    /// What a slot has room for of events.
    pub event_rows: u32,
}

impl Kind {
    /// The bytes that a slot has of spawn data, positions, velocities, attributes, indices and events.
    fn elements(self) -> [u64; 6] {
        let state = u64::from(self.has_state);
        let spawn_data = (u64::from(self.is_explicit && !self.is_child)
            << u64::from(self.keeps_turn))
            * size_of::<SpawnData>() as u64;
        let [attributes, events] =
            [self.attributes, self.event_rows].map(|rows| 16 * u64::from(rows));
        [
            spawn_data,
            16 * state,
            16 * state,
            attributes,
            4 * u64::from(1 + self.entries_per_slot) * state,
            events,
        ]
    }

    /// The bytes that come before the slots' in each of those.
    fn headers(self) -> [u64; 6] {
        [0, 0, 0, 0, COUNTER_BYTES, COUNTER_BYTES * u64::from(self.event_rows > 0)]
    }

    pub fn most_slots(self, largest_binding: u64) -> u64 {
        let arrays = self.elements().into_iter().zip(self.headers());
        arrays
            .filter_map(|(bytes, header)| (largest_binding - header).checked_div(bytes))
            .fold(largest_binding / 16, u64::min)
    }

    pub fn most_chunks(self) -> u32 {
        if self.is_child { MOST_CHILD_CHUNKS } else { MOST_CHUNKS }
    }

    pub fn bytes_per_slot(self) -> u64 {
        self.elements().into_iter().sum()
    }

    /// The word at which the ring of `chunk` starts. Its free list follows.
    pub fn first_index(self, chunk: &Chunk) -> u32 {
        MOST_CHUNKS + chunk.base * (1 + self.entries_per_slot)
    }

    /// The words that count the slots of `chunk` which are used and, for a child, lent and touched.
    pub fn counters(self, chunk: &Chunk) -> impl Iterator<Item = u32> {
        (0..MOST_CHUNKS / self.most_chunks())
            .map(move |list| list * MOST_CHILD_CHUNKS + chunk.counter)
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
    events: wgpu::Buffer,
    pub reader: wgpu::BindGroup,
    pub writer: wgpu::BindGroup,
    /// What its children read, if it has any.
    pub bequeather: Option<wgpu::BindGroup>,
}

impl Buffers {
    fn new(device: &wgpu::Device, resources: &Resources, kind: Kind, slots: u32) -> Result<Self> {
        gpu::guarded(device, || {
            let labels =
                ["spawn data", "positions", "velocities", "attributes", "indices", "events"];
            let all: [wgpu::Buffer; 6] = std::array::from_fn(|index| {
                let size = kind.headers()[index] + kind.elements()[index] * u64::from(slots);
                // An array that this kind lacks has one element, for the bind groups.
                let least = if index == 0 { size_of::<SpawnData>() as u64 } else { 16 };
                gpu::storage(device, &format!("motes {}", labels[index]), size.max(least))
            });
            let buffers = [&resources.parameters].into_iter().chain(&all[..5]).map(Resource::from);
            let bound: Vec<_> = buffers.chain([(&resources.shapes).into()]).collect();
            let [spawn_data, positions, velocities, attributes, indices, events] = all;
            let [world, triangles, reports] = resources.shared.clone();
            let reader = ARENA_READER.bind(device, &bound);
            let writer = ARENA_WRITER.bind(
                device,
                &[&bound[..], &[world, triangles, (&events).into(), reports]].concat(),
            );
            let bequeather =
                (kind.event_rows > 0).then(|| PARENT_EVENTS.bind(device, &[(&events).into()]));
            Self {
                spawn_data,
                positions,
                velocities,
                attributes,
                indices,
                events,
                reader,
                writer,
                bequeather,
            }
        })
    }

    /// Those that last from one round to the next.
    fn lasting(&self) -> [&wgpu::Buffer; 5] {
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

    /// Those that its chunks have.
    pub fn taken_slots(&self) -> u32 {
        self.slots() - self.free.total_available()
    }

    pub fn takes_chunks(&self) -> bool {
        self.counters_in_use < self.kind.most_chunks() || !self.free_counters.is_empty()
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
        self.buffers
            .lasting()
            .into_iter()
            .chain([&self.buffers.events])
            .for_each(wgpu::Buffer::destroy);
    }

    /// Moves into the larger buffers, if there are any.
    pub fn settle(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(next) = self.next.take() {
            for (from, to) in self.buffers.lasting().into_iter().zip(next.lasting()) {
                encoder.copy_buffer_to_buffer(from, 0, to, 0, from.size());
            }
            self.buffers = next;
        }
    }

    /// Moves `chunks`, which are all that it has, together into new buffers of `slots`.
    pub fn shrink<'a>(
        &mut self,
        (device, encoder): (&wgpu::Device, &mut wgpu::CommandEncoder),
        resources: &Resources,
        slots: u32,
        chunks: impl Iterator<Item = &'a mut Chunk>,
    ) -> Result<()> {
        let next = Buffers::new(device, resources, self.kind, slots)?;
        encoder.copy_buffer_to_buffer(&self.buffers.indices, 0, &next.indices, 0, COUNTER_BYTES);
        self.free = RangeAllocator::new(0..slots);
        for chunk in chunks {
            let base =
                self.free.allocate_range(chunk.slots).expect("it has room for what it holds").start;
            let arrays = self.kind.elements().into_iter().zip(self.kind.headers());
            for ((from, to), (bytes, header)) in
                self.buffers.lasting().into_iter().zip(next.lasting()).zip(arrays)
            {
                let [start, end, length] =
                    [chunk.base, base, chunk.slots].map(|slots| bytes * u64::from(slots));
                if length > 0 {
                    encoder.copy_buffer_to_buffer(from, header + start, to, header + end, length);
                }
            }
            chunk.base = base;
        }
        self.buffers = next;
        Ok(())
    }

    /// A chunk of so many slots and entries, for a range that starts at `spawn_index`. This arena's index is `arena`.
    pub fn take(
        &mut self,
        arena: usize,
        [slots, entries]: [u32; 2],
        spawn_index: u64,
    ) -> Option<Chunk> {
        let base = self.takes_chunks().then(|| self.free.allocate_range(slots).ok())??.start;
        let counter = self.free_counters.pop().unwrap_or(self.counters_in_use);
        self.counters_in_use = self.counters_in_use.max(counter + 1);
        Some(Chunk {
            arena,
            base,
            counter,
            slots,
            entries,
            is_explicit: self.kind.is_explicit,
            spawn_indices: spawn_index..spawn_index,
            origin: spawn_index,
            high_water: 0,
        })
    }

    /// All that lasts of `chunk` from one round to the next, as bytes of its buffers.
    pub fn contents(&self, chunk: &Chunk) -> impl Iterator<Item = (&wgpu::Buffer, Range<u64>)> {
        let [first, end] = [chunk.base, chunk.base + chunk.slots].map(u64::from);
        let arrays = self.kind.elements().into_iter().zip(self.kind.headers());
        let arrays =
            arrays.map(move |(bytes, header)| header + bytes * first..header + bytes * end);
        let counters = self
            .kind
            .counters(chunk)
            .map(|word| (&self.buffers.indices, 4 * u64::from(word)..4 * u64::from(word + 1)));
        self.buffers
            .lasting()
            .into_iter()
            .zip(arrays)
            .filter(|(_, bytes)| !bytes.is_empty())
            .chain(counters)
    }

    /// Zeroes what `chunk` has touched, and takes it back.
    pub fn give_back(&mut self, encoder: &mut wgpu::CommandEncoder, chunk: &Chunk) {
        if self.kind.has_state {
            let (base, touched) = (u64::from(chunk.base), u64::from(chunk.high_water));
            encoder.clear_buffer(&self.buffers.positions, 16 * base, Some(16 * touched));
            let own = (self.kind.first_index(chunk), u64::from(chunk.entries) + touched);
            for (word, words) in self.kind.counters(chunk).map(|word| (word, 1)).chain([own]) {
                encoder.clear_buffer(&self.buffers.indices, 4 * u64::from(word), Some(4 * words));
            }
        }
        self.free.free_range(chunk.base..chunk.base + chunk.slots);
        self.free_counters.push(chunk.counter);
    }

    /// Empties its chunks' lists of events, for the next round.
    pub fn forget_events(&self, encoder: &mut wgpu::CommandEncoder) {
        if self.kind.event_rows > 0 && self.counters_in_use > 0 {
            encoder.clear_buffer(
                &self.buffers.events,
                0,
                Some(4 * u64::from(self.counters_in_use)),
            );
        }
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
        chunk.count().min(chunk.slots).min(if self.kind.has_state {
            self.used_slots.read(reported)
        } else {
            u32::MAX
        })
    }
}
