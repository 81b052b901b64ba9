//! The values of a points file, whatever its format.

use super::Column;
use crate::error::InputError;
use crate::scene::validate::Bounds;
use crate::time::{nanos, seconds};

/// Blending two keys of 1 can round to just above it, and an export holds what was drawn.
const COLOR: Bounds = Bounds(0.0, 1.000_001, Bounds::COLOR.2);

pub const COLUMNS: [(&str, Bounds); 18] = [
    ("x", Bounds::ANY),
    ("y", Bounds::ANY),
    ("z", Bounds::ANY),
    ("vx", Bounds::ANY),
    ("vy", Bounds::ANY),
    ("vz", Bounds::ANY),
    ("fx", Bounds::ANY),
    ("fy", Bounds::ANY),
    ("fz", Bounds::ANY),
    ("r", COLOR),
    ("g", COLOR),
    ("b", COLOR),
    ("a", COLOR),
    ("size", Bounds::NOT_NEGATIVE),
    ("fade", Bounds::NOT_NEGATIVE),
    ("birth", Bounds::ANY),
    ("life", Bounds::NOT_NEGATIVE),
    ("age", Bounds::NOT_NEGATIVE),
];

pub const AGE: usize = Column::Life as usize + 1;
const FIRST_TIME: usize = Column::Birth as usize;

/// Whether a column means its decimals as written, which an f32 cannot hold.
pub fn is_time(column: usize) -> bool {
    column >= FIRST_TIME
}

pub fn is_color(column: usize) -> bool {
    (Column::Color as usize..Column::Size as usize).contains(&column)
}

/// A column that the file lacks is empty.
#[derive(Default, PartialEq)]
pub struct Table {
    values: [Vec<f32>; FIRST_TIME],
    times: [Vec<f64>; COLUMNS.len() - FIRST_TIME],
    has_refused_color: bool,
}

impl Table {
    pub fn rows(&self) -> usize {
        self.values[Column::Position as usize].len()
    }

    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        match column.checked_sub(FIRST_TIME) {
            Some(time) => self.times[time].get(row).copied(),
            None => self.values[column].get(row).map(|&value| value.into()),
        }
    }

    pub fn push(&mut self, column: usize, number: f64) -> Result<(), InputError> {
        let (name, bounds) = COLUMNS[column];
        if is_color(column) && (bounds.1..=255.0).contains(&number) {
            // Colours of 0 to 255 are one fault, which must not crowd out the others.
            if std::mem::replace(&mut self.has_refused_color, true) {
                return Ok(());
            }
            return Err(InputError::new(
                format!("`{name}` cannot be {}: colours run from 0 to 1", number as f32),
                "if this file's run from 0 to 255, divide them all by 255",
            ));
        }
        // An f32 is quoted with the digits that the file has.
        match number as f32 {
            short if f64::from(short) == number => bounds.check(name, short),
            _ => bounds.check(name, number),
        }?;
        match column.checked_sub(FIRST_TIME) {
            Some(time) => self.times[time].push(number),
            None => self.values[column].push(number as f32),
        }
        Ok(())
    }

    /// Takes each age from its life.
    pub fn finish(mut self) -> Result<Self, InputError> {
        if self.rows() == 0 {
            let cure = "write a header such as `x,y,z`, then a row for each particle";
            return Err(InputError::new("the file has no particles", cure));
        }
        let [_, lives, ages] = &mut self.times;
        for (life, age) in lives.iter_mut().zip(std::mem::take(ages)) {
            // An exported particle is alive, even if its age rounds to its life.
            let is_alive = *life > 0.0 && age <= *life;
            *life = if is_alive { seconds((nanos(*life) - nanos(age)).max(1)) } else { 0.0 };
        }
        self.values.iter_mut().for_each(Vec::shrink_to_fit);
        self.times.iter_mut().for_each(Vec::shrink_to_fit);
        Ok(self)
    }
}
