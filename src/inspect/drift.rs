//! The live distance between the two routes, measured on the GPU.

use std::collections::HashMap;

use crate::error::Result;
use crate::gpu::mailbox::Mailbox;
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::{self, Features, Shader, Stage};
use crate::gpu::{self, bindings};
use crate::simulation::{Mode, Simulation};

/// Measures how far any simulated particle is from its closed-form position, without waiting.
pub struct Drift {
    pipelines: HashMap<Features, wgpu::ComputePipeline>,
    layout: wgpu::BindGroupLayout,
    largest: wgpu::Buffer,
    group: wgpu::BindGroup,
    runs: RunTable,
    belt: wgpu::util::StagingBelt,
    results: Mailbox,
}

impl Drift {
    /// A meter with no reading yet.
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = bindings::compute(device, &[bindings::WRITE]);
        let largest = gpu::storage(device, "motes drift", 4);
        Self {
            pipelines: HashMap::new(),
            group: bindings::group(device, &layout, bindings::buffers([&largest])),
            layout,
            largest,
            runs: RunTable::new(device),
            belt: gpu::belt(device),
            results: Mailbox::default(),
        }
    }

    /// Records a measurement of `simulation` as it is now. In closed-form mode it reads zero.
    pub fn measure(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
    ) -> Result<()> {
        let device = &simulation.device;
        let mut dispatches = Vec::new();
        for emitter in
            (0..simulation.emitters.len()).filter(|_| simulation.options.mode == Mode::Compute)
        {
            let pipeline = gpu::cached(
                device,
                &mut self.pipelines,
                simulation.features(emitter),
                |features| {
                    let groups =
                        [&bindings::chunk_reader(device), &bindings::run(device), &self.layout];
                    Shader::new(device, Stage::Drift, features).compute(device, &groups)
                },
            )?;
            dispatches.push((
                pipeline,
                simulation.bind_runs(emitter, 0..u64::MAX, &mut self.runs, |_| ()),
            ));
        }
        self.runs.flush(&mut self.belt, encoder);
        self.belt.finish_and_recall_on_submit(encoder);
        encoder.clear_buffer(&self.largest, 0, None);
        let mut pass = gpu::compute_pass(encoder, "motes drift");
        pass.set_bind_group(2, &self.group, &[]);
        for (pipeline, runs) in dispatches {
            pass.set_pipeline(&pipeline);
            for run in runs {
                run.bind(&mut pass, &self.runs);
                shaders::dispatch(&mut pass, run.count());
            }
        }
        drop(pass);
        self.results.post(device, encoder, std::iter::once(&self.largest), 1);
        Ok(())
    }

    /// The newest reading that has come back, in world units.
    pub fn largest(&self) -> Option<f32> {
        self.results.read(|words| words.first().copied().map(f32::from_bits))
    }
}
