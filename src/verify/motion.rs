//! The formulas of motion under a constant acceleration and drag, of an orbit and of the flight to a target, in f64.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::scene::Emitter;
use crate::schedule::{Birth, Distributions};
use crate::time::seconds;

#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub position: DVec3,
    pub velocity: DVec3,
}

/// dv/dt = acceleration - drag × v
#[derive(Clone, Copy)]
pub struct Pull {
    pub acceleration: DVec3,
    pub drag: f64,
}

impl Motion {
    pub fn of(birth: &Birth) -> Self {
        Self { position: birth.position.as_dvec3(), velocity: birth.velocity.as_dvec3() }
    }

    /// So many seconds later.
    pub fn after(self, Pull { acceleration, drag }: Pull, t: f64) -> Self {
        // How far a unit velocity and a unit acceleration carry it.
        let x = drag * t;
        let [coasted, pushed] = if x < 1e-4 {
            [t * (1.0 - x / 2.0 + x * x / 6.0), t * t * (0.5 - x / 6.0 + x * x / 24.0)]
        } else {
            let coasted = -(-x).exp_m1() / drag;
            [coasted, (t - coasted) / drag]
        };
        Self {
            position: self.position + self.velocity * coasted + acceleration * pushed,
            velocity: self.velocity * (1.0 - drag * coasted) + acceleration * coasted,
        }
    }
}

/// The share of the way to its target that `birth` has come at `now`, and its change in a second.
pub fn progress(
    emitter: &Emitter,
    [depart, arrive]: [f32; 2],
    birth: &Birth,
    now: i64,
) -> [f64; 2] {
    let (age, depart, arrive) =
        (seconds(now - birth.instant), f64::from(depart), f64::from(arrive));
    let Some(target) = emitter.target.as_ref().filter(|_| (depart..arrive).contains(&age)) else {
        return [f64::from(age >= arrive), 0.0];
    };
    let eased = |age: f64| target.ease.apply((age - depart) / (arrive - depart));
    let step = 1e-6 * (arrive - depart);
    [eased(age), (eased(age + step) - eased(age - step)) / (2.0 * step)]
}

/// How `birth` shows at `now`, if it would have `motion` but for its orbit and its target; and the length that
/// the rounding of those grows with.
pub fn on_course(
    emitter: &Emitter,
    distributions: &Distributions,
    (birth, now): (&Birth, i64),
    motion: Motion,
) -> (Motion, f64) {
    let (swing, reach) = swing(distributions, birth, now);
    let own = Motion {
        position: motion.position + swing.position,
        velocity: motion.velocity + swing.velocity,
    };
    let Some((goal, _, ages)) = distributions.goal(birth) else { return (own, reach) };
    let ([share, pace], gap) =
        (progress(emitter, ages, birth, now), goal.as_dvec3() - own.position);
    let shown = Motion {
        position: own.position + gap * share,
        velocity: own.velocity * (1.0 - share) + gap * pace,
    };
    (shown, reach + goal.as_dvec3().length() + gap.length() * (1.0 + pace * f64::from(ages[1])))
}

/// What its orbit adds to `birth` at `now`, and the length that the rounding of that grows with.
fn swing(distributions: &Distributions, birth: &Birth, now: i64) -> (Motion, f64) {
    let Some(orbit) = distributions.orbit(birth) else { return Default::default() };
    let [start, end, phase, pace] = orbit.as_dvec4().to_array();
    let (age, life, hold) =
        (seconds(now - birth.instant), seconds(birth.life), f64::from(birth.hold));
    let t = (age - hold).max(0.0);
    let growth = if life > hold && age >= hold { (end - start) / (life - hold) } else { 0.0 };
    let (way, radius) = (DVec2::from_angle(TAU * (phase + pace * t)), start + growth * t);
    let velocity =
        if age < hold { DVec2::ZERO } else { way * growth + way.perp() * (TAU * pace * radius) };
    let turns = 1.0 + phase.abs() + pace.abs() * (hold + t).min(life);
    let motion = Motion { position: (way * radius).extend(0.0), velocity: velocity.extend(0.0) };
    (motion, start.abs().max(end.abs()) * turns + growth.abs() * life)
}
