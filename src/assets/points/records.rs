//! What PLY and npy files have in common: a counted number of records, of typed values.

use super::columns::{is_color, is_time};
use super::table::Table;
use crate::error::{Faults, InputError};

/// As much of a value's type as bears on its meaning.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Single,
    Double,
    UnsignedShort,
    OtherWhole,
}

impl Type {
    /// What a value of this type means in `column`: a whole number is a share of full colour.
    pub fn scaled(self, number: f64, column: usize) -> f64 {
        match self {
            Self::UnsignedShort if is_color(column) => number / 65535.0,
            Self::OtherWhole if is_color(column) => number / 255.0,
            _ => number,
        }
    }
}

/// Adds a value of the binary record with the number `row`.
pub fn push(
    table: &mut Table,
    faults: &mut Faults,
    (row, column): (u64, usize),
    (mut number, stored): (f64, Type),
) {
    // A time means its shortest decimal, as it would in a CSV file.
    if is_time(column) && stored == Type::Single {
        number = (number as f32).to_string().parse().unwrap_or(number);
    }
    if let Err(error) = table.push(column, stored.scaled(number, column)) {
        let problem = format!("in point {row}, counting from 0, {}", error.problem());
        faults.add(InputError::new(problem, error.cure()));
    }
}

pub fn cut_short(found: u64, count: u64) -> InputError {
    InputError::new(
        format!("the file ends after {found} of the {count} points that its header promises"),
        "copy or export it again, or correct the count",
    )
}

pub fn surplus() -> InputError {
    InputError::new(
        "the file holds more than its header promises",
        "export it again, or correct the count",
    )
}
