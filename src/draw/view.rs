//! Drawing simulations into the host's render pass.

use super::choice::{Choice, LayerKind, Plan, Renderer};
use super::depth::CameraGroup;
use super::large::LargeLists;
use super::quads::{Amount, Quads};
use super::sorted::{Members, Painting, Sorted};
use super::splat::Splat;
use super::{Camera, HostDepth, Target};
use crate::error::Result;
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::{Features, Stage};
use crate::gpu::{self, Belt};
use crate::mode::Mode;
use crate::scene::{Blend, Order};
use crate::simulation::{BoundBatch, Piece, Simulation};

/// Draws simulations from one camera. Use a view for each camera of a frame.
pub struct View {
    device: wgpu::Device,
    target: Target,
    renderer: Renderer,
    /// Whether to compile what an emitter may need later. A tool would rather start sooner.
    pub(super) compiles_ahead: bool,
    depth: Option<HostDepth>,
    quads: Quads,
    splat: Splat,
    sorted: Sorted,
    lists: LargeLists,
    camera: CameraGroup,
    table: RunTable,
    belt: Belt,
    draws: Vec<Draw>,
    /// The layer that the next emitter may join.
    open_layer: Option<LayerKind>,
    /// Before the large sprites move from one count to the other.
    given: Drawn,
}

enum Draw {
    Quads(wgpu::RenderPipeline, BoundBatch, Amount),
    Layer(usize),
    Sorted(Painting),
}

/// An emitter of a simulation, by its index.
type Subject<'a> = (&'a Simulation, usize);

/// The quads and the splatter, as far as an emitter's [`Choice`] takes them.
type Pipelines = (Option<wgpu::RenderPipeline>, Option<wgpu::ComputePipeline>);

/// How many particles each renderer took. Those that it found dead or out of sight count too.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// Drawn as quads.
    pub quads: u64,
    /// Splatted.
    pub splat: u64,
}

impl View {
    /// A view for render passes with these attachments: a colour format, or a whole [`Target`].
    pub fn new(device: &wgpu::Device, target: impl Into<Target>) -> Result<Self> {
        let target = target.into();
        gpu::check_device(device)?;
        target.check(device.features())?;
        gpu::guarded(device, || {
            Ok(Self {
                device: device.clone(),
                target,
                renderer: Renderer::Auto,
                compiles_ahead: true,
                depth: None,
                quads: Quads::new(device, target)?,
                splat: Splat::new(target),
                sorted: Sorted::new(target),
                lists: LargeLists::new(device),
                camera: CameraGroup::new(device),
                table: RunTable::new(device),
                belt: Belt::new(device),
                draws: Vec::new(),
                open_layer: None,
                given: Drawn::default(),
            })
        })?
    }

    /// Sets the renderer from the next [`prepare`](Self::prepare) on.
    pub fn set_renderer(&mut self, renderer: Renderer) {
        self.renderer = renderer;
    }

    /// Sets the host's finished depth from the next [`prepare`](Self::prepare) on. It hides the
    /// particles of both renderers, and lets them fade where they meet the geometry.
    pub fn set_host_depth(&mut self, depth: Option<HostDepth>) {
        self.depth = depth;
    }

    /// Gets ready to draw `simulations` as they are now, the first at the back, and records the
    /// splat renderer's work. Call it after advancing them and before the render pass. The first
    /// call for a scene compiles its pipelines. After an error, the view draws nothing.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulations: &[&Simulation],
        camera: &Camera,
    ) -> Result<()> {
        self.start(camera.size());
        if camera.size().contains(&0) {
            return Ok(());
        }
        camera.check(&self.device.limits())?;
        simulations.iter().try_for_each(|simulation| simulation.check_runs_on(&self.device))?;
        let device = self.device.clone();
        let prepared = gpu::watched(&device, || {
            let planned = self.plan(simulations, camera);
            let flushed = self.table.flush(&mut self.belt, encoder);
            let recorded = planned.and(flushed).and_then(|()| self.record(encoder, camera));
            self.belt.finish(encoder);
            recorded
        });
        prepared.flatten().inspect_err(|_| self.draws.clear())
    }

    /// Forgets the last frame, and with it the pools that it had bound.
    fn start(&mut self, size: [u32; 2]) {
        self.draws.clear();
        (self.open_layer, self.given) = (None, Drawn::default());
        self.quads.start();
        self.splat.start(size);
        self.sorted.start();
    }

    /// Frees what it has drawn with, but for its pipelines.
    pub(super) fn rest(&mut self) -> Result<()> {
        self.start([0; 2]);
        self.shed(&[])
    }

    /// Frees the memory that only other scenes needed.
    fn shed(&mut self, plans: &[(Subject<'_>, Plan)]) -> Result<()> {
        let splatted = plans.iter().filter(|(_, plan)| matches!(plan.choice, Choice::Splat(_)));
        self.splat.shed(splatted.count());
        let sorted = plans.iter().filter_map(|&((simulation, index), _)| {
            let emitters = Members::at(simulation, index)?.emitters(simulation.scene());
            let particles = emitters.into_iter().map(|index| simulation.most_particles(index));
            particles.reduce(u64::saturating_add)
        });
        self.sorted.shed(&self.device, sorted)
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, camera: &Camera) -> Result<()> {
        let Self { device, belt, .. } = self;
        if let Some(depth) = &self.depth {
            let sign = self.target.depth_sign();
            self.camera.copy_depth(device, (belt, encoder), depth, camera.size(), sign)?;
        }
        let uniform = camera.uniform(self.target, self.depth.as_ref());
        belt.upload(encoder, &self.camera.uniform, 0, bytemuck::bytes_of(&uniform))?;
        self.lists.upload(belt, encoder)?;
        self.splat.record(encoder, belt, &self.table, &self.camera.group)?;
        self.sorted.record(encoder, belt, &self.table, &self.camera.group)?;
        self.lists.ask_for_count(device, encoder);
        Ok(())
    }

    fn plan(&mut self, simulations: &[&Simulation], camera: &Camera) -> Result<()> {
        // The splat renderer runs before the pass, and cannot see what the pass will hide.
        let is_blind = self.target.depth.is_some() && self.depth.is_none();
        let renderer = if is_blind { Renderer::Quads } else { self.renderer };
        let subjects = simulations.iter().flat_map(|&simulation| {
            simulation.scene().unmuted().map(move |index| (simulation, index))
        });
        let plans: Vec<(Subject<'_>, Plan)> = subjects
            .map(|subject| (subject, renderer.plan(subject, camera, self.target)))
            .collect();

        let split = plans.iter().filter(|(_, plan)| plan.choice.is_split());
        let (batches, places) = split
            .flat_map(|((simulation, index), _)| simulation.pieces(*index))
            .fold((0, 0), |sums, piece| (sums.0 + 1, sums.1 + u64::from(piece.chunk.high_water)));
        let pixels = camera.size().map(u64::from).into_iter().product();
        self.lists.start(&self.device, pixels, batches, places)?;
        self.shed(&plans)?;
        plans.into_iter().try_for_each(|((simulation, index), plan)| {
            match Members::at(simulation, index) {
                Some(members) => self.plan_sorted(simulation, members),
                None if simulation.scene().emitters[index].order == Order::Depth => Ok(()),
                None => {
                    self.plan_trails((simulation, index))?;
                    self.plan_emitter((simulation, index), plan)
                }
            }
        })
    }

    /// Adds the view's own constants to a shader's.
    fn own_features(&self) -> impl Fn(Features) -> Features + use<> {
        let (is_linear, is_occluded) = (self.target.is_linear(), self.depth.is_some());
        move |features| features.with("LINEAR", is_linear).with("OCCLUDED", is_occluded)
    }

    /// Emitters that are sorted together, in front of their trails.
    fn plan_sorted(&mut self, simulation: &Simulation, members: Members) -> Result<()> {
        for index in members.emitters(simulation.scene()) {
            self.plan_trails((simulation, index))?;
        }
        let own_features = self.own_features();
        let painting = self.sorted.plan((simulation, members), &mut self.table, own_features)?;
        if let Some(painting) = painting {
            (self.open_layer, self.given.quads) =
                (None, self.given.quads + u64::from(painting.cards));
            self.draws.push(Draw::Sorted(painting));
        }
        Ok(())
    }

    fn plan_trails(&mut self, (simulation, index): Subject<'_>) -> Result<()> {
        let (emitter, pool) = (&simulation.scene().emitters[index], &simulation.pools[index]);
        let Some((_, points)) = pool.trail else { return Ok(()) };
        self.open_layer.take_if(|kind| kind.blend != Blend::Add || emitter.blend != Blend::Add);
        let own_features = self.own_features();
        let mut pipeline = |is_recorded| {
            let features = own_features(simulation.features(index, is_recorded, Mode::Compute));
            self.quads.pipeline(&self.device, Stage::Trails, emitter, features)
        };
        pipeline(pool.sizing.kind.is_recorded)?;
        let pieces: Vec<Piece<'_>> = simulation.pieces(index).collect();
        for bound in simulation.bind(index, &pieces, &mut self.table, |_, _| (), |_| ()) {
            let amount = Amount::Quads(bound.listed.batch.places.saturating_mul(points));
            self.draws.push(Draw::Quads(pipeline(bound.is_recorded)?, bound, amount));
        }
        Ok(())
    }

    /// Compiles all that the emitter can need as the camera moves and instances come and go, and
    /// returns what it needs now.
    fn pipelines(
        &mut self,
        (simulation, index): Subject<'_>,
        plan: Plan,
        is_recorded: bool,
    ) -> Result<Pipelines> {
        let (mode, emitter) = (simulation.options.mode, &simulation.scene().emitters[index]);
        let features = self.own_features()(simulation.features(index, is_recorded, mode));
        let mut quads = |large_only: bool| {
            let features = features.clone().with("LARGE_ONLY", large_only);
            self.quads.pipeline(&self.device, Stage::Quads(mode), emitter, features)
        };
        let (is_splatted, ahead) = (matches!(plan.choice, Choice::Splat(_)), self.compiles_ahead);
        let all = (ahead || !is_splatted).then(|| quads(false)).transpose()?;
        let Some(kind) = plan.kind.filter(|_| ahead || is_splatted) else { return Ok((all, None)) };
        let large = (ahead || plan.choice.is_split()).then(|| quads(true)).transpose()?;
        let particles = simulation.most_particles(index);
        let splatter = self.splat.pipeline(&self.device, (mode, features), kind, particles)?;
        Ok(if is_splatted { (large, Some(splatter)) } else { (all, None) })
    }

    fn plan_emitter(&mut self, subject: Subject<'_>, plan: Plan) -> Result<()> {
        let ((simulation, index), choice) = (subject, plan.choice);
        let blend = simulation.scene().emitters[index].blend;
        let scenes_kind = simulation.pools[index].sizing.kind.is_recorded;
        let mut current = (scenes_kind, self.pipelines(subject, plan, scenes_kind)?);
        let particles: u64 = simulation.pieces(index).map(|piece| piece.count()).sum();
        match choice {
            Choice::Splat(splatting) if particles > 0 => {
                if self.open_layer.replace(splatting.kind) != Some(splatting.kind) {
                    let layer = self.splat.open_layer(&self.device, splatting.kind, &self.lists)?;
                    self.draws.push(Draw::Layer(layer));
                }
                self.given.splat += particles;
            }
            _ => self.given.quads += particles,
        }
        // Only added light can be moved past other light.
        self.open_layer.take_if(|kind| kind.blend != Blend::Add || blend != Blend::Add);

        for bound in self.bind(subject, choice) {
            if current.0 != bound.is_recorded {
                current = (bound.is_recorded, self.pipelines(subject, plan, bound.is_recorded)?);
            }
            let ((quads, splatter), batch) = (current.1.clone(), bound.listed.batch);
            if let Some(splatter) = splatter {
                self.splat.add(splatter, bound.clone());
            }
            let amount = match choice {
                Choice::Quads { one_triangle: true } => Amount::Triangles(batch.places),
                Choice::Quads { one_triangle: false } => Amount::Quads(batch.places),
                _ if choice.is_split() => Amount::Listed(batch.list_header),
                _ => continue,
            };
            self.draws.extend(quads.map(|quads| Draw::Quads(quads, bound, amount)));
        }
        Ok(())
    }

    /// Adds the emitter's particles to the table.
    fn bind(&mut self, (simulation, index): Subject<'_>, choice: Choice) -> Vec<BoundBatch> {
        let any_order = self.target.is_order_free(simulation.scene().emitters[index].blend);
        let is_splatted = matches!(choice, Choice::Splat(_));
        let mut pieces: Vec<Piece<'_>> = simulation.pieces(index).collect();
        if any_order || is_splatted && !choice.is_split() {
            pieces.sort_by_key(|piece| piece.chunk.arena);
        }
        let walks_slots = simulation.options.mode == Mode::Compute && (any_order || is_splatted);
        simulation.bind(
            index,
            &pieces,
            &mut self.table,
            |run, piece| run.places = if walks_slots { piece.chunk.high_water } else { run.count },
            |batch| match choice {
                Choice::Quads { one_triangle } => batch.one_triangle = one_triangle.into(),
                Choice::Splat(splatting) if splatting.has_large => {
                    batch.largest_splat = splatting.largest_side;
                    self.lists.assign(batch, any_order);
                }
                Choice::Splat(_) => batch.largest_splat = f32::MAX,
            },
        )
    }

    /// Records what was prepared. It sets pipelines, bind groups and the index buffer, and leaves
    /// the viewport as it is, which must have the camera's size.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        for draw in &self.draws {
            match draw {
                Draw::Layer(layer) => self.splat.resolve(pass, *layer),
                Draw::Quads(pipeline, bound, amount) => {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, &bound.arena, &[]);
                    pass.set_bind_group(1, self.table.group(), &[bound.listed.offset]);
                    pass.set_bind_group(2, &self.camera.group, &[]);
                    pass.set_bind_group(3, &self.lists.reader, &[]);
                    self.quads.draw(pass, *amount, &self.lists);
                }
                Draw::Sorted(painting) => {
                    pass.set_pipeline(&painting.pipeline);
                    pass.set_bind_group(0, &painting.group, &[]);
                    // It reads no batch, but a layout has no gaps.
                    pass.set_bind_group(1, self.table.group(), &[0]);
                    pass.set_bind_group(2, &self.camera.group, &[]);
                    self.quads.draw(pass, Amount::Quads(painting.cards), &self.lists);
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use glam::Vec3;

    use super::*;
    use crate::gpu::shaders::COMPILED;
    use crate::{Options, Scene, Spawn};

    #[test]
    fn instances_share_their_draws_and_compile_nothing() {
        let (device, queue) = gpu::test_device();
        let source =
            "[[emitter]]\nrate = 100\nlife = 1\nblend = 'add'\n[[emitter]]\ncount = 9\nlife = 9";
        let scene = Scene::parse(source).unwrap();
        let mut simulation =
            Simulation::empty(&device, &queue, &scene, Options::default()).unwrap();
        let mut view = View::new(&device, wgpu::TextureFormat::Rgba8Unorm).unwrap();
        let mut frame = |simulation: &mut Simulation| {
            let mut encoder = gpu::encoder(&device);
            simulation.advance(&mut encoder, Duration::from_millis(50)).unwrap();
            view.prepare(&mut encoder, &[simulation], &Camera::of_scene(&scene.camera, [64, 64]))
                .unwrap();
            queue.submit([encoder.finish()]);
            view.draws.len()
        };
        assert_eq!(frame(&mut simulation), 0);
        let compiled = COMPILED.get();
        for index in 0..1000 {
            let id = simulation.spawn(Spawn::at(Vec3::Z * index as f32 / 1000.0)).unwrap();
            simulation.instance(id).unwrap().move_to(Vec3::X).unwrap();
            // A layer of splats, the large sprites, and the second emitter's quads.
            assert!(index % 111 != 0 || (2..=3).contains(&frame(&mut simulation)));
        }
        assert_eq!(COMPILED.get(), compiled);
    }
}
