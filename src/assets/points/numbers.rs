//! Numbers in text, with one decimal mark throughout a file.

use super::columns::{COLUMNS, is_position, is_time};
use crate::bounds::FAR;
use crate::error::InputError;

const UNGROUP: &str = "save the numbers without separators between thousands, such as 1234.5";

/// Learns a file's decimal mark from its numbers.
pub struct Numbers {
    /// The mark that the file's layout suggests, by which `1,234` or `1.234` is a fraction.
    usual: char,
    /// The first number whose mark can only be a decimal one.
    proof: Option<(char, String)>,
    /// The first with the other mark than the usual, which could separate thousands, and its place.
    doubt: Option<(String, usize)>,
    has_refused_mixture: bool,
}

impl Numbers {
    pub fn new(usual: char) -> Self {
        Self { usual, proof: None, doubt: None, has_refused_mixture: false }
    }

    /// The number in `cell`, which is in the row at `offset`.
    pub fn read(&mut self, cell: &str, column: usize, offset: usize) -> Result<f64, InputError> {
        let name = COLUMNS[column].0;
        let number = match parse(cell, is_time(column)) {
            Some(far) if is_position(column) && far.abs() >= FAR.into() => parse(cell, true),
            number => number,
        };
        let Some(number) = number else {
            let is_grouped = parse(&cell.replace(is_separator, ""), true).is_some();
            return Err(match cell {
                "" => InputError::new(format!("`{name}` is empty"), "write a number, such as 0.5"),
                _ if is_grouped => InputError::new(
                    format!("`{name}` is `{cell}`, whose digits are in groups"),
                    UNGROUP,
                ),
                _ => {
                    InputError::new(format!("`{name}` is `{cell}`"), "write a number, such as 0.5")
                }
            });
        };
        let Some(at) = cell.bytes().position(|byte| matches!(byte, b'.' | b',')) else {
            return Ok(number);
        };
        let mark = char::from(cell.as_bytes()[at]);
        match &self.proof {
            Some((proven, _)) if *proven == mark || self.has_refused_mixture => {}
            Some((_, other)) => {
                self.has_refused_mixture = true;
                return Err(InputError::new(
                    format!("`{name}` is `{cell}`, but `{other}` has another decimal mark"),
                    "use one decimal mark throughout, and no separators between thousands",
                ));
            }
            None if mark != self.usual && could_be_thousands(&cell[..at], &cell[at + 1..]) => {
                self.doubt.get_or_insert_with(|| (cell.into(), offset));
            }
            None => self.proof = Some((mark, cell.into())),
        }
        Ok(number)
    }

    /// Refuses a number that the rest of the file, `source`, has left in doubt.
    pub fn finish(self, source: &str) -> Result<(), InputError> {
        let is_settled = self.proof.is_some_and(|(mark, _)| mark != self.usual);
        let Some((cell, offset)) = self.doubt.filter(|_| !is_settled) else { return Ok(()) };
        let (whole, fraction) = (cell.replace(['.', ','], ""), cell.replace(',', "."));
        let problem = format!("`{cell}` may be {whole} with its thousands apart, or {fraction}");
        let cure =
            format!("write `{whole}` or `{}`", cell.replace(['.', ','], &self.usual.to_string()));
        Err(InputError::new(problem, cure).at(source, offset))
    }
}

pub fn value(cell: &str) -> Option<f64> {
    parse(cell, true)
}

pub fn is_number(cell: &str) -> bool {
    value(cell).is_some()
}

pub fn is_nan(cell: &str) -> bool {
    parse(cell, true).is_some_and(f64::is_nan)
}

fn parse(cell: &str, is_double: bool) -> Option<f64> {
    // By way of f64, the digits of an f32 can round to its neighbour.
    let plain = |text: &str| match text.parse::<f32>().ok()? {
        single if single.is_finite() && !is_double => Some(single.into()),
        _ => text.parse().ok(),
    };
    plain(cell).or_else(|| plain(&cell.chars().map(to_plain).collect::<String>()))
}

fn to_plain(mark: char) -> char {
    match mark {
        ',' => '.',
        '−' | '–' => '-',
        // Full-width forms, from East Asian keyboards.
        '－' | '．' | '０'..='９' => char::from((u32::from(mark) - 0xfee0) as u8),
        _ => mark,
    }
}

fn is_separator(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, '.' | ',' | '\'' | '’')
}

fn could_be_thousands(before: &str, after: &str) -> bool {
    let before = before.trim_start_matches(|sign: char| !sign.is_ascii_digit());
    (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && after.len() == 3
        && after.bytes().all(|byte| byte.is_ascii_digit())
}
