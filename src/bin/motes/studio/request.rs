//! What the panels ask of the stage, and what it reports back.

use std::collections::BTreeMap;
use std::time::Duration;

use motes::glam::{Vec2, Vec3};
use motes::scene::Camera;
use motes::{Counts, Drawn, Integrator, Mode, Renderer, Scene, Time};

use crate::lens::Lens;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Show {
    One(Mode),
    /// Both modes, and their difference.
    Compare,
}

/// The choices that start the simulation over.
#[derive(Clone, Copy, PartialEq)]
pub struct Setup {
    pub opening: u64,
    pub revision: [u64; 2],
    /// How many parameters are overridden. That only ever falls.
    pub settings: usize,
    pub seed: Option<u64>,
    pub particles: Option<u64>,
    pub solo: Solo,
    pub show: Show,
    pub shows_overdraw: bool,
    pub integrator: Integrator,
}

impl Setup {
    /// `scene` with this seed, count and solo.
    pub fn adjusted(self, scene: &Scene) -> motes::Result<Scene> {
        let mut scene = scene.clone();
        scene.seed = self.seed.unwrap_or(scene.seed);
        if let Some(particles) = self.particles {
            scene = scene.with_particles(particles)?;
        }
        for (index, emitter) in scene.emitters.iter_mut().enumerate().filter(|_| self.solo.is_any())
        {
            emitter.mute = !self.solo.has(index);
        }
        Ok(scene)
    }
}

/// The emitters that alone are shown, with a bit for each that a scene can have.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Solo([u64; 16]);

impl Solo {
    pub fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn is_any(&self) -> bool {
        *self != Self::default()
    }

    pub fn toggle(&mut self, index: usize) {
        self.0[index / 64] ^= 1 << (index % 64);
    }
}

/// The colours of overdraw: for 0, 1, 2 or 3, 4 to 7, and so on.
pub const HEAT: [[u8; 4]; 9] = [
    [0, 0, 0, 255],
    [24, 24, 96, 255],
    [32, 72, 192, 255],
    [0, 160, 192, 255],
    [48, 192, 80, 255],
    [232, 216, 48, 255],
    [248, 136, 24, 255],
    [232, 40, 40, 255],
    [255, 255, 255, 255],
];

/// What only the particles can tell.
#[derive(Clone, Copy)]
pub enum Question {
    /// Which emitter shows most at `pixel`, no farther than `reach` along the line of sight.
    EmitterAt { lens: Lens, pixel: Vec2, reach: f32 },
    /// The box that most of an emitter's particles are in.
    ExtentOf(usize),
    /// What each emitter takes, which comes into the report as it is timed.
    Costs,
}

pub enum Answer {
    Emitter(usize),
    Extent([Vec3; 2]),
}

/// What an emitter adds to a frame.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub step: Duration,
    pub draw: Duration,
}

/// The choices that only change the picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    /// Of one picture, in pixels.
    pub size: [u32; 2],
    pub camera: Camera,
    pub renderer: Renderer,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Request {
    pub setup: Setup,
    /// What the timeline shows.
    pub time: Time,
    /// What the simulation goes to, which is whole loops later in a scene that loops.
    pub simulated_time: Time,
    pub look: Look,
}

#[derive(Default)]
pub struct Report {
    pub adapter: String,
    /// The last whole pictures: one, or those of both modes and their difference.
    pub pictures: Vec<egui::TextureId>,
    /// The share that is ready of the pipelines that the request waits for.
    pub compiling: Option<f32>,
    /// The share that is done of a seek that is under way.
    pub seeking: Option<f32>,
    /// Why the request is not what shows.
    pub problem: Option<String>,
    /// The GPU's time for each pass, if it has timestamps.
    pub passes: Vec<(&'static str, Duration)>,
    pub counts: Counts,
    pub emitters: Vec<Counts>,
    /// Of the first emitters, as far as they have been timed.
    pub costs: Vec<Cost>,
    pub is_timing: bool,
    pub drawn: Option<Drawn>,
    /// Known once the clock has run.
    pub births_a_second: Option<u64>,
    pub most_particles: Option<u64>,
    /// The particles at the peak of what runs, which an overridden count may not reach.
    pub peak: Option<u64>,
    pub errors: Errors,
}

impl Report {
    pub fn is_preparing(&self) -> bool {
        self.compiling.is_some()
    }
}

/// How far compute mode is from the closed form.
#[derive(Clone, Copy)]
pub struct Reading {
    pub distance: f32,
    pub share_of_bound: f32,
}

/// The readings of one scene. Each integrator keeps its own, so that they can be compared.
#[derive(Default)]
pub struct Errors {
    pub latest: Option<Reading>,
    /// Shares of the bound, by hundredths of a second.
    curves: [BTreeMap<i64, f32>; 2],
}

impl Errors {
    const MOST_KEPT: usize = 2000;

    pub fn record(&mut self, integrator: Integrator, time: Time, reading: Reading) {
        let curve = &mut self.curves[usize::from(integrator == Integrator::Euler)];
        let at = (100.0 * time.seconds()).round() as i64;
        if curve.len() == Self::MOST_KEPT {
            let is_early = curve.range(..at).count() < Self::MOST_KEPT / 2;
            let _farthest = if is_early { curve.pop_last() } else { curve.pop_first() };
        }
        curve.insert(at, reading.share_of_bound);
        self.latest = Some(reading);
    }

    /// Seconds, and the share of the bound then.
    pub fn curve(&self, integrator: Integrator) -> impl Iterator<Item = [f64; 2]> {
        let curve = &self.curves[usize::from(integrator == Integrator::Euler)];
        curve.iter().map(|(&at, &share)| [at as f64 / 100.0, share.into()])
    }
}
