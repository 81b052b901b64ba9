//! A user's WGSL is its own formula, so no reference can know it. A known force runs in its place,
//! which checks all around it: the probe, the integrator, and the other fields and colliders.

use glam::{DQuat, DVec3};

use super::walker::Probe;
use crate::error::Result;
use crate::scene::{FieldKind, ForceCode, Key, Scene};
use crate::time::seconds;

const SPRING: &str =
    "p.random.xyz + vec3(p.age / p.life, saturate(p.time), p.random.w) - 0.25 * p.position";
const DAMPER: &str = " - 0.25 * p.velocity";

/// Whether a user's force acts on the emitter at `index`, or on an ancestor.
pub fn has_users_force(scene: &Scene, index: usize) -> bool {
    let mut fields = scene.lineage(index).into_iter().flat_map(|level| scene.fields_of(level));
    fields.any(|(_, field)| matches!(field.kind, FieldKind::Wgsl(_)))
}

/// `scene` with the known force for each of the user's, and with only the emitters that feel one.
pub fn scene(scene: &Scene) -> Result<Scene> {
    let mut changed = scene.clone();
    for (index, emitter) in changed.emitters.iter_mut().enumerate() {
        emitter.mute |= !has_users_force(scene, index);
    }
    for field in &mut changed.fields {
        if let FieldKind::Wgsl(code) = &mut field.kind {
            let damper = if code.reads_velocity() { DAMPER } else { "" };
            *code = ForceCode::new(&format!(
                "fn force(p: Probe) -> vec3f {{ return {SPRING}{damper}; }}"
            ))?;
            (field.strength, field.variation) = (vec![Key::new(0.0, 1.0)], 0.0);
            field.drivers.clear();
        }
    }
    Ok(changed)
}

/// The same force, `away` from its centre at the scene's `time`. If it is damped, `inward` takes the velocity into its axes.
pub(super) fn force(away: DVec3, time: i64, probe: &Probe<'_>, inward: Option<DQuat>) -> DVec3 {
    let random = probe.distributions.probe(probe.birth).as_dvec4();
    let share_of_life = (probe.now - probe.birth.instant) as f64 / probe.birth.life as f64;
    random.truncate() + DVec3::new(share_of_life, seconds(time).clamp(0.0, 1.0), random.w)
        - 0.25 * away
        - 0.25 * inward.map_or(DVec3::ZERO, |turn| turn * probe.motion.velocity)
}
