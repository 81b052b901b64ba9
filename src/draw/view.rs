//! Drawing simulations into the host's render pass.

use super::Camera;
use super::quads::Quads;
use crate::error::Result;
use crate::gpu::run_table::RunTable;
use crate::gpu::{self, bindings, layout};
use crate::simulation::{BoundRun, Simulation};

/// Draws simulations from one camera. Use a view for each camera of a frame.
pub struct View {
    device: wgpu::Device,
    quads: Quads,
    camera: wgpu::Buffer,
    camera_layout: wgpu::BindGroupLayout,
    camera_group: wgpu::BindGroup,
    runs: RunTable,
    belt: wgpu::util::StagingBelt,
    draws: Vec<(wgpu::RenderPipeline, BoundRun)>,
}

impl View {
    /// A view for render passes with one colour target of `format`. Colours blend as they are
    /// stored, so the classic look needs a format that is not sRGB.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let camera = gpu::buffer(device, "motes camera", size_of::<layout::Camera>() as u64, usage);
        let camera_layout =
            bindings::layout(device, &[(0, wgpu::ShaderStages::VERTEX, bindings::UNIFORM)]);
        Self {
            device: device.clone(),
            quads: Quads::new(device, format),
            camera_group: bindings::group(device, &camera_layout, bindings::buffers([&camera])),
            camera,
            camera_layout,
            runs: RunTable::new(device),
            belt: gpu::belt(device),
            draws: Vec::new(),
        }
    }

    /// Gets ready to draw `simulations` as they are now, the first at the back. Call it after
    /// advancing them and before the render pass. The first call for a scene compiles pipelines.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulations: &[&Simulation],
        camera: &Camera,
    ) -> Result<()> {
        self.draws.clear();
        let listed = simulations.iter().try_for_each(|simulation| self.list_draws(simulation));
        self.runs.flush(&mut self.belt, encoder);
        gpu::upload(
            &mut self.belt,
            encoder,
            &self.camera,
            0,
            bytemuck::bytes_of(&camera.uniform()),
        );
        self.belt.finish_and_recall_on_submit(encoder);
        listed
    }

    fn list_draws(&mut self, simulation: &Simulation) -> Result<()> {
        for (index, emitter) in simulation.scene().emitters.iter().enumerate() {
            let key = (simulation.options.mode, emitter.blend, simulation.features(index));
            let pipeline = self.quads.pipeline(&self.device, &self.camera_layout, key)?;
            let runs = simulation.bind_runs(index, 0..u64::MAX, &mut self.runs);
            self.draws.extend(runs.into_iter().map(|run| (pipeline.clone(), run)));
        }
        Ok(())
    }

    /// Records what was prepared. It sets pipelines, bind groups and the index buffer, and leaves
    /// the viewport as it is.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        for (pipeline, run) in &self.draws {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &run.chunk, &[]);
            pass.set_bind_group(1, self.runs.group(), &[run.offset]);
            pass.set_bind_group(2, &self.camera_group, &[]);
            self.quads.draw(pass, run.count());
        }
    }
}
