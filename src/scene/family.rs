//! Parents and their children.

use super::{Births, Emitter, Event, Scene};
use crate::assets::Column;
use crate::time::nanos;

pub(super) const MOST_ANCESTORS: usize = 4;

impl Emitter {
    /// The longest life in nanoseconds, which a points file may set.
    #[doc(hidden)]
    pub fn longest_life(&self) -> i64 {
        let Births::Points(points) = &self.births else { return nanos(self.life.max) };
        let lives = (0..points.rows()).map_while(|row| points.get(row, Column::Life, 0));
        nanos(lives.reduce(f64::max).unwrap_or(self.life.max))
    }

    /// The first and the last seconds at which a points file says that a row is born.
    #[doc(hidden)]
    pub fn written_births(&self) -> Option<[f64; 2]> {
        let Births::Points(points) = &self.births else { return None };
        let births = (0..points.rows()).map_while(|row| points.get(row, Column::Birth, 0));
        births.map(|own| [own; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}

impl Scene {
    pub(crate) fn parent_of(&self, index: usize) -> Option<usize> {
        let parent = self.emitters[index].parent.as_ref()?;
        self.emitters.iter().position(|emitter| emitter.name == parent.name)
    }

    /// An emitter's ancestors from the first, and then itself. A circle is cut off too long.
    #[doc(hidden)]
    pub fn lineage(&self, index: usize) -> Vec<usize> {
        let upward = std::iter::successors(Some(index), |&index| self.parent_of(index));
        let mut lineage: Vec<usize> = upward.take(MOST_ANCESTORS + 2).collect();
        lineage.reverse();
        lineage
    }

    /// Whether it or a descendant is not muted.
    pub(crate) fn is_simulated(&self, index: usize) -> bool {
        !self.emitters[index].mute || self.children_of(index).next().is_some()
    }

    /// Those that are simulated.
    pub(crate) fn children_of(&self, index: usize) -> impl Iterator<Item = usize> {
        let is_named = move |own: &Emitter| {
            own.parent.as_ref().is_some_and(|parent| parent.name == self.emitters[index].name)
        };
        (0..self.emitters.len()).filter(move |&own| {
            is_named(&self.emitters[own])
                && self.parent_of(own) == Some(index)
                && self.is_simulated(own)
        })
    }

    /// The nanoseconds from the birth of its first ancestor to its own: at least, and at most.
    #[doc(hidden)]
    pub fn delays(&self, index: usize) -> [i64; 2] {
        let delay = |&[parent, child]: &[usize; 2]| {
            let (own, on) =
                (&self.emitters[parent], self.emitters[child].parent.as_ref().map(|own| own.on));
            let is_sure = on == Some(Event::Death)
                && !matches!(own.births, Births::Points(_))
                && self.colliders_of(parent).all(|(_, collider)| !collider.kill);
            [if is_sure { nanos(own.life.min).max(0) } else { 0 }, own.longest_life()]
        };
        self.lineage(index)
            .array_windows()
            .map(delay)
            .fold([0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]])
    }

    /// How often one parent gives this emitter a burst.
    pub(crate) fn events(&self, index: usize) -> u32 {
        let on_collision = |emitter: &Emitter| {
            emitter.parent.as_ref().is_some_and(|parent| parent.on == Event::Collision)
        };
        let emitter = &self.emitters[index];
        // A parent that is born of collisions itself means its own number.
        let parent = self
            .parent_of(index)
            .map(|parent| &self.emitters[parent])
            .filter(|parent| !on_collision(parent));
        let events = emitter.max_events.or(parent.and_then(|parent| parent.max_events));
        events.filter(|_| on_collision(emitter)).unwrap_or(1)
    }

    /// The ids that one parent has of this emitter's; 1 if it has no parent.
    pub(crate) fn children_per_parent(&self, index: usize) -> u64 {
        let Some(parent) = self.parent_of(index) else { return 1 };
        let births = &self.emitters[index].births;
        match (births, births.child_period(), self.emitters[parent].longest_life()) {
            (Births::Bursts { count, .. }, ..) => count.saturating_mul(self.events(index).into()),
            // Those whose instants, rounded up, come before its death.
            (_, Some(period), life @ 1..) => (((life as u128 - 1) << 32) / period + 1) as u64,
            _ => 0,
        }
    }

    /// The ids that one first ancestor has of this emitter's.
    pub(crate) fn children_per_root(&self, index: usize) -> u64 {
        self.lineage(index).into_iter().fold(1, |children_per_root, level| {
            children_per_root.saturating_mul(self.children_per_parent(level))
        })
    }

    /// For how many nanoseconds this emitter's particles and trails can outlive their first ancestor.
    pub(crate) fn afterlife(&self, index: usize) -> i64 {
        let lives = self
            .lineage(index)
            .into_iter()
            .skip(1)
            .map(|level| self.emitters[level].longest_life());
        lives.sum::<i64>() + self.emitters[index].draining_time()
    }

    /// Whether its children's instants may not follow their ids. They do if every ancestor hands
    /// over at the end of a fixed life.
    pub(crate) fn is_born_out_of_order(&self, index: usize) -> bool {
        self.lineage(index).windows(2).any(|pair| {
            let (life, child) = (self.emitters[pair[0]].life, &self.emitters[pair[1]]);
            child.parent.as_ref().is_some_and(|parent| parent.on != Event::Death)
                || life.min != life.max
                || self.colliders_of(pair[0]).any(|(_, collider)| collider.kill)
        })
    }
}
