//! The vertices of a PLY file. The crates for PLY place no fault in the data, and hold a whole
//! element as maps of values, at many times its size.

use super::binary::{self, Field, Kind};
use super::names::Author;
use super::numbers::Numbers;
use super::ply_header::{Element, Header};
use super::table::{Table, is_color};
use super::{check_rows, lines, names, offset_in};
use crate::error::{Faults, InputError};

/// The vertices, among the elements that take up room.
struct Layout<'a> {
    before: &'a [Element<'a>],
    vertices: &'a Element<'a>,
    after: &'a [Element<'a>],
    columns: Vec<Option<usize>>,
}

/// `head` is the start of `bytes` as text.
pub fn read(head: &str, bytes: &[u8]) -> Result<Table, InputError> {
    let mut header = Header::read(head)?;
    header.elements.retain(|element| !element.fields.is_empty() && element.count > 0);
    let is_vertex = |element: &Element<'_>| element.name.eq_ignore_ascii_case("vertex");
    let index = header.elements.iter().position(is_vertex).ok_or_else(|| {
        InputError::new(
            "the file has no vertices",
            "export it with its points, as `element vertex`",
        )
    })?;
    let vertices = &header.elements[index];
    let at_name = |error: InputError, name| error.at(head, offset_in(head, name));
    check_rows(vertices.count).map_err(|error| at_name(error, vertices.name))?;
    let names: Vec<&str> = vertices.fields.iter().map(Field::column_name).collect();
    let layout = Layout {
        before: &header.elements[..index],
        vertices,
        after: &header.elements[index + 1..],
        columns: names::columns(&names, Author::Program, |error, at| {
            at_name(error, vertices.fields[at].name)
        })?,
    };
    if header.is_text() {
        layout.read_text(&encoding_rs::UTF_8.decode(bytes).0, header.end)
    } else {
        layout.read_binary(data(bytes).unwrap_or_default())
    }
}

/// What follows the header, whose length as text differs if a comment is not in UTF-8.
fn data(bytes: &[u8]) -> Option<&[u8]> {
    let mut lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let last = lines.find(|line| line.trim_ascii().eq_ignore_ascii_case(b"end_header"))?;
    let (header, rest) = bytes.split_at(last.as_ptr_range().end.addr() - bytes.as_ptr().addr());
    // Where lines end in CR alone, a line feed is the first byte of the data.
    let is_crlf = last.ends_with(b"\r") && header.contains(&b'\n');
    Some(rest.strip_prefix(b"\n").filter(|_| is_crlf).unwrap_or(rest))
}

impl Layout<'_> {
    fn read_binary(&self, mut bytes: &[u8]) -> Result<Table, InputError> {
        let Element { count, fields, .. } = self.vertices;
        for element in self.before {
            let mut fields = (0..element.count).flat_map(|_| &element.fields);
            let skipped = fields.try_for_each(|field| field.skip(&mut bytes));
            skipped.ok_or_else(|| binary::cut_short(0, *count))?;
        }
        let table = binary::read(&mut bytes, *count, fields, &self.columns)?;
        if self.after.is_empty() && !bytes.trim_ascii().is_empty() {
            return Err(binary::surplus());
        }
        Ok(table)
    }

    fn read_text(&self, source: &str, start: usize) -> Result<Table, InputError> {
        let count_of = |elements: &[Element<'_>]| {
            let sum = elements.iter().fold(0u64, |sum, element| sum.saturating_add(element.count));
            usize::try_from(sum).unwrap_or(usize::MAX)
        };
        let mut lines = lines(&source[source.floor_char_boundary(start)..])
            .map(|(_, line)| line)
            .filter(|line| !line.starts_with('#') && !line.starts_with("comment"))
            .skip(count_of(self.before));
        let mut table = binary::table(&self.vertices.fields, &self.columns);
        let (mut numbers, mut faults) = (Numbers::new('.'), Faults::default());
        for row in 0..self.vertices.count {
            let Some(line) = lines.next() else {
                let error = binary::cut_short(row, self.vertices.count);
                faults.add(error.at(source, source.trim_end().len()));
                break;
            };
            let offset = offset_in(source, line);
            let read = self.each_value(line, |word, field, column| {
                let pushed = numbers.read(word, column, offset).and_then(|number| {
                    check_whole(number, field, column)?;
                    table.push(column, field.scalar.scaled(number, column))
                });
                faults.keep(pushed.map_err(|error| error.at(source, offset_in(source, word))));
            });
            faults.keep(read.map_err(|error| error.at(source, offset)));
            if faults.is_full() {
                break;
            }
        }
        if let Some(line) = lines.nth(count_of(self.after)) {
            faults.add(binary::surplus().at(source, offset_in(source, line)));
        }
        faults.keep(numbers.finish(source));
        faults.finish().map(|()| table)
    }

    /// Visits the words of a vertex's line that fill a column.
    fn each_value(
        &self,
        line: &str,
        mut visit: impl FnMut(&str, &Field<'_>, usize),
    ) -> Result<(), InputError> {
        let cure = "give a vertex one line, with a value for each property in the header";
        let mut words = line.split_whitespace();
        for (field, &column) in self.vertices.fields.iter().zip(&self.columns) {
            let lacking = || InputError::new(format!("this vertex lacks `{}`", field.name), cure);
            let word = words.next().ok_or_else(lacking)?;
            if let Some(column) = column {
                visit(word, field, column);
            } else if field.length.is_some() {
                let length: usize = word.parse().map_err(|_| lacking())?;
                if words.by_ref().take(length).count() < length {
                    return Err(lacking());
                }
            }
        }
        match words.next() {
            Some(word) if !word.starts_with('#') => {
                Err(InputError::new(format!("`{word}` follows this vertex's last property"), cure))
            }
            _ => Ok(()),
        }
    }
}

/// A colour of 0.5 that is declared as `uchar` would come out black.
fn check_whole(number: f64, field: &Field<'_>, column: usize) -> Result<(), InputError> {
    if !is_color(column) || field.scalar.kind == Kind::Float || number.fract() == 0.0 {
        return Ok(());
    }
    Err(InputError::new(
        format!("`{}` is {}, but the header makes it a whole number", field.name, number as f32),
        "declare it as `float` for colours from 0 to 1",
    ))
}
