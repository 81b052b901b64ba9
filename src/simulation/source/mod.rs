//! One emitter of one instance as it runs: its chunks, and the steps that are planned on them.

mod births;
mod range;

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::Vec3;

use super::chunk::Chunk;
use super::pool::Pool;
use super::work::Job;
use crate::layout::{DispatchRange, Interval};
use crate::scene::Scene;
use crate::schedule::{Edition, Feed, Ticks, Timeline, Transform};
use crate::time::seconds;

/// What loading and storing a slot costs, in ticks of arithmetic.
const SLOT_COST: u64 = 8;
/// How far births may get from their anchor before it follows them.
const ANCHOR_SLACK: f32 = 32.0;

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
}
