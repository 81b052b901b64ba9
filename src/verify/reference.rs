//! The closed form in f64, on the CPU.

use std::ops::Range;

use glam::DVec3;

use super::look::{self, ExpectedLook, Look};
use super::motion::{Motion, Pull, on_course};
use super::rounding::{Bound, Rounding};
use crate::inspect::Sample;
use crate::scene::{Emitter, Space};
use crate::schedule::{Distributions, Schedule, Seed};
use crate::simulation::Simulation;
use crate::time::seconds;

/// A live particle by one of the routes.
#[derive(Clone, Copy)]
pub struct State {
    pub id: u64,
    pub position: DVec3,
    pub look: Look,
}

#[derive(Clone, Copy)]
pub struct Expected {
    pub id: u64,
    pub position: DVec3,
    /// How far f32 rounding may move the position.
    pub bound: Bound,
    pub look: ExpectedLook,
}

impl Expected {
    pub fn state(&self) -> State {
        State { id: self.id, position: self.position, look: self.look.look }
    }
}

impl From<Sample> for State {
    fn from(sample: Sample) -> Self {
        let look = Look { size: sample.size.into(), color: sample.color.as_dvec4() };
        Self { id: sample.id, position: sample.position.as_dvec3(), look }
    }
}

pub struct Reference<'a> {
    schedule: &'a Schedule,
    distributions: Distributions,
    emitter: &'a Emitter,
    rounding: Rounding,
    gravity: DVec3,
    tick_rate: f64,
    now: i64,
}

impl<'a> Reference<'a> {
    pub fn new(simulation: &'a Simulation, emitter: usize) -> Self {
        let scene = simulation.scene();
        let distributions = Distributions::new(scene, emitter, Seed::of(scene.seed));
        Self {
            rounding: Rounding::new(simulation, emitter, [&distributions]),
            schedule: &simulation.pools[emitter].schedule,
            distributions,
            emitter: &scene.emitters[emitter],
            gravity: scene.gravity.as_dvec3(),
            tick_rate: scene.tick_rate.into(),
            now: simulation.time().nanos(),
        }
    }

    /// The spawn indices that can be alive, and one more at each end, to catch a schedule that is off.
    pub fn spawn_indices(&self) -> Range<u64> {
        let all = self.schedule.born_by(crate::Time::MAX.nanos());
        self.schedule.first_alive(self.now).saturating_sub(1)
            ..all.min(self.schedule.born_by(self.now) + 1)
    }

    pub fn particle(&self, spawn_index: u64) -> Option<Expected> {
        let birth = self.schedule.birth(&self.distributions, spawn_index);
        if !(birth.instant..birth.death()).contains(&self.now) {
            return None;
        }
        let (start, age) = (Motion::of(&birth), seconds(self.now - birth.instant));
        let acceleration = birth.force.as_dvec3() + self.gravity;
        let pull = Pull { acceleration, drag: self.distributions.drag(&birth).into() };
        let flown = start.after(pull, (age - f64::from(birth.hold)).max(0.0));
        let (Motion { mut position, .. }, swing_reach) =
            on_course(self.emitter, &self.distributions, (&birth, self.now), flown);
        if self.emitter.space == Space::Local {
            position += self.distributions.path_at(self.now)[0].as_dvec3();
        }
        // The age and not the time in motion, since the end of a hold is rounded too.
        let anchor = self.rounding.anchor(&birth);
        let travel = start.velocity.length() * age + acceleration.length() * age * age / 2.0;
        let reach = start.position.distance(anchor) + swing_reach + travel;
        Some(Expected {
            id: birth.id,
            position,
            bound: self.rounding.bound(anchor, reach, age * self.tick_rate),
            look: look::expected(self.emitter, &self.distributions, (&birth, DVec3::ONE), self.now),
        })
    }
}
