//! The header of a PLY file.

use super::binary::{Field, Kind, Scalar};
use super::{LONGEST_HEADER, check_columns, lines, offset_in};
use crate::error::{Faults, InputError};
use crate::scene::spelling;

const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];

const TYPES: [([&str; 2], Kind, usize); 10] = [
    (["char", "int8"], Kind::Signed, 1),
    (["uchar", "uint8"], Kind::Unsigned, 1),
    (["short", "int16"], Kind::Signed, 2),
    (["ushort", "uint16"], Kind::Unsigned, 2),
    (["int", "int32"], Kind::Signed, 4),
    (["uint", "uint32"], Kind::Unsigned, 4),
    (["long", "int64"], Kind::Signed, 8),
    (["ulong", "uint64"], Kind::Unsigned, 8),
    (["float", "float32"], Kind::Float, 4),
    (["double", "float64"], Kind::Float, 8),
];

/// Its names are slices of the text that it was read from.
#[derive(Default)]
pub struct Header<'a> {
    format: Option<&'static str>,
    pub elements: Vec<Element<'a>>,
    /// The offset that follows `end_header`.
    pub end: usize,
}

pub struct Element<'a> {
    pub name: &'a str,
    pub count: u64,
    pub fields: Vec<Field<'a>>,
}

impl<'a> Header<'a> {
    pub fn read(head: &'a str) -> Result<Self, InputError> {
        let is_end = |(_, line): &(usize, &str)| line.eq_ignore_ascii_case("end_header");
        let Some((end, last)) = lines(head).find(is_end) else {
            return Err(InputError::new(
                format!("there is no line `end_header` in the first {} MiB", LONGEST_HEADER >> 20),
                "end the header with one, or export the file again",
            ));
        };
        let mut header = Self { end: end + last.len(), ..Self::default() };
        let mut faults = Faults::default();
        for (offset, line) in lines(&head[..end]).skip(1) {
            faults.keep(header.read_line(line).map_err(|error| error.at(head, offset)));
            if faults.is_full() {
                break;
            }
        }
        faults.finish()?;
        if header.format.is_none() {
            let cure = "put one such as `format ascii 1.0` below `ply`";
            return Err(InputError::new("the header has no `format` line", cure).at(head, 0));
        }
        Ok(header)
    }

    pub fn is_text(&self) -> bool {
        self.format == Some("ascii")
    }

    fn read_line(&mut self, line: &'a str) -> Result<(), InputError> {
        let words: Vec<&str> = line.split_whitespace().take(6).collect();
        let misshapen = |example: &str| {
            let problem = format!("this `{}` line cannot be read", words[0]);
            Err(InputError::new(problem, format!("write it like `{example}`")))
        };
        match (&*words[0].to_lowercase(), &words[1..]) {
            ("comment" | "obj_info", _) => {}
            (word, _) if word.starts_with('#') => {}
            ("format", &[name, ..]) if self.elements.is_empty() => {
                let known = FORMATS.into_iter().find(|known| known.eq_ignore_ascii_case(name));
                self.format = Some(known.ok_or_else(|| unknown("format", name, &FORMATS))?);
            }
            ("format", _) => return misshapen("format ascii 1.0`, below `ply"),
            ("element", rest) => {
                let count = rest.get(1).and_then(|count| count.parse().ok());
                // Even a faulty one takes the properties below it, which are not at fault.
                let name = rest.first().copied().unwrap_or_default();
                self.elements.push(Element { name, count: count.unwrap_or(0), fields: Vec::new() });
                if count.is_none() || rest.len() > 2 {
                    return misshapen("element vertex 100");
                }
            }
            ("property", &[list, length, item, name]) if list.eq_ignore_ascii_case("list") => {
                let length = Some(self.scalar(length)?);
                self.add(Field { name, scalar: self.scalar(item)?, length })?;
            }
            ("property", &[scalar, name, ..]) if !scalar.eq_ignore_ascii_case("list") => {
                // Some programs leave the spaces in a name.
                let name = &line[offset_in(line, name)..];
                self.add(Field { name, scalar: self.scalar(scalar)?, length: None })?;
            }
            ("property", _) => return misshapen("property float x"),
            (word, _) => {
                return Err(unknown(
                    "keyword",
                    word,
                    &["comment", "format", "element", "property"],
                ));
            }
        }
        Ok(())
    }

    fn scalar(&self, name: &str) -> Result<Scalar, InputError> {
        let is_named = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let is_big_endian = self.format == Some("binary_big_endian");
        match TYPES.iter().find(|(names, ..)| is_named(names)) {
            Some(&(_, kind, size)) => Ok(Scalar { kind, size, is_big_endian }),
            None => Err(unknown("type", name, TYPES.map(|(names, ..)| names).as_flattened())),
        }
    }

    fn add(&mut self, field: Field<'a>) -> Result<(), InputError> {
        let element = self.elements.last_mut().ok_or_else(|| {
            let cure = "put a line such as `element vertex 100` above it";
            InputError::new("this property belongs to no element", cure)
        })?;
        element.fields.push(field);
        check_columns(element.fields.len())
    }
}

fn unknown(what: &str, word: &str, known: &[&str]) -> InputError {
    InputError::new(format!("PLY has no {what} `{word}`"), spelling::suggest(word, known))
}
