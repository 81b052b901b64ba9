//! A scene running on the GPU.

mod chunk;
mod commands;
mod emitter;
mod options;
mod pool;
mod resources;
mod runs;
mod sizing;

use std::time::Duration;

use glam::Vec3;

pub(crate) use chunk::Chunk;
pub use options::{Integrator, Mode, Options};
pub(crate) use runs::BoundRun;
pub(crate) use sizing::{SPARE_TICKS, largest_binding};

use self::commands::Commands;
use self::emitter::{RunningEmitter, World};
use self::sizing::Sizing;
use crate::error::{InputError, Result};
use crate::gpu::{self, mailbox::Mailbox};
use crate::scene::{Scene, check_vector};
use crate::schedule::{Gravity, Particle, Schedule, Ticks};
use crate::time::Time;

/// The slot-ticks after which one call stops planning: milliseconds on any GPU, far from a
/// driver's watchdog. Each emitter still takes one stretch, so that a frame is never split.
const WORK_PER_CALL: u64 = 1 << 27;

/// A scene running on the GPU.
///
/// Its state is a function of scene, seed and time alone: the frame rate changes nothing, and
/// seeking gives the bits that playing would. It starts at time zero, and holds no particles until
/// the first [`advance`](Self::advance) or [`seek`](Self::seek).
pub struct Simulation {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) options: Options,
    pub(crate) emitters: Vec<RunningEmitter>,
    scene: Scene,
    world: World,
    pub(crate) gravity_was_set: bool,
    commands: Commands,
    used_slots: Mailbox,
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The slots in use, as the GPU last reported them: a frame or two ago, and with those that
    /// have died since the last tick. Closed-form mode has no slots, and counts the particles that
    /// may be alive, which is exact if lives do not vary.
    pub alive: u64,
    /// The slots on the free lists.
    pub free: u64,
    /// The births so far, less the dropped ones.
    pub born: u64,
    /// The births that a `capacity` has dropped so far.
    pub dropped: u64,
    /// The bytes of every per-particle buffer.
    pub bytes: u64,
}

impl Simulation {
    /// Allocates the scene's pools and compiles its pipelines.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, scene: &Scene) -> Result<Self> {
        Self::with_options(device, queue, scene, Options::default())
    }

    /// Like [`new`](Self::new), in another mode or with other options.
    pub fn with_options(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        options: Options,
    ) -> Result<Self> {
        let sized = size_pools(device, scene, options)?;
        options.check_memory(sized.iter().map(|(sizing, _)| sizing.bytes()).sum())?;

        let start = |(index, (sizing, schedule))| {
            RunningEmitter::new((device, queue), (scene, index), schedule, sizing, options)
        };
        gpu::guarded(device, || Self {
            device: device.clone(),
            queue: queue.clone(),
            options,
            emitters: sized.into_iter().enumerate().map(start).collect(),
            scene: scene.clone(),
            world: World {
                ticks: Ticks { rate: scene.tick_rate },
                gravity: Gravity::new(scene.gravity),
                target: 0,
            },
            gravity_was_set: false,
            commands: Commands::new(device),
            used_slots: Mailbox::default(),
        })
    }

    /// The bytes of GPU memory that the particles of `scene` would take. Nothing is allocated.
    pub fn bytes_needed(device: &wgpu::Device, scene: &Scene, options: Options) -> Result<u64> {
        Ok(size_pools(device, scene, options)?.iter().map(|(sizing, _)| sizing.bytes()).sum())
    }

    /// The scene that this runs.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The time that the last call to advance or seek asked for.
    pub fn time(&self) -> Time {
        Time::from_nanos(self.world.target)
    }

    /// Moves the time on by `elapsed`, and records the births and ticks that this takes.
    pub fn advance(&mut self, encoder: &mut wgpu::CommandEncoder, elapsed: Duration) -> Progress {
        self.seek(encoder, self.time() + elapsed)
    }

    /// Sets the time, and records a bounded amount of the work to get there. However far `time`
    /// is, the whole way costs at most the ticks of one life.
    ///
    /// Going back replays the scene as it is written, under the gravity that was set last, and
    /// without the particles that were added.
    pub fn seek(&mut self, encoder: &mut wgpu::CommandEncoder, time: Time) -> Progress {
        if time < self.time() {
            self.world.gravity.forget_before(i64::MAX);
            self.emitters.iter_mut().for_each(RunningEmitter::rewind);
        }
        self.world.target = time.nanos();
        let budget = WORK_PER_CALL / self.emitters.len() as u64;
        for emitter in &mut self.emitters {
            emitter.plan(&self.world, budget, &mut self.commands);
        }
        self.commands.record(encoder);
        if self.options.mode == Mode::Compute {
            let chunks = self.emitters.iter().flat_map(|emitter| &emitter.pool.active);
            let free_lists = chunks.filter_map(|chunk| Some(&chunk.state.as_ref()?.free_list));
            self.used_slots.post(&self.device, encoder, free_lists, 1);
        }
        self.world
            .gravity
            .forget_before(self.emitters.iter().map(RunningEmitter::horizon).min().unwrap_or(0));

        let emitters = self.emitters.iter();
        Progress {
            arrived: emitters.clone().all(|emitter| emitter.has_arrived(&self.world)),
            share: emitters.map(|emitter| emitter.share_done(&self.world)).fold(1.0, f32::min),
        }
    }

    /// Seeks all the way, submitting and waiting for the GPU: for tools, not for frames.
    /// `report` hears of each submission.
    pub fn seek_and_wait(&mut self, time: Time, mut report: impl FnMut(Progress)) -> Result<()> {
        loop {
            let mut encoder = gpu::encoder(&self.device);
            let progress = self.seek(&mut encoder, time);
            gpu::submit_and_wait(&self.device, &self.queue, encoder)?;
            report(progress);
            if progress.arrived {
                return Ok(());
            }
        }
    }

    /// Sets the gravity from the present [`time`](Self::time) on. No particle jumps.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<()> {
        check_vector("gravity", gravity)?;
        self.world.gravity.set(self.world.target, gravity);
        self.gravity_was_set = true;
        Ok(())
    }

    /// Adds a particle, born at the present [`time`](Self::time), to the emitter of that name,
    /// which must have no births of its own. It shows after the next advance, of any length.
    pub fn add_particle(&mut self, emitter: &str, particle: Particle) -> Result<()> {
        self.add_particles(emitter, &[particle])
    }

    /// Adds many particles as [`add_particle`](Self::add_particle) does, or none if it fails.
    /// The pool grows as needed; beyond the emitter's `capacity`, births are dropped and counted.
    pub fn add_particles(&mut self, emitter: &str, particles: &[Particle]) -> Result<()> {
        let bytes = self.bytes();
        let index = self.scene.emitters.iter().position(|candidate| candidate.name == emitter);
        let Some(RunningEmitter { schedule: Schedule::Host(host), pool, .. }) =
            index.map(|index| &mut self.emitters[index])
        else {
            return Err(InputError::new(
                format!("no emitter called \"{emitter}\" takes particles from the host"),
                "name an emitter that has no `count`, `rate` or `points`",
            )
            .into());
        };
        let slots = pool.shortfall(host.most_waiting_with(particles.len() as u64));
        if slots > 0 {
            self.options.check_memory(bytes + slots * pool.sizing.bytes_per_slot())?;
            let chunks = gpu::guarded(&self.device, || pool.allocate(&self.device, slots))?;
            pool.adopt(chunks);
        }
        Ok(host.add(particles, self.world.target)?)
    }

    /// The counts, without waiting for the GPU.
    pub fn counts(&self) -> Counts {
        let sum = |count: fn(&RunningEmitter) -> u64| self.emitters.iter().map(count).sum();
        let (alive, slots) = match self.options.mode {
            Mode::Compute => (
                self.used_slots.read(|words| words.iter().copied().map(u64::from).sum()),
                sum(|emitter| emitter.pool.slots()),
            ),
            Mode::ClosedForm => (
                sum(|emitter| {
                    emitter.pool.active.iter().map(|chunk| u64::from(chunk.count())).sum()
                }),
                0,
            ),
        };
        Counts {
            alive,
            free: u64::saturating_sub(slots, alive),
            born: sum(|emitter| emitter.schedule.born_by(emitter.now)),
            dropped: sum(|emitter| emitter.schedule.dropped_by(emitter.now)),
            bytes: self.bytes(),
        }
    }

    fn bytes(&self) -> u64 {
        self.emitters
            .iter()
            .map(|emitter| emitter.pool.slots() * emitter.pool.sizing.bytes_per_slot())
            .sum()
    }
}

/// Checks that `device` can run `scene`, and gives each emitter's schedule with its pool's size.
fn size_pools(
    device: &wgpu::Device,
    scene: &Scene,
    options: Options,
) -> Result<Vec<(Sizing, Schedule)>> {
    scene.validate()?;
    let limits = device.limits();
    sizing::check_limits(&limits)?;
    scene
        .emitters
        .iter()
        .try_for_each(|emitter| resources::check_sprite(&emitter.sprite, &limits))?;
    let ticks = Ticks { rate: scene.tick_rate };
    let schedules = (0..scene.emitters.len()).map(|index| Schedule::new(scene, index));
    Ok(schedules
        .map(|schedule| (Sizing::new(&schedule, ticks, options.mode, &limits), schedule))
        .collect())
}
