//! Motes on a canvas. `page/page.js` owns the controls and the frame loop.

use std::sync::Arc;
use std::time::Duration;

use motes::scene::Preset;
use motes::verify::{Lack, Settings, verify_async};
use motes::{InstanceId, Integrator, Mode, Options, Scene, SceneView, Simulation, Time, wgpu};
use wasm_bindgen::prelude::*;

/// A browser does not tell how much GPU memory there is.
const MEMORY_LIMIT: u64 = 1 << 30;

#[wasm_bindgen]
extern "C" {
    /// Raises the window's `error` event, which the page shows.
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(message: String);
}

#[wasm_bindgen(getter_with_clone)]
pub struct Listing {
    pub name: String,
    pub summary: String,
    /// The particles alive at its peak.
    pub particles: f64,
}

#[wasm_bindgen]
pub struct Counts {
    pub seconds: f64,
    pub alive: f64,
    pub born: f64,
    pub bytes: f64,
}

#[wasm_bindgen(getter_with_clone)]
pub struct Verdict {
    pub passed: bool,
    pub lines: Vec<String>,
}

#[wasm_bindgen]
pub fn presets() -> Result<Vec<Listing>, JsError> {
    let listing = |preset: &Preset| {
        let particles = Scene::preset(preset.name())?.peak().alive as f64;
        Ok(Listing { name: preset.name().into(), summary: preset.summary().into(), particles })
    };
    Preset::ALL.iter().map(listing).collect()
}

#[wasm_bindgen]
pub struct Player {
    device: wgpu::Device,
    queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    view: SceneView,
    simulation: Option<Simulation>,
    options: Options,
}

#[wasm_bindgen]
impl Player {
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<Player, JsError> {
        std::panic::set_hook(Box::new(|panic| report_error(panic.to_string())));
        let instance = wgpu::Instance::default();
        let adapter = instance.request_adapter(&Default::default()).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        device.on_uncaptured_error(Arc::new(|error| report_error(error.to_string())));
        device.set_device_lost_callback(|_, why| report_error(format!("the GPU was lost: {why}")));

        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let config = surface.get_default_config(&adapter, 1, 1);
        let config = config.ok_or_else(|| JsError::new("the adapter cannot draw on a canvas"))?;
        surface.configure(&device, &config);
        let view = SceneView::new(&device, config.format)?;
        let options = Options::default().memory_limit(MEMORY_LIMIT);
        Ok(Self { device, queue, surface, config, view, simulation: None, options })
    }

    /// Starts a preset, scaled so that about `particles` are alive at its peak.
    pub fn load(
        &mut self,
        preset: &str,
        particles: f64,
        closed_form: bool,
        euler: bool,
    ) -> Result<(), JsError> {
        self.simulation = None;
        let mut scene = Scene::preset(preset)?;
        if particles as u64 != scene.peak().alive {
            scene = scene.with_particles(particles as u64)?;
        }
        self.options = (self.options)
            .mode(if closed_form { Mode::ClosedForm } else { Mode::Compute })
            .integrator(if euler { Integrator::Euler } else { Integrator::Exact });
        self.simulation =
            Some(Simulation::with_options(&self.device, &self.queue, &scene, self.options)?);
        Ok(())
    }

    /// Advances by `seconds`, and draws on a canvas of `width` by `height` pixels.
    pub fn frame(&mut self, seconds: f64, width: u32, height: u32) -> Result<Counts, JsError> {
        let simulation = self.simulation.as_mut().ok_or_else(no_scene)?;
        let most = self.device.limits().max_texture_dimension_2d;
        let size = [width, height].map(|side| side.clamp(1, most));
        if size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
        }
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas gives no texture"));
        };

        let time = match simulation.is_finished(InstanceId::FIRST) {
            true => Time::ZERO,
            false => simulation.time() + Duration::try_from_secs_f64(seconds)?,
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let advanced = simulation.seek(&mut encoder, time);
        let prepared = self.view.prepare(&mut encoder, simulation, size);
        self.view.render_into(&mut encoder, &frame.texture.create_view(&Default::default()));
        // An encoder that Motes has recorded into is submitted even after an error.
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        advanced.and(prepared)?;

        let counts = simulation.counts();
        let [alive, born, bytes] = [counts.alive, counts.born, counts.bytes].map(|n| n as f64);
        Ok(Counts { seconds: time.seconds(), alive, born, bytes })
    }

    /// Verifies the loaded scene, and calls `progress` with the share that is done.
    pub async fn verify(&self, progress: js_sys::Function) -> Result<Verdict, JsError> {
        let scene = self.simulation.as_ref().ok_or_else(no_scene)?.scene();
        let settings = Settings::default().options(self.options);
        let progress = |share: f32| drop(progress.call1(&JsValue::NULL, &share.into()));
        let report = verify_async(&self.device, &self.queue, scene, settings, progress).await?;
        let mut lines = vec![
            format!("up to {} particles at {} instants", report.particles, report.instants),
            format!("{:.2}% of lit pixels match", 100.0 * report.pictures.share_matching()),
        ];
        if report.without_closed_form.len() < scene.emitters.len() {
            lines.push(format!("largest position error {:.1e}", report.compute.position_error));
        }
        let lack =
            |lack: &Lack| format!("emitter {} has no closed form: {}", lack.emitter, lack.reason);
        lines.extend(report.without_closed_form.iter().map(lack).chain(report.failures()));
        Ok(Verdict { passed: report.passed(), lines })
    }
}

fn no_scene() -> JsError {
    JsError::new("no scene is loaded")
}
