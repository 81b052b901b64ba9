//! Which ids are born when, and with which values. Nothing here knows of the GPU.
//!
//! An *id* counts all of an emitter's births. A *serial* counts those that are not dropped, in
//! paint order, so the particles alive at any instant lie in one range of serials. Instants are
//! nanoseconds.
//!
//! A [`Schedule`] is what the scene says. For each instance, a [`Feed`] takes births from it as time
//! passes, with what the host has changed or added, and a [`Log`] holds those that may be alive.

mod anchor;
mod capacity;
mod draws;
mod drops;
mod extent;
mod feed;
mod gravity;
mod host;
mod instants;
mod kin;
mod list;
mod log;
mod pattern;
mod population;
mod seed;
mod span;
mod ticks;
mod transform;

use std::ops::Range;

pub(crate) use anchor::{Anchors, anchor_near};
pub(crate) use draws::{Attribute, Birth, Draws, key_instant};
pub(crate) use extent::Extent;
pub(crate) use feed::{Feed, Recall};
pub(crate) use gravity::Gravity;
pub use host::{Burst, Particle};
pub(crate) use kin::Kin;
pub(crate) use list::List;
pub(crate) use log::Log;
pub(crate) use pattern::Pattern;
pub use population::Peak;
pub(crate) use seed::Seed;
pub(crate) use span::Span;
pub(crate) use ticks::Ticks;
pub(crate) use transform::Leg;
pub use transform::Transform;

use crate::scene::{Births, Scene};

/// Births as a function of time. Clones are cheap.
#[derive(Debug, Clone)]
pub(crate) enum Schedule {
    Pattern(Pattern),
    List(List),
}

impl Schedule {
    /// An emitter's births as the scene has them or, for a child, its first ancestor's.
    pub fn new(scene: &Scene, index: usize, seed: Seed) -> Self {
        let index = scene.lineage(index)[0];
        let emitter = &scene.emitters[index];
        match &emitter.births {
            Births::Points(points) => {
                Self::List(List::of_points(emitter, points, Draws::new(scene, index, seed)))
            }
            _ => Self::Pattern(match scene.loop_period {
                Some(period) => Pattern::looping(emitter, period),
                None => Pattern::new(emitter),
            }),
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Pattern(pattern) => Some(pattern),
            Self::List(_) => None,
        }
    }

    /// The number of serials born at or before `now`.
    pub fn born_by(&self, now: i64) -> u64 {
        match self {
            Self::Pattern(pattern) => pattern.born_by(now),
            Self::List(list) => list.born().by(now),
        }
    }

    /// The number of births dropped at or before `now`.
    pub fn dropped_by(&self, now: i64) -> u64 {
        match self {
            Self::Pattern(pattern) => pattern.ids_by(now) - pattern.born_by(now),
            Self::List(list) => list.dropped_by(now),
        }
    }

    /// Every serial below this one is dead at `now`.
    pub fn first_alive(&self, now: i64) -> u64 {
        match self {
            Self::Pattern(pattern) => pattern.born_by(now - pattern.longest_life),
            Self::List(list) => list.first_alive(now),
        }
    }

    /// The instant at which `serial` is born.
    pub fn instant(&self, serial: u64) -> i64 {
        match self {
            Self::Pattern(pattern) => pattern.instant(serial),
            Self::List(list) => list.born().get(serial),
        }
    }

    /// The birth of `serial`, by the `draws` of its emitter.
    pub fn birth(&self, draws: &Draws<'_>, serial: u64) -> Birth {
        match self {
            Self::Pattern(pattern) => draws.scheduled(pattern, serial),
            Self::List(list) => list.birth(serial),
        }
    }

    /// The instant by which all of `serials`, which is not empty, are dead.
    pub fn last_death(&self, serials: Range<u64>) -> i64 {
        match self {
            Self::Pattern(pattern) => pattern.instant(serials.end - 1) + pattern.longest_life,
            Self::List(list) => list.last_death(serials),
        }
    }

    /// The slots that hold one life's births, and spare ones for those of `margin` nanoseconds
    /// more, which arrive before the step that frees the dead.
    pub fn slots(&self, kin: Kin, margin: i64) -> u64 {
        let most = |margin| match self {
            Self::Pattern(pattern) => pattern.most_serials(pattern.longest_life + margin),
            Self::List(list) => list.most_serials(margin),
        };
        most(kin.afterlife + margin).min(2 * most(kin.afterlife)) * kin.brood
    }
}
