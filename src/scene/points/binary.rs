//! Records of typed values, as binary PLY and npy files hold them.

use super::table::{Table, is_color, is_time};
use crate::error::{Faults, InputError};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    /// Of four or eight bytes.
    Float,
    /// Not a number, and only ever skipped.
    Other,
}

#[derive(Clone, Copy)]
pub struct Scalar {
    pub kind: Kind,
    /// In bytes: at least 1, and for a number at most 8.
    pub size: usize,
    pub is_big_endian: bool,
}

pub struct Field<'a> {
    pub name: &'a str,
    pub scalar: Scalar,
    /// For a list, the type of the length that comes before its items.
    pub length: Option<Scalar>,
}

impl Scalar {
    /// Takes one from the start of `bytes`.
    fn take(self, bytes: &mut &[u8]) -> Option<f64> {
        let own = bytes.split_off(..self.size)?.iter();
        let join = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { own.fold(0, join) } else { own.rfold(0, join) };
        Some(match (self.kind, self.size) {
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            (Kind::Signed, size) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
            _ => bits as f64,
        })
    }

    /// What a value of this type means in `column`: a whole number is a share of full colour.
    pub fn scaled(self, number: f64, column: usize) -> f64 {
        match (self.kind, self.size) {
            _ if !is_color(column) => number,
            (Kind::Float, _) => number,
            (Kind::Unsigned, 2) => number / 65535.0,
            _ => number / 255.0,
        }
    }
}

impl Field<'_> {
    /// The name that may fill a column. Only a single number can.
    pub fn column_name(&self) -> &str {
        if self.length.is_none() && self.scalar.kind != Kind::Other { self.name } else { "" }
    }

    /// Takes its bytes from the start of `bytes`, if they are there.
    pub fn skip(&self, bytes: &mut &[u8]) -> Option<()> {
        let items = self.length.map_or(Some(1.0), |length| length.take(bytes))?;
        let size = (items as usize).checked_mul(self.scalar.size).filter(|_| items >= 0.0)?;
        bytes.split_off(..size).map(|_| ())
    }
}

pub fn table(fields: &[Field<'_>], columns: &[Option<usize>]) -> Table {
    Table::new(&fields.iter().map(|field| field.name).collect::<Vec<_>>(), columns)
}

/// Takes `count` records from the start of `bytes`. Memory grows with the records that are there.
pub fn read(
    bytes: &mut &[u8],
    count: u64,
    fields: &[Field<'_>],
    columns: &[Option<usize>],
) -> Result<Table, InputError> {
    let (mut table, mut faults) = (table(fields, columns), Faults::default());
    'rows: for row in 0..count {
        for (field, &column) in fields.iter().zip(columns) {
            let read = match column {
                None => field.skip(bytes).map(Ok),
                Some(column) => field.scalar.take(bytes).map(|mut number| {
                    // A time means its shortest decimal, as it would in a CSV file.
                    if is_time(column) && (field.scalar.kind, field.scalar.size) == (Kind::Float, 4)
                    {
                        number = (number as f32).to_string().parse().unwrap_or(number);
                    }
                    table.push(column, field.scalar.scaled(number, column))
                }),
            };
            match read {
                Some(Ok(())) => {}
                Some(Err(error)) => faults.add(InputError::new(
                    format!("in point {row}, counting from 0, {}", error.problem()),
                    error.cure(),
                )),
                None => {
                    faults.add(cut_short(row, count));
                    break 'rows;
                }
            }
        }
        if faults.is_full() {
            break;
        }
    }
    faults.finish().map(|()| table)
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
