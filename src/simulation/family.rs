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
//!
//! Emitters whose particles act on each other make one family. Its intervals are single steps, and it can pass over only
//! the time before an instant at which none of them was alive.

use glam::Vec3;

use super::pool::{Memory, Pool};
use super::source::{Source, World};
use super::work::Lockstep;
use crate::error::Result;
use crate::scene::{Coupling, Scene};
use crate::schedule::{BEFORE_TIME, Ticks};

/// What a substep costs a particle that acts on others, in slot-ticks.
const SUBSTEP_COST: u64 = 40;
/// So many lives back, an instant at which none is alive is looked for.
const MOST_LIVES_BACK: usize = 64;

/// The emitters of each family, with each parent before its children. One that is not simulated is on its own.
pub fn all(scene: &Scene) -> Vec<Vec<usize>> {
    let is_first =
        |&index: &usize| scene.emitters[index].parent.is_none() || !scene.is_simulated(index);
    let family = |first: usize| {
        let roots =
            scene.coupling_of(first).map_or(vec![first], |own| scene.coupled(own).collect());
        let (mut members, mut known) = (roots, 0);
        while let Some(&parent) = members.get(known) {
            members.extend(scene.children_of(parent));
            known += 1;
        }
        Some(members).filter(|own| own[0] == first)
    };
    (0..scene.emitters.len()).filter(is_first).filter_map(family).collect()
}

pub struct Family<'a> {
    pub members: &'a [usize],
    /// Those of all the instance's emitters.
    pub sources: &'a mut [Source],
    pub pools: &'a mut [Pool],
    pub world: World<'a>,
}

impl Family<'_> {
    pub fn first(&self) -> &Source {
        &self.sources[self.members[0]]
    }

    fn all(&self) -> impl Iterator<Item = (&Source, &Pool)> {
        self.members.iter().map(|&index| (&self.sources[index], &self.pools[index]))
    }

    pub fn each(&mut self, mut visit: impl FnMut(&mut Source, &mut Pool)) {
        self.members
            .iter()
            .for_each(|&index| visit(&mut self.sources[index], &mut self.pools[index]));
    }

    pub fn coupling(&self) -> Option<Coupling> {
        self.pools[self.members[0]].ancestry.coupling
    }

    /// The instants at which it steps. Matter has its substeps within a step.
    pub fn steps(&self) -> Ticks {
        let is_split = self.coupling() == Some(Coupling::Neighbours);
        Ticks {
            rate: self.world.ticks.rate
                * if is_split { self.pools[self.members[0]].substeps } else { 1 },
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.all().all(|(source, _)| source.has_arrived(self.world))
    }

    /// Nothing that is dead at this instant matters at the target, or has an event to report.
    pub fn horizon(&self) -> i64 {
        let World { target, reports_from, .. } = self.world;
        match self.all().any(|(_, pool)| pool.kernels.reports()) {
            true => target.min(reports_from.max(self.first().stepped) - 1),
            false => target,
        }
    }

    /// Passes over whatever is dead at its horizon.
    pub fn set_out(&mut self) {
        let (target, horizon) = (self.world.target, self.horizon());
        if self.coupling().is_some() {
            return self.set_out_together(horizon);
        }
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

    /// The instant of the first birth that is alive at `now`, or comes after it.
    fn first_birth_from(&self, now: i64) -> Option<i64> {
        let first = |(Source { feed, .. }, _): (&Source, _)| {
            Some(feed.first_needed(0, now))
                .filter(|&own| own < feed.log.end)
                .map(|own| feed.log.instant(own))
        };
        self.all().filter_map(first).min()
    }

    fn set_out_together(&mut self, horizon: i64) {
        let is_unmade =
            |now| self.all().all(|(own, _)| own.feed.first_needed(0, now) >= own.feed.log.made);
        let earlier =
            |&now: &i64| self.first_birth_from(now).filter(|&birth| birth < now && is_unmade(now));
        let (lives, quiet) = std::iter::successors(Some(horizon), earlier)
            .take(MOST_LIVES_BACK + 1)
            .enumerate()
            .last()
            .unwrap_or_default();
        let quiet = if lives == MOST_LIVES_BACK { BEFORE_TIME } else { quiet };
        if is_unmade(quiet) {
            let (steps, birth) = (self.steps(), self.first_birth_from(quiet));
            let now = birth.map_or(self.world.target, |own| steps.instant(steps.last_by(own)));
            self.each(|source, pool| source.jump(now, quiet, pool));
        }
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
            // When a shift comes depends on the frame rate, and others would magnify its rounding.
            let may_shift =
                has_state && (pool.ancestry.coupling.is_none() || source.chunks.is_empty());
            if let Some(shift) = may_shift.then(|| source.move_anchor(pool)).flatten() {
                (cost, has_shifted) = (cost + source.step(world, (stepped, shift), pool), true);
            }
        });
        let share = budget / self.members.len() as u64;
        let end_of = |(source, pool): (&Source, &Pool)| source.end_of_interval(world, share, pool);
        let end = match self.coupling() {
            Some(_) => {
                let (steps, last) = (self.steps(), self.steps().last_by(stepped));
                Some(if steps.instant(last + 2) <= world.target {
                    steps.instant(last + 1)
                } else {
                    world.target
                })
            }
            None if has_state => self.all().map(end_of).min().flatten(),
            None => Some(world.target),
        };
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
        let change = world
            .timeline
            .next_change(stepped)
            .filter(|&change| change == end && self.coupling().is_none());
        let until = change.unwrap_or(self.steps().instant(self.steps().last_by(end))).max(stepped);
        if let Some(coupling) = self.coupling().filter(|_| until > stepped) {
            *cost += self.plan_lockstep(coupling, until, scene);
        }
        self.each(|source, pool| {
            if pool.sizing.kind().has_state && (until > stepped || pool.kernels.lays_to_rest()) {
                *cost += source.step(world, (until, Vec3::ZERO), pool);
            }
        });
        made
    }

    /// Plans what its particles do to each other up to `until`, and returns the cost.
    fn plan_lockstep(&mut self, coupling: Coupling, until: i64, written: &Scene) -> u64 {
        let (world, stepped) = (self.world, self.first().stepped);
        let conditions = world.timeline.at(stepped);
        let scene = conditions.steering.as_ref().map_or(written, |own| &own.scene);
        let mut lockstep =
            Lockstep { coupling, jobs: Vec::new(), alive: 0, reach: f32::MIN_POSITIVE };
        for index in self.members.iter().copied().filter(|&own| self.pools[own].parent.is_none()) {
            let (source, pool, emitter) =
                (&self.sources[index], &self.pools[index], &scene.emitters[index]);
            let jobs = source.jobs(world, source.interval(world, until, pool), Vec3::ZERO, pool);
            lockstep.jobs.extend(jobs.into_iter().map(|job| (index, job)));
            let log = &source.feed.log;
            lockstep.alive += log
                .born_by(stepped)
                .saturating_sub(log.first_alive(0, stepped + pool.ancestry.afterlife));
            let reach = emitter
                .flock
                .map_or(0.0, |own| own.radius)
                .max(emitter.contact.map_or(0.0, |own| 2.0 * own.radius));
            lockstep.reach =
                lockstep.reach.max(reach * if pool.is_local { 1.0 } else { conditions.scale });
        }
        let slots: u64 = lockstep.jobs.iter().map(|(_, job)| u64::from(job.range.items)).sum();
        let substeps = self.pools[self.members[0]].substeps * world.ticks.rate / self.steps().rate;
        self.pools[self.members[0]].work.locksteps.extend((slots > 0).then_some(lockstep));
        // However few they are, each substep takes its dispatches.
        (slots + 1024) * u64::from(substeps) * SUBSTEP_COST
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
