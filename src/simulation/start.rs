//! Starting a simulation, and starting it over with another scene.

use std::sync::Arc;
use std::time::Duration;

use super::blueprint::Blueprint;
use super::checkpoints::Checkpoints;
use super::crowd::Crowd;
use super::grid::Grid;
use super::pool::{Memory, Pool};
use super::reports::Reports;
use super::resources::ShapeTextures;
use super::round::Recorder;
use super::surroundings::Surroundings;
use super::{Counts, Options, Simulation, Spawn, family, sprites};
use crate::error::{Error, Result};
use crate::gpu::{self, Context, Pipeline};
use crate::scene::Scene;
use crate::schedule::Ticks;

/// How long a restart waits for the GPU to be done with memory that it needs.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

impl Simulation {
    /// Compiles the scene's pipelines, and starts one instance of it at the origin.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, scene: &Scene) -> Result<Self> {
        Self::with_options(device, queue, scene, Options::default())
    }

    /// Like [`new`](Self::new), in another mode or with other options.
    pub fn with_options(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        options: Options,
    ) -> Result<Self> {
        let mut simulation = Self::empty(device, queue, scene, options)?;
        simulation.spawn(Spawn::default())?;
        Ok(simulation)
    }

    /// Like [`with_options`](Self::with_options), with no instance until one is
    /// [spawned](Self::spawn).
    pub fn empty(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        options: Options,
    ) -> Result<Self> {
        Self::begin(&Context::of(device), queue, scene, options)?.compiled()
    }

    /// Like [`empty`](Self::empty), with its pipelines still compiling.
    pub(crate) fn begin(
        context: &Arc<Context>,
        queue: &wgpu::Queue,
        scene: &Scene,
        options: Options,
    ) -> Result<Self> {
        Self::assemble((context, queue), Blueprint::new(context, scene, options)?, options)
    }

    /// Those that it has asked for.
    pub(crate) fn pipelines(&self) -> impl Iterator<Item = &Pipeline> {
        self.pools.iter().flat_map(|pool| pool.kernels.pipelines()).chain(self.recorder.pipelines())
    }

    /// Asks for those that particles with spawn data need, and colliders that move.
    pub(crate) fn ask_for_host_calls(&mut self) {
        for pool in self.pools.iter_mut().filter(|pool| pool.ancestry.children_per_root > 0) {
            pool.kernels.simulators(true);
            if pool.parent.is_none() {
                pool.kernels.spawn_data();
            }
        }
        for collider in 0..self.scene.colliders.len() {
            if !self.scene.colliders[collider].name.is_empty() {
                self.expect_motion_of(collider);
            }
        }
    }

    fn compiled(self) -> Result<Self> {
        self.pipelines().try_for_each(|pipeline| pipeline.wait().map(drop))?;
        Ok(self)
    }

    /// Starts over as [`with_options`](Self::with_options) would, but keeps its pipelines and
    /// sprites: for an editor, or a file that has changed. A number compiles nothing unless it turns
    /// a feature on or off.
    ///
    /// Submit the encoders that it has had first, and prepare its views before they render again:
    /// if the old pools and the new do not fit together, it frees the old and waits for the GPU.
    ///
    /// A scene that is refused leaves it as it was. After [`Error::OutOfMemory`] it may have the
    /// new scene and no instance.
    pub fn restart(&mut self, scene: &Scene, options: Options) -> Result<()> {
        let blueprint = Blueprint::new(&self.context, scene, options)?;
        let needed = blueprint.bytes();
        options.check_memory(needed)?;
        let mut next =
            Self::assemble((&self.context, &self.queue), blueprint, options)?.compiled()?;
        next.restarts = self.restarts.wrapping_add(1);

        let both_fit = options.check_memory(needed.saturating_add(self.memory.used)).is_ok();
        let has_started = both_fit
            && match next.spawn(Spawn::default()) {
                Err(Error::OutOfMemory) => false,
                spawned => spawned.map(|_| true)?,
            };
        let old = std::mem::replace(self, next);
        if !has_started {
            old.free_now();
            self.spawn(Spawn::default())?;
        }
        Ok(())
    }

    /// Dropping is not enough while a view's last frame, or the GPU, still holds the pools.
    fn free_now(self) {
        self.pools.iter().flat_map(|pool| &pool.arenas).for_each(|arena| arena.destroy());
        let until = wgpu::PollType::Wait { submission_index: None, timeout: Some(LONGEST_WAIT) };
        // If the memory is not back by then, the allocation says so.
        self.device.poll(until).ok();
    }

    /// The bytes of GPU memory that one instance of `scene` would take. Nothing is allocated.
    pub fn bytes_needed(device: &wgpu::Device, scene: &Scene, options: Options) -> Result<u64> {
        Ok(Blueprint::new(&Context::of(device), scene, options)?.bytes())
    }

    fn assemble(
        (context, queue): (&Arc<Context>, &wgpu::Queue),
        Blueprint { scene, featured, bearings, plans, grid, .. }: Blueprint,
        options: Options,
    ) -> Result<Self> {
        let device = &context.device;
        let (mut shapes, surroundings) =
            (ShapeTextures::default(), Surroundings::new(context, queue, &scene)?);
        let is_heard = options.has_state()
            && scene.unmuted().any(|index| !scene.emitters[index].report.is_empty());
        let capacity = if is_heard { options.event_capacity } else { Some(0) };
        let reports = gpu::guarded(device, || {
            Reports::new(context, capacity, Ticks { rate: scene.tick_rate })
        })?;
        let shared = [
            (&surroundings.uniform).into(),
            (&surroundings.triangles).into(),
            (&reports.buffer).into(),
        ];
        let scenes = [&scene, featured.as_ref().unwrap_or(&scene)];
        let pool = |(index, plan)| {
            Pool::new(
                (context, queue),
                (scenes, index),
                (plan, &bearings),
                (&mut shapes, shared.clone()),
            )
        };
        let pools: Vec<Pool> = plans.into_iter().enumerate().map(pool).collect::<Result<_>>()?;
        let families = family::all(&scene);
        let (grid, crowd) =
            (grid.map(|shape| Grid::new(context, shape)), Crowd::new(context, &scene));
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            context: Arc::clone(context),
            options,
            patience: vec![Default::default(); pools.len()],
            pools,
            bearings,
            appearances: sprites::upload(context, queue, &scene)?,
            memory: Memory { used: 0, options },
            instances: Vec::new(),
            spawned: 0,
            restarts: 0,
            departed: Counts::default(),
            time: 0,
            gravity: scene.gravity,
            forces_were_set: false,
            surroundings,
            has_advanced: false,
            recorder: gpu::guarded(device, || {
                Recorder::new(context, families.concat(), grid, crowd)
            })?,
            checkpoints: Checkpoints::default(),
            reports: is_heard.then_some(reports),
            families,
            scene,
            featured,
        })
    }
}
