//! How far f32 rounding may move a particle.

use glam::DVec3;

use crate::schedule::{Birth, Distributions, Leg, Transform, anchor_near};
use crate::simulation::Simulation;

/// Half a step of an f32, as a share of its value.
pub const EPSILON: f64 = 1.0 / (1 << 24) as f64;

/// For the particles of one emitter.
pub struct Rounding {
    /// The anchor of their births, unless each has its own.
    shared_anchor: Option<DVec3>,
    /// A child takes the place of its birth for its anchor.
    pub reanchors: bool,
    /// How far their shapes reach, and their paths on each axis.
    shapes: f64,
    paths: DVec3,
}

impl Rounding {
    /// `levels` has the distributions of the emitter and its ancestors.
    pub fn new<'a>(
        simulation: &Simulation,
        emitter: usize,
        levels: impl IntoIterator<Item = &'a Distributions>,
    ) -> Self {
        let (scene, sizing) = (simulation.scene(), simulation.pools[emitter].sizing);
        let path = |level: usize| {
            scene.emitters[level]
                .path
                .iter()
                .map(|key| key.value.abs().as_dvec3())
                .fold(DVec3::ZERO, DVec3::max)
        };
        let anchor = sizing.anchors.shared(&Leg::still(Transform::default()), 0);
        Self {
            shared_anchor: (!sizing.is_explicit).then_some(anchor.as_dvec3()),
            reanchors: sizing.anchors.is_far_flung,
            shapes: levels
                .into_iter()
                .map(|distributions| {
                    f64::from(distributions.figure.reach + distributions.target.reach)
                })
                .sum(),
            paths: scene.lineage(emitter).into_iter().map(path).sum(),
        }
    }

    /// What the stored positions of `first` and its descendants count from.
    pub fn anchor(&self, first: &Birth) -> DVec3 {
        self.shared_anchor.unwrap_or_else(|| anchor_near(first.position).as_dvec3())
    }

    /// After `ticks` at up to `reach` from `anchor`.
    pub fn bound(&self, anchor: DVec3, reach: f64, ticks: f64) -> Bound {
        Bound {
            grain: EPSILON * (8.0 * anchor.abs() + 16.0 * self.paths),
            drift: EPSILON * ((ticks + 100.0) * reach.max(1.0) + 100.0 * self.shapes),
        }
    }
}

/// How far two routes' positions may be apart.
#[derive(Clone, Copy)]
pub struct Bound {
    /// On each axis: a few steps of the world's own coordinates, which excuse nothing on the others.
    pub grain: DVec3,
    /// In any direction beyond that: what the ticks add up to.
    pub drift: f64,
}

impl Bound {
    /// The length of what the grain leaves of an `error`.
    pub fn beyond_grain(self, error: DVec3) -> f64 {
        if error.is_finite() {
            (error.abs() - self.grain).max(DVec3::ZERO).length()
        } else {
            f64::INFINITY
        }
    }

    pub fn longest(self) -> f64 {
        self.grain.length() + self.drift
    }
}
