//! The live distance between the two routes, measured on the GPU.

use std::collections::HashMap;

use crate::error::Result;
use crate::gpu::mailbox::Mailbox;
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::{self, Features, Shader, Stage};
use crate::gpu::{self, Belt, bindings};
use crate::mode::Mode;
use crate::simulation::{Piece, Simulation};

/// Measures how far any simulated particle is from its closed-form position, without waiting.
pub struct Drift {
    pipelines: HashMap<Features, wgpu::ComputePipeline>,
    layout: wgpu::BindGroupLayout,
    largest: wgpu::Buffer,
    group: wgpu::BindGroup,
    table: RunTable,
    belt: Belt,
    results: Mailbox,
}

impl Drift {
    /// A meter with no reading yet.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        gpu::check_device(device)?;
        gpu::guarded(device, || {
            let layout = bindings::compute(device, &[bindings::WRITE]);
            let largest = gpu::storage(device, "motes drift", 8);
            Self {
                pipelines: HashMap::new(),
                group: bindings::group(device, &layout, bindings::buffers([&largest])),
                layout,
                largest,
                table: RunTable::new(device),
                belt: Belt::new(device),
                results: Mailbox::default(),
            }
        })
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
        for emitter in (0..simulation.pools.len()).filter(|&emitter| {
            simulation.options.mode == Mode::Compute
                && simulation.scene().lack_of_closed_form(emitter).is_none()
        }) {
            let has_closed_form = |piece: &Piece<'_>| {
                let state = &simulation.instances[piece.instance];
                let source = &state.sources[emitter];
                source.horizon() >= state.gravity.known_from
                    && (piece.chunk.is_recorded || source.feed.has_closed_form)
            };
            let pieces: Vec<_> = simulation.pieces(emitter).filter(has_closed_form).collect();
            for bound in simulation.bind(emitter, &pieces, &mut self.table, |_, _| (), |_| ()) {
                let features = simulation.features(emitter, bound.is_recorded, Mode::ClosedForm);
                let pipeline = gpu::cached(device, &mut self.pipelines, features, |features| {
                    let groups =
                        [&bindings::arena_reader(device), &bindings::batch(device), &self.layout];
                    Shader::new(device, Stage::Drift, features).compute(device, &groups)
                })?;
                dispatches.push((pipeline, bound));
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
                pass.set_pipeline(&pipeline);
                bound.bind(&mut pass, &self.table);
                shaders::dispatch(&mut pass, bound.listed.batch.places);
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
