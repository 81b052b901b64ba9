//! An emitter and its descendants in one instance, which go through time together.
//!
//! Playing and seeking are one procedure. If nothing that is alive now bears on the target, the
//! chunks are given up and the clock jumps to the first birth that does; then it plays forward in
//! intervals of births and fused ticks. So a seek costs at most one line of lives, and its bits are
//! those of playing.
//!
//! In each interval a parent's events become its children's births. The tick that has yet to end is
//! run only as an extrapolation, whose events may still turn out otherwise. So its children get slots
//! that are lent, and taken back before the next interval.

use glam::Vec3;

use super::pool::{Memory, Pool};
use super::source::{Source, World};
use crate::error::Result;
use crate::scene::Scene;

/// The emitters of each family, with each parent before its children. One that is not simulated is on its own.
pub fn all(scene: &Scene) -> Vec<Vec<usize>> {
    let is_first =
        |&index: &usize| scene.emitters[index].parent.is_none() || !scene.is_simulated(index);
    let family = |first: usize| {
        let (mut members, mut known) = (vec![first], 0);
        while let Some(&parent) = members.get(known) {
            members.extend(scene.children_of(parent));
            known += 1;
        }
        members
    };
    (0..scene.emitters.len()).filter(is_first).map(family).collect()
}

pub struct Family<'a> {
    pub members: &'a [usize],
    /// Those of all the instance's emitters.
    pub sources: &'a mut [Source],
    pub pools: &'a mut [Pool],
    pub world: World<'a>,
}

impl Family<'_> {
    fn first(&self) -> &Source {
        &self.sources[self.members[0]]
    }

    fn all(&self) -> impl Iterator<Item = (&Source, &Pool)> {
        self.members.iter().map(|&index| (&self.sources[index], &self.pools[index]))
    }

    fn each(&mut self, mut visit: impl FnMut(&mut Source, &mut Pool)) {
        self.members
            .iter()
            .for_each(|&index| visit(&mut self.sources[index], &mut self.pools[index]));
    }

    pub fn has_arrived(&self) -> bool {
        self.all().all(|(source, _)| source.has_arrived(self.world))
    }

    /// Passes over whatever cannot matter at the target, and has no event to report.
    pub fn set_out(&mut self) {
        let World { target, reports_from, .. } = self.world;
        let horizon = match self.all().any(|(_, pool)| pool.kernels.reports()) {
            true => target.min(reports_from.max(self.first().stepped) - 1),
            false => target,
        };
        if self.all().all(|(own, _)| own.feed.first_needed(0, horizon) >= own.feed.log.made) {
            let (first, log) = (self.first().feed.first_needed(0, horizon), &self.first().feed.log);
            let now = if first < log.end { log.instant(first) } else { target };
            return self.each(|source, pool| source.jump(now, horizon, pool));
        }
        self.each(|source, pool| {
            // A long-lived survivor must not make a jump replay all the short lives behind it.
            if source.feed.may_grow {
                source.feed.log.made = source.feed.first_needed(source.feed.log.made, horizon);
            }
            if !pool.sizing.kind().has_state {
                source.release(target, pool);
            }
        });
    }

    /// Plans one interval toward the target, of about `budget` slot-ticks, and returns its cost.
    pub fn plan_interval(
        &mut self,
        scene: &Scene,
        budget: u64,
        memory: &mut Memory,
    ) -> Result<u64> {
        let (world, stepped, mut cost) = (self.world, self.first().stepped, 0);
        let has_state = self.pools[self.members[0]].sizing.kind().has_state;
        let mut has_shifted = false;
        self.each(|source, pool| {
            source.is_extrapolated = false;
            source.take_back(world, pool);
            if let Some(shift) = has_state.then(|| source.move_anchor(pool)).flatten() {
                (cost, has_shifted) = (cost + source.step(world, (stepped, shift), pool), true);
            }
        });
        let share = budget / self.members.len() as u64;
        let end_of = |(source, pool): (&Source, &Pool)| source.end_of_interval(world, share, pool);
        let end =
            if has_state { self.all().map(end_of).min().flatten() } else { Some(world.target) };
        let outcome = match end {
            _ if has_shifted => Ok(()),
            Some(end) => self.go_on_to(end, (scene, memory), &mut cost),
            // The dead of the frames since the last tick fill the pool. A step frees them.
            None => {
                self.each(|source, pool| cost += source.step(world, (stepped, Vec3::ZERO), pool));
                Ok(())
            }
        };
        if self.has_arrived() {
            self.each(|source, _| source.departure = source.now);
        }
        outcome.map(|()| cost)
    }

    fn go_on_to(
        &mut self,
        end: i64,
        (scene, memory): (&Scene, &mut Memory),
        cost: &mut u64,
    ) -> Result<()> {
        let (world, stepped, mut made) = (self.world, self.first().stepped, Ok(()));
        self.each(|source, pool| {
            source.now = end;
            if !pool.sizing.kind().has_state {
                source.stepped = end;
            }
            // Those that were made are stepped even if the rest did not fit, which frees the dead.
            if let Err(error) =
                source.make_births(world, &scene.emitters[source.first], pool, memory)
            {
                made = Err(error);
            }
        });
        self.hand_down(false);
        let change = world.timeline.next_change(stepped).filter(|&change| change == end);
        let until = change.unwrap_or(world.ticks.instant(world.ticks.last_by(end))).max(stepped);
        self.each(|source, pool| {
            if pool.sizing.kind().has_state && (until > stepped || pool.kernels.lays_to_rest()) {
                *cost += source.step(world, (until, Vec3::ZERO), pool);
            }
        });
        made
    }

    /// Plans each child's births from its parent's events.
    fn hand_down(&mut self, is_provisional: bool) {
        for &index in &self.members[1..] {
            let Some(parent) = self.pools[index].parent else { continue };
            let (events, extrapolates) =
                (self.pools[parent].events_per_slot, self.pools[parent].kernels.extrapolates());
            if let Ok([child, parent]) = self.sources.get_disjoint_mut([index, parent])
                && (extrapolates || !is_provisional)
            {
                child.inherit(self.world, (parent, events), is_provisional, &mut self.pools[index]);
            }
        }
    }

    /// Plans the part of a tick that has passed, for those whose readers cannot run it.
    pub fn extrapolate(&mut self) {
        if !self.first().is_extrapolated {
            self.hand_down(true);
            let world = self.world;
            self.each(|source, pool| {
                if pool.kernels.extrapolates() {
                    source.extrapolate(world, pool);
                }
            });
        }
    }
}
