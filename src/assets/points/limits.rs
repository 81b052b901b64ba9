//! How large a points file may be.

use crate::error::{InputError, Result};

const MOST_ROWS: usize = 20_000_000;
pub const MOST_COLUMNS: usize = 4096;
/// In bytes, with whatever stands above it.
pub const LONGEST_HEADER: usize = 1 << 20;

pub fn check_rows(rows: u64) -> Result<(), InputError> {
    if rows <= MOST_ROWS as u64 {
        return Ok(());
    }
    let problem = format!("the file has more than {MOST_ROWS} rows, the limit");
    Err(InputError::new(problem, "thin them out, or share them among several files"))
}

pub fn check_columns(columns: usize) -> Result<(), InputError> {
    if columns <= MOST_COLUMNS {
        return Ok(());
    }
    let problem = format!("the file has more than {MOST_COLUMNS} columns, the limit");
    Err(InputError::new(problem, "keep a row for each particle, and a column for each value"))
}
