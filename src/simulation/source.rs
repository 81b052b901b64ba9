//! One emitter of one instance as it runs: its chunks, and the intervals that bring them to another
//! time.
//!
//! Playing and seeking are one procedure. If nothing that is alive now will be at the target, the
//! chunks are given up and the clock jumps to the first birth that will; then it plays forward in
//! intervals of births and fused ticks. So a seek costs at most one life, and its bits are those
//! of playing.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use super::chunk::Chunk;
use super::pool::{Memory, Pool};
use super::upload::Upload;
use crate::error::Result;
use crate::layout::{DispatchRange, Interval, wide};
use crate::scene::{Emitter, Scene};
use crate::schedule::{Feed, Gravity, Schedule, Span, Ticks};
use crate::time::seconds;

/// What loading and storing a slot costs, in ticks of arithmetic.
const SLOT_COST: u64 = 8;
/// The smallest chunk that growth adds.
const FEWEST_ADDED_SLOTS: u64 = 64;
/// How far births may get from their anchor before it follows them.
const ANCHOR_SLACK: f32 = 32.0;

pub struct Source {
    pub feed: Feed,
    /// The index of the emitter that the feed follows, and that emitter's key.
    pub first: usize,
    key: [u32; 2],
    /// In paint order. Births fill the last.
    pub chunks: Vec<Chunk>,
    /// The instant that it shows: every birth up to it has been made.
    pub now: i64,
    /// The instant of the state in the slots, but for particles born since.
    pub stepped: i64,
    /// Where the present journey to the target began.
    departure: i64,
    /// Its last step ended at `now`, and so has left the extrapolated state too.
    is_extrapolated: bool,
    /// What the positions in its chunks without spawn data count from.
    anchor: Vec3,
}

/// What a source is told of its instance.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub ticks: Ticks,
    pub gravity: &'a Gravity,
    pub loop_period: Option<i64>,
    /// The instant to reach.
    pub target: i64,
}

impl<'a> World<'a> {
    pub fn new(scene: &Scene, gravity: &'a Gravity, target: i64) -> Self {
        let ticks = Ticks { rate: scene.tick_rate };
        // It is a whole number of ticks, which spares reading it as a decimal in every frame.
        let in_ticks = |period: f64| ticks.instant((period * f64::from(ticks.rate)).round() as i64);
        Self { ticks, gravity, loop_period: scene.loop_period.map(in_ticks), target }
    }
}

/// What an interval works on.
pub struct EmitterPool<'a> {
    /// The first ancestor.
    pub emitter: &'a Emitter,
    pub pool: &'a mut Pool,
    pub memory: &'a mut Memory,
}

impl Source {
    pub fn new(feed: Feed, (first, key): (usize, [u32; 2]), now: i64) -> Self {
        Self {
            feed,
            first,
            key,
            chunks: Vec::new(),
            now,
            stepped: now,
            departure: now,
            is_extrapolated: false,
            anchor: Vec3::ZERO,
        }
    }

    pub fn has_arrived(&self, world: World<'_>) -> bool {
        self.now == world.target
            && self.feed.log.made == self.feed.log.end
            && world.gravity.next_change(self.stepped).is_none()
    }

    pub fn share_done(&self, world: World<'_>) -> f32 {
        ((self.now - self.departure + 1) as f64 / (world.target - self.departure + 1) as f64) as f32
    }

    /// Nothing before this instant bears on what is alive.
    pub fn horizon(&self) -> i64 {
        let oldest =
            self.chunks.first().map(|chunk| self.feed.log.instant(chunk.spawn_indices.start));
        oldest.map_or(self.stepped, |birth| birth.min(self.stepped))
    }

    /// Gives up every chunk.
    pub fn vacate(&mut self, pool: &mut Pool) {
        pool.work.retired.append(&mut self.chunks);
    }

    /// Passes over whatever cannot matter at the target.
    pub fn set_out(&mut self, world: World<'_>, pool: &mut Pool) {
        let log = &mut self.feed.log;
        let first_alive = log.first_alive(0, world.target);
        if first_alive >= log.made {
            let first_birth = (first_alive < log.end).then(|| log.instant(first_alive));
            self.now = first_birth.unwrap_or(world.target);
            (self.stepped, self.departure, log.made) = (self.now, self.now, first_alive);
            self.vacate(pool);
            self.feed.log.prune(self.now);
            return;
        }
        // A long-lived survivor must not make a jump replay all the short lives behind it.
        if self.feed.may_grow {
            log.made = log.first_alive(log.made, world.target);
        }
        if !pool.sizing.kind.has_state {
            self.release(world.target, pool);
        }
    }

    /// Plans one interval toward the target, of about `budget` slot-ticks, and returns its cost.
    pub fn plan_interval(
        &mut self,
        world: World<'_>,
        budget: u64,
        emitter_pool: &mut EmitterPool<'_>,
    ) -> Result<u64> {
        let mut cost = 0;
        self.is_extrapolated = false;
        if !emitter_pool.pool.sizing.kind.has_state {
            (self.now, self.stepped) = (world.target, world.target);
            self.make_births(world, emitter_pool)?;
        } else if let Some(shift) = self.move_anchor(emitter_pool.pool) {
            cost = self.step(world, (self.stepped, shift), emitter_pool.pool);
        } else if let Some(end) = self.end_of_interval(world, budget, emitter_pool.pool) {
            self.now = end;
            // Those that were made are stepped even if the rest did not fit, which frees the dead.
            let made = self.make_births(world, emitter_pool);
            let last_tick = world.ticks.instant(world.ticks.last_by(end));
            let change = world.gravity.next_change(self.stepped).filter(|&change| change == end);
            let until = change.unwrap_or(last_tick);
            if until > self.stepped {
                cost = self.step(world, (until, Vec3::ZERO), emitter_pool.pool);
            }
            made?;
        } else {
            // The dead of the frames since the last tick fill the pool. A step frees them.
            cost = self.step(world, (self.stepped, Vec3::ZERO), emitter_pool.pool);
        }
        if self.has_arrived(world) {
            self.departure = self.now;
        }
        Ok(cost)
    }

    /// Keeps the anchor near the next births. Returns what the stored positions must gain, if any.
    fn move_anchor(&mut self, pool: &Pool) -> Option<Vec3> {
        let log = &self.feed.log;
        let next = if log.made < log.end { log.span(log.made) } else { log.last()? };
        let wanted = pool.sizing.anchors.shared(&next.leg, next.last_birth);
        let (shift, is_in_use) =
            (self.anchor - wanted, self.chunks.iter().any(|own| !own.has_spawn_data));
        if next.has_spawn_data || is_in_use && shift.abs().max_element() <= ANCHOR_SLACK {
            return None;
        }
        self.anchor = wanted;
        is_in_use.then_some(shift)
    }

    /// How far one dispatch of births and one of ticks can go, if the pool has room for a tick.
    fn end_of_interval(&self, world: World<'_>, budget: u64, pool: &Pool) -> Option<i64> {
        let log = &self.feed.log;
        let limit = world.gravity.next_change(self.stepped).unwrap_or(world.target);
        let held: u64 = self.chunks.iter().map(|chunk| u64::from(chunk.count())).sum();
        // An interval must stay below 2³² nanoseconds.
        let most_ticks = pool.most_fused_ticks.min(3 * i64::from(world.ticks.rate));
        let mut halvings =
            std::iter::successors(Some(most_ticks), |ticks| (*ticks > 1).then_some(ticks / 2));
        halvings.find_map(|ticks| {
            let end =
                limit.min(world.ticks.instant(world.ticks.last_by(self.stepped) + ticks + 1) - 1);
            let born = log.born_by(end).max(log.made);
            let spawned = held + (born - log.made);
            let affordable = ticks as u64 * pool.tick_cost <= SLOT_COST
                || ticks == 1
                || spawned * ticks as u64 * pool.tick_cost <= budget;
            // A pool that grows does so for the living, and not for the sake of long intervals.
            let is_needed =
                || ticks == 1 || spawned <= 2 * born.saturating_sub(log.first_alive(0, end));
            let fits = spawned <= pool.sizing.spawn_indices || self.feed.may_grow && is_needed();
            (affordable && fits).then_some(end)
        })
    }

    /// Births that the memory cannot hold are dropped, so that time goes on.
    fn make_births(&mut self, world: World<'_>, emitter_pool: &mut EmitterPool<'_>) -> Result<()> {
        let end = self.feed.log.born_by(self.now);
        self.make_births_to(end, world, emitter_pool).inspect_err(|_| self.feed.abandon(end))
    }

    fn make_births_to(
        &mut self,
        end: u64,
        world: World<'_>,
        emitter_pool: &mut EmitterPool<'_>,
    ) -> Result<()> {
        while self.feed.log.made < end {
            let span = self.feed.log.span(self.feed.log.made);
            if span.has_spawn_data && span.schedule.pattern().is_some() {
                emitter_pool.pool.kernels.spawn_data().wait()?;
            }
            let has_room = |chunk: &Chunk| {
                let next = (self.feed.log.made, span.has_spawn_data);
                chunk.room() > 0 && (chunk.spawn_indices.end, chunk.has_spawn_data) == next
            };
            if !self.chunks.last().is_some_and(has_room) {
                let slots = self.next_chunk_slots(end, span.has_spawn_data, emitter_pool.pool);
                let first = self.feed.log.made;
                self.chunks.push(emitter_pool.pool.open(
                    span.has_spawn_data,
                    slots,
                    first,
                    emitter_pool.memory,
                )?);
            }
            let last = self.chunks.len() - 1;
            let spawn_indices = self.chunks[last].extend(end.min(span.end()));
            let chunk = &self.chunks[last];
            let mut range = self.range(world, chunk, spawn_indices.clone());
            let work = &mut emitter_pool.pool.work;
            if let Schedule::List(list) = &span.schedule {
                work.uploads.extend(Upload::all(
                    (span, list),
                    chunk,
                    spawn_indices.clone(),
                    emitter_pool.emitter,
                ));
            } else if span.has_spawn_data {
                describe(span, spawn_indices.end - 1, self.now, &mut range);
                work.spawn_data.push((chunk.arena, range, [span.tint, Vec4::ZERO]));
            }
            if emitter_pool.pool.sizing.kind.has_state {
                work.births.push((chunk.arena, range, [0; 8]));
            }
            self.feed.log.made = spawn_indices.end;
        }
        Ok(())
    }

    /// The scene's own size or, if the host has had a say, enough to hold all of a kind in one ring.
    fn next_chunk_slots(&self, end: u64, has_spawn_data: bool, pool: &Pool) -> u64 {
        let is_planned = has_spawn_data == pool.sizing.kind.has_spawn_data;
        let planned = u64::from(pool.sizing.chunk_slots);
        let of_kind = self.chunks.iter().filter(|chunk| chunk.has_spawn_data == has_spawn_data);
        let held: u64 = of_kind.map(|chunk| u64::from(chunk.count())).sum();
        match end - self.feed.log.made + held + held / 2 {
            needed if is_planned && (needed <= planned || !self.feed.may_grow) => planned,
            needed => needed.max(FEWEST_ADDED_SLOTS),
        }
    }

    /// Adds `shift` to the positions that count from the anchor, integrates up to `until`, frees
    /// what is dead by now, and returns the cost.
    fn step(&mut self, world: World<'_>, (until, shift): (i64, Vec3), pool: &mut Pool) -> u64 {
        let ticks = world.ticks;
        let first_tick = ticks.last_by(self.stepped) + 1;
        let substeps = (ticks.last_by(until - 1) + 2 - first_tick).max(1);
        self.is_extrapolated = until == world.target && until > self.stepped;
        let interval = Interval {
            first_tick: (ticks.instant(first_tick) - self.stepped) as u32,
            length: (until - self.stepped) as u32,
            tick_rounding: ticks.rounding(first_tick),
            substeps: substeps as u32,
            tick_phase: pool.trail.map_or(0, |(apart, points)| {
                first_tick.rem_euclid(i64::from(apart * points)) as u32
            }),
            writes_state: 1,
            writes_extrapolated: self.is_extrapolated.into(),
            to_target: 0.0,
        };
        let cost = self.plan_step(world, interval, shift, pool)
            * (SLOT_COST + substeps as u64 * pool.tick_cost);
        self.stepped = until;
        self.release(self.now, pool);
        cost
    }

    /// Plans carrying the state to the present, for an emitter whose readers cannot.
    pub fn extrapolate(&self, world: World<'_>, pool: &mut Pool) {
        if !self.is_extrapolated {
            let length = (self.now - self.stepped) as u32;
            let whole =
                Interval { first_tick: u32::MAX, length, substeps: 1, ..Interval::zeroed() };
            self.plan_step(world, Interval { writes_extrapolated: 1, ..whole }, Vec3::ZERO, pool);
        }
    }

    /// Returns the slots that it takes.
    fn plan_step(&self, world: World<'_>, interval: Interval, shift: Vec3, pool: &mut Pool) -> u64 {
        let interval =
            Interval { to_target: seconds(world.target - self.stepped) as f32, ..interval };
        let job = |chunk: &Chunk| {
            let range = self.range(world, chunk, chunk.spawn_indices.clone());
            let shift = if chunk.has_spawn_data { Vec3::ZERO } else { shift };
            (chunk.arena, DispatchRange { items: chunk.high_water, shift, ..range }, interval)
        };
        pool.work.steps.extend(self.chunks.iter().map(job));
        self.chunks.iter().map(|chunk| u64::from(chunk.high_water)).sum()
    }

    /// Lets go of the spawn indices that are dead at `now`, once a step has freed their slots.
    fn release(&mut self, now: i64, pool: &mut Pool) {
        let log = &mut self.feed.log;
        pool.work.retired.extend(self.chunks.extract_if(.., |chunk| {
            chunk.spawn_indices.start =
                log.first_alive(chunk.spawn_indices.start, now).min(chunk.spawn_indices.end);
            chunk.spawn_indices.is_empty()
        }));
        log.prune(now);
    }

    /// Describes `spawn_indices`, which lie in `chunk`, to a shader that walks them in order.
    pub fn range(
        &self,
        world: World<'_>,
        chunk: &Chunk,
        spawn_indices: Range<u64>,
    ) -> DispatchRange {
        let (newest, count) =
            (spawn_indices.end - 1, (spawn_indices.end - spawn_indices.start) as u32);
        let mut range = DispatchRange {
            gravity: world.gravity.at(self.stepped),
            count,
            items: count,
            newest_entry: chunk.entry(newest),
            base: chunk.base,
            counter: chunk.counter,
            entries: chunk.slots,
            key: self.key,
            anchor: self.anchor,
            now: wide(self.now as u64),
            scene_now: wide(
                world.loop_period.map_or(self.now, |period| self.now.rem_euclid(period)) as u64,
            ),
            children_per_root: self.feed.ancestry.children_per_root as u32,
            newest_child_index: (newest % self.feed.ancestry.children_per_root) as u32,
            unstepped: (self.now - self.stepped) as u32,
            ..DispatchRange::zeroed()
        };
        if !chunk.has_spawn_data {
            describe(self.feed.log.span(newest), newest, self.now, &mut range);
        }
        range
    }
}

/// Fills in what a shader derives births from: the `newest` of them, which lies in `span`.
fn describe(span: &Span, newest: u64, now: i64, range: &mut DispatchRange) {
    let Some(pattern) = span.schedule.pattern() else { return };
    let own = span.to_own(newest);
    let id = pattern.id(own);
    let burst = id / pattern.count;
    let instant = pattern.burst_instant(burst);
    let (period, period_fraction) = pattern.fixed_period();
    let (position, rotation) = span.leg.at(instant);
    *range = DispatchRange {
        newest_id: wide(id.wrapping_add(span.id_shift)),
        newest_burst: wide(burst.wrapping_add(span.burst_shift)),
        newest_age: wide((now - instant) as u64),
        newest_rounding: pattern.rounding(burst),
        newest_in_burst: (id % pattern.count) as u32,
        newest_in_kept: (own % pattern.drops.kept) as u32,
        cycle: pattern.cycle as u32,
        newest_in_cycle: burst
            .wrapping_add(span.burst_shift)
            .checked_rem(pattern.cycle)
            .unwrap_or(0) as u32,
        period: wide(period),
        period_fraction,
        burst_count: pattern.count as u32,
        kept: pattern.drops.kept as u32,
        skipped: (pattern.drops.window - pattern.drops.kept) as u32,
        position,
        rotation,
        travel: span.leg.travel,
        turn: span.leg.turn,
        inherited_velocity: span.leg.inherited,
        ..*range
    };
}
