//! The fields' formulas in f64.

use glam::{DVec3, Vec3};

use super::noise::noise;
use super::{Nudge, stand_in};
use crate::scene::{Field, FieldKind, Scene};
use crate::schedule::{Birth, Draws, key_instant};
use crate::simulation::field_parameters;
use crate::time::nanos;
use crate::verify::motion::{Motion, Pull};

/// A particle as a field meets it.
pub struct Probe<'a> {
    pub motion: Motion,
    pub birth: &'a Birth,
    pub draws: &'a Draws<'a>,
    pub now: i64,
}

pub struct Force<'a> {
    field: &'a Field,
    key_instants: Vec<i64>,
    loop_period: Option<i64>,
    /// What keys its random values, and its cycles in a nanosecond as a 64-bit fraction.
    key: [u32; 2],
    pace: u64,
}

impl<'a> Force<'a> {
    pub fn new(scene: &'a Scene, number: usize) -> Self {
        let (field, parameters) =
            (&scene.fields[number], field_parameters(scene, number, Vec3::ZERO.into()));
        Self {
            field,
            key_instants: field.strength.iter().map(key_instant).collect(),
            loop_period: scene.loop_period.map(nanos),
            key: parameters.key,
            pace: u64::from(parameters.pace[1]) << 32 | u64::from(parameters.pace[0]),
        }
    }

    pub fn reads_velocity(&self) -> bool {
        matches!(&self.field.kind, FieldKind::Wgsl(code) if code.reads_velocity())
    }

    fn strength(&self, time: i64) -> f64 {
        let passed = self.key_instants.partition_point(|&instant| instant <= time);
        let [from, to] = [passed.saturating_sub(1), passed.min(self.key_instants.len() - 1)];
        let (start, end) = (self.key_instants[from], self.key_instants[to]);
        let share = if from == to { 0.0 } else { (time - start) as f64 / (end - start) as f64 };
        let [first, last] = [from, to].map(|index| f64::from(self.field.strength[index].value));
        first + (last - first) * self.field.strength[from].ease.apply(share)
    }

    /// Adds its part to `pull`.
    pub fn add(&self, pull: Pull, probe: &Probe<'_>, nudge: Nudge) -> Pull {
        let time = self.loop_period.map_or(probe.now, |period| probe.now.rem_euclid(period));
        let mut strength = self.strength(time);
        if self.field.variation != 0.0 {
            strength += f64::from(self.field.variation)
                * f64::from(probe.draws.variation(probe.birth, self.key));
        }
        let away = probe.motion.position - self.field.center.as_dvec3();
        let away = away + nudge.of(8.0 * away.length());
        let unit = |axis: Vec3| axis.as_dvec3().normalize();
        let mut drag = 0.0;
        let way = match self.field.kind {
            FieldKind::Attractor { softening } => {
                -away / (away.length_squared() + f64::from(softening).powi(2)).max(1e-20).powf(1.5)
            }
            FieldKind::Vortex { axis, radius, pull } => {
                let (arm, radius) = (away.reject_from_normalized(unit(axis)), f64::from(radius));
                let (r, outward) = (arm.length(), arm.normalize_or_zero());
                let swirl = 2.0 * r * radius / (r * r + radius * radius);
                swirl * (unit(axis).cross(outward) - f64::from(pull) * outward)
            }
            FieldKind::Wind { velocity } => {
                strength = strength.max(0.0);
                drag = strength;
                velocity.as_dvec3()
            }
            FieldKind::Radial => away.normalize_or_zero(),
            FieldKind::Tangential { axis } => unit(axis).cross(away).normalize_or_zero(),
            FieldKind::Noise { size, octaves, .. } => {
                let cycles = self.pace.wrapping_mul(time as u64) as f64 / 2_f64.powi(64);
                noise(away / f64::from(size), octaves, cycles, self.key[0])
            }
            FieldKind::Wgsl(_) => stand_in::force(away, time, probe, self.reads_velocity()),
        };
        let own: DVec3 = strength * way;
        Pull {
            acceleration: pull.acceleration + own + nudge.of(4.0 * own.length()),
            drag: pull.drag + drag,
        }
    }
}
