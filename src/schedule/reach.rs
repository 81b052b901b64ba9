//! What an instance's births have added to their emitter's extent.

use glam::{Quat, Vec3, Vec4};

use super::Extent;
use super::extent::{ANY_SIZE, FAR, ball};
use super::hull::joined;
use super::span::{Origin, Span};
use crate::scene::Varied;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Reach {
    /// Boxes of the places that they came from. All in the earlier are dead at `renewal`, and it is
    /// then dropped, so that a moving instance's box does not grow without end.
    recent: Option<Varied<Vec3>>,
    earlier: Option<Varied<Vec3>>,
    renewal: i64,
    last_death: i64,
    pub is_turned: bool,
    pub inherited_speed: f32,
    pub scale: f32,
    is_tinted: bool,
    pub has_added: bool,
    /// That of their editions, and whether some came under the defaults.
    editions: Option<Extent>,
    has_defaults: bool,
    /// Parameters have changed within a life.
    pub is_steered: bool,
}

impl Reach {
    pub(super) fn include(&mut self, span: &Span) {
        let first_birth = span.schedule.instant(span.own.start);
        if first_birth >= self.renewal {
            (self.earlier, self.renewal) = (self.recent.take(), self.last_death);
        }
        let [first, last] =
            [first_birth, span.last_birth].map(|instant| span.leg.at(instant).0.into());
        self.recent = Some(joined(joined(first, last), self.recent.unwrap_or(first)));
        self.last_death = self.last_death.max(span.last_death);
        self.is_turned |= span.leg.from.rotation != Quat::IDENTITY || span.leg.turn != Vec4::ZERO;
        self.inherited_speed = self.inherited_speed.max(span.leg.inherited.length());
        self.scale = self.scale.max(span.leg.scale);
        self.is_tinted |= span.tint.truncate() != Vec3::ONE;
        self.has_added |= span.origin == Origin::Added;
        match &span.edition {
            Some(own) => {
                self.editions = Some(self.editions.map_or(own.extent, |all| all.union(own.extent)))
            }
            None => self.has_defaults = true,
        }
    }

    /// Forgets the places whose births are all dead at `now`.
    pub fn expire(&mut self, now: i64) {
        self.earlier.take_if(|_| now >= self.renewal);
    }

    pub(super) fn steer(&mut self) {
        self.is_steered |= self.recent.is_some();
    }

    pub fn origins(&self) -> Varied<Vec3> {
        self.recent.into_iter().chain(self.earlier).reduce(joined).unwrap_or(Vec3::ZERO.into())
    }

    /// Their emitter's extent, from that under the `defaults` and that under the `present` parameters.
    pub fn own_extent(&self, defaults: &Extent, present: &Extent) -> Extent {
        let earlier = self.editions.iter().chain(self.has_defaults.then_some(defaults));
        earlier.filter(|_| self.is_steered).fold(*present, |all, own| all.union(*own))
    }

    /// `own`, for an instance that has this `scale` now.
    pub fn widen(&self, own: Extent, scale: f32) -> Extent {
        // A size from one set of parameters may meet a curve from another.
        let size =
            if self.is_steered { Varied::between(0.0, own.hull.largest_side()) } else { own.size };
        let own = Extent { size: size.map(|side| side * scale), ..own };
        if self.has_added {
            return Extent { size: ANY_SIZE, strongest: 1.0, tint: None, ..own.anywhere() };
        }
        let around = if self.is_turned { ball(own.radius) } else { own.position };
        let (origins, drift) = (self.origins(), (self.inherited_speed * own.life).min(FAR));
        Extent {
            position: Varied::between(
                around.min + origins.min - drift,
                around.max + origins.max + drift,
            ),
            tint: own.tint.filter(|_| !self.is_tinted),
            ..own
        }
    }
}
