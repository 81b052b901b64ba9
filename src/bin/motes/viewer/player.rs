//! What the viewer plays: the scene, in one mode or in both.

use motes::scene::Camera;
use motes::{Drift, Integrator, Mode, Progress, Renderer, Scene, SceneView, Simulation, Time};

use super::stats::BirthRate;
use crate::failure::Outcome;
use crate::gpu::Gpu;

/// A scene as it was loaded, and the number of particles that is asked of it.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub name: String,
    pub scene: Scene,
    pub particles: Option<u64>,
}

impl Source {
    fn scaled(&self) -> motes::Result<Scene> {
        self.particles.map_or_else(
            || Ok(self.scene.clone()),
            |particles| self.scene.with_particles(particles),
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Show {
    One(Mode),
    SideBySide,
}

/// The choices that take new simulations to change.
#[derive(Clone, PartialEq)]
pub struct Setup {
    pub source: Source,
    pub show: Show,
    pub integrator: Integrator,
}

/// One mode's part of the window.
pub struct Pane {
    pub mode: Mode,
    pub simulation: Simulation,
    pub view: SceneView,
}

pub struct Player {
    pub panes: Vec<Pane>,
    pub drift: Option<Drift>,
    /// The particles alive at the peak, and the most that would fit if they can be scaled.
    pub peak: u64,
    pub most_particles: Option<u64>,
    pub births: BirthRate,
    /// A seek that is under way.
    pub seeking: Option<Progress>,
}

impl Player {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, setup: &Setup) -> Outcome<Self> {
        let scene = setup.source.scaled()?;
        let modes = match setup.show {
            Show::One(mode) => vec![mode],
            Show::SideBySide => vec![Mode::Compute, Mode::ClosedForm],
        };
        let pane = |mode| {
            let options = gpu.options().mode(mode).integrator(setup.integrator);
            let simulation = Simulation::with_options(&gpu.device, &gpu.queue, &scene, options)?;
            Ok(Pane { mode, simulation, view: SceneView::new(&gpu.device, format)? })
        };
        Ok(Self {
            panes: modes.into_iter().map(pane).collect::<Outcome<_>>()?,
            drift: (setup.show == Show::SideBySide).then(|| Drift::new(&gpu.device)).transpose()?,
            peak: scene.peak().alive,
            most_particles: gpu.most_particles(&setup.source.scene),
            births: BirthRate::default(),
            seeking: None,
        })
    }

    pub fn simulate(&mut self, encoder: &mut wgpu::CommandEncoder, time: Time) -> Outcome {
        self.seeking = None;
        for pane in &mut self.panes {
            self.seeking =
                self.seeking
                    .or(Some(pane.simulation.seek(encoder, time)?)
                        .filter(|progress| !progress.arrived));
        }
        if self.seeking.is_none() {
            self.births.record(&self.panes[0].simulation);
        }
        Ok(())
    }

    pub fn compare(&mut self, encoder: &mut wgpu::CommandEncoder) -> Outcome {
        if let Some(drift) = &mut self.drift {
            drift.measure(encoder, &self.panes[0].simulation)?;
        }
        Ok(())
    }

    pub fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        size: [u32; 2],
        camera: Option<Camera>,
        renderer: Renderer,
    ) -> Outcome {
        for Pane { simulation, view, .. } in &mut self.panes {
            view.set_renderer(renderer);
            view.set_camera(camera);
            view.prepare(encoder, simulation, size)?;
        }
        Ok(())
    }
}
