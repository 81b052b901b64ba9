//! The numbers that a scene, a file or a host may give.

use std::fmt::{Debug, Display};

use glam::{Vec3, Vec4};

use crate::error::InputError;

/// From here on, a coordinate keeps the digits that an f32 lacks.
pub(crate) const FAR: f32 = 1024.0;

/// The least and the most, and how a message asks for a number between them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds(pub f64, pub f64, pub &'static str);

#[allow(missing_docs, reason = "each has its own words")]
impl Bounds {
    // The limit keeps a life's travel, up to force × life², finite in f32.
    pub const ANY: Self = Self(-1e9, 1e9, "a number between -1e9 and 1e9");
    pub const NOT_NEGATIVE: Self = Self(0.0, 1e9, "a number from 0 to 1e9");
    pub const POSITIVE: Self = Self(1e-9, 1e9, "a number above 0, from 1e-9 to 1e9");
    pub const UNIT: Self = Self(0.0, 1.0, "a number from 0 to 1");
    pub const COLOR: Self = Self(0.0, 1.0, "numbers from 0 to 1 (divide 0 to 255 by 255)");
    pub const WHOLE: Self = Self(0.0, u64::MAX as f64, "a whole number, 0 or more");
    pub const SECONDS: Self = Self(-1e9, 1e9, "times between -1e9 and 1e9 seconds");
    pub const SHARE: Self = Self(0.0, 1.0, "times from 0 (birth) to 1 (death)");
    pub(crate) const RATE: Self = Self(1e-9, 4e9, "0, or a number from 1e-9 to 4e9");

    pub(crate) fn check<T: Into<f64> + Copy + Debug>(
        self,
        key: impl Display,
        number: T,
    ) -> Result<(), InputError> {
        let Self(least, most, wanted) = self;
        // An f32 that is written as the bound itself may round to just beyond it.
        let rounded = [least, most].map(|bound| f64::from(bound as f32));
        let is_single = size_of::<T>() == 4;
        if (least..=most).contains(&number.into()) || is_single && rounded.contains(&number.into())
        {
            return Ok(());
        }
        let shown = format!("{number:?}");
        Err(InputError::new(
            format!("`{key}` cannot be {}", shown.trim_end_matches(".0")),
            format!("use {wanted}"),
        ))
    }
}

pub(crate) fn check_vector(key: &str, vector: Vec3) -> Result<(), InputError> {
    vector.to_array().into_iter().try_for_each(|number| Bounds::ANY.check(key, number))
}

/// Checks the values of a particle that a host adds.
pub(crate) fn check_particle(
    vectors: [Vec3; 3],
    [size, life, fade]: [f64; 3],
    color: Vec4,
) -> Result<(), InputError> {
    for (key, vector) in ["position", "velocity", "force"].into_iter().zip(vectors) {
        check_vector(key, vector)?;
    }
    for (key, number) in [("size", size), ("life", life), ("fade", fade)] {
        Bounds::NOT_NEGATIVE.check(key, number)?;
    }
    check_color("color", color)
}

pub(crate) fn check_color(key: &str, color: Vec4) -> Result<(), InputError> {
    color.to_array().into_iter().try_for_each(|channel| Bounds::COLOR.check(key, channel))
}
