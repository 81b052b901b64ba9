//! An emitter's chunks: a queue in which births fill the last one and deaths empty the first.

use std::collections::VecDeque;
use std::ops::Range;

use super::chunk::Chunk;
use super::commands::Command;
use super::resources::Resources;
use super::sizing::Sizing;
use crate::schedule::Schedule;

/// The smallest chunk that a growing pool adds.
const FEWEST_ADDED_SLOTS: u64 = 1024;

pub struct Pool {
    pub sizing: Sizing,
    resources: Resources,
    /// In paint order.
    pub active: VecDeque<Chunk>,
    spare: Vec<Chunk>,
}

impl Pool {
    pub fn new(device: &wgpu::Device, resources: Resources, sizing: Sizing) -> Self {
        let spare = (0..sizing.chunks)
            .map(|_| Chunk::new(device, &resources, sizing, sizing.chunk_slots))
            .collect();
        Self { sizing, resources, active: VecDeque::new(), spare }
    }

    pub fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.active.iter().chain(&self.spare)
    }

    pub fn slots(&self) -> u64 {
        self.chunks().map(|chunk| u64::from(chunk.slots)).sum()
    }

    /// The slots to add so that `births` more fit. Growth is geometric, to keep chunks few.
    pub fn shortfall(&self, births: u64) -> u64 {
        let room = self.active.back().map_or(0, Chunk::room)
            + self.spare.iter().map(|chunk| u64::from(chunk.slots)).sum::<u64>();
        match births.saturating_sub(room) {
            0 => 0,
            missing => missing.max(self.slots() / 4).max(FEWEST_ADDED_SLOTS),
        }
    }

    pub fn allocate(&self, device: &wgpu::Device, slots: u64) -> Vec<Chunk> {
        let chunks = slots.div_ceil(self.sizing.most_chunk_slots.into());
        (0..chunks)
            .map(|_| {
                Chunk::new(device, &self.resources, self.sizing, slots.div_ceil(chunks) as u32)
            })
            .collect()
    }

    pub fn adopt(&mut self, chunks: Vec<Chunk>) {
        self.spare.extend(chunks);
    }

    /// Gives the first of `serials`, as many as fit, to the last active chunk, and returns them.
    pub fn admit(
        &mut self,
        schedule: &Schedule,
        serials: Range<u64>,
        commands: &mut Vec<Command>,
    ) -> Range<u64> {
        if self.active.back().is_none_or(|chunk| chunk.room() == 0) {
            let mut chunk = self.spare.pop().expect("the pool is sized for its schedule");
            chunk.open(serials.start, schedule.instant(serials.start));
            self.active.push_back(chunk);
        }
        let chunk = self.active.back_mut().expect("a chunk was just opened");
        let admitted = serials.start..serials.end.min(serials.start + chunk.room());
        chunk.extend(admitted.end - admitted.start, schedule.explicit(admitted.clone()), commands);
        chunk.last_death = chunk.last_death.max(schedule.last_death(admitted.clone()));
        admitted
    }

    /// Lets go of the serials that are dead at `now`, once a step has freed their slots.
    pub fn release(&mut self, schedule: &Schedule, now: i64, commands: &mut Vec<Command>) {
        self.retire(commands, |chunk| chunk.last_death <= now);
        let first_alive = schedule.first_alive(now);
        if let Some(chunk) =
            self.active.front_mut().filter(|chunk| chunk.serials.start < first_alive)
        {
            chunk.serials.start = first_alive;
            chunk.oldest_birth = schedule.instant(first_alive);
        }
    }

    /// Empties the chunks that are `done`, for use with a new run.
    pub fn retire(&mut self, commands: &mut Vec<Command>, done: impl Fn(&Chunk) -> bool) {
        while let Some(mut chunk) =
            self.active.iter().position(&done).and_then(|index| self.active.remove(index))
        {
            chunk.clear(commands);
            self.spare.push(chunk);
        }
    }
}
