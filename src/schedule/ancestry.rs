//! What a child's ids and lives have to do with its first ancestor's.

use super::Ticks;
use crate::scene::{Births, Coupling, Scene};

/// How an emitter's spawn indices follow from a schedule. A child has several for each birth of
/// its first ancestor, whether or not they come to be born. One that is not simulated has none.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ancestry {
    pub children_per_root: u64,
    pub is_child: bool,
    /// It has a parent or children, or reports its events.
    pub has_events: bool,
    /// That of its first ancestor, with all of whose kind it steps.
    pub coupling: Option<Coupling>,
    /// None is born sooner than this after that ancestor, as the scene has its lives.
    pub delay: i64,
    /// How long they or their trails may outlive that ancestor, and how much of that is their own time.
    pub afterlife: i64,
    pub own_time: i64,
    /// How much longer still a descendant may be alive.
    pub legacy: i64,
}

impl Ancestry {
    pub const NONE: Self = Self {
        children_per_root: 1,
        is_child: false,
        has_events: false,
        coupling: None,
        delay: 0,
        afterlife: 0,
        own_time: 0,
        legacy: 0,
    };

    pub fn of(scene: &Scene, index: usize) -> Self {
        if !scene.is_simulated(index) {
            return Self { children_per_root: 0, ..Self::NONE };
        }
        let (emitter, first) = (&scene.emitters[index], &scene.emitters[scene.lineage(index)[0]]);
        let is_child = emitter.parent.is_some();
        let has_events =
            is_child || !emitter.report.is_empty() || scene.children_of(index).next().is_some();
        // A step sees events, and the dead act on others, only up to its last tick.
        let coupling = scene.coupling_of(index);
        let tick = if has_events || coupling.is_some() {
            Ticks { rate: scene.tick_rate }.instant(1)
        } else {
            0
        };
        let afterlife = scene.afterlife(index) + tick;
        let of_children = scene.children_of(index).map(|child| Self::of(scene, child));
        Self {
            children_per_root: scene.children_per_root(index),
            is_child,
            has_events,
            coupling,
            delay: if matches!(first.births, Births::Points(_)) {
                0
            } else {
                scene.delays(index)[0]
            },
            afterlife,
            own_time: if is_child {
                emitter.longest_life() + emitter.draining_time() + tick
            } else {
                afterlife
            },
            legacy: of_children.map(|own| own.afterlife + own.legacy - afterlife).fold(0, i64::max),
        }
    }
}
