//! Reading particles back, a bounded batch at a time.

use std::ops::{ControlFlow, Range};

use glam::{Vec3, Vec4};

use crate::error::Result;
use crate::gpu::layout::Particle;
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::{self, Shader, Stage, WORKGROUP_SIZE};
use crate::gpu::{self, bindings};
use crate::schedule::Schedule;
use crate::simulation::{Simulation, largest_binding};

const MOST_IN_A_BATCH: u64 = 1 << 18;

/// A live particle at one instant.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The index of its emitter in the scene.
    pub emitter: u32,
    /// Counts the emitter's births from 0, dropped ones included.
    pub id: u64,
    /// Seconds since its birth.
    pub age: f32,
    /// Seconds from its birth to its death.
    pub life: f32,
    /// Where it is.
    pub position: Vec3,
    /// How it moves.
    pub velocity: Vec3,
    /// Its size after the curve, before the division by clip-space w.
    pub size: f32,
    /// Its colour; alpha includes the fade.
    pub color: Vec4,
}

/// Reads one emitter's particles through the function that the renderers use.
pub(crate) struct Sampler {
    emitter: usize,
    batch: u64,
    pipeline: wgpu::ComputePipeline,
    output: wgpu::Buffer,
    output_group: wgpu::BindGroup,
    staging: wgpu::Buffer,
    runs: RunTable,
    belt: wgpu::util::StagingBelt,
}

impl Sampler {
    pub fn new(simulation: &Simulation, emitter: usize) -> Result<Self> {
        let device = &simulation.device;
        let limits = device.limits();
        let batch = (largest_binding(&limits) / size_of::<Particle>() as u64)
            .min(u64::from(limits.max_compute_workgroups_per_dimension) * u64::from(WORKGROUP_SIZE))
            .min(simulation.emitters[emitter].pool.slots().clamp(1, MOST_IN_A_BATCH));
        gpu::guarded(device, || {
            let output =
                gpu::storage(device, "motes samples", batch * size_of::<Particle>() as u64);
            let layout = bindings::compute(device, &[bindings::WRITE]);
            let shader = Shader::new(
                device,
                Stage::Sample(simulation.options.mode),
                &simulation.features(emitter),
            );
            Self {
                emitter,
                batch,
                pipeline: shader.compute(
                    device,
                    &[&bindings::chunk_reader(device), &bindings::run(device), &layout],
                ),
                output_group: bindings::group(device, &layout, bindings::buffers([&output])),
                staging: gpu::staging(device, output.size()),
                output,
                runs: RunTable::new(device),
                belt: gpu::belt(device),
            }
        })
    }

    /// Cuts `serials` into ranges that [`Self::read`] takes.
    pub fn batches(&self, serials: Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
        let (batch, end) = (self.batch, serials.end);
        serials.step_by(batch as usize).map(move |start| start..end.min(start + batch))
    }

    /// Each of `serials`, if it is alive.
    pub fn read(
        &mut self,
        simulation: &Simulation,
        serials: Range<u64>,
    ) -> Result<Vec<Option<Sample>>> {
        let Simulation { device, queue, .. } = simulation;
        let mut samples = vec![None; (serials.end - serials.start) as usize];
        for run in simulation.bind_runs(self.emitter, serials.clone(), &mut self.runs, |_| ()) {
            let mut encoder = gpu::encoder(device);
            // The first turn uploads all the runs.
            self.runs.flush(&mut self.belt, &mut encoder);
            self.belt.finish_and_recall_on_submit(&encoder);
            let mut pass = gpu::compute_pass(&mut encoder, "motes sample");
            pass.set_pipeline(&self.pipeline);
            run.bind(&mut pass, &self.runs);
            pass.set_bind_group(2, &self.output_group, &[]);
            shaders::dispatch(&mut pass, run.count());
            drop(pass);
            let bytes = u64::from(run.count()) * size_of::<Particle>() as u64;
            encoder.copy_buffer_to_buffer(&self.output, 0, &self.staging, 0, bytes);
            gpu::submit_and_read(device, queue, encoder, &self.staging, |bytes| {
                let particles = run.serials.zip(bytemuck::cast_slice::<u8, Particle>(bytes));
                for (serial, particle) in particles.filter(|(_, particle)| particle.alive == 1) {
                    samples[(serial - serials.start) as usize] =
                        Some(sample(self.emitter, particle));
                }
            })?;
        }
        Ok(samples)
    }
}

fn sample(emitter: usize, particle: &Particle) -> Sample {
    let Particle { position, size, velocity, color, id: [low, high], age, life, .. } = *particle;
    let id = u64::from(high) << 32 | u64::from(low);
    Sample { emitter: emitter as u32, id, age, life, position, velocity, size, color: color.into() }
}

impl Simulation {
    /// Shows `visit` the live particles in batches, sorted by emitter and id, until it breaks.
    ///
    /// It submits and waits for the GPU, so all earlier encoders must have been submitted. The
    /// memory that it takes does not grow with the number of particles.
    pub fn read_particles(
        &self,
        mut visit: impl FnMut(&[Sample]) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut batch = Vec::new();
        for (index, emitter) in self.emitters.iter().enumerate() {
            let mut sampler = Sampler::new(self, index)?;
            // A points file's ids are its rows, which need not be in order of birth.
            let needs_sorting = matches!(emitter.schedule, Schedule::List(_));
            let ranges: Vec<_> = emitter
                .pool
                .active
                .iter()
                .flat_map(|chunk| sampler.batches(chunk.serials.clone()))
                .collect();
            for (position, serials) in ranges.iter().enumerate() {
                batch.extend(sampler.read(self, serials.clone())?.into_iter().flatten());
                if needs_sorting && position + 1 < ranges.len() {
                    continue;
                }
                batch.sort_by_key(|sample| sample.id);
                if visit(&batch).is_break() {
                    return Ok(());
                }
                batch.clear();
            }
        }
        Ok(())
    }

    /// All that [`read_particles`](Self::read_particles) shows, in one list.
    pub fn particles(&self) -> Result<Vec<Sample>> {
        let mut all = Vec::new();
        self.read_particles(|batch| {
            all.extend_from_slice(batch);
            ControlFlow::Continue(())
        })?;
        Ok(all)
    }
}
