//! The header of a PLY file. Programs write capitals, spaces in names and 64-bit integers, which the
//! crate's grammar lacks, so each line is put in its terms first.

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    Addable, ElementDef, Property, PropertyAccess, PropertyAccessResult, PropertyDef, PropertyType,
    ScalarType,
};

use super::limits::{LONGEST_HEADER, check_columns};
use super::lines::lines;
use super::records::Type;
use crate::assets::text::offset_in;
use crate::error::{Faults, InputError};
use crate::spelling;

const FORMATS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];
const TYPES: [&str; 8] = ["char", "uchar", "short", "ushort", "int", "uint", "float", "double"];
/// They are read as doubles, whose bits are then taken back.
const SIGNED_64: [&str; 2] = ["long", "int64"];
const UNSIGNED_64: [&str; 2] = ["ulong", "uint64"];

/// Its names are slices of the text that it was read from.
#[derive(Default)]
pub struct Header<'a> {
    pub format: &'static str,
    pub elements: Vec<Element<'a>>,
    /// The offset that follows `end_header`.
    pub end: usize,
}

pub struct Element<'a> {
    pub name: &'a str,
    pub count: u64,
    pub fields: Vec<Field<'a>>,
    /// Its fields up to each list's length, with the bytes of an item, and then the rest. The crate
    /// would gather the items, and takes only some types for a length.
    pub parts: Vec<(ElementDef, Option<usize>)>,
    /// For each of its lists.
    pub item_types: Vec<ScalarType>,
}

pub struct Field<'a> {
    pub name: &'a str,
    /// A list has none.
    pub stored: Option<Type>,
    /// What the crate's double stands for.
    pub of_double: fn(f64) -> f64,
}

/// The values of one part of an element, in the order of its fields.
pub struct Record(pub Vec<Property>);

impl PropertyAccess for Record {
    fn new() -> Self {
        Self(Vec::with_capacity(24))
    }

    fn set_property(&mut self, _: &str, value: Property) -> PropertyAccessResult {
        self.0.push(value);
        PropertyAccessResult::Set
    }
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
        if header.format.is_empty() {
            let cure = "put one such as `format ascii 1.0` below `ply`";
            return Err(InputError::new("the header has no `format` line", cure).at(head, 0));
        }
        Ok(header)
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
                self.format = known.ok_or_else(|| unknown("format", name, &FORMATS))?;
            }
            ("format", _) => return misshapen("format ascii 1.0`, below `ply"),
            ("element", rest) => {
                let count = rest.get(1).and_then(|count| count.parse().ok());
                // Even a faulty one takes the properties below it, which are not at fault.
                let name = rest.first().copied().unwrap_or_default();
                let (fields, parts, item_types) = Default::default();
                self.elements.push(Element {
                    name,
                    count: count.unwrap_or(0),
                    fields,
                    parts,
                    item_types,
                });
                if count.is_none() || rest.len() > 2 {
                    return misshapen("element vertex 100");
                }
            }
            ("property", &[list, length, item, name]) if list.eq_ignore_ascii_case("list") => {
                let ((length, _, of_double), (item, ..)) = (scalar(length)?, scalar(item)?);
                self.add(Field { name, stored: None, of_double }, length, Some(item))?;
            }
            ("property", &[word, name, ..]) if !word.eq_ignore_ascii_case("list") => {
                let (scalar, stored, of_double) = scalar(word)?;
                let field =
                    Field { name: &line[offset_in(line, name)..], stored: Some(stored), of_double };
                self.add(field, scalar, None)?;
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

    fn add(
        &mut self,
        field: Field<'a>,
        scalar: ScalarType,
        item: Option<ScalarType>,
    ) -> Result<(), InputError> {
        let element = self.elements.last_mut().ok_or_else(|| {
            let cure = "put a line such as `element vertex 100` above it";
            InputError::new("this property belongs to no element", cure)
        })?;
        let open = element.parts.pop_if(|(_, list)| list.is_none());
        let mut part = open.map_or_else(|| ElementDef::new(String::new()), |(part, _)| part);
        // By its number, since the crate keeps one property of a name.
        part.properties
            .add(PropertyDef::new(element.fields.len().to_string(), PropertyType::Scalar(scalar)));
        element.parts.push((part, item.clone().map(bytes_of)));
        element.item_types.extend(item);
        element.fields.push(field);
        check_columns(element.fields.len())
    }
}

fn bytes_of(scalar: ScalarType) -> usize {
    match scalar {
        ScalarType::Char | ScalarType::UChar => 1,
        ScalarType::Short | ScalarType::UShort => 2,
        ScalarType::Int | ScalarType::UInt | ScalarType::Float => 4,
        ScalarType::Double => 8,
    }
}

/// The crate's type, ours, and the field's `of_double`.
type Scalar = (ScalarType, Type, fn(f64) -> f64);

fn scalar(word: &str) -> Result<Scalar, InputError> {
    let name = &*word.to_lowercase();
    if SIGNED_64.contains(&name) {
        return Ok((ScalarType::Double, Type::OtherWhole, |bits| bits.to_bits() as i64 as f64));
    }
    if UNSIGNED_64.contains(&name) {
        return Ok((ScalarType::Double, Type::OtherWhole, |bits| bits.to_bits() as f64));
    }
    let lone = format!("ply\nformat ascii 1.0\nelement e 0\nproperty {name} p\nend_header\n");
    let header = Parser::<Record>::new().read_ply_header(&mut lone.as_bytes());
    match header.ok().map(|header| header.elements["e"].properties["p"].data_type.clone()) {
        Some(PropertyType::Scalar(scalar)) => {
            let stored = match scalar {
                ScalarType::Float => Type::Single,
                ScalarType::Double => Type::Double,
                ScalarType::UShort => Type::UnsignedShort,
                _ => Type::OtherWhole,
            };
            Ok((scalar, stored, f64::from))
        }
        _ => Err(unknown("type", word, &TYPES)),
    }
}

fn unknown(what: &str, word: &str, known: &[&str]) -> InputError {
    InputError::new(format!("PLY has no {what} `{word}`"), spelling::suggest(word, known))
}
