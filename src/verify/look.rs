//! A particle's size and colour in f64, and how far rounding may change them.

use glam::{DVec3, DVec4, Vec4};

use super::motion::progress;
use super::rounding::EPSILON;
use crate::scene::{Emitter, FadeUnit};
use crate::schedule::{Attribute, Birth, Distributions};
use crate::time::seconds;

const COLOR_TOLERANCE: f64 = 1e-5;
/// Of the size at its largest.
const SIZE_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct Look {
    pub size: f64,
    pub color: DVec4,
}

/// How far two looks are apart, or may be.
#[derive(Clone, Copy, Default)]
pub struct Gap {
    pub size: f64,
    /// In any channel.
    pub color: f64,
}

#[derive(Clone, Copy)]
pub struct ExpectedLook {
    pub look: Look,
    pub tolerance: Gap,
    /// The largest size over the life, against which a size's error is measured.
    pub size_scale: f64,
}

impl Look {
    pub fn gap(self, other: Self) -> Gap {
        let channels = (self.color - other.color).abs().to_array().map(or_infinite);
        Gap {
            size: or_infinite((self.size - other.size).abs()),
            color: DVec4::from(channels).max_element(),
        }
    }
}

impl Gap {
    pub fn max(self, other: Self) -> Self {
        Self { size: self.size.max(other.size), color: self.color.max(other.color) }
    }
}

/// `f64::max` would let a NaN pass.
pub fn or_infinite(error: f64) -> f64 {
    if error.is_nan() { f64::INFINITY } else { error }
}

/// Its colour at a share of its life, without fades.
pub fn color_at(
    emitter: &Emitter,
    distributions: &Distributions,
    birth: &Birth,
    share: f64,
) -> DVec4 {
    let curve = (&emitter.color_over_life[..], Attribute::ColorKeys);
    birth.color.as_dvec4() * distributions.along(curve, |color| color, birth, share)
}

/// That of `birth` at `now`, when it is alive, with the `tint` that it has inherited.
pub fn expected(
    emitter: &Emitter,
    distributions: &Distributions,
    (birth, tint): (&Birth, DVec3),
    now: i64,
) -> ExpectedLook {
    let (age, life) = (seconds(now - birth.instant), seconds(birth.life));
    let fade = (seconds(birth.death() - now) / f64::from(birth.fade).max(1e-5)).min(1.0);
    let risen = if emitter.fade_unit == FadeUnit::Life { age / life } else { age };
    let fade_in =
        if emitter.fade_in > 0.0 { (risen / f64::from(emitter.fade_in)).min(1.0) } else { 1.0 };
    let look_at = |share: f64| {
        let scalar =
            |keys, first_key| distributions.along((keys, first_key), Vec4::splat, birth, share).x;
        let opacity = fade * fade_in * scalar(&emitter.opacity_over_life, Attribute::OpacityKeys);
        let mut color = color_at(emitter, distributions, birth, share) * tint.extend(opacity);
        if let Some((_, Some(wanted), ages)) = distributions.goal(birth) {
            let [way, _] = progress(
                emitter,
                ages,
                birth,
                birth.instant + (share * birth.life as f64).round() as i64,
            );
            color = color.lerp(wanted.as_dvec3().extend(color.w), way);
        }
        Look {
            size: f64::from(birth.size) * scalar(&emitter.size_over_life, Attribute::SizeKeys),
            color,
        }
    };
    let look = look_at(age / life);
    // A steep curve magnifies the rounding of the share.
    let [earlier, later] =
        [-8.0, 8.0].map(|steps| look.gap(look_at(age / life * (1.0 + steps * EPSILON))));
    let highest_key = emitter.size_over_life.iter().map(|key| key.value.max).fold(1.0, f32::max);
    let (slope, size_scale) = (earlier.max(later), f64::from(birth.size * highest_key).max(1.0));
    let tolerance = Gap {
        size: SIZE_TOLERANCE * size_scale + slope.size,
        color: COLOR_TOLERANCE + slope.color,
    };
    ExpectedLook { look, tolerance, size_scale }
}
