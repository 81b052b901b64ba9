//! The model's formulas in f64, on the CPU.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::{DVec2, DVec3, DVec4, Vec4};

use crate::scene::{Emitter, FadeUnit, Space};
use crate::schedule::{Attribute, Draws, Schedule, Seed};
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
    emitter: &'a Emitter,
    /// How far from the origin the terms of a birth position can be.
    birth_scale: f64,
    gravity: DVec3,
    tick_rate: f64,
    now: i64,
}

impl<'a> Reference<'a> {
    pub fn new(simulation: &'a Simulation, emitter: usize) -> Self {
        let scene = simulation.scene();
        let (own, draws) =
            (&scene.emitters[emitter], Draws::new(scene, emitter, Seed::of(scene.seed)));
        let path = own.path.iter().map(|key| key.value.length()).fold(0.0, f32::max);
        Self {
            birth_scale: f64::from(path + draws.figure.reach()),
            schedule: &simulation.pools[emitter].schedule,
            draws,
            emitter: own,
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
        let (emitter, age, life) =
            (self.emitter, seconds(self.now - birth.instant), seconds(birth.life));
        let t = (age - f64::from(birth.hold)).max(0.0);
        let (mut p0, v0) = (birth.position.as_dvec3(), birth.velocity.as_dvec3());
        if emitter.space == Space::Local {
            p0 += self.draws.path_at(self.now)[0].as_dvec3();
        }
        let acceleration = birth.force.as_dvec3() + self.gravity;
        let [coasted, pushed] = travel(self.draws.drag(&birth).into(), t);
        let orbit = self.draws.orbit(&birth).map(Vec4::as_dvec4);
        let (swing, swing_scale) =
            orbit.map_or((DVec3::ZERO, 0.0), |orbit| swing(orbit, t, life, birth.hold.into()));

        let scalar = |keys, first_key| {
            self.draws.along((keys, first_key), Vec4::splat, &birth, age / life).x
        };
        let fade = (seconds(birth.death() - self.now) / f64::from(birth.fade).max(1e-5)).min(1.0);
        let risen = if emitter.fade_unit == FadeUnit::Life { age / life } else { age };
        let fade_in =
            if emitter.fade_in > 0.0 { (risen / f64::from(emitter.fade_in)).min(1.0) } else { 1.0 };
        let opacity = fade * fade_in * scalar(&emitter.opacity_over_life, Attribute::OpacityKeys);
        let color = self.draws.along(
            (&emitter.color_over_life, Attribute::ColorKeys),
            |color| color,
            &birth,
            age / life,
        );
        let state = State {
            id: birth.id,
            position: p0 + v0 * coasted + acceleration * pushed + swing,
            size: f64::from(birth.size) * scalar(&emitter.size_over_life, Attribute::SizeKeys),
            color: birth.color.as_dvec4() * color * DVec3::ONE.extend(opacity),
        };
        // The age and not the time in motion, since the end of a hold is rounded too.
        let scale = p0.length()
            + self.birth_scale
            + swing_scale
            + v0.length() * age
            + acceleration.length() * age * age / 2.0;
        let highest_key =
            emitter.size_over_life.iter().map(|key| key.value.max).fold(1.0, f32::max);
        Some(Expected {
            state,
            bound: (age * self.tick_rate + 100.0) * scale.max(1.0) / f64::from(1 << 24),
            size_scale: f64::from(birth.size * highest_key).max(1.0),
        })
    }
}

/// An orbit's offset after `t` seconds in motion, and the length that its rounding grows with.
fn swing(orbit: DVec4, t: f64, life: f64, hold: f64) -> (DVec3, f64) {
    let [start, end, phase, pace] = orbit.to_array();
    let growth = if t > 0.0 { (end - start) / (life - hold) } else { 0.0 };
    let offset = DVec2::from_angle(TAU * (phase + pace * t)) * (start + growth * t);
    let turns = 1.0 + phase.abs() + pace.abs() * (hold + t).min(life);
    (offset.extend(0.0), start.abs().max(end.abs()) * turns + growth.abs() * life)
}

/// How far a unit velocity and a unit acceleration carry a particle in `t` seconds under `drag`.
fn travel(drag: f64, t: f64) -> [f64; 2] {
    let x = drag * t;
    if x < 1e-4 {
        return [t * (1.0 - x / 2.0 + x * x / 6.0), t * t * (0.5 - x / 6.0 + x * x / 24.0)];
    }
    let coasted = -(-x).exp_m1() / drag;
    [coasted, (t - coasted) / drag]
}
