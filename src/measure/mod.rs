//! Timing a scene on a device, beside baselines that show what the device can do.
//!
//! It serves the `motes` binary and the benchmarks, and is no part of the promised interface.

mod baseline;
mod stopwatch;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use stopwatch::Stopwatch;

use self::baseline::Baseline;
use crate::draw::{Canvas, Renderer};
use crate::error::{Error, InputError, Result};
use crate::gpu::{self, wait};
use crate::mode::Mode;
use crate::scene::Scene;
use crate::schedule::Ticks;
use crate::simulation::{Options, Simulation, Spawn};
use crate::time::Time;

/// While it lasts, a device is treated as one of another kind, so that tests can run the settings
/// for hardware on a software driver. Make it before anything else of Motes' on that device.
#[derive(Clone)]
pub struct Tuned {
    context: std::sync::Arc<gpu::Context>,
}

impl Tuned {
    /// Treats `device` as one of `device_type`.
    pub fn new(device: &wgpu::Device, device_type: wgpu::DeviceType) -> Self {
        Self { context: gpu::Context::tuned_as(device, || device_type) }
    }

    /// Ends the threads that compile for a device which is never dropped. A process that ends while
    /// one of them is inside the driver may crash.
    pub fn stop_compiling(&self) {
        self.context.pipelines.stop_threads();
    }

    /// How many pipelines the device has compiled, once all that were asked for are done.
    pub fn compiled(&self) -> u32 {
        self.context.pipelines.compiled()
    }
}

/// A piece of work that a [`Bench`] times.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Workload {
    /// One tick with its births and deaths, and no drawing.
    Step,
    /// One tick, and drawing.
    Frame,
    /// Drawing the closed form, a tick later each time. A scene may have none.
    ClosedFormFrame,
    /// What a view does before its render pass: splatting, or projecting and sorting.
    Prepare,
    /// Drawing, with no tick.
    Draw,
    /// A bare kernel that reads and rewrites 32 bytes for each live particle.
    Touch,
    /// A buffer copy of as many bytes.
    Copy,
}

/// How long some repeats of a [`Workload`] took together.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Timing {
    /// From the first call until the GPU had finished.
    pub wall: Duration,
    /// The part of that in which the CPU recorded the work.
    pub cpu: Duration,
    /// By the GPU's own timestamps, if the device has them.
    pub gpu: Option<Duration>,
}

/// A scene at its fullest, ready to be timed.
pub struct Bench {
    compute: Simulation,
    closed_form: Result<Simulation, InputError>,
    canvas: Canvas,
    size: [u32; 2],
    baseline: Baseline,
    stopwatch: Stopwatch,
    start: Time,
    /// Whether the scene stays as full after its peak, so that it need not be rewound.
    is_endless: bool,
    alive: u64,
}

impl Bench {
    /// Brings `scene` to its peak in both modes, to be drawn at `size` pixels.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        options: Options,
        size: [u32; 2],
    ) -> Result<Self> {
        Self::with_instances(device, queue, scene, options, size, 1)
    }

    /// Like [`new`](Self::new), with so many `instances` of the scene, all at the origin.
    pub fn with_instances(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        options: Options,
        size: [u32; 2],
        instances: u32,
    ) -> Result<Self> {
        let (peak, options) = (scene.peak(), options.few_instances(instances == 1));
        let pools = Simulation::bytes_needed(device, scene, options.mode(Mode::Compute))?;
        let each = pools + Baseline::BYTES_PER_PARTICLE * peak.alive;
        options.check_memory(each.saturating_mul(instances.into()))?;
        let start = |mode| -> Result<Simulation> {
            let mut simulation = Simulation::empty(device, queue, scene, options.mode(mode))?;
            (0..instances).try_for_each(|_| simulation.spawn(Spawn::default()).map(drop))?;
            Ok(simulation)
        };
        let mut compute = start(Mode::Compute)?;
        let closed_form = match start(Mode::ClosedForm) {
            Err(Error::Input(refusal)) => Err(refusal),
            started => Ok(started?),
        };
        let canvas = Canvas::new(device, size)?;
        compute.seek_and_wait(peak.time, |_| ())?;
        let mut alive = 0;
        compute.read_particles(|batch| {
            alive += batch.len() as u64;
            ControlFlow::Continue(())
        })?;
        let is_endless = scene.unmuted().all(|index| {
            compute.pools[index].schedule.pattern().is_some_and(|own| own.bursts == u64::MAX)
        });
        Ok(Self {
            is_endless,
            baseline: gpu::guarded(device, || Baseline::new(&compute.context, alive))??,
            stopwatch: Stopwatch::new(device, queue),
            compute,
            closed_form,
            canvas,
            size,
            start: peak.time,
            alive,
        })
    }

    /// The particles alive at the peak.
    pub fn alive(&self) -> u64 {
        self.alive
    }

    /// Sets the renderer of the frames.
    pub fn set_renderer(&mut self, renderer: Renderer) {
        self.canvas.view().set_renderer(renderer);
    }

    /// Starts every timing at `time`, not at the peak.
    pub fn start_at(&mut self, time: Time) {
        (self.start, self.is_endless) = (time, false);
    }

    /// The simulation in compute mode, which may be played on to time an older pool.
    pub fn simulation(&mut self) -> &mut Simulation {
        &mut self.compute
    }

    /// Submits `workload` `repeats` times in a row, each on its own, and waits for the GPU once.
    pub fn time(&mut self, workload: Workload, repeats: u32) -> Result<Timing> {
        let (device, queue) = (self.compute.device.clone(), self.compute.queue.clone());
        let simulation = if workload == Workload::ClosedFormFrame {
            self.closed_form.as_mut().map_err(|refusal| refusal.clone())?
        } else {
            &mut self.compute
        };
        if simulation.time() < self.start || !self.is_endless {
            simulation.seek_and_wait(self.start, |_| ())?;
        }
        let ticks = Ticks { rate: simulation.scene().tick_rate };

        let (started, mut cpu) = (Instant::now(), Duration::ZERO);
        for repeat in 0..repeats {
            let recording = Instant::now();
            let mut encoder = gpu::encoder(&device);
            if repeat == 0 {
                self.stopwatch.mark(&mut encoder);
            }
            match workload {
                Workload::Touch => self.baseline.touch(&mut encoder),
                Workload::Copy => self.baseline.copy(&mut encoder),
                Workload::Draw => self.canvas.draw(&mut encoder, simulation)?,
                Workload::Prepare => {
                    self.canvas.view().prepare(&mut encoder, simulation, self.size)?
                }
                Workload::Step | Workload::Frame | Workload::ClosedFormFrame => {
                    let next_tick = ticks.instant(ticks.last_by(simulation.time().nanos()) + 1);
                    while !simulation.seek(&mut encoder, Time::from_nanos(next_tick))?.arrived {}
                    if workload != Workload::Step {
                        self.canvas.draw(&mut encoder, simulation)?;
                    }
                }
            }
            cpu += recording.elapsed();
            if repeat + 1 < repeats {
                queue.submit([encoder.finish()]);
            } else {
                self.stopwatch.finish(&mut encoder);
                wait::block_on(wait::submit(&device, &queue, encoder))?;
            }
        }
        Ok(Timing { wall: started.elapsed(), cpu, gpu: self.stopwatch.laps().first().copied() })
    }
}
