//! What a simulation keeps of an instance: its clock, its place, and a source for each emitter.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::clock::Clock;
use super::pool::Pool;
use super::sight::Sight;
use super::source::{Source, World};
use crate::instance_id::InstanceId;
use crate::scene::{Scene, Varied};
use crate::schedule::{
    Conditions, Feed, Leg, Schedule, Seed, Steering, Ticks, Timeline, Transform,
};

pub struct InstanceState {
    pub id: InstanceId,
    pub seed: Seed,
    pub clock: Clock,
    /// The reading of its clock that its sources are to reach.
    pub now: i64,
    pub timeline: Timeline,
    /// Bounds on all that has held since it began.
    pub gravities: Varied<Vec3>,
    pub largest_scale: f32,
    pub tint: Vec4,
    pub layers: u64,
    /// As of the last advance.
    pub sight: Sight,
    /// The reading from which its events are reported, and how often it has started over.
    pub reports_from: i64,
    pub replays: u32,
    /// The changes that its host has made to its particles: so far, and before it last started over.
    pub edits: u64,
    edits_replayed: u64,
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
    pub fn new(id: InstanceId, seed: Seed, clock: Clock, conditions: Conditions) -> Self {
        Self {
            id,
            seed,
            clock,
            now: 0,
            gravities: conditions.gravity.into(),
            largest_scale: conditions.scale,
            timeline: Timeline::new(conditions),
            tint: Vec4::ONE,
            layers: 1,
            sight: Sight::Anywhere,
            reports_from: 0,
            replays: 0,
            edits: 0,
            edits_replayed: 0,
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
        let conditions = self.timeline.latest().clone();
        (self.gravities, self.largest_scale) = (conditions.gravity.into(), conditions.scale);
        (self.timeline, self.reports_from) = (Timeline::new(conditions), now);
        (self.replays, self.edits_replayed) = (self.replays.wrapping_add(1), self.edits);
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
            Source::new(feed, [index, pool.first], self.seed.key(scene, pool.first), now)
        };
        self.sources = pools.iter().enumerate().map(source).collect();
        if let Some(steering) = self.timeline.latest().steering.clone() {
            self.feed_from(&steering, scene);
        }
    }

    /// Tells its way so far from any other, if starting over would take it the same way.
    pub fn revision(&self) -> Option<(InstanceId, u64)> {
        (self.edits == self.edits_replayed).then_some((self.id, self.edits))
    }

    /// Whether it has yet to run.
    fn is_fresh(&self) -> bool {
        self.sources.iter().all(|source| source.feed.is_fresh())
    }

    /// Makes a change from now on. Before it has run, that has `always` held, if so wanted.
    pub fn change(&mut self, always: bool, change: impl Fn(&mut Conditions)) {
        let is_rewritten = always && self.is_fresh();
        self.edits += 1;
        match is_rewritten {
            true => self.timeline.rewrite(change),
            false => self.timeline.change(self.now, change),
        }
        let Conditions { gravity, scale, .. } = *self.timeline.latest();
        let Varied { min, max, .. } = self.gravities;
        self.gravities = Varied::between(min.min(gravity), max.max(gravity));
        self.largest_scale = if is_rewritten { scale } else { self.largest_scale.max(scale) };
    }

    /// `written`, with its own parameters.
    pub fn scene<'a>(&'a self, written: &'a Scene) -> &'a Scene {
        scene_of(&self.timeline, written)
    }

    pub fn steer(&mut self, written: &Scene, steering: Steering) {
        let (steering, before) = (Arc::new(steering), self.timeline.latest().steering.clone());
        let before = before.as_ref().map_or(written, |own| &own.scene);
        self.feed_from(&steering, before);
        self.change(true, |conditions| {
            conditions.steering = Some(Arc::clone(&steering));
            if steering.scene.gravity != before.gravity {
                conditions.gravity = steering.scene.gravity;
            }
        });
    }

    /// Has the births from now on come from `steering`, and no longer from the scene `before`.
    fn feed_from(&mut self, Steering { scene, editions }: &Steering, before: &Scene) {
        for (index, source) in self.sources.iter_mut().enumerate() {
            source.feed.set_edition(editions[index].clone());
            let [old, new] = [before, scene].map(|own| &own.emitters[source.first]);
            if (&old.births, old.life, old.start, old.stop)
                != (&new.births, new.life, new.start, new.stop)
            {
                source.feed.reschedule(new, Schedule::new(scene, index, self.seed));
            }
        }
    }

    /// The feeds of the emitter at `index` and of its descendants.
    pub fn family(&mut self, index: usize) -> impl Iterator<Item = &mut Feed> {
        self.edits += 1;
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
        world(scene, &self.timeline, [self.now, self.reports_from], (self.place, self.tint))
    }

    /// The same with its sources, and with what its events are reported under.
    pub fn parts(&mut self, scene: &Scene, reporter: u32) -> (World<'_>, &mut [Source]) {
        let own =
            world(scene, &self.timeline, [self.now, self.reports_from], (self.place, self.tint));
        (World { reporter, ..own }, &mut self.sources)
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
        let (scene, leg) =
            (scene_of(&self.timeline, scene), leg.scaled(self.timeline.latest().scale));
        for source in &mut self.sources {
            source.feed.take(&scene.emitters[source.first], leg, until, is_open);
        }
        self.now = until;
    }

    pub fn is_finished(&self, scene: &Scene) -> bool {
        let scene = self.scene(scene);
        let is_finished = |source: &Source| {
            source.feed.is_finished(&scene.emitters[source.first], self.now, !self.is_stopped)
        };
        (self.is_stopped || !self.is_early) && self.sources.iter().all(is_finished)
    }
}

fn scene_of<'a>(timeline: &'a Timeline, written: &'a Scene) -> &'a Scene {
    timeline.latest().steering.as_ref().map_or(written, |own| &own.scene)
}

fn world<'a>(
    scene: &Scene,
    timeline: &'a Timeline,
    [target, reports_from]: [i64; 2],
    (place, tint): (Option<Transform>, Vec4),
) -> World<'a> {
    let (ticks, loop_period) = (Ticks { rate: scene.tick_rate }, World::loop_period(scene));
    World {
        ticks,
        timeline,
        loop_period,
        target,
        place: place.unwrap_or_default(),
        tint,
        reporter: 0,
        reports_from,
    }
}
