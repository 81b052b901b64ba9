//! Giving a source's births their chunks, and planning the dispatches that make them.

use std::ops::Range;

use bytemuck::Zeroable;

use super::range::describe;
use super::{Source, World};
use crate::error::Result;
use crate::layout::{DispatchRange, Making, ParentChunk, Wide, wide};
use crate::scene::Emitter;
use crate::schedule::{Schedule, Span};
use crate::simulation::chunk::Chunk;
use crate::simulation::pool::{Memory, Pool};
use crate::simulation::upload::Upload;
use crate::simulation::work::Job;

/// The smallest chunk that growth adds.
const FEWEST_ADDED_SLOTS: u64 = 64;
/// The threads that read one chunk's events: at least, if there can be so many, and at most.
const BIRTH_THREADS: [u64; 2] = [8, 1 << 21];

impl Source {
    /// Births that the memory cannot hold are dropped, so that time goes on. A child's get only their entries.
    pub fn make_births(
        &mut self,
        world: World<'_>,
        first: &Emitter,
        pool: &mut Pool,
        memory: &mut Memory,
    ) -> Result<()> {
        let end = self.feed.due_by(self.now);
        while self.feed.log.made < end {
            let made = self.open_for(end, pool, memory).inspect_err(|_| self.feed.abandon(end))?;
            if pool.parent.is_none() {
                self.plan_births(world, made.clone(), first, pool);
            }
            self.feed.log.made = made.end;
        }
        Ok(())
    }

    /// Gives the last chunk as many of the next spawn indices before `end` as it can take.
    fn open_for(&mut self, end: u64, pool: &mut Pool, memory: &mut Memory) -> Result<Range<u64>> {
        let first = self.feed.log.made;
        let span = self.feed.log.span(first);
        if span.has_spawn_data && span.schedule.pattern().is_some() && pool.parent.is_none() {
            pool.kernels.spawn_data().wait()?;
        }
        // Only the scene's own births are sure to leave entries without slots.
        let has_room = |chunk: &Chunk| {
            chunk.room() > 0
                && (chunk.spawn_indices.end, chunk.is_explicit) == (first, span.has_spawn_data)
                && (chunk.entries == chunk.slots || !self.feed.may_grow)
        };
        if !self.chunks.last().is_some_and(has_room) {
            let size = self.next_chunk_size(end, span.has_spawn_data, pool);
            self.chunks.push(pool.open(span.has_spawn_data, size, first, memory)?);
        }
        let last = self.chunks.len() - 1;
        Ok(self.chunks[last].extend(end.min(span.end())))
    }

    /// The slots and entries of the scene's own size or, if the host has had a say, enough to hold all of a kind in one ring.
    fn next_chunk_size(&self, end: u64, is_explicit: bool, pool: &Pool) -> [u64; 2] {
        let is_planned = is_explicit == pool.sizing.is_explicit;
        let planned = [pool.sizing.chunk_slots, pool.sizing.chunk_entries].map(u64::from);
        let of_kind = self.chunks.iter().filter(|chunk| chunk.is_explicit == is_explicit);
        let held: u64 = of_kind.map(|chunk| u64::from(chunk.count())).sum();
        match end - self.feed.log.made + held + held / 2 {
            _ if is_planned && !self.feed.may_grow => planned,
            needed if is_planned && needed <= planned[0] => [planned[0]; 2],
            needed => [needed.max(FEWEST_ADDED_SLOTS); 2],
        }
    }

    /// For `spawn_indices`, which lie in one span and in the last chunk.
    fn plan_births(
        &self,
        world: World<'_>,
        spawn_indices: Range<u64>,
        emitter: &Emitter,
        pool: &mut Pool,
    ) {
        let (span, chunk) =
            (self.feed.log.span(spawn_indices.start), &self.chunks[self.chunks.len() - 1]);
        let mut range = self.range(world, pool, chunk, spawn_indices.clone());
        describe(span, spawn_indices.end - 1, self.now, &mut range);
        let mut ages = if pool.kernels.is_timed() {
            ages(span, spawn_indices.clone(), self.now)
        } else {
            Vec::new()
        };
        let keeps_dead = pool.kernels.keeps_dead().into();
        let making = Making { tint: span.tint, keeps_dead, ..Zeroable::zeroed() };
        let mut job = || Job {
            ages: std::mem::take(&mut ages),
            ..Job::new(chunk, range, making, span.edition.as_ref())
        };
        if let Schedule::List(list) = &span.schedule {
            pool.work.uploads.extend(Upload::all((span, list), chunk, spawn_indices, emitter));
        } else if span.has_spawn_data {
            pool.work.spawn_data.push(job());
        }
        if pool.kernels.simulators(chunk.is_explicit).births.is_some() {
            pool.work.births.push(job());
        }
    }

    /// Plans the births that come of the events of `parent` in this round. With `is_provisional`, those are of the unfinished tick.
    pub fn inherit(
        &mut self,
        world: World<'_>,
        (parent, events_per_slot): (&Self, u32),
        is_provisional: bool,
        pool: &mut Pool,
    ) {
        let each = pool.children_per_parent;
        // Earlier ones have had all their chances to be born.
        let unborn = self.feed.log.first_alive(0, self.stepped - 1 + self.feed.ancestry.own_time);
        for chunk in &self.chunks {
            let own = chunk.spawn_indices.start.max(unborn)..chunk.spawn_indices.end;
            for source in parent.chunks.iter().filter(|_| !own.is_empty()) {
                let first = source.spawn_indices.start.max(own.start / each);
                let parents =
                    source.spawn_indices.end.min(own.end.div_ceil(each)).saturating_sub(first);
                if parents == 0 {
                    continue;
                }
                let most = u64::from(source.high_water)
                    * u64::from(events_per_slot)
                    * u64::from(pool.fan_out);
                let threads = (most / pool.births_per_thread)
                    .clamp(most.min(BIRTH_THREADS[0]), BIRTH_THREADS[1]);
                let mut range = DispatchRange {
                    items: threads as u32,
                    ..self.range(world, pool, chunk, own.clone())
                };
                range.reporter *= u32::from(!is_provisional);
                let parent_chunk = ParentChunk {
                    first_event: source.base * events_per_slot,
                    counter: source.counter,
                    entries: source.entries,
                    first_entry: source.entry(first),
                    parents: parents as u32,
                    first_child: (first * each).wrapping_sub(own.start) as u32,
                    is_provisional: is_provisional.into(),
                    keeps_dead: pool.kernels.keeps_dead().into(),
                };
                let job = Job::new(chunk, range, parent_chunk, self.edition(world));
                pool.work.child_births.push(Job { sort: source.arena as u32, ..job });
                self.has_lent |= is_provisional;
            }
        }
    }

    /// Plans freeing the slots that were lent, which must come before anything else is done to their chunks.
    pub fn take_back(&mut self, world: World<'_>, pool: &mut Pool) {
        for chunk in self.chunks.iter().filter(|_| self.has_lent) {
            let items = u64::from(chunk.high_water).div_ceil(pool.births_per_thread) as u32;
            let range = DispatchRange {
                items,
                ..self.range(world, pool, chunk, chunk.spawn_indices.clone())
            };
            pool.work.take_backs.push(Job::new(chunk, range, [chunk.slots; 8], None));
        }
        self.has_lent = false;
    }
}

/// Those of the bursts of `spawn_indices` at `now`, newest first.
fn ages(span: &Span, spawn_indices: Range<u64>, now: i64) -> Vec<Wide> {
    let Some(pattern) = span.schedule.pattern() else { return Vec::new() };
    let [oldest, newest] = [spawn_indices.start, spawn_indices.end - 1]
        .map(|own| pattern.id(span.to_own(own)) / pattern.count);
    (oldest..=newest).rev().map(|burst| wide((now - pattern.burst_instant(burst)) as u64)).collect()
}
