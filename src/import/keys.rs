//! The keys that Particle Designer and its kin write, as a plist spells them.

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "maxParticles", "emissionRate", "duration", "particleLifespan", "particleLifespanVariance",
    "emitterType", "sourcePositionx", "sourcePositiony", "sourcePositionVariancex",
    "sourcePositionVariancey", "angle", "angleVariance", "speed", "speedVariance", "gravityx",
    "gravityy", "radialAcceleration", "radialAccelVariance", "tangentialAcceleration",
    "tangentialAccelVariance", "maxRadius", "maxRadiusVariance", "minRadius", "minRadiusVariance",
    "rotatePerSecond", "rotatePerSecondVariance", "startParticleSize", "startParticleSizeVariance",
    "finishParticleSize", "finishParticleSizeVariance",
    "startColorRed", "startColorGreen", "startColorBlue", "startColorAlpha",
    "startColorVarianceRed", "startColorVarianceGreen", "startColorVarianceBlue",
    "startColorVarianceAlpha",
    "finishColorRed", "finishColorGreen", "finishColorBlue", "finishColorAlpha",
    "finishColorVarianceRed", "finishColorVarianceGreen", "finishColorVarianceBlue",
    "finishColorVarianceAlpha",
    "rotationStart", "rotationStartVariance", "rotationEnd", "rotationEndVariance", "rotationIsDir",
    "blendFuncSource", "blendFuncDestination", "textureFileName", "textureImageData",
    "yCoordFlipped",
    // These bear only on an editor, or on an emitter that a game moves.
    "configName", "absolutePosition", "positionType", "spriteFrameUuid", "textureUuid",
    // The oldest files have it beside the blend factors, which overrule it.
    "blendAdditive",
];

pub fn is_known(key: &str) -> bool {
    KEYS.iter().any(|known| known.eq_ignore_ascii_case(key))
}

/// The key that `key` may be a slip for.
pub fn nearest(key: &str) -> Option<&'static str> {
    crate::spelling::nearest(key, KEYS)
}
