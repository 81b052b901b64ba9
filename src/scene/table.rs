//! Typed access to a TOML document, with errors that point at the value.

use glam::{Vec3, Vec4};
use toml_edit::{Item, TableLike, Value};

use super::{Key, Per, Varied, text};
use crate::error::InputError;

type Result<T> = std::result::Result<T, InputError>;

/// A value in the document, with the key that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    source: &'a str,
    key: &'a str,
    offset: usize,
    value: Option<&'a Value>,
    item: Option<&'a Item>,
}

/// A table whose keys are all known.
pub(super) struct Table<'a> {
    source: &'a str,
    offset: usize,
    entries: &'a dyn TableLike,
}

impl<'a> Table<'a> {
    pub fn new(
        source: &'a str,
        offset: usize,
        entries: &'a dyn TableLike,
        keys: &[&str],
    ) -> Result<Self> {
        let table = Self { source, offset, entries };
        match entries.iter().find(|(key, _)| !keys.contains(key)) {
            Some((key, _)) => {
                Err(table.error_at(key, format!("unknown key `{key}`"), text::suggest(key, keys)))
            }
            None => Ok(table),
        }
    }

    /// Where `key` stands, or else where the table starts.
    pub fn offset_of(&self, key: &str) -> usize {
        let span = self.entries.key(key).and_then(toml_edit::Key::span);
        span.map_or(self.offset, |span| span.start)
    }

    pub fn error_at(
        &self,
        key: &str,
        problem: impl Into<String>,
        cure: impl Into<String>,
    ) -> InputError {
        InputError::new(problem, cure).at(self.source, self.offset_of(key))
    }

    pub fn field(&self, key: &'a str) -> Option<Field<'a>> {
        let item = self.entries.get(key)?;
        let offset = item.span().map_or_else(|| self.offset_of(key), |span| span.start);
        Some(Field { source: self.source, key, offset, value: item.as_value(), item: Some(item) })
    }

    pub fn get<T: FromField>(&self, key: &'a str) -> Result<Option<T>> {
        self.field(key).map(T::from_field).transpose()
    }

    pub fn require<T: FromField>(&self, key: &'a str, example: &str) -> Result<T> {
        T::from_field(self.required(key, example)?)
    }

    pub fn required(&self, key: &'a str, example: &str) -> Result<Field<'a>> {
        self.field(key).ok_or_else(|| {
            self.error_at(key, format!("`{key}` is missing"), format!("add it, as in `{example}`"))
        })
    }

    pub fn get_or<T: FromField>(&self, key: &'a str, default: T) -> Result<T> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    /// Refuses the keys that belong to other kinds than `kind`.
    pub fn allow_only(&self, kind: &str, keys: &[&[&str]]) -> Result<()> {
        let keys = keys.concat();
        match self.entries.iter().find(|(key, _)| !keys.contains(key)) {
            Some((key, _)) => {
                Err(self.error_at(key, format!("{kind} has no `{key}`"), text::suggest(key, &keys)))
            }
            None => Ok(()),
        }
    }

    /// Overwrites `target` if the table has `key`.
    pub fn set<T: FromField>(&self, key: &'a str, target: &mut T) -> Result<()> {
        if let Some(value) = self.get(key)? {
            *target = value;
        }
        Ok(())
    }
}

impl<'a> Field<'a> {
    pub fn error(self, problem: impl Into<String>, cure: impl Into<String>) -> InputError {
        InputError::new(problem, cure).at(self.source, self.offset)
    }

    fn expected(self, kind: &str, example: &str) -> InputError {
        self.error(
            format!("`{}` needs {kind} here", self.key),
            format!("write it like `{example}`"),
        )
    }

    /// `error`, at the byte `offset` of `text`, which is this string's value.
    pub fn place_within(self, error: InputError, text: &str, offset: usize) -> InputError {
        let written = self.source[self.offset..].trim_start_matches(['\'', '"']);
        let written =
            written.strip_prefix("\r\n").or(written.strip_prefix('\n')).unwrap_or(written);
        // By lines, because escapes and line ends make the written string longer than its value.
        let before = &text[..text.floor_char_boundary(offset)];
        let lines: usize =
            written.split_inclusive('\n').take(before.matches('\n').count()).map(str::len).sum();
        let column = before.len() - before.rfind('\n').map_or(0, |newline| newline + 1);
        error.at(self.source, self.source.len() - written.len() + lines + column)
    }

    /// Whether it is a table with `key`.
    pub fn has(self, key: &str) -> bool {
        self.table_like().is_some_and(|table| table.contains_key(key))
    }

    fn table_like(self) -> Option<&'a dyn TableLike> {
        let inline =
            self.value.and_then(Value::as_inline_table).map(|table| table as &dyn TableLike);
        inline.or_else(|| self.item?.as_table_like())
    }

    pub fn table(self, keys: &[&str]) -> Result<Table<'a>> {
        let entries = self
            .table_like()
            .ok_or_else(|| self.expected("a table", &format!("[{}]", self.key)))?;
        Table::new(self.source, self.offset, entries, keys)
    }

    /// The tables of `[[key]]`, or of `key = [{ … }, { … }]`.
    pub fn tables(self, keys: &[&str], example: &str) -> Result<Vec<Table<'a>>> {
        let wrong = || self.expected("a list of tables", example);
        if let Some(tables) = self.item.and_then(Item::as_array_of_tables) {
            let start =
                |table: &toml_edit::Table| table.span().map_or(self.offset, |span| span.start);
            return tables
                .iter()
                .map(|table| Table::new(self.source, start(table), table, keys))
                .collect();
        }
        let elements = self.elements().ok_or_else(wrong)?;
        let as_table = |element: Self| {
            element.table_like().ok_or_else(wrong).and_then(|_| element.table(keys))
        };
        elements.into_iter().map(as_table).collect()
    }

    /// Whether it is a table or has one in its list, and so is no plain number or vector.
    pub fn holds_tables(self) -> bool {
        self.table_like().is_some()
            || self.item.is_some_and(Item::is_array_of_tables)
            || self.elements().unwrap_or_default().into_iter().any(Self::holds_tables)
    }

    fn elements(self) -> Option<Vec<Self>> {
        let element = |value: &'a Value| {
            let offset = value.span().map_or(self.offset, |span| span.start);
            Self { offset, value: Some(value), item: None, ..self }
        };
        Some(self.value?.as_array()?.iter().map(element).collect())
    }

    fn numbers(self) -> Result<Vec<f32>> {
        self.elements().unwrap_or_default().into_iter().map(f32::from_field).collect()
    }

    /// One of `choices`, in any letter case.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        let Some(word) = self.value.and_then(Value::as_str) else {
            return Err(self.expected("a name in quotes", &format!("\"{}\"", names[0])));
        };
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|(_, choice)| *choice).ok_or_else(|| {
            self.error(format!("`{}` cannot be \"{word}\"", self.key), text::suggest(word, &names))
        })
    }
}

/// A type that a scene file can spell.
pub(super) trait FromField: Sized {
    fn from_field(field: Field<'_>) -> Result<Self>;
}

impl FromField for f64 {
    fn from_field(field: Field<'_>) -> Result<Self> {
        match field.value {
            Some(Value::Float(number)) => Ok(*number.value()),
            Some(Value::Integer(number)) => Ok(*number.value() as f64),
            _ => Err(field.expected("a number", "1.5")),
        }
    }
}

impl FromField for f32 {
    fn from_field(field: Field<'_>) -> Result<Self> {
        f64::from_field(field).map(|number| number as f32)
    }
}

impl FromField for u64 {
    fn from_field(field: Field<'_>) -> Result<Self> {
        let whole = match field.value {
            Some(Value::Integer(number)) => Self::try_from(*number.value()).ok(),
            Some(Value::Float(number)) => {
                Some(*number.value() as Self).filter(|&whole| whole as f64 == *number.value())
            }
            _ => None,
        };
        whole.ok_or_else(|| field.expected("a whole number, 0 or more,", "100"))
    }
}

/// Numbers too large become the largest, which validation then refuses by name.
impl FromField for u32 {
    fn from_field(field: Field<'_>) -> Result<Self> {
        Ok(u64::from_field(field)?.try_into().unwrap_or(Self::MAX))
    }
}

/// A list of names, or one alone.
impl FromField for Vec<String> {
    fn from_field(field: Field<'_>) -> Result<Self> {
        field
            .elements()
            .unwrap_or_else(|| vec![field])
            .into_iter()
            .map(String::from_field)
            .collect()
    }
}

impl<T: FromField> FromField for Vec<Key<T>> {
    fn from_field(field: Field<'_>) -> Result<Self> {
        super::read::read_curve(field)
    }
}

impl FromField for bool {
    fn from_field(field: Field<'_>) -> Result<Self> {
        field.value.and_then(Value::as_bool).ok_or_else(|| field.expected("true or false", "true"))
    }
}

impl FromField for String {
    fn from_field(field: Field<'_>) -> Result<Self> {
        let text = field.value.and_then(Value::as_str);
        text.map(Self::from).ok_or_else(|| field.expected("text in quotes", "\"sparks\""))
    }
}

impl FromField for Vec3 {
    fn from_field(field: Field<'_>) -> Result<Self> {
        match field.numbers()?[..] {
            [x, y, z] => Ok(Self::new(x, y, z)),
            _ => Err(field.expected("three numbers", "[0, 1, 0]")),
        }
    }
}

/// A colour: three or four numbers, or hexadecimal digits.
impl FromField for Vec4 {
    fn from_field(field: Field<'_>) -> Result<Self> {
        let channels = match field.value.and_then(Value::as_str) {
            Some(text) => hex_channels(text).unwrap_or_default(),
            None => field.numbers()?,
        };
        match channels[..] {
            [r, g, b] => Ok(Self::new(r, g, b, 1.0)),
            [r, g, b, a] => Ok(Self::new(r, g, b, a)),
            _ => Err(field.expected("a colour", "[1, 0.5, 0]` or `\"#ff8000\"")),
        }
    }
}

fn hex_channels(text: &str) -> Option<Vec<f32>> {
    let digits: Vec<u32> =
        text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks::<2>();
    odd.is_empty()
        .then(|| pairs.iter().map(|[high, low]| (high * 16 + low) as f32 / 255.0).collect())
}

impl<T: FromField + Copy> FromField for Varied<T> {
    fn from_field(field: Field<'_>) -> Result<Self> {
        if field.table_like().is_none() {
            return T::from_field(field).map(Self::from);
        }
        let table = field.table(&["min", "max", "per", "clamp"])?;
        let example = format!("{} = {{ min = …, max = … }}", field.key);
        let mut varied =
            Self::between(table.require("min", &example)?, table.require("max", &example)?);
        table.set("per", &mut varied.per)?;
        table.set("clamp", &mut varied.clamp)?;
        Ok(varied)
    }
}

/// Lets a scene file spell an enum by these names.
macro_rules! choices {
    ($type:ty: $($name:literal => $variant:ident),+) => {
        impl FromField for $type {
            fn from_field(field: Field<'_>) -> std::result::Result<Self, InputError> {
                field.choice(&[$(($name, Self::$variant)),+])
            }
        }
    };
}
pub(super) use choices;

choices!(Per: "particle" => Particle, "burst" => Burst);
