//! Explicit particles from CSV, PLY and npy files, which are told apart by their content.

mod colors;
mod columns;
mod csv;
mod csv_header;
mod limits;
mod lines;
mod names;
mod npy;
mod numbers;
mod ply;
mod ply_header;
mod ply_rows;
mod records;
mod table;

use std::fmt::{self, Write};
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

use self::columns::COLUMNS;
pub(crate) use self::columns::Column;
use self::limits::LONGEST_HEADER;
use self::lines::lines;
pub(super) use self::npy::{Array as NpyArray, MAGIC as NPY_MAGIC};
pub(super) use self::ply_header::{Element, Header};
pub(super) use self::ply_rows::{Row, each_row};
pub(super) use self::records::Type;
use self::table::Table;
use super::text;
use crate::error::{InputError, Result};

/// A table of explicit particles, a row for each. Clones share the table.
#[derive(Clone, PartialEq)]
pub struct Points(Arc<Table>);

impl Points {
    pub(super) const LARGEST_FILE: u64 = 2 << 30;

    /// Reads a CSV, PLY or npy file with the columns `x,y,z` and any of
    /// `birth,vx,vy,vz,fx,fy,fz,size,life,age,fade,r,g,b,a`. A row with `life` and `age` lives
    /// the time that it has left. Other columns are skipped.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(text::read(path.as_ref(), Self::LARGEST_FILE, Self::decode)?)
    }

    /// Reads the bytes of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self::decode(bytes)?)
    }

    pub(crate) fn at(places: &[glam::Vec3]) -> Self {
        Self(Arc::new(Table::of_places(places)))
    }

    /// Takes the place of a file that cannot be read, while a scene's other faults are sought.
    pub(crate) fn stand_in() -> Self {
        Self::decode(b"x,y,z\n0,0,0").expect("this is a file of points")
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        text::check_length(bytes.len() as u64, Self::LARGEST_FILE)?;
        let table = if bytes.starts_with(npy::MAGIC) {
            npy::read(bytes)
        } else {
            let head = head_of(bytes);
            if is_ply(&head) { ply::read(&head, bytes) } else { csv::read(&head, bytes) }
        };
        Ok(Self(Arc::new(table?.finish()?)))
    }

    /// The name of each of the file's columns, with what it was read as, such as `x` or `r,g,b`, or
    /// `None` if it was skipped.
    #[doc(hidden)]
    pub fn columns(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let named = self.0.headings.iter().filter(|(name, _)| !name.is_empty());
        named.map(|(name, meaning)| (name.as_str(), *meaning))
    }

    /// Whether a row has no position, as where a scanner saw nothing. It is never alive.
    pub(crate) fn is_hole(&self, row: usize) -> bool {
        self.get(row, Column::Position, 0).is_some_and(f64::is_nan)
    }

    /// Their number.
    #[doc(hidden)]
    pub fn rows(&self) -> usize {
        self.0.rows()
    }

    /// One component of a row's value, if the file has that column.
    pub(crate) fn get(&self, row: usize, column: Column, component: usize) -> Option<f64> {
        self.0.get(row, column as usize + component)
    }

    pub(crate) fn has(&self, column: Column) -> bool {
        self.get(0, column, 0).is_some()
    }

    /// Their box, if any has more digits than an f32.
    pub(crate) fn bounds_if_fine(&self) -> Option<[DVec3; 2]> {
        self.0.bounds_if_fine()
    }

    /// A file that reads back equal.
    pub(crate) fn to_csv(&self) -> String {
        let present: Vec<usize> =
            (0..COLUMNS.len()).filter(|&column| self.0.get(0, column).is_some()).collect();
        let mut csv = present.iter().map(|&column| COLUMNS[column].0).collect::<Vec<_>>().join(",");
        for row in 0..self.rows() {
            for (place, &column) in present.iter().enumerate() {
                csv.push(if place == 0 { '\n' } else { ',' });
                let number = self.0.get(row, column).unwrap_or_default();
                let written = match columns::is_time(column) || f64::from(number as f32) != number {
                    true => write!(csv, "{number:?}"),
                    false => write!(csv, "{:?}", number as f32),
                };
                written.expect("a string takes any text");
            }
        }
        csv + "\n"
    }
}

/// The start of a file as text. Titles, comments and skipped columns may be in any encoding.
pub(super) fn head_of(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(LONGEST_HEADER)]).0
}

pub(super) fn is_ply(head: &str) -> bool {
    lines(head).next().is_some_and(|(_, first)| first.eq_ignore_ascii_case("ply"))
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Points({} rows)", self.rows())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_survive_being_written() {
        let csv = "z,y,x,r,birth,age,life\n7.038531e-26,-1e9,0.1,1,524288.000000001,1.1,3.2";
        let points = Points::decode(csv.as_bytes()).unwrap();
        let written =
            "x,y,z,r,birth,life\n0.1,-1000000000.0,7.038531e-26,1.0,524288.000000001,2.1\n";
        assert_eq!(points.to_csv(), written);
        assert_eq!(Points::decode(written.as_bytes()).unwrap(), points);
        let surveyed = Points::decode(b"x,y,z\n1,2,3\n1,5400000.1,-7e8").unwrap();
        assert_eq!(Points::decode(surveyed.to_csv().as_bytes()).unwrap(), surveyed);
        let holed = Points::decode(b"x,y,z\nnan,nan,nan\n1,2,3").unwrap();
        assert_eq!(Points::decode(holed.to_csv().as_bytes()).unwrap(), holed);
    }
}
