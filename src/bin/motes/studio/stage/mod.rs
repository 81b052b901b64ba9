//! The stage: from a request to whole pictures on the GPU, and the figures of what they cost.
//!
//! It draws on textures of its own and not in the window. So a seek or a compilation of many frames
//! leaves the last picture standing, and a frame that changes only the panels costs no particles.

mod costs;
mod overdraw;
pub mod pictures;
mod player;
mod probe;
pub mod screenshot;

use motes::measure::Stopwatch;
use motes::{Drift, Error, Renderer, Result, Scene, SceneView, Warmup};

use self::costs::Timing;
use self::pictures::{FORMAT, Pictures};
use self::player::Player;
use super::request::{Answer, Errors, Question, Reading, Report, Request, Setup};
use crate::failure::{Failure, Outcome};
use crate::gpu::Gpu;

/// The laps of the stopwatch.
const PASSES: [&str; 3] = ["simulate", "compare", "draw"];

pub struct Stage {
    pub pictures: Pictures,
    player: Player,
    views: [SceneView; 2],
    drift: Drift,
    stopwatch: Stopwatch,
    timing: Timing,
    /// The pipelines of the newest request, and what they are for.
    warmups: Option<((Setup, Renderer), Vec<Warmup>)>,
    /// The last setup that was tried, whether it runs or not.
    tried: Option<Setup>,
    /// The request that is done, or that a seek is on the way to.
    taken: Option<Request>,
    /// The request whose figures are still on the GPU.
    unread: Option<Request>,
    refusal: Option<String>,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Outcome<Self> {
        let view = || SceneView::new(&gpu.device, FORMAT);
        Ok(Self {
            pictures: Pictures::new(&gpu.device, &gpu.queue),
            player: Player::default(),
            views: [view()?, view()?],
            drift: Drift::new(&gpu.device)?,
            stopwatch: Stopwatch::new(&gpu.device, &gpu.queue),
            timing: Timing::default(),
            warmups: None,
            tried: None,
            taken: None,
            unread: None,
            refusal: None,
        })
    }

    #[cfg(test)]
    pub fn look(&self) -> Option<super::request::Look> {
        self.taken.map(|request| request.look)
    }

    /// Runs nothing until the setup is another than this.
    pub fn refuse(&mut self, setup: Setup, why: &str) {
        (self.tried, self.refusal) = (Some(setup), Some(why.into()));
    }

    /// Submits a frame's worth of work toward `request`, and returns whether there was any.
    ///
    /// During a drag, a seek is finished before the newest request is taken. Otherwise a slow
    /// scene would start over in each frame, and show nothing until the drag ends.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        (mut request, is_dragging): (Request, bool),
        report: &mut Report,
    ) -> bool {
        match self.taken {
            Some(taken) if report.seeking.is_some() && is_dragging => {
                request = Request { look: request.look, ..taken };
            }
            Some(taken) if report.seeking.is_none() && taken == request => return false,
            _ => {}
        }
        let is_new = self.tried.is_none_or(|tried| tried.opening != request.setup.opening);
        if is_new {
            self.player = Player::default();
            self.pictures.targets.clear();
            (report.counts, report.problem, report.peak) = Default::default();
        }
        report.compiling = self.compile(gpu, scene, request);
        if report.is_preparing() {
            (self.taken, report.seeking) = (None, None);
            return false;
        }
        if self.tried != Some(request.setup) {
            self.restart(gpu, scene, request.setup, report);
        }
        self.taken = Some(request);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let recorded = self.record(&mut encoder, request);
        self.stopwatch.finish(&mut encoder);
        gpu.queue.submit([encoder.finish()]);
        report.seeking = recorded.as_ref().ok().copied().flatten();
        report.problem = self.refusal.clone().or(recorded.err().map(explain));
        true
    }

    /// Starts to compile what `request` needs, and returns the share that is done unless that is all.
    fn compile(&mut self, gpu: &Gpu, scene: &Scene, request: Request) -> Option<f32> {
        let wanted @ (setup, renderer) = (request.setup, request.look.renderer);
        if self.warmups.as_ref().is_none_or(|(known, _)| *known != wanted) {
            self.views[0].set_renderer(renderer);
            // Restarting reports a setup that is refused.
            let warmups = player::warm_up(gpu, scene, setup, &self.views[0]).unwrap_or_default();
            self.warmups = Some((wanted, warmups));
        }
        let progress = self.warmups.iter().flat_map(|(_, all)| all).map(Warmup::progress);
        progress.filter(|own| !own.arrived).map(|own| own.share).reduce(f32::min)
    }

    fn restart(&mut self, gpu: &Gpu, scene: &Scene, setup: Setup, report: &mut Report) {
        self.timing.cancel();
        report.costs.clear();
        let particles =
            |setup: Setup| (setup.revision, setup.settings, setup.seed, setup.particles);
        if self.tried.replace(setup).map(particles) != Some(particles(setup)) {
            report.errors = Errors::default();
            report.most_particles = gpu.most_particles(scene);
        }
        self.refusal = self.player.restart(gpu, scene, setup).err().map(|error| {
            let state =
                if self.player.setup.is_some() { "The last scene that ran goes on.\n" } else { "" };
            format!("{state}{}", explain(error))
        });
        let running = self.player.running().first().filter(|_| self.refusal.is_none());
        report.peak = running
            .filter(|_| !setup.solo.is_any())
            .map(|simulation| simulation.scene().peak().alive);
    }

    /// Returns the share that is done of a seek that has not arrived.
    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        request: Request,
    ) -> Result<Option<f32>> {
        self.stopwatch.mark(encoder);
        let seeking = self.player.seek(encoder, request.simulated_time)?;
        let (running, look) = (self.player.running(), request.look);
        if seeking.is_some() || running.is_empty() || look.size.contains(&0) {
            return Ok(seeking);
        }
        self.stopwatch.mark(encoder);
        if let [compute, _] = running {
            self.drift.measure(encoder, compute)?;
        }
        self.stopwatch.mark(encoder);
        for (view, simulation) in self.views.iter_mut().zip(running) {
            view.set_renderer(look.renderer);
            view.set_camera(Some(look.camera));
            view.prepare(encoder, simulation, look.size)?;
        }
        let is_counted = self.player.setup.is_some_and(|setup| setup.shows_overdraw);
        let targets = self.pictures.prepare(running.len(), is_counted, look.size)?;
        for (view, target) in self.views.iter().zip(targets) {
            view.render_into(encoder, target);
        }
        self.pictures.finish(encoder);
        self.unread = Some(request);
        Ok(None)
    }

    /// It is about the last picture. `wake` is called when a cost comes in.
    pub fn answer(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        question: Question,
        report: &mut Report,
        wake: impl Fn() + Send + 'static,
    ) -> Option<Answer> {
        let simulation = self.player.first_mut()?;
        match question {
            Question::EmitterAt { lens, pixel, reach } => {
                probe::emitter_at(simulation, &lens, pixel, reach).map(Answer::Emitter)
            }
            Question::ExtentOf(emitter) => {
                probe::extent_of(simulation, emitter).map(Answer::Extent)
            }
            Question::Costs => {
                let request = self.taken?;
                report.costs.clear();
                self.timing.start(gpu, request.setup.adjusted(scene).ok()?, request, wake);
                None
            }
        }
    }

    /// Reports the figures of the last picture. The GPU must have finished it.
    pub fn read(&mut self, report: &mut Report) {
        report.is_timing = self.timing.collect(&mut report.costs).unwrap_or_else(|error| {
            report.problem = Some(format!("cannot time the emitters: {}", explain(error)));
            false
        });
        let Some((request, setup)) = self.unread.take().zip(self.player.setup) else { return };
        let running = self.player.running();
        report.counts = running[0].counts();
        report.counts.bytes = running.iter().map(|simulation| simulation.counts().bytes).sum();
        let emitters = 0..running[0].scene().emitters.len();
        report.emitters = emitters.map(|index| running[0].counts_of_emitter(index)).collect();
        report.births_a_second = self.player.births_a_second();
        report.drawn = Some(self.views[0].drawn());
        let laps = PASSES.into_iter().zip(self.stopwatch.laps());
        report.passes = laps.filter(|(name, _)| *name != "compare" || running.len() == 2).collect();
        let reading = self.drift.largest().zip(self.drift.share_of_bound());
        if let Some((distance, share_of_bound)) = reading.filter(|_| running.len() == 2) {
            let reading = Reading { distance, share_of_bound };
            report.errors.record(setup.integrator, request.time, reading);
        }
    }
}

fn explain(error: Error) -> String {
    match error {
        Error::TooLarge { .. } | Error::OutOfMemory => {
            format!(
                "{error}\nhelp: lower the number of particles, or an emitter's rate, count or life"
            )
        }
        error => Failure::from(error).message,
    }
}
