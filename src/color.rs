//! Colours as files have them, and as light adds up.

use glam::Vec3;

/// From sRGB.
pub fn to_linear(color: Vec3) -> Vec3 {
    color.map(|channel| match channel {
        ..=0.04045 => channel / 12.92,
        1.0 => 1.0,
        _ => ((channel + 0.055) / 1.055).powf(2.4),
    })
}
