//! The model's formulas in f64, on the CPU.

use std::ops::Range;

use glam::{DVec3, DVec4};

use crate::scene::{Ease, Key};
use crate::schedule::{Draws, Schedule, Seed};
use crate::simulation::Simulation;
use crate::time::seconds;

/// A live particle by one of the three routes.
#[derive(Clone, Copy)]
pub struct State {
    pub id: u64,
    pub position: DVec3,
    pub size: f64,
    pub color: DVec4,
}

#[derive(Clone, Copy)]
pub struct Expected {
    pub state: State,
    /// How far f32 rounding may move the position.
    pub bound: f64,
    /// The largest size over the life, against which a size's error is measured.
    pub size_scale: f64,
}

pub struct Reference<'a> {
    schedule: &'a Schedule,
    draws: Draws<'a>,
    size_curve: &'a [Key<f32>],
    gravity: DVec3,
    tick_rate: f64,
    now: i64,
}

impl<'a> Reference<'a> {
    pub fn new(simulation: &'a Simulation, emitter: usize) -> Self {
        let scene = simulation.scene();
        Self {
            schedule: &simulation.pools[emitter].schedule,
            draws: Draws::new(scene, emitter, Seed::of(scene.seed)),
            size_curve: &scene.emitters[emitter].size_over_life,
            gravity: scene.gravity.as_dvec3(),
            tick_rate: scene.tick_rate.into(),
            now: simulation.time().nanos(),
        }
    }

    /// The serials that can be alive, and one more at each end, to catch a schedule that is off.
    pub fn serials(&self) -> Range<u64> {
        let all = self.schedule.born_by(crate::Time::MAX.nanos());
        self.schedule.first_alive(self.now).saturating_sub(1)
            ..all.min(self.schedule.born_by(self.now) + 1)
    }

    pub fn particle(&self, serial: u64) -> Option<Expected> {
        let birth = match self.schedule.pattern() {
            Some(pattern) => self.draws.scheduled(pattern, serial),
            None => self.schedule.explicit(serial..serial + 1)[0],
        };
        if !(birth.instant..birth.death()).contains(&self.now) {
            return None;
        }
        let t = seconds(self.now - birth.instant);
        let (p0, v0) = (birth.position.as_dvec3(), birth.velocity.as_dvec3());
        let acceleration = birth.force.as_dvec3() + self.gravity;
        let velocity = v0 + acceleration * t;
        let opacity =
            (seconds(birth.death() - self.now) / f64::from(birth.fade).max(1e-5)).min(1.0);
        let state = State {
            id: birth.id,
            position: p0 + (v0 + velocity) * t / 2.0,
            size: f64::from(birth.size) * curve(self.size_curve, t / seconds(birth.life)),
            color: birth.color.as_dvec4() * DVec3::ONE.extend(opacity),
        };
        let scale = p0.length() + v0.length() * t + acceleration.length() * t * t / 2.0;
        let highest_key = self.size_curve.iter().map(|key| key.value).fold(1.0, f32::max);
        Some(Expected {
            state,
            bound: (t * self.tick_rate + 100.0) * scale.max(1.0) / f64::from(1 << 24),
            size_scale: f64::from(birth.size * highest_key).max(1.0),
        })
    }
}

fn curve(keys: &[Key<f32>], time: f64) -> f64 {
    let next = keys.partition_point(|key| f64::from(key.time) <= time);
    match (next.checked_sub(1).map(|index| keys[index]), keys.get(next)) {
        (None, None) => 1.0,
        (Some(key), None) | (None, Some(&key)) => key.value.into(),
        (Some(from), Some(to)) => {
            let u = (time - f64::from(from.time)) / f64::from(to.time - from.time);
            let share = match from.ease {
                Ease::Linear => u,
                Ease::In => u * u,
                Ease::Out => 1.0 - (1.0 - u) * (1.0 - u),
                Ease::InOut => u * u * (3.0 - 2.0 * u),
            };
            f64::from(from.value) + f64::from(to.value - from.value) * share
        }
    }
}
