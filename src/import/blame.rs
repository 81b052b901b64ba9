//! From a fault in an effect's scene, which the user has never seen, to the key that caused it.

use super::entries::Entries;
use crate::error::{Error, InputError};

/// A scene's keys, and the effect's keys that they are made from. Causes come before what follows
/// from them.
const SOURCES: [(&str, &[&str]); 2] = [
    ("life", &["particleLifespan", "particleLifespanVariance"]),
    ("rate", &["maxParticles", "emissionRate"]),
];

/// What the sizes and the camera are made from.
#[rustfmt::skip]
const REACH: &[&str] = &[
    "particleLifespan", "particleLifespanVariance", "speed", "speedVariance", "gravityx", "gravityy",
    "radialAcceleration", "radialAccelVariance", "tangentialAcceleration", "tangentialAccelVariance",
    "startParticleSize", "startParticleSizeVariance", "finishParticleSize", "finishParticleSizeVariance",
];

/// Puts the `error` of the scene file `source` at the largest of the values behind it.
pub fn in_effect(error: &Error, source: &str, entries: &mut Entries) -> InputError {
    let Error::Input(error) = error else {
        return InputError::new(error.to_string(), "export the effect again");
    };
    let scene_key = |fault: &InputError| source.lines().nth(fault.line()? - 1)?.split(' ').next();
    let known = SOURCES.iter().find_map(|&(own, keys)| {
        Some((error.faults().find(|fault| scene_key(fault) == Some(own))?, keys))
    });
    let (fault, keys) = known.unwrap_or_else(|| (error.clone(), REACH));
    let sizes = keys.iter().map(|&key| (key, entries.number(key).abs()));
    let (key, _) = sizes.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let problem = format!("is beyond what a scene takes: {}", fault.problem());
    entries.fault(key, &problem, "bring it nearer to 0")
}
