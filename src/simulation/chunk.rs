//! A part of a pool that fits one binding, with its own free list.
//!
//! A chunk holds one run of consecutive serials. Each has an *entry* in a ring as long as the
//! chunk, which says in which slot it lives, so birth order needs no sorting and no compaction.

use std::ops::Range;

use super::commands::Command;
use super::resources::Resources;
use super::sizing::Sizing;
use crate::gpu::layout::Record;
use crate::gpu::{self, bindings};
use crate::schedule::Birth;

pub struct Chunk {
    pub slots: u32,
    pub state: Option<State>,
    records: Option<wgpu::Buffer>,
    pub reader: wgpu::BindGroup,
    /// The serials that may be alive, or dead and still in a slot.
    pub serials: Range<u64>,
    /// The serial that had entry 0.
    origin: u64,
    /// The free list hands out the lowest slots first, so those from this one on are untouched.
    pub high_water: u32,
    pub oldest_birth: i64,
    pub last_death: i64,
}

/// The simulated state, which closed-form mode does without.
pub struct State {
    pub positions: wgpu::Buffer,
    pub order: wgpu::Buffer,
    /// The count of used slots, then the stack.
    pub free_list: wgpu::Buffer,
    pub writer: wgpu::BindGroup,
}

impl Chunk {
    pub fn new(device: &wgpu::Device, resources: &Resources, sizing: Sizing, slots: u32) -> Self {
        let array =
            |label, element: usize| gpu::storage(device, label, u64::from(slots) * element as u64);
        let records = sizing.has_records.then(|| array("motes records", size_of::<Record>()));
        let shared = [&resources.parameters, records.as_ref().unwrap_or(&resources.absent)];
        let arrays = sizing.has_state.then(|| {
            [array("motes positions", 16), array("motes velocities", 16), array("motes order", 4)]
        });

        let readable = arrays.as_ref().map_or([&resources.absent; 3], |arrays| arrays.each_ref());
        let sprite = [
            (6, wgpu::BindingResource::TextureView(&resources.sprite)),
            (7, wgpu::BindingResource::Sampler(&resources.sampler)),
        ];
        let resources = bindings::buffers(shared.into_iter().chain(readable)).chain(sprite);
        let reader = bindings::group(device, &bindings::chunk_reader(device), resources);

        let state = arrays.map(|[positions, velocities, order]| {
            let free_list = gpu::storage(device, "motes free list", 4 + 4 * u64::from(slots));
            let buffers = shared.into_iter().chain([&positions, &velocities, &order, &free_list]);
            let writer = bindings::group(
                device,
                &bindings::chunk_writer(device),
                bindings::buffers(buffers),
            );
            State { positions, order, free_list, writer }
        });
        Self {
            slots,
            state,
            records,
            reader,
            serials: 0..0,
            origin: 0,
            high_water: 0,
            oldest_birth: 0,
            last_death: 0,
        }
    }

    /// Starts a new run at `serial`, born at `instant`.
    pub fn open(&mut self, serial: u64, instant: i64) {
        (self.serials, self.origin) = (serial..serial, serial);
        (self.oldest_birth, self.last_death) = (instant, instant);
    }

    /// Frees every slot, and puts the free list back in order.
    pub fn clear(&mut self, commands: &mut Vec<Command>) {
        let touched = u64::from(std::mem::take(&mut self.high_water));
        self.serials.start = self.serials.end;
        if let Some(state) = &self.state {
            commands.push(Command::Clear(state.positions.clone(), 16 * touched));
            commands.push(Command::Clear(state.free_list.clone(), 4 + 4 * touched));
        }
    }

    pub fn count(&self) -> u32 {
        (self.serials.end - self.serials.start) as u32
    }

    pub fn room(&self) -> u64 {
        (self.slots - self.count()).into()
    }

    pub fn entry(&self, serial: u64) -> u32 {
        ((serial - self.origin) % u64::from(self.slots)) as u32
    }

    /// Takes the next `count` serials, with their birth values if they are explicit.
    pub fn extend(&mut self, count: u64, explicit: &[Birth], commands: &mut Vec<Command>) {
        if let Some(records) = &self.records {
            let first = self.entry(self.serials.end);
            let (to_the_end, wrapped) =
                explicit.split_at(explicit.len().min((self.slots - first) as usize));
            for (entry, births) in [(first, to_the_end), (0, wrapped)] {
                commands.push(Command::Upload(
                    records.clone(),
                    entry,
                    births.iter().map(Record::from).collect(),
                ));
            }
        }
        self.serials.end += count;
        self.high_water = self.high_water.max(self.count());
    }
}
