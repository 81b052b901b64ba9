//! How a scene file spells numbers, names, colours, ranges and curves.

use glam::{Vec3, Vec4};
use toml_edit::Value;
use unicode_normalization::UnicodeNormalization;

use super::table::Field;
use crate::scene::format::{self, Choice, Kind};
use crate::scene::{Key, Varied};

/// A type that a scene file can spell. With `None`, a fault has been noted.
pub(super) trait FromField: Sized {
    fn from_field(field: Field<'_>) -> Option<Self>;
}

impl FromField for f64 {
    fn from_field(field: Field<'_>) -> Option<Self> {
        match field.value {
            Some(Value::Float(number)) => Some(*number.value()),
            Some(Value::Integer(number)) => Some(*number.value() as f64),
            _ => field.expected("a number", "1.5"),
        }
    }
}

impl FromField for f32 {
    fn from_field(field: Field<'_>) -> Option<Self> {
        f64::from_field(field).map(|number| number as f32)
    }
}

impl FromField for u64 {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let whole = match field.value {
            Some(Value::Integer(number)) => Self::try_from(*number.value()).ok(),
            Some(Value::Float(number)) => {
                Some(*number.value() as Self).filter(|&whole| whole as f64 == *number.value())
            }
            // TOML's integers end at 2⁶³, and a seed may be larger.
            Some(Value::String(digits)) => {
                digits.value().parse().ok().filter(|&whole| i64::try_from(whole).is_err())
            }
            _ => None,
        };
        whole.or_else(|| field.expected("a whole number, 0 or more,", "100"))
    }
}

/// Numbers too large become the largest, which validation then refuses by name.
impl FromField for u32 {
    fn from_field(field: Field<'_>) -> Option<Self> {
        Some(u64::from_field(field)?.try_into().unwrap_or(Self::MAX))
    }
}

impl FromField for bool {
    fn from_field(field: Field<'_>) -> Option<Self> {
        field.value.and_then(Value::as_bool).or_else(|| field.expected("true or false", "true"))
    }
}

/// Names that look the same are the same, however an editor composes their accents.
impl FromField for String {
    fn from_field(field: Field<'_>) -> Option<Self> {
        match (field.value.and_then(Value::as_str), field.entry.kind) {
            (Some(text), Kind::Wgsl | Kind::File { .. }) => Some(text.into()),
            (Some(name), _) => Some(name.nfc().collect()),
            (None, Kind::EmitterNames) => field.expected("names in quotes", "[\"sparks\"]"),
            (None, _) => field.expected("text in quotes", field.entry.value),
        }
    }
}

/// A list of names, or one alone.
impl FromField for Vec<String> {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let names = field.elements().unwrap_or_else(|| vec![field]);
        names.into_iter().map(String::from_field).collect()
    }
}

impl<T: Choice> FromField for T {
    fn from_field(field: Field<'_>) -> Option<Self> {
        field.choice(T::NAMES).map(|index| T::VALUES[index])
    }
}

fn numbers(field: Field<'_>) -> Option<Vec<f32>> {
    // A list of tables or of lists is wrong as a whole, and not in each member.
    let elements = field
        .elements()
        .filter(|elements| elements.iter().all(|own| own.length() == 0) && !field.holds_tables());
    elements.unwrap_or_default().into_iter().map(f32::from_field).collect()
}

impl FromField for Vec3 {
    fn from_field(field: Field<'_>) -> Option<Self> {
        match numbers(field)?[..] {
            [x, y, z] => Some(Self::new(x, y, z)),
            _ => field.expected("three numbers", "[0, 1, 0]"),
        }
    }
}

/// A colour: three or four numbers, or hexadecimal digits.
impl FromField for Vec4 {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let channels = match field.value.and_then(Value::as_str) {
            Some(text) => hex_channels(text).unwrap_or_default(),
            None => numbers(field)?,
        };
        match channels[..] {
            [r, g, b] => Some(Self::new(r, g, b, 1.0)),
            [r, g, b, a] => Some(Self::new(r, g, b, a)),
            _ => field.expected("a colour", "[1, 0.5, 0]` or `\"#ff8000\""),
        }
    }
}

fn hex_channels(text: &str) -> Option<Vec<f32>> {
    let digits: Vec<u32> =
        text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let bytes: Vec<u32> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    Some(bytes.into_iter().map(|byte| byte as f32 / 255.0).collect())
}

impl<T: FromField + Copy> FromField for Varied<T> {
    fn from_field(field: Field<'_>) -> Option<Self> {
        if field.table_like().is_none() {
            return T::from_field(field).map(Self::from);
        }
        let table = field.table(format::RANGE)?;
        let (min, max) = (table.require("min"), table.require("max"));
        let (per, clamp) = (table.get("per"), table.get("clamp"));
        let varied = Self::between(min?, max?);
        Some(Self { per: per.unwrap_or(varied.per), clamp: clamp.unwrap_or(false), ..varied })
    }
}

impl<T: FromField> FromField for Vec<Key<T>> {
    fn from_field(field: Field<'_>) -> Option<Self> {
        let value = match field.entry.kind {
            Kind::Either(..) => format!("[{{ time = 0, value = {} }}, …]", field.entry.value),
            _ => field.entry.value.into(),
        };
        let read_key = |field: Field<'_>| {
            let table = field.table(format::KEY)?;
            let (time, value, ease) =
                (table.require("time"), table.require("value"), table.get("ease"));
            let key = Key::new(time?, value?);
            Some(Key { ease: ease.unwrap_or(key.ease), ..key })
        };
        let example = format!("{} = {value}", field.entry.name);
        let keys: Vec<Option<Key<T>>> = field.list(&example)?.into_iter().map(read_key).collect();
        keys.into_iter().collect()
    }
}
