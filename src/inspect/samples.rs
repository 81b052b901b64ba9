//! Reading particles back, a bounded batch at a time, with the GPU waited on.

use std::ops::{ControlFlow, Range};

use super::Snapshot;
use super::sample::{Pose, Sample};
use super::snapshot::{cut, most_in_a_part};
use crate::error::Result;
use crate::gpu::shader::Stage;
use crate::gpu::{self, wait};
use crate::particles::ChunkRange;
use crate::simulation::Simulation;

const MOST_IN_A_BATCH: u64 = 1 << 18;

/// Reads particles through the function that the renderers use.
pub(crate) struct Sampler {
    /// The most that one read takes.
    pub batch: u64,
    snapshot: Snapshot,
    staging: Option<wgpu::Buffer>,
}

impl Sampler {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        let batch = most_in_a_part(device).min(MOST_IN_A_BATCH);
        Ok(Self { batch, snapshot: Snapshot::new(device)?, staging: None })
    }

    /// Each spawn index of an emitter's `chunk_ranges`, if it is alive.
    async fn read(
        &mut self,
        simulation: &Simulation,
        stage: Stage,
        emitter: usize,
        chunk_ranges: Vec<ChunkRange<'_>>,
    ) -> Result<Vec<Option<Sample>>> {
        let Simulation { device, queue, .. } = simulation;
        let mut encoder = gpu::encoder(device);
        self.snapshot.capture_parts(&mut encoder, simulation, stage, &[(emitter, chunk_ranges)])?;
        let part = &self.snapshot.parts()[0];
        let staging =
            match self.staging.take().filter(|staging| staging.size() == part.buffer.size()) {
                Some(staging) => staging,
                None => gpu::guarded(device, || gpu::staging(device, part.buffer.size()))?,
            };
        let staging = self.staging.insert(staging);
        encoder.copy_buffer_to_buffer(&part.buffer, 0, staging, 0, part.contents.bytes());
        let decode = |bytes: &[u8]| part.contents.decode(bytes).collect();
        wait::submit_and_read(device, queue, encoder, staging, decode).await
    }

    fn read_living(
        &mut self,
        simulation: &Simulation,
        stage: Stage,
        emitter: usize,
        chunk_ranges: Vec<ChunkRange<'_>>,
    ) -> Result<Vec<Sample>> {
        let all = wait::block_on(self.read(simulation, stage, emitter, chunk_ranges))?;
        Ok(all.into_iter().flatten().collect())
    }

    /// Shows `visit` an emitter's live particles in paint order, a batch at a time.
    pub async fn read_all(
        &mut self,
        simulation: &Simulation,
        emitter: usize,
        mut visit: impl FnMut(Vec<Sample>),
    ) -> Result<()> {
        for chunk_ranges in cut(simulation.particles_of(emitter).chunk_ranges(), self.batch) {
            visit(
                self.read(simulation, Stage::Sample, emitter, chunk_ranges)
                    .await?
                    .into_iter()
                    .flatten()
                    .collect(),
            );
        }
        Ok(())
    }

    /// Each of `spawn_indices`, if it is alive, in a simulation of one instance.
    pub async fn read_spawned(
        &mut self,
        simulation: &Simulation,
        emitter: usize,
        spawn_indices: Range<u64>,
    ) -> Result<Vec<Option<Sample>>> {
        let mut samples = vec![None; (spawn_indices.end - spawn_indices.start) as usize];
        for mut chunk_range in simulation.particles_of(emitter).chunk_ranges() {
            chunk_range.spawn_indices = chunk_range.spawn_indices.start.max(spawn_indices.start)
                ..chunk_range.spawn_indices.end.min(spawn_indices.end);
            if !chunk_range.spawn_indices.is_empty() {
                let first = (chunk_range.spawn_indices.start - spawn_indices.start) as usize;
                let read = self.read(simulation, Stage::Sample, emitter, vec![chunk_range]).await?;
                samples[first..][..read.len()].copy_from_slice(&read);
            }
        }
        Ok(samples)
    }
}

impl Simulation {
    /// Shows `visit` the live particles in batches, sorted by emitter, instance and id, until it
    /// breaks.
    ///
    /// It submits and waits for the GPU, so all earlier encoders must have been submitted; a
    /// [`Snapshot`] does neither. The memory that it takes does not grow with the number of
    /// particles, except that the rows of a points file come in one batch.
    pub fn read_particles(&self, visit: impl FnMut(&[Sample]) -> ControlFlow<()>) -> Result<()> {
        let read = |sampler: &mut Sampler, emitter, chunk_ranges| {
            sampler.read_living(self, Stage::Sample, emitter, chunk_ranges)
        };
        self.read_sorted(read, |sample| sample, visit)
    }

    /// Like [`read_particles`](Self::read_particles), with how each is turned and scaled.
    pub fn read_posed_particles(
        &self,
        visit: impl FnMut(&[(Sample, Pose)]) -> ControlFlow<()>,
    ) -> Result<()> {
        let read = |sampler: &mut Sampler, emitter, chunk_ranges: Vec<_>| {
            let poses =
                sampler.read_living(self, Stage::SamplePoses, emitter, chunk_ranges.clone())?;
            let samples = sampler.read_living(self, Stage::Sample, emitter, chunk_ranges)?;
            Ok(samples.into_iter().zip(poses.iter().map(Pose::of)).collect())
        };
        self.read_sorted(read, |(sample, _)| sample, visit)
    }

    fn read_sorted<'a, T>(
        &'a self,
        read: impl Fn(&mut Sampler, usize, Vec<ChunkRange<'a>>) -> Result<Vec<T>>,
        sample_of: fn(&T) -> &Sample,
        mut visit: impl FnMut(&[T]) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut sampler = Sampler::new(&self.device)?;
        // They compile side by side.
        Snapshot::pipelines(self, false);
        let mut batch = Vec::new();
        for (emitter, pool) in self.pools.iter().enumerate() {
            let mut groups = cut(self.particles_of(emitter).chunk_ranges(), sampler.batch)
                .into_iter()
                .peekable();
            while let Some(chunk_ranges) = groups.next() {
                batch.extend(read(&mut sampler, emitter, chunk_ranges)?);
                // A points file's ids are its rows, which need not be in order of birth.
                if pool.schedule.pattern().is_none() && groups.peek().is_some() {
                    continue;
                }
                batch.sort_by_key(|own| (sample_of(own).instance, sample_of(own).id));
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
