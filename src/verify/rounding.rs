//! How far f32 rounding may move a particle.

use glam::DVec3;

use crate::schedule::{Birth, Draws, Leg, Transform, anchor_near};
use crate::simulation::Simulation;

/// Half a step of an f32, as a share of its value.
pub const EPSILON: f64 = 1.0 / (1 << 24) as f64;

/// For the particles of one emitter.
pub struct Rounding {
    /// The anchor of their births, unless each has its own.
    shared_anchor: Option<DVec3>,
    /// The units of rounding that shapes and paths give a birth.
    of_births: f64,
}

impl Rounding {
    /// `levels` has the draws of the emitter and its ancestors.
    pub fn new<'a>(
        simulation: &Simulation,
        emitter: usize,
        levels: impl IntoIterator<Item = &'a Draws<'a>>,
    ) -> Self {
        let (scene, sizing) = (simulation.scene(), simulation.pools[emitter].sizing);
        let of_level = |(level, draws): (usize, &Draws<'_>)| {
            let path = scene.emitters[level].path.iter().map(|key| key.value.length());
            f64::from(100.0 * draws.figure.reach() + 16.0 * path.fold(0.0, f32::max))
        };
        let anchor = sizing.anchors.shared(&Leg::still(Transform::default()), 0);
        Self {
            shared_anchor: (!sizing.kind.is_recorded).then_some(anchor.as_dvec3()),
            of_births: scene.lineage(emitter).into_iter().zip(levels).map(of_level).sum(),
        }
    }

    /// What the stored positions of `first` and its descendants count from.
    pub fn anchor(&self, first: &Birth) -> DVec3 {
        self.shared_anchor.unwrap_or_else(|| anchor_near(first.position).as_dvec3())
    }

    /// After `ticks` at up to `reach` from `anchor`. The world's own steps are taken only a few times.
    pub fn bound(&self, anchor: DVec3, reach: f64, ticks: f64) -> f64 {
        EPSILON * ((ticks + 100.0) * reach.max(1.0) + self.of_births + 8.0 * anchor.length())
    }
}
