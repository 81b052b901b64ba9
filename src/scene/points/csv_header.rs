//! Finding a CSV file's header below its title and comments, and with it the mark between cells.

use super::{MOST_COLUMNS, lines, names, numbers, offset_in, trim};
use crate::error::InputError;

const DELIMITERS: [char; 5] = [' ', '|', '\t', ';', ','];
const MOST_LINES_ABOVE: usize = 1000;

/// The offset of the header in `head`, which is the start of a file, and the delimiter.
pub fn find(head: &str) -> Result<(usize, char), InputError> {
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
    let Some((_, start, delimiter)) = best else { return Err(missing(head)) };
    let width = |line| cells(line, delimiter).count();
    let header = lines(&head[start..]).next().map_or(0, |(_, line)| width(line));
    match lines(&head[..start]).find(|&(_, line)| is_row(line, delimiter) && width(line) == header)
    {
        Some((offset, _)) => {
            let error = InputError::new("this row is above the header", "move the header up");
            Err(error.at(head, offset))
        }
        None => Ok((start, delimiter)),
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

fn missing(head: &str) -> InputError {
    let cure = "write a header such as `x,y,z`, then a row for each particle";
    match lines(head).next() {
        None => InputError::new("the file has no particles", cure),
        Some(_) if head.contains('\0') => InputError::new(
            "this is not a CSV, PLY or npy file",
            "save it as one of them, with any text in UTF-8",
        ),
        Some((offset, _)) => {
            InputError::new("no row names the columns `x`, `y` and `z`", cure).at(head, offset)
        }
    }
}
