//! The live distance between the two routes, measured on the GPU.

use crate::error::Result;
use crate::gpu::bindings::{Layout, WRITE};
use crate::gpu::range_table::RangeTable;
use crate::gpu::readback_ring::ReadbackRing;
use crate::gpu::shader::{self, Recipe, Stage};
use crate::gpu::{self, Belt, Context, Pipeline};
use crate::mode::Mode;
use crate::particles::{ChunkRange, Output, PARTICLES, Particles, Walk};
use crate::simulation::Simulation;

const LAYOUT: Layout = Layout::compute(&[WRITE]);

/// Those of the emitters that have two routes to compare.
fn measured(simulation: &Simulation) -> impl Iterator<Item = Particles<'_>> {
    let is_simulated = simulation.options.mode == Mode::Compute;
    simulation.emitters().filter(move |particles| is_simulated && particles.has_closed_form())
}

fn pipeline(simulation: &Simulation, particles: Particles<'_>, has_spawn_data: bool) -> Pipeline {
    let flags = particles.flags_by(Mode::ClosedForm, has_spawn_data);
    let layouts = [PARTICLES[0], PARTICLES[1], LAYOUT];
    simulation.context.pipeline(Recipe::compute(Stage::Drift, flags, &layouts))
}

/// Measures how far any simulated particle is from its closed-form position, without waiting.
pub struct Drift {
    largest: wgpu::Buffer,
    group: wgpu::BindGroup,
    table: RangeTable,
    belt: Belt,
    results: ReadbackRing,
}

impl Drift {
    /// A meter with no reading yet.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        gpu::check_device(device)?;
        gpu::guarded(device, || {
            let largest = gpu::storage(device, "motes drift", 8);
            Self {
                group: LAYOUT.bind(device, &[(&largest).into()]),
                largest,
                table: RangeTable::new(&Context::of(device)),
                belt: Belt::new(device),
                results: ReadbackRing::default(),
            }
        })
    }

    pub(crate) fn pipelines(simulation: &Simulation, have_spawn_data: bool) -> Vec<Pipeline> {
        let own =
            |own: Particles<'_>| pipeline(simulation, own, have_spawn_data || own.has_spawn_data());
        measured(simulation).map(own).collect()
    }

    /// Records a measurement of `simulation` as it is now. In closed-form mode it reads zero, and so
    /// do emitters without a closed form.
    /// Particles whose instance has moved or changed its rate or gravity within their life may be left out,
    /// because compute mode does not keep that history.
    pub fn measure(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
    ) -> Result<()> {
        let device = &simulation.device;
        let mut dispatches = Vec::new();
        for particles in measured(simulation) {
            let is_known = |chunk_range: &ChunkRange<'_>| particles.has_whole_history(chunk_range);
            let chunk_ranges: Vec<_> = particles.chunk_ranges().filter(is_known).collect();
            for bound in
                particles.bind(&chunk_ranges, Walk::ByBirth, &mut self.table, |_| Output::default())
            {
                dispatches.push((pipeline(simulation, particles, bound.has_spawn_data), bound));
            }
        }
        gpu::watched(device, || {
            let flushed = self.table.flush(&mut self.belt, encoder);
            self.belt.finish(encoder);
            flushed?;
            encoder.clear_buffer(&self.largest, 0, None);
            let mut pass = gpu::compute_pass(encoder, "motes drift");
            pass.set_bind_group(2, &self.group, &[]);
            for (pipeline, bound) in dispatches {
                pass.set_pipeline(pipeline.compute()?);
                bound.bind(&mut pass, &self.table);
                shader::dispatch(&mut pass, bound.listed.items);
            }
            drop(pass);
            self.results.post(device, encoder, &self.largest, 2);
            Ok(())
        })?
    }

    /// The newest reading that has come back, in world units.
    pub fn largest(&self) -> Option<f32> {
        self.results.read(|words| words.first().copied().map(f32::from_bits))
    }

    /// From the same reading, the largest share that a particle's error takes of what f32 rounding
    /// can add up to for that particle. Above 1, [`verify`](crate::verify) would fail.
    pub fn share_of_bound(&self) -> Option<f32> {
        self.results.read(|words| words.get(1).copied().map(f32::from_bits))
    }
}
