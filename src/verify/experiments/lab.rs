//! Running an experiment's scenes, and the statistics that they share.

use crate::error::Result;
use crate::inspect::{Sample, Sampler};
use crate::scene::Scene;
use crate::simulation::{Options, Simulation};
use crate::time::Time;

pub const GRAVITY: f64 = 9.81;

pub struct Lab<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
    /// It hears how much of a scene has been played.
    pub report_share: &'a mut dyn FnMut(f32),
}

impl Lab<'_> {
    /// Plays the scene with this `text` for so many `seconds`. Returns its particles at the start and at the end of each of so many `parts`.
    pub async fn play(
        &mut self,
        text: &str,
        seconds: f64,
        parts: u32,
    ) -> Result<Vec<(f64, Vec<Sample>)>> {
        let scene = Scene::parse(text)?;
        let mut simulation = Simulation::with_options(
            self.device,
            self.queue,
            &scene,
            Options::default().checkpoint_memory(0),
        )?;
        let (mut sampler, mut states) = (Sampler::new(self.device)?, Vec::new());
        for part in 0..=parts {
            let (time, mut particles) = (seconds * f64::from(part) / f64::from(parts), Vec::new());
            simulation.reach(Time::from_seconds(time), |_| ()).await?;
            for emitter in 0..scene.emitters.len() {
                sampler.read_all(&simulation, emitter, |batch| particles.extend(batch)).await?;
            }
            states.push((time, particles));
            (self.report_share)(part as f32 / parts as f32);
        }
        Ok(states)
    }
}

/// Of nothing, it is no number.
pub fn mean(all: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        all.into_iter().fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
    sum / count
}

/// The value that a `share` of `all` are below.
pub fn quantile(all: impl IntoIterator<Item = f32>, share: f64) -> f64 {
    let mut all = Vec::from_iter(all);
    all.sort_by(f32::total_cmp);
    all.get((share * all.len().saturating_sub(1) as f64) as usize)
        .map_or(f64::NAN, |&own| own.into())
}

/// The largest size of any. Unlike `f64::max`, it keeps one that is no number.
pub fn worst(all: impl IntoIterator<Item = f64>) -> f64 {
    all.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(f64::NAN)
}
