//! One emitter as it runs: its place in time, and the dispatches that bring it to another.
//!
//! Playing and seeking are one procedure. If nothing that is alive now will be at the target, the
//! pool is emptied and the clock jumps to the first birth that will; then it plays forward in
//! stretches of births and fused ticks. So a seek costs at most one life, and its bits are those
//! of playing.

use std::ops::Range;

use bytemuck::Zeroable;

use super::Options;
use super::chunk::Chunk;
use super::commands::{Command, Commands};
use super::pool::Pool;
use super::resources::{self, Resources};
use super::sizing::Sizing;
use crate::gpu::bindings;
use crate::gpu::layout::{Run, wide};
use crate::gpu::shaders::{Features, Shader, Stage, threads_for};
use crate::scene::Scene;
use crate::schedule::{Draws, Extent, Gravity, Schedule, Ticks};
use crate::time::NANOS_PER_SECOND;

const MOST_FUSED_TICKS: i64 = 64;
/// What loading and storing a slot costs, in ticks of arithmetic.
const SLOT_COST: u64 = 8;
/// What a dispatch costs however small it is, in slot-ticks.
const DISPATCH_COST: u64 = 1 << 20;

pub struct RunningEmitter {
    pub schedule: Schedule,
    pub pool: Pool,
    pub features: Features,
    pub extent: Extent,
    pipelines: Option<Pipelines>,
    /// The instant that this emitter shows: every birth up to it has been made.
    pub now: i64,
    /// The instant of the state in the slots, but for particles born since.
    stepped: i64,
    born: u64,
    /// Where the present journey to the target began.
    departure: i64,
    must_restart: bool,
}

struct Pipelines {
    births: wgpu::ComputePipeline,
    step: wgpu::ComputePipeline,
}

/// What all emitters of a simulation share.
pub struct World {
    pub ticks: Ticks,
    pub gravity: Gravity,
    /// The instant to reach.
    pub target: i64,
}

impl RunningEmitter {
    pub fn new(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        (scene, index): (&Scene, usize),
        schedule: Schedule,
        sizing: Sizing,
        options: Options,
    ) -> Self {
        let (emitter, draws) = (&scene.emitters[index], Draws::new(scene, index));
        let features = resources::features(emitter, &schedule, &draws, options);
        let pipeline = |stage| {
            Shader::new(device, stage, &features)
                .compute(device, &[&bindings::chunk_writer(device), &bindings::run(device)])
        };
        Self {
            pool: Pool::new(
                device,
                Resources::new(device, queue, emitter, &schedule, &draws),
                sizing,
            ),
            pipelines: sizing.has_state.then(|| Pipelines {
                births: pipeline(Stage::Births),
                step: pipeline(Stage::Step),
            }),
            extent: Extent::new(scene, emitter, &schedule),
            schedule,
            features,
            now: 0,
            stepped: 0,
            born: 0,
            departure: 0,
            must_restart: true,
        }
    }

    /// Prepares for a target in the past.
    pub fn rewind(&mut self) {
        self.must_restart = true;
        if let Schedule::Host(host) = &mut self.schedule {
            host.clear();
        }
    }

    pub fn has_arrived(&self, world: &World) -> bool {
        !self.must_restart
            && self.now == world.target
            && self.born == self.schedule.born_by(world.target)
            && world.gravity.next_change(self.stepped).is_none()
    }

    pub fn share_done(&self, world: &World) -> f32 {
        ((self.now - self.departure + 1) as f64 / (world.target - self.departure + 1) as f64) as f32
    }

    /// The most particles that can be alive, in either mode. The host's have no bound but the pool.
    pub fn most_particles(&self) -> u64 {
        if self.pool.sizing.chunks == 0 { self.pool.slots() } else { self.pool.sizing.most_alive }
    }

    /// Nothing before this instant bears on what is alive.
    pub fn horizon(&self) -> i64 {
        self.pool.active.front().map_or(self.stepped, |chunk| chunk.oldest_birth.min(self.stepped))
    }

    /// Plans work toward the target until it is there or has spent `budget` slot-ticks.
    pub fn plan(&mut self, world: &World, mut budget: u64, commands: &mut Commands) {
        let first_alive = self.schedule.first_alive(world.target);
        if self.must_restart || first_alive >= self.born {
            self.restart(first_alive, world.target, commands);
        }
        if self.pipelines.is_none() {
            (self.now, self.stepped) = (world.target, world.target);
            self.pool.release(&self.schedule, self.now, &mut commands.list);
            self.make_births(world, commands);
        }
        while budget > 0 && !self.has_arrived(world) {
            self.now = self.end_of_stretch(world, budget).unwrap_or_else(|| {
                // The dead of the frames since the last tick fill the pool. A step frees them.
                self.step(world, self.stepped, commands);
                self.end_of_stretch(world, budget).expect("a pool has the spare slots for one tick")
            });
            self.make_births(world, commands);
            let last_tick = world.ticks.instant(world.ticks.last_by(self.now));
            let until = world
                .gravity
                .next_change(self.stepped)
                .filter(|&change| change == self.now)
                .unwrap_or(last_tick);
            if until > self.stepped {
                budget = budget.saturating_sub(self.step(world, until, commands));
            }
        }
        if self.has_arrived(world) {
            self.departure = self.now;
        }
    }

    fn restart(&mut self, first_alive: u64, target: i64, commands: &mut Commands) {
        self.pool.retire(&mut commands.list, |_| true);
        let any_alive = first_alive < self.schedule.born_by(target);
        self.now = if any_alive { self.schedule.instant(first_alive) } else { target };
        (self.stepped, self.departure, self.must_restart) = (self.now, self.now, false);
        self.set_born(first_alive);
    }

    fn set_born(&mut self, born: u64) {
        self.born = born;
        if let Schedule::Host(host) = &mut self.schedule {
            host.deliver(born);
        }
    }

    /// How far one dispatch of births and one of ticks can go, if the pool has room for a tick.
    fn end_of_stretch(&self, world: &World, budget: u64) -> Option<i64> {
        let limit = world.gravity.next_change(self.stepped).unwrap_or(world.target);
        let oldest = self.pool.active.front().map_or(self.born, |chunk| chunk.serials.start);
        let grows = matches!(self.schedule, Schedule::Host(_));
        // A stretch must stay below 2³² nanoseconds.
        let most_ticks = MOST_FUSED_TICKS.min(3 * i64::from(world.ticks.rate));
        let halvings =
            std::iter::successors(Some(most_ticks), |ticks| (*ticks > 1).then_some(ticks / 2));
        halvings.into_iter().find_map(|ticks| {
            let end =
                limit.min(world.ticks.instant(world.ticks.last_by(self.stepped) + ticks + 1) - 1);
            let serials = self.schedule.born_by(end) - oldest;
            let affordable = ticks <= SLOT_COST as i64 || serials * ticks as u64 <= budget;
            (affordable && (grows || serials <= self.pool.sizing.serials)).then_some(end)
        })
    }

    fn make_births(&mut self, world: &World, commands: &mut Commands) {
        let end = self.schedule.born_by(self.now);
        while self.born < end {
            let admitted = self.pool.admit(&self.schedule, self.born..end, &mut commands.list);
            if let (Some(pipelines), Some(chunk)) = (&self.pipelines, self.pool.active.back()) {
                let run = self.run(world, chunk, admitted.clone());
                dispatch(&pipelines.births, chunk, run, run.count, commands);
            }
            self.set_born(admitted.end);
        }
    }

    /// Integrates up to `until`, frees what is dead by now, and returns the cost.
    fn step(&mut self, world: &World, until: i64, commands: &mut Commands) -> u64 {
        let Some(pipelines) = &self.pipelines else { return 0 };
        let ticks = world.ticks;
        let first_tick = ticks.last_by(self.stepped) + 1;
        let pieces = ticks.last_by(until) + 1 - first_tick;
        let mut cost = DISPATCH_COST;
        for chunk in &self.pool.active {
            let run = Run {
                first_tick: (ticks.instant(first_tick) - self.stepped) as u32,
                step_length: (until - self.stepped) as u32,
                tick_length: NANOS_PER_SECOND as u32 / ticks.rate,
                tick_remainder: NANOS_PER_SECOND as u32 % ticks.rate,
                tick_rate: ticks.rate,
                tick_rounding: ticks.rounding(first_tick),
                ..self.run(world, chunk, chunk.serials.clone())
            };
            dispatch(&pipelines.step, chunk, run, threads_for(run.places), commands);
            cost += u64::from(run.places) * (SLOT_COST + pieces as u64);
        }
        self.stepped = until;
        self.pool.release(&self.schedule, self.now, &mut commands.list);
        cost
    }

    /// Describes `serials`, which lie in `chunk`, to a shader.
    pub fn run(&self, world: &World, chunk: &Chunk, serials: Range<u64>) -> Run {
        let (newest, count) = (serials.end - 1, (serials.end - serials.start) as u32);
        let mut run = Run {
            gravity: world.gravity.at(self.stepped),
            count,
            newest_entry: chunk.entry(newest),
            now: wide(self.now as u64),
            entries: chunk.slots,
            places: if chunk.state.is_some() { chunk.high_water } else { count },
            unstepped: (self.now - self.stepped) as u32,
            ..Run::zeroed()
        };
        if let Some(pattern) = self.schedule.pattern() {
            let id = pattern.id(newest);
            let burst = id / pattern.count;
            run.newest_id = wide(id);
            run.newest_burst = wide(burst);
            run.newest_age = wide((self.now - pattern.burst_instant(burst)) as u64);
            run.newest_rounding = pattern.rounding(burst);
            run.newest_in_burst = (id % pattern.count) as u32;
            run.newest_in_kept = (newest % pattern.drops.kept) as u32;
        }
        run
    }
}

fn dispatch(
    pipeline: &wgpu::ComputePipeline,
    chunk: &Chunk,
    run: Run,
    threads: u32,
    commands: &mut Commands,
) {
    if let Some(state) = &chunk.state {
        let run = commands.runs.push(run, &[]);
        commands.list.push(Command::Dispatch {
            pipeline: pipeline.clone(),
            chunk: state.writer.clone(),
            run,
            threads,
        });
    }
}
