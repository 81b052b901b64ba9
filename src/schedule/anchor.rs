//! The place that a particle's stored position counts from.
//!
//! Ten kilometres out, an f32 has steps of a millimetre, which is more than many particles move in
//! a tick. So state is kept relative to an anchor near the birth, and rounded to the world only
//! when it is read. `shaders/common/anchor.wesl` is the other half.

use glam::{Quat, Vec3};

use super::Leg;
use super::shapes::Figure;
use crate::scene::{Emitter, Space, Wrap};

/// Nearer to zero than this, a coordinate is its own best anchor.
const NEAR: f32 = 16.0;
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
    /// On an axis that wraps, particles are in the box wherever they were born.
    wrap: Option<Wrap>,
    pub wrap_offset: Vec3,
}

impl Anchors {
    pub fn new(emitter: &Emitter) -> Self {
        let path =
            emitter.path.iter().map(|key| key.value).filter(|_| emitter.space == Space::World);
        let low = emitter.position.min
            + emitter.offset.min
            + path.clone().reduce(Vec3::min).unwrap_or_default();
        let high =
            emitter.position.max + emitter.offset.max + path.reduce(Vec3::max).unwrap_or_default();
        let reach = 0.5 * (high - low).max_element() + Figure::new(emitter.shape.as_ref()).reach();
        Self {
            center: low.midpoint(high),
            is_wide: reach > WIDEST,
            wrap: emitter.wrap,
            wrap_offset: Vec3::ZERO,
        }
    }

    /// The one that births share which come at `instant` of `leg`.
    pub fn shared(&self, leg: &Leg, instant: i64) -> Vec3 {
        let (position, rotation) = leg.at(instant);
        let born = position + Quat::from_vec4(rotation).normalize() * self.center;
        anchor_near(self.wrap.map_or(born, |wrap| {
            Vec3::select(wrap.half_size.cmpgt(Vec3::ZERO), wrap.center + self.wrap_offset, born)
        }))
    }
}
