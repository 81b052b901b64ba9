//! NumPy's arrays: one of records with named fields, or one of rows of three numbers.

use super::binary::{self, Field, Kind, Scalar};
use super::names::Author;
use super::table::Table;
use super::{LONGEST_HEADER, check_columns, check_rows, names};
use crate::error::InputError;

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// `bytes` follow the magic.
pub fn read(bytes: &[u8]) -> Result<Table, InputError> {
    let (header, mut data) = split(bytes).ok_or_else(|| {
        InputError::new("the npy header is cut short or too long", "save the array again")
    })?;
    let header = String::from_utf8_lossy(header);
    let (count, fields) = layout(&header).ok_or_else(|| {
        InputError::new(
            format!("this array does not hold points: {}", header.trim()),
            "save a structured array with the fields `x`, `y` and `z`, or one of shape (N, 3) in C order",
        )
    })?;
    check_rows(count)?;
    check_columns(fields.len())?;
    let names: Vec<&str> = fields.iter().map(Field::column_name).collect();
    let columns = names::columns(&names, Author::Program, |error, _| error)?;
    let table = binary::read(&mut data, count, &fields, &columns)?;
    if data.is_empty() { Ok(table) } else { Err(binary::surplus()) }
}

/// The header and the data.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = match *bytes {
        [1, _, a, b, ref rest @ ..] => (u16::from_le_bytes([a, b]).into(), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]) as usize, rest),
        _ => return None,
    };
    rest.split_at_checked(length).filter(|_| length <= LONGEST_HEADER)
}

/// The number of records and their fields, from a header such as
/// `{'descr': [('x', '<f4'), …], 'fortran_order': False, 'shape': (5,)}`.
fn layout(header: &str) -> Option<(u64, Vec<Field<'_>>)> {
    let value = |key: &str| Some(header.split_once(&format!("'{key}':"))?.1.trim_start());
    let (shape, _) = value("shape")?.strip_prefix('(')?.split_once(')')?;
    let (count, width) = shape.split_once(',')?;
    let description = value("descr")?;
    let field = |name, code| Some(Field { name, scalar: scalar(code)?, length: None });
    let fields: Option<_> = match (description.strip_prefix('['), width.trim()) {
        (Some(list), "") => {
            let pairs = list.split_once(")]")?.0.split("),");
            let named = pairs.map(|pair| match pair.split('\'').collect::<Vec<_>>()[..] {
                [_, name, _, code, ""] => field(name, code),
                _ => None,
            });
            named.collect()
        }
        (None, "3") if value("fortran_order")?.starts_with("False") => {
            let code = description.split('\'').nth(1)?;
            ["x", "y", "z"].into_iter().map(|name| field(name, code)).collect()
        }
        _ => None,
    };
    Some((count.trim().parse().ok()?, fields?))
}

/// The type with a code such as `<f4`.
fn scalar(code: &str) -> Option<Scalar> {
    let size = usize::from(code.get(2..)?.parse::<std::num::NonZeroU16>().ok()?.get());
    let (kind, size) = match (code.get(1..2)?, size) {
        ("i", 1 | 2 | 4 | 8) => (Kind::Signed, size),
        ("u", 1 | 2 | 4 | 8) => (Kind::Unsigned, size),
        ("f", 4 | 8) => (Kind::Float, size),
        ("b" | "S" | "V", _) => (Kind::Other, size),
        ("U", _) => (Kind::Other, 4 * size),
        _ => return None,
    };
    Some(Scalar { kind, size, is_big_endian: code.starts_with('>') })
}
