//! The rows of a CSV file, as people and spreadsheets save them.

use std::io::{Read, Take};

use super::colors;
use super::columns::{COLUMNS, RED, is_position};
use super::csv_header::{self, Header};
use super::limits::{MOST_COLUMNS, check_columns, check_rows};
use super::lines::trim;
use super::names::{self, Author};
use super::numbers::{Numbers, is_nan, is_number};
use super::table::Table;
use crate::assets::text::offset_in;
use crate::error::{Faults, InputError};

/// In bytes.
const LONGEST_ROW: u64 = 1 << 20;
const TOTALS: [&str; 7] = ["total", "totals", "grand total", "subtotal", "sum", "mean", "average"];

/// `head` is the start of `bytes` as text.
pub fn read(head: &str, bytes: &[u8]) -> Result<Table, InputError> {
    let Header { start, delimiter, implied } = csv_header::find(head)?;
    let (source, ..) = encoding_rs::UTF_8.decode(bytes);
    // Counting takes a small share of the time that reading would, and no memory.
    let lines = source.as_bytes()[start..].split(|&byte| byte == b'\n' || byte == b'\r');
    check_rows(lines.filter(|line| !line.is_empty()).skip(implied.is_none().into()).count() as u64)?;
    let mut rows = Rows::new(&source, start, delimiter);
    let header = match implied {
        Some(names) => {
            Some(Row { source: &source, offset: start, text: "", delimiter, cells: names.into() })
        }
        None => rows.next()?,
    };
    let Some(header) = header else { return Ok(Table::default()) };
    let names: Vec<String> = header.cells.iter().map(|&name| name.into()).collect();
    let columns =
        names::columns(&header.cells, Author::Person, |error, index| header.place(error, index))?;
    let has_channel = columns.iter().flatten().any(|column| (RED..RED + 3).contains(column));
    let mut body = Body {
        hex: names.iter().position(|name| !has_channel && names::is_whole_color(name)),
        hex_channels: None,
        named: names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1),
        numbers: Numbers::new(if delimiter == ';' { ',' } else { '.' }),
        table: Table::new(&header.cells, &columns),
        columns,
        faults: Faults::default(),
    };
    let mut last_totals = None;
    while !body.faults.is_full()
        && let Some(row) = body.faults.keep(rows.next()).flatten()
    {
        // Files that were joined repeat their header.
        if row.cells == names || row.cells.iter().all(|cell| cell.is_empty()) {
            continue;
        }
        if !body.is_comment(&row) {
            last_totals = body.read(&row);
        }
    }
    if let Some(offset) = last_totals {
        body.faults.add(totals().at(&source, offset));
    }
    body.faults.keep(body.numbers.finish(&source));
    body.faults.finish().map(|()| body.table)
}

fn totals() -> InputError {
    InputError::new("this row holds totals, and is not a particle", "remove it")
}

/// What stands below the header.
struct Body {
    columns: Vec<Option<usize>>,
    /// How many cells there are up to the last with a name.
    named: usize,
    /// The cell of a colour as `#rrggbb`, unless the first row has something else there.
    hex: Option<usize>,
    hex_channels: Option<usize>,
    numbers: Numbers,
    table: Table,
    faults: Faults,
}

impl Body {
    fn has_number(&self, row: &Row<'_>) -> bool {
        let mut cells = row.cells.iter().zip(&self.columns);
        cells.any(|(cell, column)| column.is_some() && is_number(cell))
    }

    fn is_comment(&mut self, row: &Row<'_>) -> bool {
        let Some(text) = csv_header::comment(trim(row.text)) else { return false };
        if text.starts_with(' ') || !self.has_number(row) {
            return true;
        }
        if self.hex == Some(0) && colors::hex(row.cells[0]).is_some() {
            return false;
        }
        if self.columns[0].is_none() {
            let problem = format!("`{}` may begin a comment or a particle", row.cells[0]);
            let cure = "begin a comment with `# `, or put the cell in quotes";
            self.faults.add(row.place(InputError::new(problem, cure), 0));
            return true;
        }
        // A spreadsheet's `#N/A` or `#REF!` is a faulty cell.
        !(row.cells[0] == "#N/A" || row.cells[0].ends_with(['!', '?', '#']))
    }

    /// The missing cells of a short row are its last, unless they may be skipped ones further left.
    fn check_length(&self, row: &Row<'_>) -> Result<(), InputError> {
        let (found, named) = (row.cells.len(), self.named);
        let may_shift = || self.columns.iter().skip_while(|at| at.is_some()).any(Option::is_some);
        if found >= named || !may_shift() || !self.has_number(row) {
            return Ok(());
        }
        let cure = match row.delimiter {
            ' ' => "give each column a name of one word, and each row a value for every name",
            _ => "give each row a cell for every name, even if it is empty",
        };
        Err(InputError::new(format!("this row has {found} cells, and the header {named}"), cure))
    }

    fn read_hex(&mut self, row: &Row<'_>, index: usize) -> Result<(), InputError> {
        let cell = row.cells.get(index).copied().unwrap_or_default();
        let has_alpha = self.columns.contains(&Some(RED + 3));
        match colors::hex(cell) {
            None if self.hex_channels.is_none() => self.hex = None,
            Some(values) if *self.hex_channels.get_or_insert(values.len()) == values.len() => {
                let count = if has_alpha { 3 } else { values.len() };
                self.table.headings[index].1 = Some(if count == 3 { "r,g,b" } else { "r,g,b,a" });
                for (column, value) in (RED..RED + count).zip(values) {
                    self.table.push(column, value)?;
                }
            }
            _ => {
                let form = if self.hex_channels == Some(3) { "#rrggbb" } else { "#rrggbbaa" };
                let cure = format!("write it as `{form}`, as the first row does");
                return Err(InputError::new(format!("the colour is `{cell}`"), cure));
            }
        }
        Ok(())
    }

    /// Whether all three coordinates are NaN. One alone is more likely a sum that went wrong.
    fn is_hole(&self, row: &Row<'_>) -> bool {
        let cells = row.cells.iter().zip(&self.columns);
        cells.filter(|(cell, column)| column.is_some_and(is_position) && is_nan(cell)).count() == 3
    }

    /// Gives the row's offset if it reads well, but has the label of a row of totals.
    fn read(&mut self, row: &Row<'_>) -> Option<usize> {
        let is_label = |cell: &&str| {
            TOTALS.iter().any(|word| word.eq_ignore_ascii_case(cell.trim_end_matches(':')))
        };
        let has_label = row.cells.iter().any(is_label);
        if let Some(index) = (self.named..row.cells.len()).find(|&at| !row.cells[at].is_empty()) {
            let (cell, place) = (row.cells[index], index + 1);
            let error = InputError::new(
                format!("`{cell}` stands in column {place}, past the header's last name"),
                "name the column or remove the value; between commas, a decimal comma needs quotes",
            );
            self.faults.add(row.place(if has_label { totals() } else { error }, index));
            return None;
        }
        if let Err(error) = self.check_length(row) {
            self.faults.add(row.place(if has_label { totals() } else { error }, 0));
            return None;
        }
        let mut errors = Vec::new();
        for (index, &column) in self.columns.iter().enumerate() {
            let Some(column) = column else { continue };
            let cell = row.cells.get(index).copied().unwrap_or_default();
            let number = self.numbers.read(cell, column, row.offset).and_then(|number| {
                if number.is_nan() && !self.is_hole(row) {
                    COLUMNS[column].1.check(COLUMNS[column].0, number)?;
                }
                Ok(number)
            });
            if let Err(error) = number.and_then(|number| self.table.push(column, number)) {
                errors.push((error, index));
            }
        }
        if let Some(index) = self.hex {
            errors.extend(self.read_hex(row, index).err().map(|error| (error, index)));
        }
        if errors.is_empty() {
            return has_label.then_some(row.offset);
        }
        if has_label {
            errors = vec![(totals(), 0)];
        } else if !row.cells.iter().any(|cell| cell.starts_with(|first: char| first.is_numeric()))
            && !self.has_number(row)
        {
            let cure = "remove it, or begin it with `# ` to make it a comment";
            errors = vec![(InputError::new("this row has no numbers", cure), 0)];
        }
        for (error, index) in errors {
            self.faults.add(row.place(error, index));
        }
        None
    }
}

struct Rows<'a> {
    source: &'a str,
    start: usize,
    delimiter: char,
    reader: csv::Reader<Take<&'a [u8]>>,
    record: csv::StringRecord,
}

struct Row<'a> {
    source: &'a str,
    offset: usize,
    text: &'a str,
    delimiter: char,
    cells: Vec<&'a str>,
}

impl<'a> Rows<'a> {
    fn new(source: &'a str, start: usize, delimiter: char) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(source.as_bytes()[start..].take(0));
        Self { source, start, delimiter, reader, record: csv::StringRecord::new() }
    }

    fn position(&self) -> usize {
        self.source.floor_char_boundary(self.start + self.reader.position().byte() as usize)
    }

    fn next(&mut self) -> Result<Option<Row<'_>>, InputError> {
        let (source, delimiter, from) = (self.source, self.delimiter, self.position());
        // The reader would gather a row of any length.
        self.reader.get_mut().set_limit(2 * LONGEST_ROW);
        let outcome = self.reader.read_record(&mut self.record);
        let span = &source[from..self.position()];
        let text = span.trim_matches(['\r', '\n']);
        let offset = offset_in(source, text);
        let refuse = |problem: &str, cure: &str| InputError::new(problem, cure).at(source, offset);
        let quotes = if text.contains('"') { text.matches('"').count() } else { 0 };
        if quotes % 2 == 1 && text.contains(['\r', '\n']) {
            return Err(refuse("a quote in this row is never closed", "close it, or remove it"));
        }
        if span.len() as u64 > LONGEST_ROW {
            let problem = format!("this row is longer than {} MiB, the limit", LONGEST_ROW >> 20);
            return Err(refuse(&problem, "put each particle on a line of its own"));
        }
        if !outcome.map_err(|error| refuse(&error.to_string(), "save the file again as CSV"))? {
            return Ok(None);
        }
        // After a space, the reader takes quotes for text.
        let unquote = |cell| trim(trim(cell).trim_matches('"'));
        let cells = self.record.iter().filter(|cell| delimiter != ' ' || !cell.is_empty());
        let mut row = Row { source, offset, text, delimiter, cells: Vec::with_capacity(16) };
        row.cells.extend(cells.map(unquote).take(MOST_COLUMNS + 1));
        check_columns(row.cells.len()).map_err(|error| row.place(error, 0))?;
        Ok(Some(row))
    }
}

impl Row<'_> {
    /// Points `error` at the cell with this index.
    fn place(&self, error: InputError, index: usize) -> InputError {
        let mut is_quoted = false;
        let cells = self.text.split(|mark| {
            is_quoted ^= mark == '"';
            mark == self.delimiter && !is_quoted
        });
        let cell = cells.filter(|cell| self.delimiter != ' ' || !cell.is_empty()).nth(index);
        let end = self.offset + self.text.len();
        error.at(self.source, cell.map_or(end, |cell| offset_in(self.source, cell)))
    }
}
