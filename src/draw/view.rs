//! Drawing simulations into the host's render pass.

use std::ops::Range;
use std::sync::Arc;

use super::call::{self, Draw};
use super::choice::{Renderer, Setting};
use super::depth::{self};
use super::frame::{Commands, Dispatches, Frame, LiquidPass};
use super::full_screen::begin_pass;
use super::group::{Group, Subject};
use super::needs::{has_solids, pipelines};
use super::plan::{self, Planner, Unit};
use super::recipes::{self, Recipes};
use super::stores::{Scratch, Stores};
use super::workspace::Workspace;
use super::{Camera, HostDepth, Lighting, Target, solids, substance};
use crate::error::Result;
use crate::gpu::range_table::RangeTable;
use crate::gpu::readback_ring::ReadbackRing;
use crate::gpu::{self, Belt, Context, Pipeline};
use crate::scene::Substance;
use crate::simulation::Simulation;

/// Draws simulations from one camera. Use a view for each camera of a frame.
pub struct View {
    context: Arc<Context>,
    target: Target,
    renderer: Renderer,
    /// Whether to ask for what an emitter may need later. A tool would rather finish sooner.
    pub(super) compiles_ahead: bool,
    /// A host draws its own.
    pub(super) draws_props: bool,
    depth: Option<HostDepth>,
    host_color: Option<wgpu::TextureView>,
    origin: [u32; 2],
    layers: u64,
    lighting: Option<Lighting>,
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
                draws_props: false,
                depth: None,
                host_color: None,
                origin: [0; 2],
                layers: u64::MAX,
                lighting: None,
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

    /// Gives liquids the host's picture to refract and to tint, from the next [`prepare`](Self::prepare) on. It is a copy of
    /// the pass's colour before the particles, of the same size and encoding, with one sample and the usage `TEXTURE_BINDING`.
    /// Without one, the host's picture only shows through them.
    pub fn set_host_color(&mut self, color: Option<wgpu::TextureView>) {
        self.host_color = color;
    }

    /// Lights all that is `lit` with the host's own light from the next [`prepare`](Self::prepare) on, or
    /// with `None` each simulation with its scene's again.
    pub fn set_lighting(&mut self, lighting: Option<Lighting>) {
        self.lighting = lighting;
    }

    /// Draws only the instances that are on one of these [layers](crate::Instance::set_layers), which are bits. It
    /// starts with all.
    pub fn set_layers(&mut self, layers: u64) {
        self.layers = layers;
    }

    /// Sets the viewport's top left corner in the pass, if it is not (0, 0). It matters only for mesh
    /// particles in a pass with no depth and with no [`HostDepth`], which has an origin of its own.
    pub fn set_origin(&mut self, origin: [u32; 2]) {
        self.origin = origin;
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
        let has_solids = has_solids(simulation, false);
        let mut all =
            pipelines(self.setting().with_solids(has_solids), simulation, (have_spawn_data, false));
        if let Some(depth) = &self.depth {
            let seed = has_solids.then(|| recipes::seed_depth(self.target));
            let own = [depth::copy_recipe(depth), depth::nearest_recipe()].into_iter().chain(seed);
            all.extend(own.map(|recipe| self.context.pipeline(recipe)));
        }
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
        let frustum = camera.frustum();
        let shown: Vec<_> = simulations
            .iter()
            .map(|own| own.in_sight(self.layers, |region, pixels| frustum.can_see(region, pixels)))
            .collect();
        let mut groups: Vec<_> = simulations
            .iter()
            .zip(&shown)
            .map(|(own, shown)| Group::all(own, Some(shown), false))
            .collect();
        plan::fit_records(context, &mut groups)?;
        let has_solids = simulations.iter().any(|own| has_solids(own, self.draws_props));
        let setting = self.setting().with_solids(has_solids);
        let mut planner = Planner::new(context, &mut self.table, &groups);
        let units: Vec<Unit<'_, '_>> =
            groups.iter().flat_map(|own| planner.units(setting, own, camera)).collect();
        let room = planner.room;
        self.shed(groups.iter().flatten())?;
        self.stores.workspace.fit(context, room)?;
        self.count(&units);
        let bodies = simulations
            .iter()
            .zip(&shown)
            .flat_map(|(own, shown)| substance::bodies(own, shown, &mut self.table));
        let (sand, liquids): (Vec<_>, Vec<_>) =
            bodies.partition(|own| own.substance == Substance::Sand);
        self.given.quads +=
            sand.iter().chain(&liquids).map(|own| own.particles.count()).sum::<u64>();

        if simulations.iter().all(|own| substance::all(own).next().is_none()) {
            self.stores.liquid = None;
        }
        if !has_solids {
            (self.stores.solids, self.stores.props) = Default::default();
        }
        let softness = simulations.first().map_or(0.0, |first| first.scene().softness);
        let uniform = camera.uniform(self.target, self.depth.as_ref(), (self.origin, softness));
        let mut frame = Frame {
            context,
            camera: self.stores.uniforms.push(&context.device, uniform),
            occluder: self.stores.depth.copy.clone(),
            stores: &mut self.stores,
            is_mirrored: camera.is_mirrored(self.target),
            lighting: self.lighting.as_ref(),
            size: camera.size(),
            gain: camera.gain(),
            commands: Commands { marks: room.marks, ..Commands::default() },
            is_open: [false; 2],
        };
        if let Some(depth) = &self.depth {
            frame.copy_depth(depth, self.target.depth_sign())?;
        }
        let (solid, units): (Vec<_>, Vec<_>) =
            units.into_iter().partition(|unit| unit.recipes.group.is_solid());
        if has_solids {
            let scenery = if self.draws_props { simulations } else { &[] };
            frame.add_solids(
                setting,
                (&solid, &sand),
                scenery,
                (self.depth.is_some(), units.len() + liquids.len()),
            )?;
        }
        frame.add_liquids(
            setting,
            &liquids,
            camera.sight(uniform.depth_axis),
            self.host_color.as_ref(),
        )?;
        if setting.is_occluded && units.iter().any(|unit| unit.routes.reduces) {
            frame.find_nearest(self.target.depth_sign());
        }
        frame.add_all(&units)?;
        for simulation in simulations.iter().filter(|_| self.compiles_ahead) {
            pipelines(setting, simulation, (false, false));
        }
        Ok(frame.commands)
    }

    /// Frees the memory that only other scenes needed.
    fn shed<'a>(&mut self, groups: impl Iterator<Item = &'a Group<'a>> + Clone) -> Result<()> {
        let layers = groups.clone().count() * usize::from(self.renderer != Renderer::Quads);
        self.stores.sums.truncate(layers.min(groups.clone().filter(|own| own.can_splat()).count()));
        self.stores.pyramids.truncate(layers);
        // Those out of sight may be back in the next frame.
        let most = |group: &Group<'_>| {
            group
                .members
                .iter()
                .map(|own| own.most_in_all_instances() * own.items_per_particle())
                .sum()
        };
        let items = groups
            .map(|group| {
                group.most().max(group.count()).max(most(group)) * u64::from(group.pairs())
            })
            .sum();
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
        let levels = commands.reduced_layers.iter().flat_map(|layer| layer.levels.iter().rev());
        for draw in levels
            .clone()
            .flat_map(|(_, draws)| draws)
            .chain(commands.solid_layer.iter().flat_map(|(_, draws)| draws))
            .chain(commands.liquid_passes.iter().flat_map(|pass| &pass.draws))
            .chain(&commands.draws)
        {
            draw.pipeline.wait()?;
        }

        let workspace = &self.stores.workspace;
        self.belt.upload(encoder, &workspace.draws, 0, &commands.arguments)?;
        encoder.clear_buffer(&workspace.marks, 0, Some(4 * commands.marks));
        for (_, sums) in commands.splat_layers.iter().flat_map(|layer| &layer.sums.bands) {
            encoder.clear_buffer(sums, 0, None);
        }
        let most_quads = self.context.tuning.most_quads_in_a_pass;
        if let Some(((dispatches, draws), layer)) =
            commands.solid_layer.as_ref().zip(self.stores.solids.as_ref())
        {
            self.dispatch(encoder, dispatches)?;
            for (nth, part) in call::parts(draws, most_quads).into_iter().enumerate() {
                self.draw(
                    &mut solids::begin_pass(encoder, layer.each_ref(), self.target, nth == 0),
                    &draws[part],
                );
            }
        }
        for LiquidPass { color, depth, draws } in &commands.liquid_passes {
            let mut pass = match depth {
                Some(depth) => solids::begin_pass(encoder, [color, depth], self.target, true),
                None => begin_pass(
                    encoder,
                    "motes liquid",
                    color,
                    wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
                ),
            };
            self.draw(&mut pass, draws);
        }
        self.dispatch(encoder, &commands.dispatches)?;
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

    fn dispatch(&self, encoder: &mut wgpu::CommandEncoder, dispatches: &Dispatches) -> Result<()> {
        let mut pass = gpu::compute_pass(encoder, "motes draw");
        dispatches.in_order().try_for_each(|dispatch| dispatch.record(&mut pass, &self.table))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[Draw]) {
        draws.iter().for_each(|draw| draw.record(pass, &self.table, &self.indices));
    }

    /// Records what was prepared. It sets pipelines, bind groups, a vertex and the index buffer, and leaves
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
