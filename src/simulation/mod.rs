//! A scene running on the GPU.

mod arena;
mod bearing;
mod blueprint;
mod bounding;
mod checkpoints;
mod chunk;
mod clock;
mod code;
mod crowd;
mod dispatch;
mod driving;
mod family;
mod features;
mod geometry;
mod grid;
mod instance;
mod journey;
mod kernels;
mod moves;
mod options;
mod parameters;
mod pool;
mod reports;
mod resources;
mod roster;
mod round;
mod sight;
mod sizing;
mod source;
mod sprites;
mod start;
mod state;
mod surroundings;
mod trim;
mod upload;
mod work;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

pub(crate) use arena::{Arena, Kind as ArenaKind};
pub(crate) use chunk::Chunk;
#[cfg(test)]
pub(crate) use code::code_of_everything;
pub use instance::{Instance, Spawn};
pub use options::{Integrator, Options};
pub(crate) use parameters::field as field_parameters;
pub use reports::ParticleEvent;
pub(crate) use sight::Sight;
pub(crate) use sizing::SPARE_TICKS;

use self::bearing::Bearing;
use self::checkpoints::Checkpoints;
use self::pool::{Memory, Pool};
use self::reports::Reports;
use self::round::Recorder;
use self::source::Source;
pub(crate) use self::sprites::Appearance;
pub(crate) use self::state::InstanceState;
use self::surroundings::Surroundings;
use self::trim::Patience;
use crate::bounds::check_vector;
use crate::error::Result;
use crate::gpu::{self, Context, wait};
use crate::mode::Mode;
use crate::scene::Scene;
use crate::time::Time;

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
    /// The same with every feature on that a parameter can turn on.
    featured: Option<Scene>,
    families: Vec<Vec<usize>>,
    /// One of each for each emitter.
    pub(crate) pools: Vec<Pool>,
    bearings: Vec<Bearing>,
    patience: Vec<Patience>,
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
    /// The host has changed some gravity or scale.
    pub(crate) forces_were_set: bool,
    surroundings: Surroundings,
    has_advanced: bool,
    recorder: Recorder,
    checkpoints: Checkpoints,
    /// If an emitter has a `report`.
    reports: Option<Reports>,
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
    /// The particles that were alive at the last tick or born since, as the GPU last reported them: a
    /// frame or two ago. One whose trail still drains counts too. Closed-form mode has
    /// no slots, and counts the particles that may be alive, which is exact if lives do not vary.
    pub alive: u64,
    /// The slots that are not in use.
    pub free: u64,
    /// The births so far, less the dropped ones. Of children, it is the most that there can have been.
    /// A looping scene counts from the first that may still have a slot at time 0.
    pub born: u64,
    /// The births that a `capacity` or a lack of memory has dropped so far.
    pub dropped: u64,
    /// The bytes of every per-particle buffer.
    pub bytes: u64,
    /// The [events](Simulation::events) that there was no room for.
    pub lost_events: u64,
}

impl Counts {
    fn add_births(&mut self, scene: &Scene, state: &InstanceState) {
        for source in scene.unmuted().map(|index| &state.sources[index]) {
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

    /// What its shaders are compiled for.
    pub(crate) fn featured(&self) -> &Scene {
        self.featured.as_ref().unwrap_or(&self.scene)
    }

    /// The time that the last call to advance or seek asked for.
    pub fn time(&self) -> Time {
        Time::from_nanos(self.time)
    }

    /// Moves the time on by `elapsed`, and records the births and ticks that this takes. Emitters with a
    /// `report` play all of it, so that no [event](Self::events) is missed.
    ///
    /// If a pool cannot grow, the births that do not fit are dropped and counted, the error says
    /// why, and the simulation stays sound. Submit `encoder` either way.
    pub fn advance(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        elapsed: Duration,
    ) -> Result<Progress> {
        self.go_to(encoder, self.time() + elapsed, true)
    }

    /// Sets the time, and records a bounded amount of the work to get there. However far `time`
    /// is, the whole way costs at most the ticks of one life. Particles that act on each other are replayed, from their
    /// first birth or from a [checkpoint](Options::checkpoint_memory).
    ///
    /// Going forward is one long [`advance`](Self::advance) that reports no events before `time`. Going
    /// back replays each instance as the scene is written, with the seed, transform, parameters, gravity and
    /// speed that it has now; rates, stops, fired bursts and added particles are forgotten. A paused
    /// instance stays as it is.
    pub fn seek(&mut self, encoder: &mut wgpu::CommandEncoder, time: Time) -> Result<Progress> {
        self.go_to(encoder, time, false)
    }

    fn go_to(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        time: Time,
        is_played: bool,
    ) -> Result<Progress> {
        let elapsed = (time.nanos() - self.time).abs();
        self.move_on_to(time.nanos());
        let Self { scene, pools, instances, departed, reports, .. } = self;
        instances.retain_mut(|state| {
            let before = state.now;
            state.follow(scene, pools, time.nanos());
            if !is_played && state.now != before {
                state.reports_from = state.now;
            }
            // Its last events come with its last step.
            let is_told = || {
                reports.is_none()
                    || state
                        .sources
                        .iter()
                        .all(|own| own.chunks.is_empty() && own.feed.log.made == own.feed.log.end)
            };
            let is_over =
                (state.is_one_shot || state.is_draining) && state.is_finished(scene) && is_told();
            if is_over {
                state.vacate(pools);
                departed.add_births(scene, state);
            }
            !is_over
        });
        let device = self.device.clone();
        gpu::watched(&device, || {
            let moved = self.surroundings.upload(&mut self.recorder.belt, encoder);
            let planned = moved.and_then(|()| self.record_rounds(encoder, is_played));
            let pools = (&mut self.pools[..], &mut self.patience[..], &mut self.memory);
            let trimmed =
                planned.and_then(|()| trim::trim(pools, &mut self.instances, encoder, elapsed));
            let arenas = self.pools.iter_mut().flat_map(|pool| &mut pool.arenas);
            arenas.for_each(|arena| arena.ask_for_counts(&device, encoder));
            self.recorder.belt.finish(encoder);
            trimmed
        })??;

        let mut progress = Progress { arrived: true, share: 1.0 };
        for state in &mut self.instances {
            if state.timeline.has_changed() {
                // Compute mode keeps past changes only for a `Drift`, and only while they are few.
                let keeps_past = self.options.mode == Mode::ClosedForm || state.timeline.is_brief();
                let horizon =
                    |source: &Source| if keeps_past { source.horizon() } else { source.stepped };
                state.timeline.forget_before(state.sources.iter().map(horizon).min().unwrap_or(0));
            }
            let world = state.world(&self.scene);
            for source in state.sources.iter().filter(|source| !source.has_arrived(world)) {
                let share = progress.share.min(source.share_done(world));
                progress = Progress { arrived: false, share };
            }
        }
        Ok(progress)
    }

    /// Takes the events that have come back from the GPU since the last call, without waiting: those that the
    /// emitters' `report` asks for. Closed-form mode has none.
    ///
    /// Each comes once, after the tick that it falls in has ended and that advance has run, which is a frame or two
    /// later. They are in order of time, emitter, instance and id; among instances whose ticks fall differently, time
    /// counts by the end of the tick. The frame rate changes neither them nor their order.
    ///
    /// An advance has [room](Options::event_capacity) for so many, and a million may wait to be taken.
    /// Any more are counted in [`Counts::lost_events`].
    ///
    /// ```no_run
    /// # fn game(sparks: &mut motes::Simulation) {
    /// for event in sparks.events() {
    ///     println!("a spark has landed at {}", event.position);
    /// }
    /// # }
    /// ```
    pub fn events(&mut self) -> impl ExactSizeIterator<Item = ParticleEvent> + use<> {
        let take = |reports: &mut Reports| {
            reports.collect();
            std::mem::take(&mut reports.ready)
        };
        self.reports.as_mut().map(take).unwrap_or_default().into_iter()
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
        self.instances
            .iter_mut()
            .for_each(|state| state.change(false, |conditions| conditions.gravity = gravity));
        (self.gravity, self.forces_were_set) = (gravity, true);
        Ok(())
    }

    /// The counts of all instances, without waiting for the GPU. Those that are gone count among
    /// the born and the dropped.
    pub fn counts(&self) -> Counts {
        let mut sum = Counts {
            bytes: self.memory.used,
            lost_events: self.reports.as_ref().map_or(0, |own| own.lost),
            ..self.departed
        };
        for state in &self.instances {
            sum.alive += self.counts_of(state).alive;
            sum.add_births(&self.scene, state);
        }
        if self.options.mode == Mode::Compute {
            sum.free = self.pools.iter().map(Pool::slots).sum::<u64>() - sum.alive;
        }
        sum
    }

    /// The slots of the emitter at `index`: `alive`, `free` and `bytes`.
    #[doc(hidden)]
    pub fn counts_of_emitter(&self, index: usize) -> Counts {
        let mut counts = Counts::default();
        self.instances.iter().for_each(|state| self.add_slots(&mut counts, state, index));
        counts
    }

    fn counts_of(&self, state: &InstanceState) -> Counts {
        let mut counts = Counts::default();
        counts.add_births(&self.scene, state);
        (0..self.pools.len()).for_each(|index| self.add_slots(&mut counts, state, index));
        counts
    }

    fn add_slots(&self, counts: &mut Counts, state: &InstanceState, index: usize) {
        for chunk in &state.sources[index].chunks {
            let (arena, slots) = (&self.pools[index].arenas[chunk.arena], u64::from(chunk.slots));
            let used =
                if self.scene.emitters[index].mute { 0 } else { u64::from(arena.used(chunk)) };
            counts.alive += used;
            counts.free += (slots - used) * u64::from(arena.kind.has_state);
            counts.bytes += slots * arena.kind.bytes_per_slot();
        }
    }
}
