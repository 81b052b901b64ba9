//! What a simulation keeps of an instance: its clock, its place, and a source for each emitter.

use glam::Vec3;

use super::clock::Clock;
use super::pool::Pool;
use super::source::{Source, World};
use crate::instance_id::InstanceId;
use crate::scene::Scene;
use crate::schedule::{Feed, Gravity, Leg, Schedule, Seed, Transform};

pub struct InstanceState {
    pub id: InstanceId,
    seed: Seed,
    pub clock: Clock,
    /// The reading of its clock that its sources are to reach.
    pub now: i64,
    pub gravity: Gravity,
    /// Where it was at `now`, unless it has yet to be placed, and where it is to be next.
    pub place: Option<Transform>,
    pub destination: Transform,
    /// Over the last frame.
    pub velocity: Vec3,
    pub is_stopped: bool,
    pub is_one_shot: bool,
    /// It stays stopped when time goes back, because its host may have let go of its id.
    pub is_draining: bool,
    /// The simulation's time at its start, if that came after zero.
    pub started: Option<i64>,
    /// A seek has gone back to before that, so it has no births.
    pub is_early: bool,
    pub sources: Vec<Source>,
}

impl InstanceState {
    pub fn new(id: InstanceId, seed: Seed, clock: Clock, gravity: Vec3) -> Self {
        Self {
            id,
            seed,
            clock,
            now: 0,
            gravity: Gravity::new(gravity),
            place: None,
            destination: Transform::default(),
            velocity: Vec3::ZERO,
            is_stopped: false,
            is_one_shot: false,
            is_draining: false,
            started: None,
            is_early: false,
            sources: Vec::new(),
        }
    }

    /// Starts at the simulation's `time`, with its clock at zero.
    pub fn begin(&mut self, scene: &Scene, pools: &mut [Pool], time: i64) {
        (self.started, self.is_early) = ((time > 0).then_some(time), false);
        self.clock.set(time, 0);
        self.replay(scene, pools, 0);
    }

    /// Follows the simulation to its `time`, either way.
    pub fn follow(&mut self, scene: &Scene, pools: &mut [Pool], time: i64) {
        let until = self.clock.read(time);
        let is_early = self.started.is_some_and(|started| time < started);
        if until < self.now {
            self.is_early = is_early;
            self.replay(scene, pools, until);
        } else if self.is_early && !is_early {
            self.is_early = false;
            // A loop or a prewarm has births before the start, which only a replay makes up for.
            // Going forward must not forget the host's calls, though.
            if !self.is_stopped && self.sources.iter().all(|source| source.feed.is_as_written()) {
                self.replay(scene, pools, until);
            }
        }
        self.travel(scene, until);
    }

    /// Forgets all that has happened, to play the scene as it is written from `now`.
    fn replay(&mut self, scene: &Scene, pools: &mut [Pool], now: i64) {
        self.vacate(pools);
        self.gravity = Gravity::new(self.gravity.at(i64::MAX));
        (self.now, self.is_stopped, self.velocity) = (now, self.is_draining, Vec3::ZERO);
        self.place = self.place.map(|_| self.destination);
        let source = |(index, pool): (usize, &Pool)| {
            let schedule = if pool.is_seeded && self.seed != Seed::of(scene.seed) {
                Schedule::new(scene, index, self.seed)
            } else {
                pool.schedule.clone()
            };
            let mut feed =
                Feed::new(&scene.emitters[pool.first], schedule, pool.ancestry, pool.recall);
            // Other lives may need more slots than the scene's own do.
            feed.may_grow = pool.is_seeded && self.seed != Seed::of(scene.seed);
            Source::new(feed, (pool.first, self.seed.key(scene, pool.first)), now)
        };
        self.sources = pools.iter().enumerate().map(source).collect();
    }

    /// The feeds of the emitter at `index` and of its descendants.
    pub fn family(&mut self, index: usize) -> impl Iterator<Item = &mut Feed> {
        self.sources
            .iter_mut()
            .filter(move |source| source.first == index)
            .map(|source| &mut source.feed)
    }

    /// Gives up every chunk.
    pub fn vacate(&mut self, pools: &mut [Pool]) {
        self.sources.iter_mut().zip(pools).for_each(|(source, pool)| source.vacate(pool));
    }

    pub fn world(&self, scene: &Scene) -> World<'_> {
        World::new(scene, &self.gravity, self.now)
    }

    /// Takes the births up to `until` without moving, and returns where it stands.
    pub fn stay(&mut self, scene: &Scene, until: i64) -> Transform {
        let place = *self.place.get_or_insert(self.destination);
        self.take(scene, Leg::still(place), until);
        place
    }

    /// Moves to its destination while its clock goes on to `until`.
    fn travel(&mut self, scene: &Scene, until: i64) {
        let place = self.stay(scene, self.now);
        if until > self.now {
            let leg = Leg::new((place, self.now), (self.destination, until));
            self.take(scene, leg, until);
            self.velocity = leg.travel;
        }
        self.place = Some(self.destination);
    }

    fn take(&mut self, scene: &Scene, leg: Leg, until: i64) {
        let is_open = !self.is_stopped && !self.is_early;
        for source in &mut self.sources {
            source.feed.take(&scene.emitters[source.first], leg, until, is_open);
        }
        self.now = until;
    }

    pub fn is_finished(&self, scene: &Scene) -> bool {
        let is_finished = |source: &Source| {
            source.feed.is_finished(&scene.emitters[source.first], self.now, !self.is_stopped)
        };
        (self.is_stopped || !self.is_early) && self.sources.iter().all(is_finished)
    }
}
