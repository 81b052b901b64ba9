//! All that a view can need to draw a scene, which it asks for in advance.

use super::choice::Setting;
use super::group::{self, Group};
use super::meshes::{prop_buffers, prop_shading};
use super::recipes::{self, Recipes};
use super::{depth, liquid, substance};
use crate::gpu::Pipeline;
use crate::scene::Substance;
use crate::simulation::Simulation;

/// By the scene and not by what is alive, so that the pipelines stay the same.
pub fn has_solids(simulation: &Simulation, draws_props: bool) -> bool {
    simulation.emitters().any(|own| own.emitter().is_solid())
        || draws_props && simulation.scene().props.iter().any(|prop| !prop.mute)
}

/// Asks for all that drawing `simulation` can need as the camera moves and instances come and go.
/// With `have_spawn_data`, that is once the host's calls have given its particles spawn data.
pub fn pipelines(
    setting: Setting,
    simulation: &Simulation,
    (have_spawn_data, draws_props): (bool, bool),
) -> Vec<Pipeline> {
    let (groups, mut all) = (Group::all(simulation, None, have_spawn_data), Vec::new());
    for run in group::runs(&groups) {
        for (group, options) in run.iter().zip(setting.options(run)) {
            all.extend(Recipes { setting, group, options }.all(have_spawn_data));
        }
    }
    for (particles, substance) in substance::all(simulation) {
        let has_spawn_data = have_spawn_data || particles.has_spawn_data();
        let targets = setting.targets_of_solids().into_iter().flatten();
        match substance {
            Substance::Sand => {
                all.extend(targets.map(|own| substance::grains(own, particles, has_spawn_data)))
            }
            _ => all.extend(liquid::recipes(setting, particles, has_spawn_data)),
        }
    }
    for prop in simulation.scene().props.iter().filter(|prop| draws_props && !prop.mute) {
        // Whoever draws it reports a fault.
        let Ok(mesh) = prop_buffers(&simulation.context, &simulation.queue, prop) else { continue };
        let targets = setting.targets_of_solids().into_iter().flatten();
        all.extend(targets.map(|target| recipes::solid(target, &mesh, prop_shading(prop))));
    }
    if has_solids(simulation, draws_props) && setting.target.depth.is_none() {
        all.extend([recipes::composite(setting.target), depth::nearest_recipe()]);
    }
    all.into_iter().map(|recipe| simulation.context.pipeline(recipe)).collect()
}
