//! The vertices of a PLY file. Those in text are read as a CSV's numbers are, since the crate's
//! grammar refuses `nan` and `.5`, and places no fault within its line.

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::Property;

use super::columns::is_color;
use super::limits::check_rows;
use super::lines::lines;
use super::names::{self, Author};
use super::numbers::Numbers;
use super::ply_header::{Element, Field, Header, Record};
use super::records::{self, Type};
use super::table::Table;
use crate::assets::text::offset_in;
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
    let names: Vec<&str> =
        vertices.fields.iter().map(|own| own.stored.map_or("", |_| own.name)).collect();
    let layout = Layout {
        before: &header.elements[..index],
        vertices,
        after: &header.elements[index + 1..],
        columns: names::columns(&names, Author::Program, |error, at| {
            at_name(error, vertices.fields[at].name)
        })?,
    };
    match header.format {
        "ascii" => layout.read_text(&encoding_rs::UTF_8.decode(bytes).0, header.end),
        format => layout.read_binary(data(bytes).unwrap_or_default(), format.contains("big")),
    }
}

/// What follows the header, whose length as text differs if a comment is not in UTF-8.
pub fn data(bytes: &[u8]) -> Option<&[u8]> {
    let mut lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let last = lines.find(|line| line.trim_ascii().eq_ignore_ascii_case(b"end_header"))?;
    let (header, rest) = bytes.split_at(last.as_ptr_range().end.addr() - bytes.as_ptr().addr());
    // Where lines end in CR alone, a line feed is the first byte of the data.
    let is_crlf = last.ends_with(b"\r") && header.contains(&b'\n');
    Some(rest.strip_prefix(b"\n").filter(|_| is_crlf).unwrap_or(rest))
}

impl Layout<'_> {
    fn table(&self) -> Table {
        Table::new(
            &self.vertices.fields.iter().map(|own| own.name).collect::<Vec<_>>(),
            &self.columns,
        )
    }

    fn read_binary(&self, mut bytes: &[u8], is_big_endian: bool) -> Result<Table, InputError> {
        let (count, mut values) = (self.vertices.count, Vec::new());
        for element in self.before {
            let skipped = (0..element.count)
                .try_for_each(|_| take(element, is_big_endian, &mut bytes, &mut values, drop));
            skipped.ok_or_else(|| records::cut_short(0, count))?;
        }
        let (mut table, mut faults) = (self.table(), Faults::default());
        for row in 0..count {
            let taken = take(self.vertices, is_big_endian, &mut bytes, &mut values, drop);
            if faults.keep(taken.ok_or_else(|| records::cut_short(row, count))).is_none()
                || faults.is_full()
            {
                break;
            }
            for ((&value, field), column) in
                values.iter().zip(&self.vertices.fields).zip(&self.columns)
            {
                if let Some((column, stored)) = column.zip(field.stored) {
                    records::push(&mut table, &mut faults, (row, column), (value, stored));
                }
            }
        }
        faults.finish()?;
        if self.after.is_empty() && !bytes.trim_ascii().is_empty() {
            return Err(records::surplus());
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
        let mut table = self.table();
        let (mut numbers, mut faults) = (Numbers::new('.'), Faults::default());
        for row in 0..self.vertices.count {
            let Some(line) = lines.next() else {
                let error = records::cut_short(row, self.vertices.count);
                faults.add(error.at(source, source.trim_end().len()));
                break;
            };
            let offset = offset_in(source, line);
            let read = self.each_value(line, |word, field, column| {
                let pushed = numbers.read(word, column, offset).and_then(|number| {
                    check_whole(number, field, column)?;
                    table
                        .push(column, field.stored.map_or(number, |own| own.scaled(number, column)))
                });
                faults.keep(pushed.map_err(|error| error.at(source, offset_in(source, word))));
            });
            faults.keep(read.map_err(|error| error.at(source, offset)));
            if faults.is_full() {
                break;
            }
        }
        if let Some(line) = lines.nth(count_of(self.after)) {
            faults.add(records::surplus().at(source, offset_in(source, line)));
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
            } else if field.stored.is_none() {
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

/// Takes one `element` from the start of `bytes`, if it is there. `values` gets a number for each
/// of its fields, which for a list is its length, and `keep` gets each list's bytes.
pub fn take<'a>(
    element: &Element<'_>,
    is_big_endian: bool,
    bytes: &mut &'a [u8],
    values: &mut Vec<f64>,
    mut keep: impl FnMut(&'a [u8]),
) -> Option<()> {
    let parser = Parser::<Record>::new();
    values.clear();
    for (part, item_bytes) in &element.parts {
        let record = match is_big_endian {
            true => parser.read_big_endian_element(bytes, part),
            false => parser.read_little_endian_element(bytes, part),
        };
        let fields = &element.fields[values.len()..];
        values.extend(record.ok()?.0.iter().zip(fields).map(|(value, field)| number(value, field)));
        if let Some((item_bytes, &length)) = item_bytes.zip(values.last()) {
            let length = item_bytes.checked_mul(length as usize).filter(|_| length >= 0.0)?;
            keep(bytes.split_off(..length)?);
        }
    }
    Some(())
}

fn number(value: &Property, field: &Field<'_>) -> f64 {
    match *value {
        Property::Char(number) => number.into(),
        Property::UChar(number) => number.into(),
        Property::Short(number) => number.into(),
        Property::UShort(number) => number.into(),
        Property::Int(number) => number.into(),
        Property::UInt(number) => number.into(),
        Property::Float(number) => number.into(),
        Property::Double(number) => (field.of_double)(number),
        _ => unreachable!("the crate is told of no list"),
    }
}

/// A colour of 0.5 that is declared as `uchar` would come out black.
fn check_whole(number: f64, field: &Field<'_>, column: usize) -> Result<(), InputError> {
    let is_float = matches!(field.stored, Some(Type::Single | Type::Double));
    if !is_color(column) || is_float || number.fract() == 0.0 {
        return Ok(());
    }
    Err(InputError::new(
        format!("`{}` is {}, but the header makes it a whole number", field.name, number as f32),
        "declare it as `float` for colours from 0 to 1",
    ))
}
