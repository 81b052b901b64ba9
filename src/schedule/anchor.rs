//! The place that a particle's stored position counts from.
//!
//! Ten kilometres out, an f32 has steps of a millimetre, which is more than many particles move in
//! a tick. So state is kept relative to an anchor near the birth, and rounded to the world only
//! when it is read. `shaders/common/anchor.wesl` is the other half.

use glam::{Quat, Vec3};

use super::Leg;
use crate::scene::{Emitter, Scene, Space, Varied, Wrap};
use crate::time::seconds;

/// Nearer to zero than this, a coordinate is its own best anchor.
const NEAR: f32 = crate::layout::NEAR;
/// Births that spread farther than this to a side have no one anchor that is near them all.
const WIDEST: f32 = 1024.0;

/// The anchor for births at `place`.
pub(crate) fn anchor_near(place: Vec3) -> Vec3 {
    Vec3::select(place.abs().cmpge(Vec3::splat(NEAR)), place, Vec3::ZERO)
}

/// Where the anchors of a first ancestor's births are.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchors {
    /// The middle of its births, in its instance.
    center: Vec3,
    /// Each birth needs an anchor of its own, and so spawn data to hold it.
    pub is_wide: bool,
    /// A child may be born as far from that ancestor, so its slot holds an anchor of its own.
    pub is_far_flung: bool,
    /// On an axis that wraps, particles are in the box wherever they were born.
    wrap: Option<Wrap>,
    pub wrap_offset: Vec3,
}

impl Anchors {
    /// For the emitter at `index`.
    pub fn new(scene: &Scene, index: usize) -> Self {
        let lineage: Vec<&Emitter> =
            scene.lineage(index).into_iter().map(|level| &scene.emitters[level]).collect();
        let (emitter, offset) = (lineage[0], lineage[0].birth_offset());
        let flings =
            lineage.array_windows().map(|[parent, child]| fling(parent, child, scene.gravity));
        let path =
            emitter.path.iter().map(|key| key.value).filter(|_| emitter.space == Space::World);
        let low =
            emitter.position.min + offset.min + path.clone().reduce(Vec3::min).unwrap_or_default();
        let high = emitter.position.max + offset.max + path.reduce(Vec3::max).unwrap_or_default();
        let reach = 0.5 * (high - low).max_element() + emitter.figure().reach;
        Self {
            center: low.midpoint(high),
            is_wide: reach > WIDEST,
            is_far_flung: flings.sum::<f32>() > WIDEST,
            wrap: emitter.wrap,
            wrap_offset: Vec3::ZERO,
        }
    }

    /// The one that births share which come at `instant` of `leg`.
    pub fn shared(&self, leg: &Leg, instant: i64) -> Vec3 {
        let (position, rotation) = leg.at(instant);
        let born = position + Quat::from_vec4(rotation).normalize() * (self.center * leg.scale);
        anchor_near(self.wrap.map_or(born, |wrap| {
            Vec3::select(wrap.half_size.cmpgt(Vec3::ZERO), wrap.center + self.wrap_offset, born)
        }))
    }
}

/// About how far a child's birth can be from its parent's.
fn fling(parent: &Emitter, child: &Emitter, gravity: Vec3) -> f32 {
    let speed = parent.birth_ranges().2.map_or(parent.velocity.farthest(), Varied::largest)
        + parent.outward.largest();
    // What has drag is no farther than at its terminal speed.
    let life = seconds(parent.longest_life()) as f32;
    let coasting = life.min(1.0 / parent.drag.min);
    let pull = parent.force.map(|force| force + gravity).farthest();
    speed * coasting
        + pull * life * coasting.min(0.5 * life)
        + child.position.farthest()
        + child.birth_offset().farthest()
}
