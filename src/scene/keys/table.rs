//! Typed access to the tables and values of a TOML document.

use std::collections::HashSet;

use toml_edit::{Item, TableLike, Value};

use super::amount::Amount;
use super::entry::{Entry, Kind, Known, Section, Tagged, Variant};
use super::reading::{Reading, Substitute};
use crate::assets::Library;
use crate::error::InputError;
use crate::spelling;

/// A value in the document, with the key that it belongs to.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    reading: &'a Reading<'a>,
    pub entry: &'static Entry,
    /// The section, and the key of it that this lies in.
    owner: (Section, &'static str),
    offset: usize,
    pub value: Option<&'a Value>,
    item: Option<&'a Item>,
    substitute: Option<&'a Substitute>,
}

/// A table whose keys have been checked against the format.
pub struct Table<'a> {
    reading: &'a Reading<'a>,
    pub known: Known,
    /// Whether a key that it does not know may belong under another heading.
    is_plain: bool,
    pub variant: Option<&'static Variant>,
    pub section: Section,
    /// The key of the section that this lies in, unless it is the section.
    within: Option<&'static str>,
    offset: usize,
    entries: &'a dyn TableLike,
    /// The keys that unknown ones seem to be misspellings of.
    meant: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub fn root(reading: &'a Reading<'a>, entries: &'a dyn TableLike) -> Self {
        let (known, section, meant) = (reading.root.into(), Section::ROOT, Vec::new());
        let (variant, within) = (None, None);
        Self { reading, known, is_plain: true, variant, section, within, offset: 0, entries, meant }
    }

    /// Notes the keys that are not among `known`, as `problem` words it.
    fn allow(
        mut self,
        known: impl IntoIterator<Item = &'static Entry>,
        problem: impl Fn(&str) -> String,
    ) -> Self {
        // Variants share keys.
        let mut seen = HashSet::new();
        let names: Vec<&str> =
            known.into_iter().map(|entry| entry.name).filter(|&name| seen.insert(name)).collect();
        let entries = self.entries;
        for (key, _) in entries.iter().filter(|(key, _)| !names.contains(key)) {
            if self.reading.is_full() {
                break;
            }
            let cure = self.home_of(key).unwrap_or_else(|| {
                let nearest =
                    spelling::nearest(key, &names).filter(|name| !entries.contains_key(name));
                nearest.inspect(|name| self.spoil(name));
                self.meant.extend(nearest);
                spelling::suggest(key, &names)
            });
            self.reading.add(self.offset_of(key), InputError::new(problem(key), cure));
        }
        self
    }

    /// Advice for a key that belongs to another section.
    fn home_of(&self, key: &str) -> Option<String> {
        let home = |heading: &Entry| match heading.kind {
            _ if heading.name == key => Some("to the top of the file, above every heading".into()),
            table @ Kind::Table(_) => table.entry(key).map(|_| format!("under [{}]", heading.name)),
            Kind::List { of: table @ Kind::Table(_), .. } => {
                table.entry(key).map(|_| format!("under an [[{}]]", heading.name))
            }
            _ => None,
        };
        let home = self.reading.root.iter().find_map(home)?;
        (self.within.is_none() && self.is_plain).then(|| format!("move it {home}"))
    }

    /// Where `path` stands, or else the deepest table on the way to it.
    pub fn offset_of(&self, path: &str) -> usize {
        let (mut table, mut offset) = (Some(self.entries), self.offset);
        let is_one_key = self.entries.contains_key(path);
        for name in path.split(|letter| letter == '.' && !is_one_key) {
            let Some((key, item)) = table.and_then(|table| table.get_key_value(name)) else {
                break;
            };
            offset = key.span().map_or(offset, |span| span.start);
            table = item.as_table_like();
        }
        offset
    }

    fn spoil(&self, key: &'static str) {
        self.reading.spoil((self.section, self.within.unwrap_or(key)));
    }

    pub fn fault(&self, key: &'static str, problem: impl Into<String>, cure: impl Into<String>) {
        self.spoil(key);
        self.reading.add(self.offset_of(key), InputError::new(problem, cure));
    }

    fn entry(&self, key: &str) -> &'static Entry {
        self.known.entry(key).expect("the reader names only keys of the format")
    }

    /// Whether `key` is there, or misspelt.
    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key) || self.meant.contains(&key)
    }

    pub fn written(&self, key: &'static str) -> Option<Written<'a>> {
        let (entry, item) = (self.entry(key), self.entries.get(key)?);
        if self.reading.is_mended && item.is_datetime() {
            self.spoil(key);
            return None;
        }
        let written = Written {
            reading: self.reading,
            entry,
            owner: (self.section, self.within.unwrap_or(key)),
            offset: item.span().map_or_else(|| self.offset_of(key), |span| span.start),
            value: item.as_value(),
            item: Some(item),
            substitute: None,
        };
        let substitutes = self.reading.substitutes.get();
        let Some(found) = substitutes.and_then(|all| all.get(&std::ptr::from_ref(item))) else {
            return Some(written);
        };
        let Some(own) = found else {
            self.spoil(key);
            return None;
        };
        let item = if matches!(entry.kind, Kind::Whole) { &own.rounded } else { &own.item };
        Some(Written { value: item.as_value(), item: Some(item), substitute: Some(own), ..written })
    }

    pub fn required(&self, key: &'static str) -> Option<Written<'a>> {
        if !self.has(key) {
            let cure = format!("add it, as in `{key} = {}`", self.entry(key).value());
            self.fault(key, format!("`{key}` is missing"), cure);
        }
        self.written(key)
    }

    /// The section that `key` heads.
    pub fn section(&self, key: &'static str) -> Option<Self> {
        self.written(key)?.open(self.entry(key).kind, Some(Section(key, None)))
    }

    /// The sections of `[[key]]`.
    pub fn sections(&self, key: &'static str) -> Vec<Self> {
        let (Some(written), Kind::List { of, .. }) = (self.written(key), self.entry(key).kind)
        else {
            return Vec::new();
        };
        let tables = written.list(&format!("[[{key}]]")).unwrap_or_default();
        let open =
            |(index, table): (usize, Written<'a>)| table.open(*of, Some(Section(key, Some(index))));
        tables.into_iter().enumerate().filter_map(open).collect()
    }

    /// Notes the keys that it does not know.
    pub fn checked(self) -> Self {
        let known = self.known;
        self.allow(known.iter(), |key| format!("unknown key `{key}`"))
    }

    /// Adds the keys of the variant that the table chooses, if that can be read.
    fn tagged(mut self, tagged: &'static Tagged) -> Self {
        let tag = tagged.common[0].name;
        let names: Vec<&str> = tagged.variants.iter().map(|variant| variant.name).collect();
        let Some(index) = self.written(tag).and_then(|written| written.choice(&names)) else {
            let table = self.allow(tagged.entries(), |key| format!("unknown key `{key}`"));
            table.required(tag);
            return table;
        };
        let variant = &tagged.variants[index];
        (self.known, self.variant) = (tagged.known(variant), Some(variant));
        let problem = |key: &str| format!("the {tag} \"{}\" has no `{key}`", variant.name);
        self.allow(tagged.known(variant).iter(), problem)
    }
}

impl<'a> Written<'a> {
    /// Notes a fault of this value.
    pub fn fault<T>(self, error: InputError) -> Option<T> {
        self.spoil();
        self.reading.add(self.offset, error);
        None
    }

    pub fn spoil(self) {
        self.reading.spoil(self.owner);
    }

    pub fn library(self) -> &'a Library<'a> {
        self.reading.library
    }

    /// The scene's, each with its default.
    pub fn parameters(self) -> &'a [(String, Amount)] {
        self.reading.parameters.get().map_or(&[], Vec::as_slice)
    }

    pub fn expected<T>(self, kind: &str, example: &str) -> Option<T> {
        if let Some(Substitute { gives, cure, .. }) = self.substitute {
            return self.fault(InputError::new(
                format!("`{}` needs {kind}, and {gives}", self.path()),
                cure,
            ));
        }
        let first = self.elements().and_then(|elements| elements.first().copied());
        let first_table =
            self.item.and_then(Item::as_array_of_tables).and_then(|tables| tables.get(0));
        let is_keyed = first.is_some_and(|key| key.has("time"))
            || first_table.is_some_and(|key| key.contains_key("time"));
        if is_keyed && !matches!(self.entry.kind, Kind::Keys { .. }) && kind != "a list of tables" {
            let instead = match self.owner {
                (Section("emitter", _), "position" | "offset") => "; `path` takes keys",
                _ => "",
            };
            let problem =
                format!("`{}` cannot change by keys over time, and needs {kind}", self.path());
            return self
                .fault(InputError::new(problem, format!("write it like `{example}`{instead}")));
        }
        let problem = format!("`{}` needs {kind} here", self.path());
        self.fault(InputError::new(problem, format!("write it like `{example}`")))
    }

    fn path(self) -> String {
        let ((_, outer), own) = (self.owner, self.entry.name);
        if outer == own { own.into() } else { format!("{outer}.{own}") }
    }

    /// The same value, whose faults point at the byte `offset` of `text`, its string.
    pub fn within(self, text: &str, offset: usize) -> Self {
        let source = self.reading.source;
        let written = source[self.offset..].trim_start_matches(['\'', '"']);
        let written =
            written.strip_prefix("\r\n").or(written.strip_prefix('\n')).unwrap_or(written);
        // By lines, because escapes and line ends make the written string longer than its value.
        let before = &text[..text.floor_char_boundary(offset)];
        let lines: usize =
            written.split_inclusive('\n').take(before.matches('\n').count()).map(str::len).sum();
        let column = before.len() - before.rfind('\n').map_or(0, |newline| newline + 1);
        Self { offset: source.len() - written.len() + lines + column, ..self }
    }

    /// Whether it is a table with `key`.
    pub fn has(self, key: &str) -> bool {
        self.table_like().is_some_and(|table| table.contains_key(key))
    }

    pub fn table_like(self) -> Option<&'a dyn TableLike> {
        let inline =
            self.value.and_then(Value::as_inline_table).map(|table| table as &dyn TableLike);
        inline.or_else(|| self.item?.as_table_like())
    }

    /// This value as a table of `kind`, which is a section of its own or lies within this one's.
    fn open(self, kind: Kind, section: Option<Section>) -> Option<Table<'a>> {
        let Some(entries) = self.table_like() else {
            let (name, value) = (self.entry.name, self.entry.value());
            let example = section.map_or(format!("{name} = {value}"), |_| format!("[{name}]"));
            return self.expected("a table", &example);
        };
        let table = |known: &'static [Entry], is_plain| Table {
            reading: self.reading,
            known: known.into(),
            is_plain,
            variant: None,
            section: section.unwrap_or(self.owner.0),
            within: section.is_none().then_some(self.owner.1),
            offset: self.offset,
            entries,
            meant: Vec::new(),
        };
        match kind {
            Kind::Table(known) => Some(table(known, true).checked()),
            Kind::Tagged(tagged) => Some(table(tagged.common, false).tagged(tagged)),
            _ => None,
        }
    }

    pub fn table(self, entries: &'static [Entry]) -> Option<Table<'a>> {
        self.open(Kind::Table(entries), None)
    }

    pub fn tagged(self, tagged: &'static Tagged) -> Option<Table<'a>> {
        self.open(Kind::Tagged(tagged), None)
    }

    /// Whether it is written in the second way of [`Kind::Either`].
    pub fn is_second_kind(self) -> bool {
        match self.entry.kind {
            Kind::Either(
                _,
                Kind::Table(entries) | Kind::Tagged(Tagged { common: entries, .. }),
            ) => self.has(entries[0].name),
            Kind::Either(..) => self.is_keyed(),
            _ => false,
        }
    }

    /// Whether it may be written as keys, and is.
    pub fn is_keyed(self) -> bool {
        self.entry.kind.keys().is_some() && self.holds_tables() && self.table_like().is_none()
    }

    /// Its table, if it is written in the second way of [`Kind::Either`].
    pub fn second_table(self) -> Option<Table<'a>> {
        let Kind::Either(_, &second) = self.entry.kind else { return None };
        self.is_second_kind().then(|| self.open(second, None))?
    }

    /// The tables of `[[key]]`, or of `key = [{ … }, { … }]`.
    pub fn list(self, example: &str) -> Option<Vec<Self>> {
        let tables = match self.item.filter(|item| item.is_array_of_tables()) {
            Some(item) => (0..)
                .map_while(|index: usize| item.get(index))
                .map(|table| {
                    let offset = table.span().map_or(self.offset, |span| span.start);
                    Some(Self { offset, value: None, item: Some(table), ..self })
                })
                .collect(),
            None => self.elements(),
        };
        let tables = tables.filter(|list| list.iter().all(|table| table.table_like().is_some()));
        tables.or_else(|| self.expected("a list of tables", example))
    }

    /// Whether it is a table or has one in its list, and so is no plain number or vector.
    pub fn holds_tables(self) -> bool {
        let elements = self.value.and_then(Value::as_array);
        self.table_like().is_some()
            || self.item.is_some_and(Item::is_array_of_tables)
            || elements.is_some_and(|elements| elements.iter().any(Value::is_inline_table))
    }

    /// How many members it has, if it is a list.
    pub fn length(self) -> usize {
        let tables = self.item.and_then(Item::as_array_of_tables).map(|tables| tables.len());
        tables.or(self.value.and_then(Value::as_array).map(|values| values.len())).unwrap_or(0)
    }

    pub fn elements(self) -> Option<Vec<Self>> {
        let element = |value: &'a Value| {
            let offset = value.span().map_or(self.offset, |span| span.start);
            Self { offset, value: Some(value), item: None, ..self }
        };
        Some(self.value?.as_array()?.iter().map(element).collect())
    }

    /// The place among `names` of this one, in any letter case.
    pub fn choice(self, names: &[&str]) -> Option<usize> {
        let Some(word) = self.value.and_then(Value::as_str) else {
            return self.expected("a name in quotes", &format!("\"{}\"", names[0]));
        };
        names.iter().position(|name| name.eq_ignore_ascii_case(word)).or_else(|| {
            let problem = format!("`{}` cannot be \"{word}\"", self.path());
            self.fault(InputError::new(problem, spelling::suggest(word, names)))
        })
    }
}
