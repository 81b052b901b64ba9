//! Explicit particles from a CSV file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::text;
use super::validate::Bounds;
use crate::error::{InputError, Result};

/// The columns of a points file. A vector's other components follow its first.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Column {
    Position = 0,
    Velocity = 3,
    Force = 6,
    Color = 9,
    Birth = 13,
    Size,
    Life,
    Fade,
}

const COLUMNS: [(&str, Bounds); 17] = [
    ("x", Bounds::ANY),
    ("y", Bounds::ANY),
    ("z", Bounds::ANY),
    ("vx", Bounds::ANY),
    ("vy", Bounds::ANY),
    ("vz", Bounds::ANY),
    ("fx", Bounds::ANY),
    ("fy", Bounds::ANY),
    ("fz", Bounds::ANY),
    ("r", Bounds::COLOR),
    ("g", Bounds::COLOR),
    ("b", Bounds::COLOR),
    ("a", Bounds::COLOR),
    ("birth", Bounds::ANY),
    ("size", Bounds::NOT_NEGATIVE),
    ("life", Bounds::NOT_NEGATIVE),
    ("fade", Bounds::NOT_NEGATIVE),
];

/// A table of explicit particles, a row for each. Clones share the table.
#[derive(Clone, PartialEq)]
pub struct Points(Arc<[Vec<f64>; COLUMNS.len()]>);

impl Points {
    pub(super) const LARGEST_FILE: u64 = 4 << 30;

    /// Reads a CSV file whose header names `x,y,z` and any of
    /// `birth,vx,vy,vz,fx,fy,fz,size,life,fade,r,g,b,a`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Ok(text::read(path.as_ref(), Self::LARGEST_FILE, Self::decode)?)
    }

    /// Reads the bytes of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self::decode(bytes)?)
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, InputError> {
        parse(&text::decode(bytes)?)
    }

    pub(crate) fn rows(&self) -> usize {
        self.0[Column::Position as usize].len()
    }

    /// One component of a row's value, if the file has that column.
    pub(crate) fn get(&self, row: usize, column: Column, component: usize) -> Option<f64> {
        self.0[column as usize + component].get(row).copied()
    }

    /// A file that reads back equal.
    pub(crate) fn to_csv(&self) -> String {
        let present = COLUMNS.iter().zip(self.0.iter()).filter(|(_, values)| !values.is_empty());
        let (names, columns): (Vec<&str>, Vec<_>) =
            present.map(|((name, _), values)| (*name, values)).unzip();
        let line = |row: usize| {
            let cells: Vec<String> =
                columns.iter().map(|values| format!("{:?}", values[row])).collect();
            cells.join(",") + "\n"
        };
        std::iter::once(names.join(",") + "\n").chain((0..self.rows()).map(line)).collect()
    }
}

impl fmt::Debug for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Points({} rows)", self.rows())
    }
}

fn parse(source: &str) -> Result<Points, InputError> {
    let first_line = source.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let delimiter = [b';', b'\t'].into_iter().find(|&mark| first_line.contains(mark as char));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .from_reader(source.as_bytes());

    let mut header: Option<Vec<Option<usize>>> = None;
    let mut columns: [Vec<f64>; COLUMNS.len()] = Default::default();
    let mut row = csv::StringRecord::new();
    while reader
        .read_record(&mut row)
        .map_err(|error| InputError::new(error.to_string(), "save the file again as CSV"))?
    {
        if row.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let outcome = match &header {
            None => read_header(&row).map(|names| header = Some(names)),
            Some(header) => read_row(&row, header, delimiter.is_some(), &mut columns),
        };
        outcome.map_err(|error| {
            // The reader places a row where the one before ended, ahead of any line breaks.
            let offset = row.position().map_or(0, |position| position.byte() as usize);
            let rest = source[offset..].trim_start_matches(['\r', '\n']);
            error.at(source, source.len() - rest.len())
        })?;
    }
    if columns[Column::Position as usize].is_empty() {
        let cure = "write a header such as `x,y,z`, then a row for each particle";
        return Err(InputError::new("the file has no particles", cure));
    }
    Ok(Points(Arc::new(columns)))
}

/// For each cell of the header, the column that it names.
fn read_header(row: &csv::StringRecord) -> Result<Vec<Option<usize>>, InputError> {
    let names = COLUMNS.map(|(name, _)| name);
    let mut header = Vec::new();
    for cell in row.iter().map(str::trim) {
        let column = names.iter().position(|name| name.eq_ignore_ascii_case(cell));
        if column.is_none() && !cell.is_empty() {
            let problem = format!("the first row must name the columns, and `{cell}` is not one");
            return Err(InputError::new(problem, text::suggest(cell, &names)));
        }
        if column.is_some() && header.contains(&column) {
            return Err(InputError::new(format!("two columns are named `{cell}`"), "remove one"));
        }
        header.push(column);
    }
    match (0..3).find(|&axis| !header.contains(&Some(axis))) {
        Some(axis) => Err(InputError::new(
            format!("there is no column `{}`", names[axis]),
            "every particle needs `x`, `y` and `z`",
        )),
        None => Ok(header),
    }
}

fn read_row(
    row: &csv::StringRecord,
    header: &[Option<usize>],
    decimal_commas: bool,
    columns: &mut [Vec<f64>],
) -> Result<(), InputError> {
    for index in 0..row.len().max(header.len()) {
        let cell = row.get(index).unwrap_or_default().trim();
        let Some(column) = header.get(index).copied().flatten() else {
            if cell.is_empty() {
                continue;
            }
            return Err(InputError::new(
                format!("`{cell}` stands in column {}, which has no name", index + 1),
                "name the column in the header, or remove the value",
            ));
        };
        let (name, bounds) = COLUMNS[column];
        let number = match cell.parse::<f64>() {
            Err(_) if decimal_commas => cell.replace(',', ".").parse(),
            number => number,
        };
        let number = number.map_err(|_| {
            let found = if cell.is_empty() { "empty".into() } else { format!("`{cell}`") };
            InputError::new(format!("`{name}` is {found}"), "write a number, such as 0.5")
        })?;
        bounds.check(name, number)?;
        columns[column].push(number);
    }
    Ok(())
}
