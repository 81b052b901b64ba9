//! A control, for scenes that would hide a wrong step: drag wipes its error out, chaos swamps it,
//! and many ticks bring it below rounding. A few particles fly free under a known force.

use super::tracking::Tracking;
use crate::error::Result;
use crate::inspect::Sampler;
use crate::scene::Scene;
use crate::simulation::Simulation;
use crate::time::Time;

const SCENE: &str = "[[emitter]]\nrate = 32\nlife = 1\nvelocity = { min = [-1, -1, -1], max = [1, 1, 1] }\n\
    [[field]]\nkind = 'attractor'\nsoftening = 1";

/// Whether the step's order can matter to `scene`.
pub fn accelerates(scene: &Scene) -> bool {
    scene.unmuted().flat_map(|index| scene.lineage(index)).any(|level| {
        let emitter = &scene.emitters[level];
        let is_balanced = emitter.force.is(-scene.gravity) && emitter.force_from_velocity == 0.0;
        !is_balanced || !emitter.drag.is(0.0) || scene.fields_of(level).next().is_some()
    })
}

/// Whether the control strays from the f64 reference, with the device and the options of `like`.
pub async fn strays(like: &Simulation, sampler: &mut Sampler) -> Result<bool> {
    let scene = Scene::from_memory(SCENE, &[])?;
    let mut control = Simulation::with_options(
        &like.device,
        &like.queue,
        &scene,
        like.options.memory_limit(u64::MAX),
    )?;
    control.reach(Time::from_seconds(1.51), |_| ()).await?;
    let mut tracking = Tracking::new(0, false);
    tracking.compare(&control, sampler, 1).await?;
    Ok(tracking.compared == 0 || !tracking.passed())
}
