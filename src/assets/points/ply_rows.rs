//! Every element of a PLY file with its lists, for the reader of meshes.

use ply_rs_bw::ply::ScalarType;

use super::lines::lines;
use super::ply::{data, take};
use super::ply_header::{Element, Header};
use crate::assets::text::offset_in;
use crate::error::InputError;

/// One element's values.
#[derive(Default)]
pub struct Row {
    numbers: Vec<f64>,
    /// Where each field's numbers end.
    ends: Vec<usize>,
}

impl Row {
    /// The items of the field at `place`, or its one value.
    pub fn list(&self, place: usize) -> &[f64] {
        &self.numbers[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    fn read_text(&mut self, element: &Element<'_>, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        for field in &element.fields {
            let length = if field.stored.is_some() { 1 } else { words.next()?.parse().ok()? };
            for _ in 0..length {
                self.numbers.push(words.next()?.parse().ok()?);
            }
            self.ends.push(self.numbers.len());
        }
        Some(())
    }

    fn read_binary(
        &mut self,
        element: &Element<'_>,
        is_big_endian: bool,
        bytes: &mut &[u8],
    ) -> Option<()> {
        let (mut values, mut lists) = (Vec::new(), Vec::new());
        take(element, is_big_endian, bytes, &mut values, |list| lists.push(list))?;
        let mut lists = lists.into_iter().zip(&element.item_types);
        for (field, value) in element.fields.iter().zip(values) {
            match field.stored {
                Some(_) => self.numbers.push(value),
                None => {
                    let (list, kind) = lists.next()?;
                    let items = list.chunks((list.len() / (value as usize).max(1)).max(1));
                    self.numbers.extend(items.map(|bytes| item(bytes, kind, is_big_endian)));
                }
            }
            self.ends.push(self.numbers.len());
        }
        Some(())
    }
}

/// An index is never negative, so every whole number is read without a sign.
fn item(bytes: &[u8], kind: &ScalarType, is_big_endian: bool) -> f64 {
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits =
        if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) };
    match kind {
        ScalarType::Float => f32::from_bits(bits as u32).into(),
        // The crate takes a 64-bit index for a double, and no real double is so small.
        ScalarType::Double if bits > u32::MAX.into() => f64::from_bits(bits),
        _ => bits as f64,
    }
}

pub fn each_row<'a>(
    header: &'a Header<'a>,
    bytes: &[u8],
    mut visit: impl FnMut(&'a Element<'a>, &Row) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let is_text = header.format == "ascii";
    let source = if is_text { encoding_rs::UTF_8.decode(bytes).0 } else { "".into() };
    let lines = lines(&source[source.floor_char_boundary(header.end)..]).map(|(_, line)| line);
    let mut lines = lines.filter(|line| !line.starts_with('#') && !line.starts_with("comment"));
    let (mut rest, mut row) = (data(bytes).unwrap_or_default(), Row::default());
    for element in header.elements.iter().filter(|element| !element.fields.is_empty()) {
        for number in 0..element.count {
            row.numbers.clear();
            row.ends.clear();
            let line = lines.next();
            let read = match is_text {
                true => line.and_then(|line| row.read_text(element, line)),
                false => row.read_binary(element, header.format.contains("big"), &mut rest),
            };
            let lacking = || {
                let problem = format!(
                    "`{}` {number} of {} lacks a number that the header promises",
                    element.name, element.count
                );
                InputError::new(problem, "copy or export the file again")
            };
            read.ok_or_else(lacking).and_then(|()| visit(element, &row)).map_err(
                |error| match line {
                    Some(line) => error.at(&source, offset_in(&source, line)),
                    None => error,
                },
            )?;
        }
    }
    Ok(())
}
