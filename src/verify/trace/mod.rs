//! The f64 reference for motion without a closed form. It follows one particle from its first
//! ancestor's birth, by the rules in `docs/effects.md`. It shares the birth values with the shaders,
//! and none of their code for fields, colliders or children. Each kind's formula is in its own file.

mod contact;
mod fields;
pub mod stand_in;
mod surface;
mod walker;

use glam::{DQuat, DVec3};

use self::contact::Impact;
use self::fields::Force;
use self::surface::{Moving, Surface, Triangles};
use self::walker::Probe;
pub use self::walker::{Lost, Nudge, Walker};
use super::look;
use super::motion::{Motion, Pull, on_course};
use super::reference::Expected;
use super::rounding::Rounding;
use crate::scene::{Emitter, Event, Scene, Space};
use crate::schedule::{Birth, Distributions, Schedule, Seed, Ticks};
use crate::simulation::Simulation;
use crate::time::{nanos, seconds};

/// An emitter with its ancestors.
pub struct Line<'a> {
    scene: &'a Scene,
    schedule: &'a Schedule,
    levels: Vec<Level<'a>>,
    rounding: Rounding,
}

struct Level<'a> {
    index: usize,
    emitter: &'a Emitter,
    distributions: Distributions,
    forces: Vec<Force<'a>>,
    surfaces: Vec<Surface<'a>>,
    meshes: Vec<Triangles<'a>>,
    moving: Vec<Moving<'a>>,
}

impl<'a> Line<'a> {
    pub fn new(simulation: &'a Simulation, emitter: usize) -> Self {
        let scene = simulation.scene();
        let level = |index: usize| {
            let emitter = &scene.emitters[index];
            Level {
                index,
                emitter,
                distributions: Distributions::new(scene, index, Seed::of(scene.seed)),
                forces: scene
                    .fields_of(index)
                    .map(|(number, _)| Force::new(scene, number))
                    .collect(),
                moving: scene
                    .colliders_of(index)
                    .filter_map(|(_, own)| Moving::of(scene, own, emitter.collision_radius))
                    .collect(),
                meshes: scene
                    .colliders_of(index)
                    .filter(|(_, own)| !own.is_keyed())
                    .filter_map(|own| Triangles::of(own, emitter.collision_radius))
                    .collect(),
                surfaces: scene
                    .colliders_of(index)
                    .filter(|(_, own)| !own.is_keyed())
                    .flat_map(|own| Surface::all(own, emitter.collision_radius))
                    .collect(),
            }
        };
        let levels: Vec<_> = scene.lineage(emitter).into_iter().map(level).collect();
        let rounding =
            Rounding::new(simulation, emitter, levels.iter().map(|level| &level.distributions));
        Self { scene, schedule: &simulation.pools[emitter].schedule, levels, rounding }
    }

    fn last(&self) -> &Level<'a> {
        &self.levels[self.levels.len() - 1]
    }

    /// The particle with `spawn_index` at `now`, if it is alive, and the way that it has come.
    pub fn trace(
        &self,
        spawn_index: u64,
        now: i64,
        nudge: Nudge,
    ) -> (Result<Option<Expected>, Lost>, Walker) {
        let (birth, mut walker) = self.birth(spawn_index, now, nudge);
        let expected = birth.and_then(|birth| match birth.filter(|birth| now < birth.death()) {
            Some(birth)
                if self.live(self.last(), &birth, [now; 2], None, &mut walker)?.is_none() =>
            {
                Ok(Some(self.expected(&birth, now, &walker)))
            }
            _ => Ok(None),
        });
        (expected, walker)
    }

    /// Its birth, if that comes by `now`.
    pub fn birth(
        &self,
        spawn_index: u64,
        now: i64,
        nudge: Nudge,
    ) -> (Result<Option<Birth>, Lost>, Walker) {
        let children_per_root = self.scene.children_per_root(self.last().index);
        let first =
            self.schedule.birth(&self.levels[0].distributions, spawn_index / children_per_root);
        let mut walker = Walker {
            motion: Motion::default(),
            tint: DVec3::ONE,
            nudge,
            anchor: self.rounding.anchor(&first),
            farthest: 0.0,
            travelled: 0.0,
            ticks: 0,
            work: 0,
            neared: Default::default(),
            contact: DVec3::ZERO,
        };
        self.start(&first, (DQuat::IDENTITY, 0.0), &mut walker);
        let mut birth = Ok(Some(first).filter(|first| first.instant <= now));
        for [parent, sub_emitter] in self.levels.array_windows() {
            let Ok(Some(own)) = birth else { break };
            let among = self.scene.children_per_root(sub_emitter.index);
            let place = spawn_index % children_per_root / (children_per_root / among);
            birth =
                self.event([parent, sub_emitter], &own, place, now, &mut walker).map(|instant| {
                    let burst_count = self.burst_count(sub_emitter);
                    let child = sub_emitter.distributions.child(
                        &first,
                        [place, among, burst_count],
                        instant?,
                    );
                    self.inherit([parent, sub_emitter], [&own, &child], &mut walker);
                    Some(child)
                });
        }
        (birth, walker)
    }

    fn burst_count(&self, level: &Level<'_>) -> u64 {
        (self.scene.children_per_parent(level.index) / u64::from(self.scene.events(level.index)))
            .max(1)
    }

    /// Walks a parent up to the instant, if that comes by `now`, at which it bears the child with `place`.
    fn event(
        &self,
        [parent, sub_emitter]: [&Level<'_>; 2],
        birth: &Birth,
        place: u64,
        now: i64,
        walker: &mut Walker,
    ) -> Result<Option<i64>, Lost> {
        let sibling_index = place % self.scene.children_per_parent(sub_emitter.index);
        let on = sub_emitter.emitter.parent.as_ref().map(|parent| parent.on);
        let (age, wanted) = match (on, sub_emitter.emitter.births.child_period()) {
            (Some(Event::Life), Some(period)) => {
                ((u128::from(sibling_index) * period).div_ceil(1 << 32) as i64, None)
            }
            (Some(Event::Collision), _) => {
                (birth.life, Some(sibling_index / self.burst_count(sub_emitter)))
            }
            _ => (birth.life, None),
        };
        if birth.life == 0 || on == Some(Event::Life) && age >= birth.life {
            return Ok(None);
        }
        let end = birth.instant + age;
        Ok(
            match self.live(
                parent,
                birth,
                [end.min(now), birth.death().min(now)],
                wanted,
                walker,
            )? {
                Some((instant, impact)) => {
                    (impact.is_wanted || on == Some(Event::Death)).then_some(instant)
                }
                None => (wanted.is_none() && end <= now).then_some(end),
            },
        )
    }

    fn inherit(
        &self,
        [parent, sub_emitter]: [&Level<'_>; 2],
        [birth, child]: [&Birth; 2],
        walker: &mut Walker,
    ) {
        let share_of_life = (child.instant - birth.instant) as f64 / birth.life as f64;
        let color =
            look::color_at(parent.emitter, &parent.distributions, birth, share_of_life).truncate();
        walker.tint =
            if sub_emitter.emitter.inherit_color { walker.tint * color } else { DVec3::ONE };
        let (shown, swing_reach) =
            on_course(parent.emitter, &parent.distributions, (birth, child.instant), walker.motion);
        walker.motion = Motion {
            velocity: shown.velocity * f64::from(sub_emitter.emitter.inherit_velocity),
            ..shown
        };
        let normal = std::mem::take(&mut walker.contact);
        let turn = match normal.try_normalize().filter(|_| sub_emitter.emitter.inherit_normal) {
            Some(normal) if normal.distance(DVec3::NEG_Y) < 1e-5 => {
                DQuat::from_rotation_x(std::f64::consts::PI)
            }
            Some(normal) => DQuat::from_xyzw(normal.z, 0.0, -normal.x, 1.0 + normal.y).normalize(),
            None => DQuat::IDENTITY,
        };
        self.start(child, (turn, swing_reach), walker);
    }

    /// Adds a birth's own motion, after a `turn`, to what it has inherited from an orbit of `swing_reach`.
    fn start(&self, birth: &Birth, (turn, swing_reach): (DQuat, f64), walker: &mut Walker) {
        let (own, Walker { motion, nudge, anchor, .. }) = (Motion::of(birth), &mut *walker);
        let (position, velocity) =
            (motion.position + turn * own.position, motion.velocity + turn * own.velocity);
        if self.rounding.reanchors {
            *anchor = position;
        }
        let reach = position.distance(*anchor) + swing_reach;
        let bound = self.rounding.bound(*anchor, reach, 0.0);
        motion.position = position + 0.5 * nudge.way * (bound.grain + bound.drift);
        motion.velocity = velocity + nudge.of(16.0 * velocity.length());
        walker.farthest = walker.farthest.max(reach);
        // The end of a hold is rounded too.
        walker.travelled += velocity.length() * f64::from(birth.hold).min(seconds(birth.life));
    }

    /// Walks `birth` tick by tick up to `end`, or to an impact that ends its part, with its instant. Its last
    /// step takes the fields as if it went on to the tick, or to `last`.
    fn live(
        &self,
        level: &Level<'_>,
        birth: &Birth,
        [end, last]: [i64; 2],
        mut wanted: Option<u64>,
        walker: &mut Walker,
    ) -> Result<Option<(i64, Impact)>, Lost> {
        let ticks = Ticks { rate: self.scene.tick_rate };
        let acceleration = birth.force.as_dvec3() + self.scene.gravity.as_dvec3();
        let own = Pull { acceleration, drag: level.distributions.drag(birth).into() };
        let mut now = birth.instant + nanos(birth.hold.into());
        while now < end {
            let [until, whole] =
                [end, last].map(|own| ticks.instant(ticks.last_by(now) + 1).min(own));
            let (before, pull) =
                (walker.motion.position, level.pull(own, birth, [now, whole], walker));
            let duration = seconds(until - now);
            let reach = (walker.motion.velocity.length() + pull.acceleration.length() * duration)
                * duration;
            if level.moving.iter().any(|own| own.is_near(before, reach, [now, until])) {
                return Err(Lost);
            }
            let near: Vec<_> = level
                .meshes
                .iter()
                .flat_map(|own| own.near(before, reach, walker.anchor))
                .collect();
            walker.work += near.len() as u64;
            let surfaces: Vec<_> = level.surfaces.iter().chain(&near).collect();
            let impact = walker.sweep(&surfaces, pull, duration, &mut wanted)?;
            walker.travelled += walker.motion.position.distance(before);
            if let Some(wrap) = level.emitter.wrap {
                let (offset, sides) = (
                    walker.motion.position - wrap.center.as_dvec3(),
                    2.0 * wrap.half_size.as_dvec3(),
                );
                walker.motion.position -= DVec3::select(
                    sides.cmpgt(DVec3::ZERO),
                    sides * (offset / sides).round(),
                    DVec3::ZERO,
                );
            }
            walker.end_tick()?;
            if let Some(impact) = impact {
                return Ok(Some((until.min(now + (1e9 * impact.after).round() as i64), impact)));
            }
            now = until;
        }
        Ok(None)
    }

    fn expected(&self, birth: &Birth, now: i64, walker: &Walker) -> Expected {
        let (first, Level { emitter, distributions, .. }) = (&self.levels[0], self.last());
        let (shown, swing_reach) = on_course(emitter, distributions, (birth, now), walker.motion);
        let is_carried = first.emitter.space == Space::Local;
        let carriage =
            if is_carried { first.distributions.path_at(now)[0].as_dvec3() } else { DVec3::ZERO };
        let reach = walker.farthest + walker.travelled + swing_reach;
        let look = look::expected(emitter, distributions, (birth, walker.tint), now);
        Expected {
            id: birth.id,
            position: shown.position + carriage,
            bound: self.rounding.bound(walker.anchor, reach, walker.ticks as f64),
            look,
        }
    }
}

impl Level<'_> {
    /// The fields are taken where the particle would coast to by the middle of a step, and held over it.
    fn pull(&self, own: Pull, birth: &Birth, [start, end]: [i64; 2], walker: &Walker) -> Pull {
        let half = (end - start) / 2;
        let position =
            walker.motion.after(Pull { acceleration: DVec3::ZERO, ..own }, seconds(half)).position;
        let with = |velocity| {
            let probe = Probe {
                motion: Motion { position, velocity },
                birth,
                distributions: &self.distributions,
                now: start + half,
            };
            self.forces.iter().fold(own, |pull, force| force.add(pull, &probe, walker.nudge))
        };
        let pull = with(walker.motion.velocity);
        let predicts = self.forces.iter().any(Force::reads_velocity);
        if predicts { with(walker.motion.after(pull, seconds(half)).velocity) } else { pull }
    }
}
