//! Colours that are not written from 0 to 1: whole numbers up to 255, `#rrggbb`, and those of
//! Gaussian splats.

use super::columns::FULL;
use crate::error::InputError;

pub const ALPHA: usize = 3;

/// Learns from a file's colours whether they run to 1 or to 255.
#[derive(Default)]
pub struct Scale {
    /// Without all three, `r` may be a radius and `b` anything.
    has_rgb: bool,
    /// For the colour and for alpha, which runs to 1 in CSS although the colour runs to 255.
    passes_one: [bool; 2],
    has_fraction: [bool; 2],
    has_refused: bool,
}

impl Scale {
    pub fn new(has_rgb: bool) -> Self {
        Self { has_rgb, ..Self::default() }
    }

    /// Takes in a `number` from 0 to 255.
    pub fn learn(&mut self, name: &str, channel: usize, number: f64) -> Result<(), InputError> {
        let part = usize::from(channel == ALPHA);
        self.passes_one[part] |= number > FULL;
        self.has_fraction[part] |= number.fract() != 0.0;
        let is_mixed = self.is_bytes(0) && (self.has_fraction[0] || !self.has_rgb)
            || self.is_bytes(ALPHA) && self.has_fraction[1];
        // It is one fault, which must not crowd out the others.
        if !is_mixed || std::mem::replace(&mut self.has_refused, true) {
            return Ok(());
        }
        let problem = format!(
            "`{name}` cannot be {}: colours run from 0 to 1, unless `r`, `g` and `b` are all whole \
             numbers up to 255",
            number as f32
        );
        let other = match name {
            "r" if !self.has_rgb => "; if `r` is a radius, name it `size`, or `_r` to skip it",
            _ => "",
        };
        let cure = format!("if this file's run from 0 to 255, divide them all by 255{other}");
        Err(InputError::new(problem, cure))
    }

    pub fn is_bytes(&self, channel: usize) -> bool {
        self.passes_one[1] || self.passes_one[0] && channel != ALPHA
    }
}

/// The channels of `#rrggbb` or `#rrggbbaa`, from 0 to 1.
pub fn hex(cell: &str) -> Option<impl ExactSizeIterator<Item = f64>> {
    let digits = cell.strip_prefix('#').filter(|digits| {
        matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    })?;
    let bytes = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(bytes.into_iter().skip(4 - digits.len() / 2).map(|byte| f64::from(byte) / 255.0))
}

/// A splat's colour is the constant term of its spherical harmonics, and its opacity is a logit.
pub fn of_gaussian(channel: usize, number: f64) -> f64 {
    let harmonic = 0.5 / std::f64::consts::PI.sqrt();
    match channel {
        ALPHA => 1.0 / (1.0 + (-number).exp()),
        _ => (0.5 + harmonic * number).clamp(0.0, 1.0),
    }
}
