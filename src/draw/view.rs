//! Drawing simulations into the host's render pass.

use std::ops::Range;
use std::sync::Arc;

use super::call::{self, Draw};
use super::choice::{Renderer, Setting};
use super::depth::{self};
use super::frame::{Commands, Frame};
use super::full_screen::begin_pass;
use super::group::{self, Group, Subject};
use super::plan::{self, Planner, Unit};
use super::recipes::Recipes;
use super::stores::{Scratch, Stores};
use super::workspace::Workspace;
use super::{Camera, HostDepth, Target};
use crate::error::Result;
use crate::gpu::range_table::RangeTable;
use crate::gpu::readback_ring::ReadbackRing;
use crate::gpu::{self, Belt, Context, Pipeline};
use crate::simulation::Simulation;

/// Draws simulations from one camera. Use a view for each camera of a frame.
pub struct View {
    context: Arc<Context>,
    target: Target,
    renderer: Renderer,
    /// Whether to ask for what an emitter may need later. A tool would rather finish sooner.
    pub(super) compiles_ahead: bool,
    depth: Option<HostDepth>,
    stores: Stores,
    table: RangeTable,
    belt: Belt,
    indices: wgpu::Buffer,
    draws: Vec<Draw>,
    parts: Vec<Range<usize>>,
    /// Before the large billboards move from one count to the other.
    given: Drawn,
    /// How many those are, if the frame can have any.
    large: Option<ReadbackRing>,
}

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
        let context = Context::of(device);
        gpu::guarded(device, || {
            Ok(Self {
                target,
                renderer: Renderer::Auto,
                compiles_ahead: true,
                depth: None,
                stores: Stores::new(&context),
                table: RangeTable::new(&context),
                belt: Belt::new(device),
                indices: call::indices(device)?,
                draws: Vec::new(),
                parts: Vec::new(),
                given: Drawn::default(),
                large: None,
                context,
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

    /// Gets ready to draw `simulations` as they are now, the first at the back, and records all the
    /// work that comes before the render pass. Call it after advancing them. It waits for the
    /// pipelines that it draws with, which a [`Warmup`](crate::Warmup) compiles in advance. After an
    /// error, the view draws nothing.
    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulations: &[&Simulation],
        camera: &Camera,
    ) -> Result<()> {
        self.forget_frame();
        if camera.size().contains(&0) {
            return Ok(());
        }
        camera.check(&self.context.limits)?;
        simulations.iter().try_for_each(|simulation| simulation.check_runs_on(&self.context))?;
        let context = Arc::clone(&self.context);
        let prepared = gpu::watched(&context.device, || {
            let planned = self.plan(&context, simulations, camera);
            let ranges = self.table.flush(&mut self.belt, encoder);
            let flushed = ranges.and(self.stores.uniforms.flush(&mut self.belt, encoder));
            let recorded = flushed.and(planned).and_then(|commands| self.record(encoder, commands));
            self.belt.finish(encoder);
            recorded
        });
        self.stores.groups.sweep();
        prepared.flatten().inspect_err(|_| self.forget_frame())
    }

    /// And with it the pools that it had bound.
    fn forget_frame(&mut self) {
        self.draws.clear();
        self.parts.clear();
        self.given = Drawn::default();
    }

    /// Frees what it has drawn with.
    pub(super) fn rest(&mut self) -> Result<()> {
        self.forget_frame();
        let device = &self.context.device;
        self.stores = gpu::guarded(device, || Stores::new(&self.context))?;
        Ok(())
    }

    pub(super) fn setting(&self) -> Setting {
        let Self { renderer, target, .. } = *self;
        Setting { renderer, target, tuning: self.context.tuning, is_occluded: self.depth.is_some() }
    }

    /// Asks for all that drawing `simulation` can need; see [`pipelines`].
    pub(crate) fn pipelines(
        &self,
        simulation: &Simulation,
        have_spawn_data: bool,
    ) -> Vec<Pipeline> {
        let mut all = pipelines(self.setting(), simulation, have_spawn_data);
        let copies = self.depth.iter().flat_map(depth::recipes);
        all.extend(copies.map(|recipe| self.context.pipeline(recipe)));
        all
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    fn plan(
        &mut self,
        context: &Context,
        simulations: &[&Simulation],
        camera: &Camera,
    ) -> Result<Commands> {
        let mut groups: Vec<_> = simulations.iter().map(|own| Group::all(own, false)).collect();
        plan::fit_records(context, &mut groups)?;
        let setting = self.setting();
        let mut planner = Planner::new(context, &mut self.table, &groups);
        let units: Vec<Unit<'_, '_>> =
            groups.iter().flat_map(|own| planner.units(setting, own, camera)).collect();
        let room = planner.room;
        self.shed(groups.iter().flatten())?;
        self.stores.workspace.fit(context, room)?;
        self.count(&units);

        let uniform = camera.uniform(self.target, self.depth.as_ref());
        let mut frame = Frame {
            context,
            camera: self.stores.uniforms.push(&context.device, uniform),
            stores: &mut self.stores,
            size: camera.size(),
            gain: camera.gain(),
            commands: Commands { marks: room.marks, ..Commands::default() },
            is_open: [false; 2],
        };
        if let Some(depth) = &self.depth {
            let has_reduced = units.iter().any(|unit| unit.routes.reduces);
            frame.copy_depth(depth, self.target.depth_sign(), has_reduced)?;
        }
        frame.add_all(&units)?;
        for simulation in simulations.iter().filter(|_| self.compiles_ahead) {
            pipelines(setting, simulation, false);
        }
        Ok(frame.commands)
    }

    /// Frees the memory that only other scenes needed.
    fn shed<'a>(&mut self, groups: impl Iterator<Item = &'a Group<'a>> + Clone) -> Result<()> {
        let layers = groups.clone().count() * usize::from(self.renderer != Renderer::Quads);
        self.stores.sums.truncate(layers.min(groups.clone().filter(|own| own.can_splat()).count()));
        self.stores.pyramids.truncate(layers);
        let items = groups.map(|group| group.most().max(group.count())).sum();
        if self.stores.workspace.is_wasted_on(items) {
            let device = &self.context.device;
            (self.stores.workspace, self.stores.scratch) =
                gpu::guarded(device, || (Workspace::new(&self.context), Scratch::new(device)))?;
        }
        Ok(())
    }

    fn count(&mut self, units: &[Unit<'_, '_>]) {
        for Unit { recipes: Recipes { group, .. }, routes, .. } in
            units.iter().filter(|unit| unit.is_first)
        {
            match routes.largest_splat {
                _ if group.subject == Subject::Trails => {}
                Some(_) => self.given.splat += group.count(),
                None => self.given.quads += group.count(),
            }
        }
        let is_split = units.iter().any(|unit| unit.lists.is_some_and(|own| own.is_split == 1));
        self.large = is_split.then(|| self.large.take().unwrap_or_default());
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, commands: Commands) -> Result<()> {
        let Commands { depth_copies, projects, splats, counts, lists, sorts, .. } = &commands;
        let levels = commands.reduced_layers.iter().flat_map(|layer| layer.levels.iter().rev());
        for draw in levels.clone().flat_map(|(_, draws)| draws).chain(&commands.draws) {
            draw.pipeline.wait()?;
        }

        let workspace = &self.stores.workspace;
        self.belt.upload(encoder, &workspace.draws, 0, &commands.arguments)?;
        encoder.clear_buffer(&workspace.marks, 0, Some(4 * commands.marks));
        for (_, sums) in commands.splat_layers.iter().flat_map(|layer| &layer.sums.bands) {
            encoder.clear_buffer(sums, 0, None);
        }
        let mut pass = gpu::compute_pass(encoder, "motes draw");
        for dispatch in [depth_copies, projects, splats, counts, lists, sorts].into_iter().flatten()
        {
            dispatch.record(&mut pass, &self.table)?;
        }
        drop(pass);

        let most_quads = self.context.tuning.most_quads_in_a_pass;
        for (texture, draws) in levels {
            let mut load = wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT);
            for part in call::parts(draws, most_quads) {
                let load = std::mem::replace(&mut load, wgpu::LoadOp::Load);
                self.draw(&mut begin_pass(encoder, "motes reduced", texture, load), &draws[part]);
            }
        }
        if let Some(large) = &mut self.large {
            large.post(&self.context.device, encoder, &self.stores.workspace.marks, 1);
        }
        self.parts = call::parts(&commands.draws, most_quads);
        self.draws = commands.draws;
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[Draw]) {
        draws.iter().for_each(|draw| draw.record(pass, &self.table, &self.indices));
    }

    /// Records what was prepared. It sets pipelines, bind groups and the index buffer, and leaves
    /// the viewport as it is, which must have the camera's size.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw(pass, &self.draws);
    }

    /// The render passes that what was prepared should be spread over. It is more than one only for
    /// so many quads that a tile-based GPU might run out of memory for a pass, and be lost.
    pub fn parts(&self) -> usize {
        self.parts.len().max(1)
    }

    /// Like [`render`](Self::render), for one of the [`parts`](Self::parts). Record them in order,
    /// each in a pass that loads what the one before has stored.
    pub fn render_part(&self, pass: &mut wgpu::RenderPass<'_>, part: usize) {
        self.draw(pass, &self.draws[self.parts.get(part).cloned().unwrap_or_default()]);
    }

    /// Records all parts into passes of their own on `target`, which the first clears.
    pub(super) fn render_into(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        clear: wgpu::Color,
    ) {
        for part in 0..self.parts() {
            let load = if part == 0 { wgpu::LoadOp::Clear(clear) } else { wgpu::LoadOp::Load };
            self.render_part(&mut begin_pass(encoder, "motes particles", target, load), part);
        }
    }

    /// Which renderer took how much, without waiting for the GPU. Where an emitter is split by
    /// size, the split is that of a frame or two ago.
    pub fn drawn(&self) -> Drawn {
        let large =
            self.large.as_ref().and_then(|large| large.read(|words| words.first().copied()));
        let large = u64::from(large.unwrap_or(0)).min(self.given.splat);
        Drawn { quads: self.given.quads + large, splat: self.given.splat - large }
    }
}

/// Asks for all that drawing `simulation` can need as the camera moves and instances come and go.
/// With `have_spawn_data`, that is once the host's calls have given its particles spawn data.
pub(super) fn pipelines(
    setting: Setting,
    simulation: &Simulation,
    have_spawn_data: bool,
) -> Vec<Pipeline> {
    let (groups, mut all) = (Group::all(simulation, have_spawn_data), Vec::new());
    for run in group::runs(&groups) {
        for (group, options) in run.iter().zip(setting.options(run)) {
            let recipes = Recipes { setting, group, options }.all(have_spawn_data);
            all.extend(recipes.into_iter().map(|recipe| simulation.context.pipeline(recipe)));
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use glam::Vec3;

    use super::*;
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
        let compiled = simulation.context.pipelines.compiled();
        for index in 0..1000 {
            let id = simulation.spawn(Spawn::at(Vec3::Z * index as f32 / 1000.0)).unwrap();
            simulation.instance(id).unwrap().move_to(Vec3::X).unwrap();
            // A layer of splats, the large sprites, and the second emitter's quads.
            assert!(index % 111 != 0 || (2..=3).contains(&frame(&mut simulation)));
        }
        assert_eq!(simulation.context.pipelines.compiled(), compiled);
    }
}
