//! A field's strength and pull in f64.

use glam::{DVec3, Vec3};

use super::stand_in;
use super::walker::{Nudge, Probe};
use crate::scene::fields::{self, Site};
use crate::scene::{Field, Key, Scene, placement};
use crate::schedule::bracket_at;
use crate::simulation::field_parameters;
use crate::time::nanos;
use crate::verify::motion::Pull;

pub struct Force<'a> {
    field: &'a Field,
    kind: Box<dyn fields::Force>,
    loop_period: Option<i64>,
    /// What keys its random values, and its cycles in a nanosecond as a 64-bit fraction.
    key: [u32; 2],
    pace: u64,
}

/// `keys` at the scene's `time`, if there are any.
pub fn keyed_vector(keys: &[Key<Vec3>], time: i64) -> Option<DVec3> {
    bracket_at(keys, time)
        .map(|(from, to, share)| keys[from].value.as_dvec3().lerp(keys[to].value.into(), share))
}

impl<'a> Force<'a> {
    pub fn new(scene: &'a Scene, number: usize) -> Self {
        let (field, parameters) =
            (&scene.fields[number], field_parameters(scene, number, Vec3::ZERO.into()));
        Self {
            field,
            kind: field.kind.behaviour(),
            loop_period: scene.loop_period.map(nanos),
            key: parameters.key,
            pace: u64::from(parameters.pace[1]) << 32 | u64::from(parameters.pace[0]),
        }
    }

    pub fn reads_velocity(&self) -> bool {
        self.kind.reads_velocity()
    }

    fn strength(&self, time: i64) -> f64 {
        let keys = &self.field.strength;
        bracket_at(keys, time).map_or(0.0, |(from, to, share)| {
            let [first, last] = [from, to].map(|index| f64::from(keys[index].value));
            first + (last - first) * share
        })
    }

    /// Adds its part to `pull`.
    pub fn add(&self, pull: Pull, probe: &Probe<'_>, nudge: Nudge) -> Pull {
        let time = self.loop_period.map_or(probe.now, |period| probe.now.rem_euclid(period));
        let mut strength = self.strength(time);
        if self.field.variation != 0.0 {
            strength += f64::from(self.field.variation)
                * f64::from(probe.distributions.variation(probe.birth, self.key));
        }
        let moved = keyed_vector(&self.field.center_keys, time).unwrap_or_default();
        let degrees =
            keyed_vector(&self.field.rotation_keys, time).unwrap_or(self.field.rotation.into());
        let turn = placement::exact_turn(degrees.as_vec3());
        let away = turn.inverse() * (probe.motion.position - self.field.center.as_dvec3() - moved);
        let away = away
            + nudge.of(8.0 * (away.length() * (1.0 + degrees.length() / 30.0) + moved.length()));
        let mut drag = 0.0;
        if self.kind.is_drag() {
            strength = strength.max(0.0);
            drag = strength;
        }
        let cycles = self.pace.wrapping_mul(time as u64) as f64 / 2_f64.powi(64);
        let way = self.kind.reference(&Site { offset: away, cycles, key: self.key[0] });
        let way = way.unwrap_or_else(|| {
            stand_in::force(away, time, probe, self.reads_velocity().then(|| turn.inverse()))
        });
        let own: DVec3 = strength * (turn * way);
        Pull {
            acceleration: pull.acceleration + own + nudge.of(4.0 * own.length()),
            drag: pull.drag + drag,
        }
    }
}
