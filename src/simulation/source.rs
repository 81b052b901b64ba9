//! One emitter of one instance as it runs: its chunks, and the births and steps that are planned on them.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Zeroable;
use glam::Vec3;

use super::chunk::Chunk;
use super::pool::{Memory, Pool};
use super::upload::Upload;
use super::work::Job;
use crate::error::Result;
use crate::layout::{DispatchRange, Interval, Making, ParentChunk, Wide, wide};
use crate::scene::{Emitter, Scene};
use crate::schedule::{Edition, Feed, Schedule, Span, Ticks, Timeline, Transform};
use crate::time::seconds;

/// What loading and storing a slot costs, in ticks of arithmetic.
const SLOT_COST: u64 = 8;
/// The smallest chunk that growth adds.
const FEWEST_ADDED_SLOTS: u64 = 64;
/// How far births may get from their anchor before it follows them.
const ANCHOR_SLACK: f32 = 32.0;
/// The threads that read one chunk's events: at least, if there can be so many, and at most.
const BIRTH_THREADS: [u64; 2] = [8, 1 << 21];

pub struct Source {
    pub feed: Feed,
    /// The index of its emitter, and of the emitter that the feed follows, with the latter's key.
    index: usize,
    pub first: usize,
    key: [u32; 2],
    /// In paint order. Births fill the last.
    pub chunks: Vec<Chunk>,
    /// The instant that it shows: every birth up to it has been made.
    pub now: i64,
    /// The instant of the state in the slots, but for particles born since.
    pub stepped: i64,
    /// Where the present journey to the target began.
    pub departure: i64,
    /// Its last step ended at `now`, and so has left the extrapolated state too.
    pub is_extrapolated: bool,
    /// It may have slots that are lent to children of the unfinished tick.
    has_lent: bool,
    /// What the positions in its chunks count from, unless they are explicit.
    pub anchor: Vec3,
}

/// What a source is told of its instance.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub ticks: Ticks,
    pub timeline: &'a Timeline,
    pub loop_period: Option<i64>,
    /// The instant to reach.
    pub target: i64,
    pub place: Transform,
    pub tint: glam::Vec4,
    /// What its events are reported under, and the instant from which they are.
    pub reporter: u32,
    pub reports_from: i64,
}

impl World<'_> {
    /// It is a whole number of ticks, which spares reading it as a decimal in every frame.
    pub fn loop_period(scene: &Scene) -> Option<i64> {
        let ticks = Ticks { rate: scene.tick_rate };
        scene
            .loop_period
            .map(|period| ticks.instant((period * f64::from(ticks.rate)).round() as i64))
    }
}

impl Source {
    pub fn new(feed: Feed, [index, first]: [usize; 2], key: [u32; 2], now: i64) -> Self {
        Self {
            feed,
            index,
            first,
            key,
            chunks: Vec::new(),
            now,
            stepped: now,
            departure: now,
            is_extrapolated: false,
            has_lent: false,
            anchor: Vec3::ZERO,
        }
    }

    pub fn has_arrived(&self, world: World<'_>) -> bool {
        self.now == world.target
            && self.feed.log.made == self.feed.due_by(world.target)
            // Those that act on each other take up a change with their next step.
            && (self.feed.ancestry.coupling.is_some() || world.timeline.next_change(self.stepped).is_none())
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

    /// That of the living, unless the parameters have their defaults.
    pub fn edition<'a>(&self, world: World<'a>) -> Option<&'a Arc<Edition>> {
        world.timeline.at(self.stepped).steering.as_ref()?.editions[self.index].as_ref()
    }

    /// Gives up every chunk.
    pub fn vacate(&mut self, pool: &mut Pool) {
        pool.work.retired.append(&mut self.chunks);
    }

    /// Starts afresh at `now`, without the births that are of no use from `horizon` on.
    pub fn jump(&mut self, now: i64, horizon: i64, pool: &mut Pool) {
        self.feed.log.made = self.feed.first_needed(0, horizon);
        (self.now, self.stepped, self.departure) = (now, now, now);
        self.vacate(pool);
        self.feed.log.prune(now);
    }

    /// Keeps the anchor near the next births. Returns what the stored positions must gain, if any.
    pub fn move_anchor(&mut self, pool: &Pool) -> Option<Vec3> {
        let log = &self.feed.log;
        let next = if log.made < log.end { log.span(log.made) } else { log.last()? };
        let wanted = pool.sizing.anchors.shared(&next.leg, next.last_birth);
        let (shift, is_in_use) =
            (self.anchor - wanted, self.chunks.iter().any(|own| !own.is_explicit));
        if next.has_spawn_data || is_in_use && shift.abs().max_element() <= ANCHOR_SLACK {
            return None;
        }
        self.anchor = wanted;
        is_in_use.then_some(shift)
    }

    /// How far one dispatch of births and one of ticks can go, if the pool has room for a tick.
    pub fn end_of_interval(&self, world: World<'_>, budget: u64, pool: &Pool) -> Option<i64> {
        let log = &self.feed.log;
        let limit = world.timeline.next_change(self.stepped).unwrap_or(world.target);
        let held: u64 = self.chunks.iter().map(|chunk| u64::from(chunk.count())).sum();
        // An interval must stay below 2³² nanoseconds.
        let most_ticks = pool.most_fused_ticks.min(3 * i64::from(world.ticks.rate));
        let mut halvings =
            std::iter::successors(Some(most_ticks), |ticks| (*ticks > 1).then_some(ticks / 2));
        halvings.find_map(|ticks| {
            let end =
                limit.min(world.ticks.instant(world.ticks.last_by(self.stepped) + ticks + 1) - 1);
            let born = self.feed.due_by(end);
            let spawned = held + (born - log.made);
            let affordable = ticks as u64 * pool.tick_cost <= SLOT_COST
                || ticks == 1
                || spawned * ticks as u64 * pool.tick_cost <= budget;
            // A pool that grows does so for the living, and not for the sake of long intervals.
            let is_needed =
                || ticks == 1 || spawned <= 2 * born.saturating_sub(log.first_alive(0, end));
            let must_go_on = self.feed.may_grow || self.feed.ancestry.has_events && ticks == 1;
            let fits = spawned <= pool.sizing.spawn_indices || must_go_on && is_needed();
            (affordable && fits).then_some(end)
        })
    }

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
        let mut job = || Job {
            ages: std::mem::take(&mut ages),
            ..Job::new(
                chunk,
                range,
                Making { tint: span.tint, ..Zeroable::zeroed() },
                span.edition.as_ref(),
            )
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
                    padding: 0,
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

    /// From its stored state up to `until`.
    pub fn interval(&self, world: World<'_>, until: i64, pool: &Pool) -> Interval {
        let ticks = world.ticks;
        let first_tick = ticks.last_by(self.stepped) + 1;
        Interval {
            first_tick: (ticks.instant(first_tick) - self.stepped) as u32,
            length: (until - self.stepped) as u32,
            tick_rounding: ticks.rounding(first_tick),
            substeps: (ticks.last_by(until - 1) + 2 - first_tick).max(1) as u32,
            tick_phase: pool.trail.map_or(0, |(apart, points)| {
                first_tick.rem_euclid(i64::from(apart * points)) as u32
            }),
            writes_state: 1,
            writes_extrapolated: (until == world.target && until > self.stepped).into(),
            to_target: 0.0,
        }
    }

    /// Adds `shift` to the positions that count from the anchor, integrates up to `until`, frees
    /// what is dead by now, and returns the cost.
    pub fn step(&mut self, world: World<'_>, (until, shift): (i64, Vec3), pool: &mut Pool) -> u64 {
        let interval = self.interval(world, until, pool);
        self.is_extrapolated = interval.writes_extrapolated == 1;
        let jobs = self.jobs(world, interval, shift, pool);
        pool.work.steps.extend(jobs);
        let slots: u64 = self.chunks.iter().map(|chunk| u64::from(chunk.high_water)).sum();
        self.stepped = until;
        self.release(self.now, pool);
        slots * (SLOT_COST + u64::from(interval.substeps) * pool.tick_cost)
    }

    /// Plans carrying the state to the present, for an emitter whose readers cannot.
    pub fn extrapolate(&self, world: World<'_>, pool: &mut Pool) {
        let length = (self.now - self.stepped) as u32;
        let whole = Interval {
            first_tick: u32::MAX,
            length,
            substeps: 1,
            writes_extrapolated: 1,
            ..Interval::zeroed()
        };
        let jobs = self.jobs(World { reporter: 0, ..world }, whole, Vec3::ZERO, pool);
        pool.work.steps.extend(jobs);
    }

    /// One for each chunk, which takes its slots through `interval`.
    pub fn jobs(
        &self,
        world: World<'_>,
        interval: Interval,
        shift: Vec3,
        pool: &Pool,
    ) -> Vec<Job<Interval>> {
        let interval =
            Interval { to_target: seconds(world.target - self.stepped) as f32, ..interval };
        let job = |chunk: &Chunk| {
            let range = DispatchRange {
                items: chunk.high_water.div_ceil(pool.slots_per_item),
                shift: if chunk.is_explicit { Vec3::ZERO } else { shift },
                ..self.range(world, pool, chunk, chunk.spawn_indices.clone())
            };
            Job { sort: interval.substeps, ..Job::new(chunk, range, interval, self.edition(world)) }
        };
        self.chunks.iter().map(job).collect()
    }

    /// Lets go of the spawn indices that are dead at `now`, once a step has freed their slots.
    pub fn release(&mut self, now: i64, pool: &mut Pool) {
        let log = &mut self.feed.log;
        pool.work.retired.extend(self.chunks.extract_if(.., |chunk| {
            chunk.spawn_indices.start =
                log.first_alive(chunk.spawn_indices.start, now).min(chunk.spawn_indices.end);
            chunk.spawn_indices.is_empty()
        }));
        log.prune(now);
        self.feed.reach.expire(now);
    }

    /// Describes `spawn_indices`, which lie in `chunk`, to a shader that walks them in order.
    pub fn range(
        &self,
        world: World<'_>,
        pool: &Pool,
        chunk: &Chunk,
        spawn_indices: Range<u64>,
    ) -> DispatchRange {
        let (newest, count) =
            (spawn_indices.end - 1, (spawn_indices.end - spawn_indices.start) as u32);
        let conditions = world.timeline.at(self.stepped);
        let mut range = DispatchRange {
            gravity: conditions.gravity,
            count,
            items: count,
            newest_entry: chunk.entry(newest),
            base: chunk.base,
            counter: chunk.counter,
            entries: chunk.entries,
            first_index: pool.arenas[chunk.arena].kind.first_index(chunk),
            key: self.key,
            anchor: self.anchor,
            now: wide(self.now as u64),
            scene_now: wide(
                world.loop_period.map_or(self.now, |period| self.now.rem_euclid(period)) as u64,
            ),
            children_per_root: self.feed.ancestry.children_per_root as u32,
            newest_child_index: (newest % self.feed.ancestry.children_per_root) as u32,
            unstepped: (self.now - self.stepped) as u32,
            tint: world.tint,
            place: world.place.position,
            orientation: world.place.rotation.into(),
            scale: conditions.scale,
            reporter: if self.now >= world.reports_from { world.reporter } else { 0 },
            reported_age: (self.now - world.reports_from).clamp(0, u32::MAX.into()) as u32,
            ..DispatchRange::zeroed()
        };
        if !chunk.is_explicit {
            describe(self.feed.log.span(newest), newest, self.now, &mut range);
        }
        if pool.parent.is_some() {
            range.birth_scale = if pool.is_local { 1.0 } else { conditions.scale };
        }
        range
    }
}

/// Those of the bursts of `spawn_indices` at `now`, newest first.
fn ages(span: &Span, spawn_indices: Range<u64>, now: i64) -> Vec<Wide> {
    let Some(pattern) = span.schedule.pattern() else { return Vec::new() };
    let [oldest, newest] = [spawn_indices.start, spawn_indices.end - 1]
        .map(|own| pattern.id(span.to_own(own)) / pattern.count);
    (oldest..=newest).rev().map(|burst| wide((now - pattern.burst_instant(burst)) as u64)).collect()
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
        birth_scale: span.leg.scale,
        ..*range
    };
}
