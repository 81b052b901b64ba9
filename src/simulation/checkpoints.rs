//! Copies of the particles that act on each other, from which a seek goes on in place of their first birth.
//!
//! Seeks take them as they pass. When they outgrow their memory, every other one goes, and the next are twice as far apart.

use glam::Vec3;

use super::chunk::Chunk;
use super::family::Family;
use super::pool::Memory;
use crate::error::{Error, Result};
use crate::gpu;
use crate::instance_id::InstanceId;

const FIRST_SPACING: i64 = 15;
const USUAL_MEMORY: u64 = 256 << 20;

/// An instance, with the number of changes that its host has made to it.
pub type Revision = (InstanceId, u64);

struct Checkpoint {
    revision: Revision,
    /// The first emitter of its family.
    family: usize,
    tick: i64,
    now: i64,
    stepped: i64,
    /// For each member: its chunks, the births that it has made, and its anchor.
    sources: Vec<(Vec<Chunk>, u64, Vec3)>,
    /// The contents of those chunks, in a row.
    copies: Vec<wgpu::Buffer>,
}

impl Checkpoint {
    fn bytes(&self) -> u64 {
        self.copies.iter().map(wgpu::Buffer::size).sum()
    }
}

#[derive(Default)]
pub struct Checkpoints {
    all: Vec<Checkpoint>,
    /// How often their spacing has doubled.
    doublings: u32,
}

impl Checkpoints {
    /// Keeps those of the revisions that are `current`.
    pub fn forget_all_but(&mut self, current: impl Fn(Revision) -> bool) {
        self.all.retain(|own| current(own.revision));
        self.doublings *= u32::from(!self.all.is_empty());
    }

    /// Whether one at `tick` would be a spacing away from the start, and have its interval to itself.
    fn is_due(&self, revision: Revision, family: usize, tick: i64) -> bool {
        let interval = |tick: i64| tick.div_euclid(FIRST_SPACING << self.doublings);
        let is_near = |own: &Checkpoint| {
            (own.revision, own.family, interval(own.tick)) == (revision, family, interval(tick))
        };
        interval(tick) > 0 && !self.all.iter().any(is_near)
    }

    fn thin(&mut self) {
        self.doublings += 1;
        for own in std::mem::take(&mut self.all) {
            if self.is_due(own.revision, own.family, own.tick) {
                self.all.push(own);
            }
        }
    }

    /// Takes one of `family` if that is due, and fits. All that is planned must have been recorded.
    pub fn take(
        &mut self,
        revision: Revision,
        family: &Family<'_>,
        (encoder, memory): (&mut wgpu::CommandEncoder, &Memory),
    ) {
        let (first, &[leader, ..]) = (family.first(), family.members) else { return };
        let tick = family.world.ticks.last_by(first.stepped);
        if !self.is_due(revision, leader, tick) {
            return;
        }
        let members =
            || family.members.iter().map(|&index| (&family.sources[index], &family.pools[index]));
        let contents = members().flat_map(|(source, pool)| {
            source.chunks.iter().flat_map(|chunk| pool.arenas[chunk.arena].contents(chunk))
        });
        let contents: Vec<_> = contents.collect();
        let needed: u64 = contents.iter().map(|(_, bytes)| bytes.end - bytes.start).sum();
        let spare =
            memory.options.memory_limit.map_or(u64::MAX, |limit| limit.saturating_sub(memory.used));
        let most = memory.options.checkpoint_memory.unwrap_or(USUAL_MEMORY).min(spare);
        let fits = |own: &Self| own.all.iter().map(Checkpoint::bytes).sum::<u64>() + needed <= most;
        if !(1..=most).contains(&needed) {
            return;
        }
        while !fits(self) {
            self.thin();
            if !self.is_due(revision, leader, tick) {
                return;
            }
        }
        let (device, usage) = (
            &family.pools[leader].device,
            wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
        );
        let allocate = || {
            Vec::from_iter(contents.iter().map(|(_, bytes)| {
                gpu::buffer(device, "motes checkpoint", bytes.end - bytes.start, usage)
            }))
        };
        // Without it, a seek only takes longer.
        let Ok(copies) = gpu::guarded(device, allocate) else { return };
        for ((buffer, bytes), copy) in contents.iter().zip(&copies) {
            encoder.copy_buffer_to_buffer(buffer, bytes.start, copy, 0, copy.size());
        }
        let sources =
            members().map(|(own, _)| (own.chunks.clone(), own.feed.log.made, own.anchor)).collect();
        self.all.push(Checkpoint {
            revision,
            family: leader,
            tick,
            now: first.now,
            stepped: first.stepped,
            sources,
            copies,
        });
    }

    /// The number of the last one on the way that `family` has yet to go, which misses no event.
    pub fn find(&self, revision: Revision, family: &Family<'_>) -> Option<usize> {
        let horizon = family.horizon().min(family.world.target - 1);
        let is_on_the_way = |own: &Checkpoint| {
            (own.revision, own.family) == (revision, family.members[0])
                && own.stepped > family.first().stepped
                && own.now <= horizon
        };
        (0..self.all.len())
            .filter(|&number| is_on_the_way(&self.all[number]))
            .max_by_key(|&number| self.all[number].stepped)
    }

    /// Puts `family`, which has given its chunks back, in the state of the one with `number`.
    pub fn restore(
        &self,
        number: usize,
        family: &mut Family<'_>,
        (encoder, memory): (&mut wgpu::CommandEncoder, &mut Memory),
    ) -> Result<()> {
        let Checkpoint { now, stepped, sources, copies, .. } = &self.all[number];
        let (mut copies, mut outcome) = (copies.iter(), Ok(()));
        for (&index, (chunks, made, anchor)) in family.members.iter().zip(sources) {
            let (source, pool) = (&mut family.sources[index], &mut family.pools[index]);
            (source.now, source.stepped, source.departure, source.is_extrapolated) =
                (*now, *stepped, *now, false);
            (source.feed.log.made, source.anchor) = (*made, *anchor);
            outcome = outcome.and_then(|()| {
                chunks.iter().try_for_each(|saved| {
                    let fresh = pool.open(
                        saved.is_explicit,
                        [saved.slots, saved.entries].map(u64::from),
                        saved.origin,
                        memory,
                    )?;
                    if fresh.slots < saved.slots {
                        pool.work.retired.push(fresh);
                        return Err(Error::OutOfMemory);
                    }
                    let arena = &mut pool.arenas[fresh.arena];
                    arena.settle(encoder);
                    for ((buffer, bytes), copy) in arena.contents(&fresh).zip(&mut copies) {
                        encoder.copy_buffer_to_buffer(copy, 0, buffer, bytes.start, copy.size());
                    }
                    source.chunks.push(Chunk {
                        arena: fresh.arena,
                        base: fresh.base,
                        counter: fresh.counter,
                        ..saved.clone()
                    });
                    Ok(())
                })
            });
        }
        outcome
    }
}
