//! Finding a CSV file's header below its title and comments, and with it the mark between cells.

use super::limits::MOST_COLUMNS;
use super::lines::{lines, trim};
use super::{names, numbers};
use crate::assets::text::offset_in;
use crate::error::InputError;

const DELIMITERS: [char; 5] = [' ', '|', '\t', ';', ','];
const MOST_LINES_ABOVE: usize = 1000;
const WRITE_A_HEADER: &str = "write a header such as `x,y,z`, then a row for each particle";

pub struct Header {
    /// Its offset or, if there is none, that of the first row.
    pub start: usize,
    pub delimiter: char,
    /// The names that stand in for it.
    pub implied: Option<&'static [&'static str]>,
}

/// `head` is the start of a file.
pub fn find(head: &str) -> Result<Header, InputError> {
    let mut best: Option<((usize, bool, bool), usize, char)> = None;
    for (offset, line) in lines(head).take(MOST_LINES_ABOVE + 1) {
        if let Some(((3, ..), _, delimiter)) = best
            && is_row(line, delimiter)
        {
            break;
        }
        // NumPy and CloudCompare write the header as a comment.
        let comment = comment(line);
        // A tab at the start of a line follows a cell.
        let start = comment.map_or_else(
            || head[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1),
            |text| offset_in(head, text),
        );
        for delimiter in DELIMITERS {
            let named: Vec<_> =
                cells(comment.unwrap_or(line), delimiter).filter_map(names::column).collect();
            let axes = (0..3).filter(|axis| named.iter().any(|(column, _)| column == axis)).count();
            // Of lines that name as many axes, the lowest wins, since a title may name them too.
            let rank = (axes, comment.is_none(), delimiter != ' ');
            if axes > 0 && best.is_none_or(|(best, ..)| rank >= best) {
                best = Some((rank, start, delimiter));
            }
        }
    }
    let Some(((axes, is_plain, _), start, delimiter)) = best else { return implied(head) };
    // A comment may speak of an axis, and name no column.
    if let Some(header) = (axes < 3 && !is_plain).then(|| implied(head).ok()).flatten() {
        return Ok(header);
    }
    let (width, (_, names)) =
        (|line| cells(line, delimiter).count(), lines(&head[start..]).next().unwrap_or_default());
    check_is_text(names)?;
    let header = width(names);
    match lines(&head[..start]).find(|&(_, line)| is_row(line, delimiter) && width(line) == header)
    {
        Some((offset, _)) => {
            let error = InputError::new("this row is above the header", "move the header up");
            Err(error.at(head, offset))
        }
        None => Ok(Header { start, delimiter, implied: None }),
    }
}

/// The text of a line that is a comment, or a fence that was pasted with the table.
pub fn comment(line: &str) -> Option<&str> {
    ["#", "//", "```"].into_iter().find_map(|mark| line.strip_prefix(mark))
}

/// Near enough to tell a header from a title: a delimiter within quotes splits a cell too.
fn cells(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let cells = line.split(delimiter).map(|cell| trim(cell).trim_matches('"'));
    cells.filter(|cell| !cell.is_empty()).take(MOST_COLUMNS + 1)
}

fn is_row(line: &str, delimiter: char) -> bool {
    comment(line).is_none()
        && cells(line, delimiter).filter(|cell| numbers::is_number(cell)).nth(2).is_some()
}

/// The columns of a file that names none, as an `.xyz` is. Above its rows may stand comments, and
/// their number.
fn implied(head: &str) -> Result<Header, InputError> {
    check_is_text(head)?;
    let is_remark = |line: &str| comment(line).is_some() || line.parse::<u64>().is_ok();
    let mut rows = lines(head).filter(|(_, line)| !is_remark(line)).peekable();
    let Some(&(start, first)) = rows.peek() else {
        return Err(InputError::new("the file has no particles", WRITE_A_HEADER));
    };
    let numbers =
        |line, delimiter| cells(line, delimiter).map(numbers::value).collect::<Option<Vec<_>>>();
    let read =
        |delimiter| Some((delimiter, numbers(first, delimiter).filter(|row| row.len() > 2)?.len()));
    let refuse = |problem: &str, cure| Err(InputError::new(problem, cure).at(head, start));
    // The comma comes before the space, since `1,` is a number too.
    let Some((delimiter, width)) = [';', '\t', '|', ',', ' '].into_iter().find_map(read) else {
        return refuse("no row names the columns `x`, `y` and `z`", WRITE_A_HEADER);
    };
    let rest = rows
        .filter_map(|(_, line)| numbers(line, delimiter))
        .flat_map(|row| row.into_iter().skip(3));
    let rest: Vec<f64> = rest.collect();
    let is_byte = |&number: &f64| f64::from(number as u8) == number;
    let has_colors = rest.iter().all(is_byte) && rest.iter().any(|&number| number > 1.0);
    match width {
        3 => {}
        6 if has_colors => {}
        6 => {
            return refuse(
                "no row names the columns, and the last three may be normals, velocities or colours",
                "name them in a first line, such as `x y z nx ny nz`, `x y z vx vy vz` or `x y z r g b`",
            );
        }
        _ => {
            return refuse(
                &format!("no row names the columns, and of {width} it is not known which is which"),
                "name them in a first line, such as `x y z _intensity r g b`, where `_` skips one",
            );
        }
    }
    Ok(Header { start, delimiter, implied: Some(&names::UNNAMED[..width]) })
}

fn check_is_text(text: &str) -> Result<(), InputError> {
    if !text.contains('\0') {
        return Ok(());
    }
    Err(InputError::new(
        "this is not a CSV, PLY or npy file, or is UTF-16 with no byte-order mark",
        "save it as one of them, with any text in UTF-8",
    ))
}
