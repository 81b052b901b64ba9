//! Finds the part and the key that a fault is in, since the inspector shows no lines.

use std::ops::Range;

use motes::InputError;
use toml_edit::{Item, Table};

/// Where a fault is.
pub struct Culprit {
    /// The table's key in the file, or "" above the first heading.
    pub table: String,
    /// Among the tables of that key.
    pub index: usize,
    /// None if the fault is the whole table's.
    pub key: Option<String>,
    /// As the inspector lists it.
    name: String,
}

/// The faults by their parts, for an edit that no file's lines show yet.
pub fn describe(text: &str, error: &InputError) -> String {
    let of_fault = |fault: InputError| {
        let line = fault.line().and_then(|line| text.split_inclusive('\n').nth(line - 1));
        let part = culprit(text, &fault).filter(|culprit| !culprit.table.is_empty());
        let part = part.map(|part| part.name + ": ").unwrap_or_default();
        let excerpt = line.map(|line| format!("\n  {:.120}", line.trim())).unwrap_or_default();
        format!("{part}{}{excerpt}\nhelp: {}", fault.problem(), fault.cure())
    };
    error.faults().map(of_fault).collect::<Vec<_>>().join("\n")
}

/// The last heading and the last key that begin by the end of the fault's line.
pub fn culprit(text: &str, fault: &InputError) -> Option<Culprit> {
    let end: usize = text.split_inclusive('\n').take(fault.line()?).map(str::len).sum();
    let start = |span: Option<Range<usize>>| span.map(|span| span.start).filter(|&at| at < end);
    let document = toml_edit::Document::parse(text).ok()?;
    let mut tables: Vec<(&Table, &str, Option<usize>)> = Vec::new();
    for (key, item) in document.iter() {
        tables.extend(item.as_table().map(|table| (table, key, None)));
        let listed = item.as_array_of_tables().into_iter().flatten().enumerate();
        tables.extend(listed.map(|(index, table)| (table, key, Some(index))));
    }
    let started = tables.into_iter().filter(|(table, ..)| start(table.span()).is_some());
    let last = started.max_by_key(|(table, ..)| start(table.span()));
    let (table, heading, index) = last.unwrap_or((document.as_table(), "", None));

    let keys = table.iter().filter_map(|(key, _)| Some((start(table.key(key)?.span())?, key)));
    let own = ["name", "kind"].iter().find_map(|key| table.get(key).and_then(Item::as_str));
    Some(Culprit {
        table: heading.into(),
        index: index.unwrap_or(0),
        key: keys.max().map(|(_, key)| key.into()),
        name: match (index, own) {
            (None, _) => heading.into(),
            (Some(_), Some(own)) => format!("{heading} \"{own}\""),
            (Some(index), None) => format!("{heading} {index}"),
        },
    })
}
