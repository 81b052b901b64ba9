//! Timing a scene on a device, beside yardsticks that show what the device can do.

mod stopwatch;
mod yardstick;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use stopwatch::Stopwatch;

use self::yardstick::Yardstick;
use crate::draw::{Canvas, Renderer};
use crate::error::Result;
use crate::gpu;
use crate::scene::Scene;
use crate::schedule::Ticks;
use crate::simulation::{Mode, Options, Simulation};
use crate::time::Time;

/// A piece of work that a [`Bench`] times.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Workload {
    /// One tick with its births and deaths, and no drawing.
    Step,
    /// One tick, and drawing.
    Frame,
    /// Drawing the closed form, a tick later each time.
    ClosedFormFrame,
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
    /// By the GPU's own timestamps, if the device has them.
    pub gpu: Option<Duration>,
}

/// A scene at its fullest, ready to be timed.
pub struct Bench {
    compute: Simulation,
    closed_form: Simulation,
    canvas: Canvas,
    yardstick: Yardstick,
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
        let start = |mode| Simulation::with_options(device, queue, scene, options.mode(mode));
        let (mut compute, closed_form) = (start(Mode::Compute)?, start(Mode::ClosedForm)?);
        let peak = scene.peak();
        options
            .check_memory(compute.counts().bytes + Yardstick::BYTES_PER_PARTICLE * peak.alive)?;
        let canvas = Canvas::new(device, size)?;
        compute.seek_and_wait(peak.time, |_| ())?;
        let mut alive = 0;
        compute.read_particles(|batch| {
            alive += batch.len() as u64;
            ControlFlow::Continue(())
        })?;
        let mut patterns = compute.emitters.iter().map(|emitter| emitter.schedule.pattern());
        Ok(Self {
            is_endless: patterns
                .all(|pattern| pattern.is_some_and(|pattern| pattern.bursts == u64::MAX)),
            yardstick: gpu::guarded(device, || Yardstick::new(device, alive))?,
            stopwatch: Stopwatch::new(device, queue),
            compute,
            closed_form,
            canvas,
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
            &mut self.closed_form
        } else {
            &mut self.compute
        };
        if simulation.time() < self.start || !self.is_endless {
            simulation.seek_and_wait(self.start, |_| ())?;
        }
        let ticks = Ticks { rate: simulation.scene().tick_rate };

        let started = Instant::now();
        for repeat in 0..repeats {
            let mut encoder = gpu::encoder(&device);
            if repeat == 0 {
                self.stopwatch.mark(&mut encoder);
            }
            match workload {
                Workload::Touch => self.yardstick.touch(&mut encoder),
                Workload::Copy => self.yardstick.copy(&mut encoder),
                Workload::Step | Workload::Frame | Workload::ClosedFormFrame => {
                    let next_tick = ticks.instant(ticks.last_by(simulation.time().nanos()) + 1);
                    simulation.seek(&mut encoder, Time::from_nanos(next_tick));
                    if workload != Workload::Step {
                        self.canvas.draw(&mut encoder, simulation)?;
                    }
                }
            }
            if repeat + 1 < repeats {
                queue.submit([encoder.finish()]);
            } else {
                self.stopwatch.finish(&mut encoder);
                gpu::submit_and_wait(&device, &queue, encoder)?;
            }
        }
        Ok(Timing { wall: started.elapsed(), gpu: self.stopwatch.laps().first().copied() })
    }
}
