//! Drawing simulations into the host's render pass.

use super::Camera;
use super::choice::{Choice, LayerKind, Renderer};
use super::large::LargeLists;
use super::quads::{Amount, Quads};
use super::splat::Splat;
use crate::error::Result;
use crate::gpu::run_table::RunTable;
use crate::gpu::{self, bindings, layout};
use crate::scene::Blend;
use crate::simulation::{BoundRun, Simulation};

/// Draws simulations from one camera. Use a view for each camera of a frame.
pub struct View {
    device: wgpu::Device,
    renderer: Renderer,
    quads: Quads,
    splat: Splat,
    lists: LargeLists,
    camera: wgpu::Buffer,
    camera_group: wgpu::BindGroup,
    runs: RunTable,
    belt: wgpu::util::StagingBelt,
    draws: Vec<Draw>,
    /// The layer that the next emitter may join.
    open_layer: Option<LayerKind>,
    /// Before the large sprites move from one count to the other.
    given: Drawn,
}

enum Draw {
    Quads(wgpu::RenderPipeline, BoundRun, Amount),
    Layer(usize),
}

/// How many particles each renderer took. Those that it found dead or out of sight count too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// Drawn as quads.
    pub quads: u64,
    /// Splatted.
    pub splat: u64,
}

impl View {
    /// A view for render passes with one colour target of `format`. Colours blend as they are
    /// stored, so the classic look needs a format that is not sRGB.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let camera = gpu::uniform::<layout::Camera>(device, "motes camera");
        Self {
            device: device.clone(),
            renderer: Renderer::Auto,
            quads: Quads::new(device, format),
            splat: Splat::new(format),
            lists: LargeLists::new(device),
            camera_group: bindings::group(
                device,
                &bindings::camera(device),
                bindings::buffers([&camera]),
            ),
            camera,
            runs: RunTable::new(device),
            belt: gpu::belt(device),
            draws: Vec::new(),
            open_layer: None,
            given: Drawn::default(),
        }
    }

    /// Sets the renderer from the next [`prepare`](Self::prepare) on.
    pub fn set_renderer(&mut self, renderer: Renderer) {
        self.renderer = renderer;
    }

    /// Gets ready to draw `simulations` as they are now, the first at the back, and records the
    /// splat renderer's work. Call it after advancing them and before the render pass. The first
    /// call for a scene compiles pipelines.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulations: &[&Simulation],
        camera: &Camera,
    ) -> Result<()> {
        let planned = self.plan(if camera.size().contains(&0) { &[] } else { simulations }, camera);
        self.runs.flush(&mut self.belt, encoder);
        gpu::upload(
            &mut self.belt,
            encoder,
            &self.camera,
            0,
            bytemuck::bytes_of(&camera.uniform()),
        );
        self.lists.upload(&mut self.belt, encoder);
        self.splat.record(encoder, &mut self.belt, &self.runs, &self.camera_group);
        self.lists.ask_for_count(&self.device, encoder);
        self.belt.finish_and_recall_on_submit(encoder);
        planned
    }

    fn plan(&mut self, simulations: &[&Simulation], camera: &Camera) -> Result<()> {
        let renderer = self.renderer;
        let mut emitters = simulations.iter().flat_map(|&simulation| {
            (0..simulation.emitters.len())
                .map(move |index| (simulation, index, renderer.choose(simulation, index, camera)))
        });
        let split = emitters.clone().filter(|(.., choice)| choice.is_split());
        let chunks =
            split.flat_map(|(simulation, index, _)| &simulation.emitters[index].pool.active);
        let (runs, places) = chunks
            .fold((0, 0), |(runs, places), chunk| (runs + 1, places + u64::from(chunk.high_water)));
        self.lists.start(
            &self.device,
            camera.size().map(u64::from).into_iter().product(),
            runs,
            places,
        );
        self.splat.start(camera.size());
        self.draws.clear();
        (self.open_layer, self.given) = (None, Drawn::default());
        emitters.try_for_each(|(simulation, index, choice)| {
            self.plan_emitter(simulation, index, choice)
        })
    }

    fn plan_emitter(
        &mut self,
        simulation: &Simulation,
        index: usize,
        choice: Choice,
    ) -> Result<()> {
        let blend = simulation.scene().emitters[index].blend;
        let any_order = self.quads.is_order_free(blend);
        let runs = simulation.bind_runs(index, 0..u64::MAX, &mut self.runs, |run| {
            if let Choice::Splat(splatting) = choice {
                run.largest_splat = splatting.largest_side;
            }
            if choice.is_split() {
                self.lists.assign(run, any_order);
            }
        });
        let particles: u64 = runs.iter().map(|run| u64::from(run.count())).sum();
        match choice {
            Choice::Splat(splatting) if particles > 0 => {
                if self.open_layer.replace(splatting.kind) != Some(splatting.kind) {
                    self.draws.push(Draw::Layer(self.splat.open_layer(
                        &self.device,
                        splatting.kind,
                        &self.lists,
                    )?));
                }
                self.splat.add((simulation, index), splatting, runs.clone())?;
                self.given.splat += particles;
            }
            _ => self.given.quads += particles,
        }
        // Only added light can be moved past other light.
        self.open_layer.take_if(|kind| kind.blend != Blend::Add || blend != Blend::Add);

        let one_triangle = match choice {
            Choice::Quads { one_triangle } => one_triangle,
            _ if choice.is_split() => false,
            _ => return Ok(()),
        };
        let features = simulation
            .features(index)
            .with("LARGE_ONLY", choice.is_split())
            .with("ONE_TRIANGLE", one_triangle);
        let pipeline =
            self.quads.pipeline(&self.device, simulation.options.mode, blend, features)?;
        self.draws.extend(runs.into_iter().map(|run| {
            let amount = match if any_order { run.places } else { run.count() } {
                _ if choice.is_split() => Amount::Listed(run.list_header),
                sprites if one_triangle => Amount::Triangles(sprites),
                sprites => Amount::Quads(sprites),
            };
            Draw::Quads(pipeline.clone(), run, amount)
        }));
        Ok(())
    }

    /// Records what was prepared. It sets pipelines, bind groups and the index buffer, and leaves
    /// the viewport as it is, which must have the camera's size.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        for draw in &self.draws {
            match draw {
                Draw::Layer(layer) => self.splat.resolve(pass, *layer),
                Draw::Quads(pipeline, run, amount) => {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, &run.chunk, &[]);
                    pass.set_bind_group(1, self.runs.group(), &[run.offset]);
                    pass.set_bind_group(2, &self.camera_group, &[]);
                    self.quads.draw(pass, *amount, &self.lists);
                }
            }
        }
    }

    /// Which renderer took how much, without waiting for the GPU. Where an emitter is split by
    /// size, the split is that of a frame or two ago.
    pub fn drawn(&self) -> Drawn {
        let large = self.lists.count().min(self.given.splat);
        Drawn { quads: self.given.quads + large, splat: self.given.splat - large }
    }
}
