//! The library's checks in a browser, which `page/test.js` calls one by one.

mod host;

use std::num::NonZeroU32;
use std::sync::Arc;

use futures_channel::oneshot;
use motes::scene::Preset;
use motes::verify::{Report, Settings, verify_async};
use motes::{Error, Integrator, Options, Scene, Simulation, Snapshot, Time, wgpu};
use wasm_bindgen::prelude::*;

/// A software adapter verifies so many in seconds.
const MOST_PARTICLES: u64 = 20_000;
const EFFECTS: &str = include_str!("effects.toml");
const INSTANTS: NonZeroU32 = NonZeroU32::new(6).unwrap();
const SIZE: [u32; 2] = [320, 180];

type Outcome<T = ()> = Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    /// Raises the window's `error` event, which fails the test.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(message: String);
}

fn ensure(holds: bool, otherwise: impl AsRef<str>) -> Outcome {
    if holds { Ok(()) } else { Err(JsError::new(otherwise.as_ref())) }
}

#[wasm_bindgen]
pub fn preset_names() -> Vec<String> {
    Preset::ALL.iter().map(|preset| preset.name().into()).collect()
}

/// A software adapter takes minutes to compile the gallery, so [`EFFECTS`] stands in for it.
#[wasm_bindgen]
pub fn has_closed_form(preset: &str) -> Outcome<bool> {
    Ok(Scene::preset(preset)?.has_closed_form())
}

#[wasm_bindgen]
pub struct Checks {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

#[wasm_bindgen]
impl Checks {
    pub async fn open() -> Outcome<Checks> {
        std::panic::set_hook(Box::new(|panic| report_error(panic.to_string())));
        let adapter = wgpu::Instance::default().request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        device.on_uncaptured_error(Arc::new(|error| report_error(error.to_string())));
        device.set_device_lost_callback(|_, why| report_error(format!("the GPU was lost: {why}")));
        Ok(Self { device, queue })
    }

    pub async fn preset_passes(&self, name: &str) -> Outcome {
        let report = self.verify(name, Integrator::Exact).await?;
        ensure(report.passed(), report.failures().join("; "))?;
        ensure(report.particles > 0, "no particle was compared")
    }

    pub async fn effects_pass(&self) -> Outcome {
        let settings = Settings::default().instants(INSTANTS).size(SIZE);
        let scene = Scene::parse(EFFECTS)?;
        let report = verify_async(&self.device, &self.queue, &scene, settings, |_| ()).await?;
        ensure(report.passed(), report.failures().join("; "))?;
        ensure(report.convergence.len() == 3 && report.pictures.lit() > 0, "nothing was compared")
    }

    pub async fn euler_fails(&self) -> Outcome {
        let report = self.verify("cannon", Integrator::Euler).await?;
        let has_drifted = report.compute.share_of_bound > 1.0;
        ensure(has_drifted && !report.passed(), "its drift went unnoticed")
    }

    pub fn blocking_is_refused(&self) -> Outcome {
        let mut simulation = Simulation::new(&self.device, &self.queue, &Scene::preset("cannon")?)?;
        let outcome = simulation.seek_and_wait(Time::from_seconds(1.0), |_| ());
        ensure(matches!(outcome, Err(Error::Unsupported(_))), format!("it gave {outcome:?}"))
    }

    /// Waits for the GPU, and brings out any fault that Motes has caught and not yet reported.
    pub async fn settle(&self) -> Outcome {
        let (sender, done) = oneshot::channel();
        self.queue.on_submitted_work_done(move || sender.send(()).unwrap_or_default());
        done.await?;
        Snapshot::new(&self.device)?;
        Ok(())
    }
}

impl Checks {
    async fn verify(&self, preset: &str, integrator: Integrator) -> Outcome<Report> {
        let mut scene = Scene::preset(preset)?;
        if scene.peak().alive > MOST_PARTICLES {
            scene = scene.with_particles(MOST_PARTICLES)?;
        }
        let options = Options::default().integrator(integrator);
        let settings = Settings::default().options(options).instants(INSTANTS).size(SIZE);
        Ok(verify_async(&self.device, &self.queue, &scene, settings, |_| ()).await?)
    }
}
