//! The simulations of the scene, in one mode or in both.

use std::collections::VecDeque;
use std::time::Duration;

use motes::{Error, Mode, Options, Result, Scene, SceneView, Simulation, Time, Warmup};

use super::overdraw;
use crate::gpu::Gpu;
use crate::studio::request::{Setup, Show};

#[derive(Default)]
pub struct Player {
    /// The second is the closed form.
    simulations: Vec<Simulation>,
    /// What runs, which is the last setup that was not refused.
    pub setup: Option<Setup>,
    /// The births up to each time, over the last second or so.
    births: VecDeque<(Time, u64)>,
}

fn adjusted(scene: &Scene, setup: Setup) -> Result<Scene> {
    let scene = setup.adjusted(scene)?;
    if setup.shows_overdraw { overdraw::counting(scene) } else { Ok(scene) }
}

fn first_mode(setup: Setup) -> Mode {
    if let Show::One(mode) = setup.show { mode } else { Mode::Compute }
}

/// Starts to compile what plays `setup`, and what draws it like `view`.
pub fn warm_up(gpu: &Gpu, scene: &Scene, setup: Setup, view: &SceneView) -> Result<Vec<Warmup>> {
    let (scene, is_compared) = (adjusted(scene, setup)?, setup.show == Show::Compare);
    let start = |mode| {
        let options = gpu.options().integrator(setup.integrator).mode(mode);
        let mut warmup = Warmup::new(&gpu.device, &gpu.queue, &scene, options)?;
        warmup.include_scene_view(view)?;
        if is_compared {
            warmup.include_drift();
        }
        Ok(warmup)
    };
    let modes = [first_mode(setup), Mode::ClosedForm];
    modes.into_iter().take(1 + usize::from(is_compared)).map(start).collect()
}

impl Player {
    /// Starts over with `setup`, or else goes on as before.
    pub fn restart(&mut self, gpu: &Gpu, scene: &Scene, setup: Setup) -> Result<()> {
        let scene = adjusted(scene, setup)?;
        let outcome = self.play(gpu, &scene, setup);
        let (Err(Error::OutOfMemory), Some(before)) = (&outcome, self.setup) else {
            return outcome;
        };

        // The new pools may fit once the old ones are gone.
        let last_scene = self.simulations[0].scene().clone();
        let mut play_alone = |scene, setup| {
            *self = Self::default();
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
            self.play(gpu, scene, setup)
        };
        play_alone(&scene, setup).inspect_err(|_| drop(play_alone(&last_scene, before)))
    }

    fn play(&mut self, gpu: &Gpu, scene: &Scene, setup: Setup) -> Result<()> {
        let (options, mode) = (gpu.options().integrator(setup.integrator), first_mode(setup));
        self.start(gpu, 0, scene, options.mode(mode))?;
        self.births.clear();
        self.setup = Some(Setup { show: Show::One(mode), ..setup });
        if setup.show == Show::Compare {
            self.start(gpu, 1, scene, options.mode(Mode::ClosedForm))?;
            self.setup = Some(setup);
        }
        self.simulations.truncate(self.running().len());
        Ok(())
    }

    fn start(&mut self, gpu: &Gpu, index: usize, scene: &Scene, options: Options) -> Result<()> {
        if let Some(simulation) = self.simulations.get_mut(index) {
            return simulation.restart(scene, options);
        }
        self.simulations.push(Simulation::with_options(&gpu.device, &gpu.queue, scene, options)?);
        Ok(())
    }

    /// The simulations that are shown.
    pub fn running(&self) -> &[Simulation] {
        let count = self.setup.map_or(0, |setup| 1 + usize::from(setup.show == Show::Compare));
        &self.simulations[..count]
    }

    pub fn first_mut(&mut self) -> Option<&mut Simulation> {
        self.simulations.first_mut().filter(|_| self.setup.is_some())
    }

    /// Records some of the way to `time`. Returns the share that is done, unless that is all.
    pub fn seek(&mut self, encoder: &mut wgpu::CommandEncoder, time: Time) -> Result<Option<f32>> {
        let (count, mut seeking) = (self.running().len(), None);
        for simulation in &mut self.simulations[..count] {
            let progress = simulation.seek(encoder, time)?;
            seeking = seeking.or((!progress.arrived).then_some(progress.share));
        }
        if let Some(born) =
            self.running().first().filter(|_| seeking.is_none()).map(|first| first.counts().born)
        {
            self.births.retain(|(earlier, _)| *earlier < time);
            while self.births.get(1).is_some_and(|(then, _)| *then + Duration::from_secs(1) <= time)
            {
                self.births.pop_front();
            }
            self.births.push_back((time, born));
        }
        Ok(seeking)
    }

    pub fn births_a_second(&self) -> Option<u64> {
        let (first, last) = self.births.front().zip(self.births.back())?;
        let born = last.1.saturating_sub(first.1) as f64;
        (first.0 < last.0).then(|| (born / (last.0.seconds() - first.0.seconds())).round() as u64)
    }
}
