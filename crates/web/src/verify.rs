//! `motes verify` for one scene.

use motes::verify::{Lack, verify_async};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::fault::Outcome;
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::simulation::Settings;

/// Calls `progress` with the share that is done.
#[wasm_bindgen]
pub async fn verify(
    gpu: &Gpu,
    scene: &Scene,
    settings: Settings,
    progress: js_sys::Function,
) -> Outcome<JsValue> {
    let settings = motes::verify::Settings::default().options(settings.0);
    let progress = |share: f32| drop(progress.call1(&JsValue::NULL, &share.into()));
    let report = verify_async(&gpu.device, &gpu.queue, &scene.0, settings, progress).await?;
    let lack = |own: &Lack| format!("emitter {} has no closed form: {}", own.emitter, own.reason);
    let has_closed_form = report.without_closed_form.len() < scene.0.emitters.len();
    Ok(crate::to_js(&json!({
        "passed": report.passed(),
        "particles": report.particles,
        "instants": report.instants,
        "positionError": has_closed_form.then_some(report.compute.position_error),
        "matchingPixels": report.pictures.share_matching(),
        "notes": Vec::from_iter(report.without_closed_form.iter().map(lack)),
        "failures": report.failures(),
    })))
}
