//! A scene running on the GPU.

mod arena;
mod chunk;
mod clock;
mod code;
mod features;
mod geometry;
mod instance;
mod kernels;
mod moves;
mod options;
mod parameters;
mod pool;
mod resources;
mod roster;
mod round;
mod sizing;
mod source;
mod sprites;
mod start;
mod state;
mod surroundings;
mod upload;
mod work;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

pub(crate) use arena::{Arena, MOST_CHUNKS};
pub(crate) use chunk::Chunk;
#[cfg(test)]
pub(crate) use code::code_of_everything;
pub use instance::{Instance, Spawn};
pub use options::{Integrator, Options};
pub(crate) use parameters::field as field_parameters;
pub(crate) use sizing::SPARE_TICKS;

use self::pool::{Memory, Pool};
use self::round::Recorder;
use self::source::{EmitterPool, Source, World};
pub(crate) use self::sprites::Appearance;
use self::state::InstanceState;
use self::surroundings::Surroundings;
use crate::bounds::check_vector;
use crate::error::Result;
use crate::gpu::{self, Context, wait};
use crate::mode::Mode;
use crate::scene::Scene;
use crate::time::Time;

/// The slot-ticks after which one call stops planning: milliseconds on any GPU, far from a
/// driver's watchdog. There is always one round, so that a frame is never split.
const WORK_PER_CALL: u64 = 1 << 27;
/// What a round costs however small it is, and what it costs the CPU for each source, in slot-ticks.
const ROUND_COST: u64 = 1 << 20;
const SOURCE_COST: u64 = 1 << 10;

/// A scene running on the GPU, in any number of instances.
///
/// Its state is a function of scene, seed, time and the host's calls alone: the frame rate changes
/// nothing, and seeking gives the bits that playing would. It starts at time zero, and holds no
/// particles until the first [`advance`](Self::advance) or [`seek`](Self::seek).
pub struct Simulation {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) context: Arc<Context>,
    pub(crate) options: Options,
    scene: Scene,
    /// One for each emitter.
    pub(crate) pools: Vec<Pool>,
    pub(crate) appearances: Vec<Appearance>,
    memory: Memory,
    /// In order of id.
    pub(crate) instances: Vec<InstanceState>,
    spawned: u64,
    restarts: u32,
    /// The births and drops of the instances that are gone.
    departed: Counts,
    time: i64,
    /// The gravity that a new instance takes.
    gravity: Vec3,
    pub(crate) gravity_was_set: bool,
    surroundings: Surroundings,
    has_advanced: bool,
    recorder: Recorder,
}

/// How far a call to advance or seek has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Whether the particles show the target time. If not, submit and call again.
    pub arrived: bool,
    /// The share of the way that is done, from 0 to 1.
    pub share: f32,
}

/// A simulation in numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Counts {
    /// The slots in use, as the GPU last reported them: a frame or two ago, and with those that
    /// have died since the last tick and the children that are yet to be born. Closed-form mode has
    /// no slots, and counts the particles that may be alive, which is exact if lives do not vary.
    pub alive: u64,
    /// The slots that are not in use.
    pub free: u64,
    /// The births so far, less the dropped ones.
    pub born: u64,
    /// The births that a `capacity` or a lack of memory has dropped so far.
    pub dropped: u64,
    /// The bytes of every per-particle buffer.
    pub bytes: u64,
}

impl Counts {
    fn add_births(&mut self, state: &InstanceState) {
        for source in &state.sources {
            self.born = self.born.saturating_add(source.feed.born());
            self.dropped = self.dropped.saturating_add(
                source.feed.dropped.saturating_mul(source.feed.ancestry.children_per_root),
            );
        }
    }
}

impl Simulation {
    /// The scene that this runs.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The time that the last call to advance or seek asked for.
    pub fn time(&self) -> Time {
        Time::from_nanos(self.time)
    }

    /// Moves the time on by `elapsed`, and records the births and ticks that this takes.
    ///
    /// If a pool cannot grow, the births that do not fit are dropped and counted, the error says
    /// why, and the simulation stays sound. Submit `encoder` either way.
    pub fn advance(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        elapsed: Duration,
    ) -> Result<Progress> {
        self.seek(encoder, self.time() + elapsed)
    }

    /// Sets the time, and records a bounded amount of the work to get there. However far `time`
    /// is, the whole way costs at most the ticks of one life.
    ///
    /// Going forward is one long [`advance`](Self::advance). Going back replays each instance as
    /// the scene is written, with the seed, transform, gravity and speed that it has now; rates,
    /// stops, fired bursts and added particles are forgotten. A paused instance stays as it is.
    pub fn seek(&mut self, encoder: &mut wgpu::CommandEncoder, time: Time) -> Result<Progress> {
        self.move_on_to(time.nanos());
        let Self { scene, pools, instances, departed, .. } = self;
        instances.retain_mut(|state| {
            state.follow(scene, pools, time.nanos());
            let is_over = (state.is_one_shot || state.is_draining) && state.is_finished(scene);
            if is_over {
                state.vacate(pools);
                departed.add_births(state);
            }
            !is_over
        });
        let device = self.device.clone();
        gpu::watched(&device, || {
            let moved = self.surroundings.upload(&mut self.recorder.belt, encoder);
            let planned = moved.and_then(|()| self.record_rounds(encoder));
            let arenas = self.pools.iter_mut().flat_map(|pool| &mut pool.arenas);
            arenas.for_each(|arena| arena.ask_for_counts(&device, encoder));
            self.recorder.belt.finish(encoder);
            planned
        })??;

        let mut progress = Progress { arrived: true, share: 1.0 };
        for state in &mut self.instances {
            if state.gravity.has_changed() {
                // Compute mode keeps past changes only for a `Drift`, and only while they are few.
                let keeps_past = self.options.mode == Mode::ClosedForm || state.gravity.is_brief();
                let horizon =
                    |source: &Source| if keeps_past { source.horizon() } else { source.stepped };
                state.gravity.forget_before(state.sources.iter().map(horizon).min().unwrap_or(0));
            }
            let world = state.world(&self.scene);
            for source in state.sources.iter().filter(|source| !source.has_arrived(world)) {
                let share = progress.share.min(source.share_done(world));
                progress = Progress { arrived: false, share };
            }
        }
        Ok(progress)
    }

    fn record_rounds(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let Self { scene, pools, memory, instances, recorder, .. } = self;
        let mut travelling = Vec::new();
        for (instance, state) in instances.iter_mut().enumerate() {
            let world = World::new(scene, &state.gravity, state.now);
            for (index, source) in state.sources.iter_mut().enumerate() {
                source.set_out(world, &mut pools[index]);
                if !source.has_arrived(world) {
                    travelling.push((instance, index));
                }
            }
        }
        // The chunks that were given up are free for the first round's births.
        recorder.record(encoder, pools)?;

        let extrapolated: Vec<_> = travelling
            .iter()
            .copied()
            .filter(|&(_, index)| pools[index].kernels.extrapolates())
            .collect();
        let (mut budget, mut outcome) = (WORK_PER_CALL, Ok(()));
        while budget > 0 && !travelling.is_empty() {
            let (share, mut cost) = (budget / travelling.len() as u64, ROUND_COST);
            travelling.retain(|&(instance, index)| {
                let state = &mut instances[instance];
                let world = World::new(scene, &state.gravity, state.now);
                let (emitter, pool) = (&scene.emitters[pools[index].first], &mut pools[index]);
                let source = &mut state.sources[index];
                match source.plan_interval(world, share, &mut EmitterPool { emitter, pool, memory })
                {
                    Ok(spent) => cost += spent + SOURCE_COST,
                    Err(error) => outcome = Err(error),
                }
                !source.has_arrived(world)
            });
            recorder.record(encoder, pools)?;
            budget = budget.saturating_sub(cost);
        }
        for (instance, index) in extrapolated {
            instances[instance].sources[index]
                .extrapolate(instances[instance].world(scene), &mut pools[index]);
        }
        recorder.record(encoder, pools).and(outcome)
    }

    /// Seeks all the way, submitting and waiting for the GPU: for tools, not for frames.
    /// `report` hears of each submission.
    pub fn seek_and_wait(&mut self, time: Time, report: impl FnMut(Progress)) -> Result<()> {
        wait::block_on(self.reach(time, report))
    }

    pub(crate) async fn reach(
        &mut self,
        time: Time,
        mut report: impl FnMut(Progress),
    ) -> Result<()> {
        loop {
            let mut encoder = gpu::encoder(&self.device);
            let progress = self.seek(&mut encoder, time);
            wait::submit(&self.device, &self.queue, encoder).await?;
            let progress = progress?;
            report(progress);
            if progress.arrived {
                return Ok(());
            }
        }
    }

    /// Sets the gravity of every instance, and of those to come. No particle jumps.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        check_vector("gravity", gravity)?;
        self.instances.iter_mut().for_each(|state| state.gravity.set(state.now, gravity));
        (self.gravity, self.gravity_was_set) = (gravity, true);
        Ok(())
    }

    /// The counts of all instances, without waiting for the GPU. Those that are gone count among
    /// the born and the dropped.
    pub fn counts(&self) -> Counts {
        let mut sum = Counts { bytes: self.memory.used, ..self.departed };
        for state in &self.instances {
            sum.alive += self.counts_of(state).alive;
            sum.add_births(state);
        }
        if self.options.mode == Mode::Compute {
            sum.free = self.pools.iter().map(Pool::slots).sum::<u64>() - sum.alive;
        }
        sum
    }

    fn counts_of(&self, state: &InstanceState) -> Counts {
        let mut counts = Counts::default();
        counts.add_births(state);
        for (source, pool) in state.sources.iter().zip(&self.pools) {
            for chunk in &source.chunks {
                let (arena, slots) = (&pool.arenas[chunk.arena], u64::from(chunk.slots));
                let used = u64::from(arena.used(chunk));
                counts.alive += used;
                counts.free += (slots - used) * u64::from(arena.kind.has_state);
                counts.bytes += slots * arena.kind.bytes_per_slot();
            }
        }
        counts
    }
}
