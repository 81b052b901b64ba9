//! Which ids are born when, and with which values. Nothing here knows of the GPU.
//!
//! An *id* counts all of an emitter's births. A *spawn index* counts those that are not dropped, in
//! paint order, so the particles alive at any instant lie in one range of spawn indices. Instants are
//! nanoseconds.
//!
//! A [`Schedule`] is what the scene says. For each instance, a [`Feed`] takes births from it as time
//! passes, with what the host has changed or added, and a [`Log`] holds those that may be alive.

mod ancestry;
mod anchor;
mod birth;
mod capacity;
mod conditions;
mod distributions;
mod drops;
mod edition;
mod extent;
mod feed;
mod host;
mod hull;
mod instants;
mod list;
mod log;
mod pattern;
mod population;
mod ramp;
mod random;
mod reach;
mod seed;
mod span;
mod ticks;
mod transform;

use std::ops::Range;

pub(crate) use ancestry::Ancestry;
pub(crate) use anchor::{Anchors, anchor_near};
pub(crate) use birth::Birth;
pub(crate) use conditions::{Conditions, Timeline};
pub(crate) use distributions::Distributions;
pub(crate) use edition::{Edition, Steering};
pub(crate) use extent::Extent;
pub(crate) use feed::{Feed, Recall};
pub use host::{Burst, Particle};
pub(crate) use hull::Setting;
pub(crate) use list::List;
pub(crate) use log::{BEFORE_TIME, Log};
pub(crate) use pattern::Pattern;
pub use population::Peak;
pub(crate) use random::Attribute;
pub(crate) use reach::Reach;
pub(crate) use seed::Seed;
pub(crate) use span::Span;
pub(crate) use ticks::{Ticks, bracket_at, key_instant};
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
                Self::List(List::of_points(emitter, points, Distributions::new(scene, index, seed)))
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

    /// The number of spawn indices born at or before `now`.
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

    /// Every spawn index below this one is dead at `now`.
    pub fn first_alive(&self, now: i64) -> u64 {
        match self {
            Self::Pattern(pattern) => pattern.born_by(now - pattern.longest_life),
            Self::List(list) => list.first_alive(now),
        }
    }

    /// The instant at which `spawn_index` is born.
    pub fn instant(&self, spawn_index: u64) -> i64 {
        match self {
            Self::Pattern(pattern) => pattern.instant(spawn_index),
            Self::List(list) => list.born().get(spawn_index),
        }
    }

    /// The birth of `spawn_index`, by the `distributions` of its emitter.
    pub fn birth(&self, distributions: &Distributions, spawn_index: u64) -> Birth {
        match self {
            Self::Pattern(pattern) => distributions.scheduled(pattern, spawn_index),
            Self::List(list) => list.birth(spawn_index),
        }
    }

    /// The instant by which all of `spawn_indices`, which is not empty, are dead.
    pub fn last_death(&self, spawn_indices: Range<u64>) -> i64 {
        match self {
            Self::Pattern(pattern) => pattern.instant(spawn_indices.end - 1) + pattern.longest_life,
            Self::List(list) => list.last_death(spawn_indices),
        }
    }

    /// The longest range of spawn indices that holds one life's births, and those of `margin` nanoseconds
    /// more, which arrive before the step that frees the dead.
    pub fn entries(&self, ancestry: Ancestry, margin: i64) -> u64 {
        let most = |margin| match self {
            Self::Pattern(pattern) => pattern.most_spawned(pattern.longest_life + margin),
            Self::List(list) => list.most_spawned(margin),
        };
        let beyond = ancestry.afterlife - ancestry.delay;
        // Lives much shorter than a tick are passed over, unless they bear on others.
        let ample = if ancestry.has_events || ancestry.coupling.is_some() {
            u64::MAX
        } else {
            2 * most(beyond)
        };
        most(beyond + margin).min(ample) * ancestry.children_per_root
    }
}
