//! Compiling a scene's pipelines before a frame needs them.

use crate::draw::{Post, SceneView, View};
use crate::error::Result;
use crate::gpu::{Context, Pipeline};
use crate::inspect::{Drift, Snapshot};
use crate::scene::Scene;
use crate::simulation::{Options, Progress, Simulation};

/// A scene's pipelines, compiling on other threads. Once it is ready, starting the scene and drawing
/// it with the views that were included compile nothing.
///
/// Pipelines belong to the device, and last as long as any simulation, view or warm-up on it.
///
/// ```no_run
/// # use motes::{Options, Scene, Simulation, View, Warmup, wgpu};
/// # fn host(device: &wgpu::Device, queue: &wgpu::Queue, scene: Scene, view: View) -> motes::Result<()> {
/// let mut warmup = Warmup::new(device, queue, &scene, Options::default())?;
/// warmup.include_view(&view)?;
///
/// // In some later frame:
/// if warmup.progress().arrived {
///     let sparks = Simulation::new(device, queue, &scene)?;
/// }
/// # Ok(())
/// # }
/// ```
pub struct Warmup {
    /// It has no instance, and so no pools.
    simulation: Simulation,
    pipelines: Vec<Pipeline>,
    has_host_calls: bool,
}

impl Warmup {
    /// Checks `scene`, uploads its sprites, and starts to compile what simulates it with `options`.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        options: Options,
    ) -> Result<Self> {
        let simulation = Simulation::begin(&Context::of(device), queue, scene, options)?;
        Ok(Self { simulation, pipelines: Vec::new(), has_host_calls: false })
    }

    /// Includes what these calls need: firing an emitter that has births of its own, adding particles
    /// to it, and moving a collider steadily. That about doubles the work, here and for what is included afterwards.
    pub fn include_host_calls(&mut self) {
        self.has_host_calls = true;
        self.simulation.ask_for_host_calls();
    }

    /// Includes all that `view` can draw it with, with the renderer and the host's depth that it
    /// has now.
    pub fn include_view(&mut self, view: &View) -> Result<()> {
        self.simulation.check_runs_on(view.context())?;
        self.include(|simulation, have_spawn_data| view.pipelines(simulation, have_spawn_data));
        Ok(())
    }

    /// The same for a [`SceneView`], with the scene's HDR.
    pub fn include_scene_view(&mut self, view: &SceneView) -> Result<()> {
        self.simulation.check_runs_on(view.context())?;
        self.include(|simulation, have_spawn_data| view.pipelines(simulation, have_spawn_data));
        Ok(())
    }

    /// Includes what `post` develops the scene's HDR with.
    pub fn include_post(&mut self, post: &Post) {
        let hdr = self.simulation.scene().hdr.clone().unwrap_or_default();
        self.pipelines.extend(post.pipelines(&hdr));
    }

    /// Includes what a [`Snapshot`] captures it with.
    pub fn include_snapshots(&mut self) {
        self.include(Snapshot::pipelines);
    }

    /// Includes what a [`Drift`] measures it with.
    #[doc(hidden)]
    pub fn include_drift(&mut self) {
        self.include(Drift::pipelines);
    }

    fn include(&mut self, ask: impl Fn(&Simulation, bool) -> Vec<Pipeline>) {
        self.pipelines.extend(ask(&self.simulation, false));
        if self.has_host_calls {
            self.pipelines.extend(ask(&self.simulation, true));
        }
    }

    fn all(&self) -> impl Iterator<Item = &Pipeline> {
        self.simulation.pipelines().chain(&self.pipelines)
    }

    /// How much is compiled, without waiting. A pipeline that has failed counts as done, and the
    /// call that needs it gives the error.
    pub fn progress(&self) -> Progress {
        let (ready, all) = (self.all().filter(|own| own.is_ready()).count(), self.all().count());
        let share = if ready == all { 1.0 } else { ready as f32 / all as f32 };
        Progress { arrived: ready == all, share }
    }

    /// Waits until all is compiled. `report` hears of each pipeline.
    pub fn wait(&self, mut report: impl FnMut(Progress)) -> Result<()> {
        self.all().try_for_each(|pipeline| pipeline.wait().map(|_| report(self.progress())))
    }
}
