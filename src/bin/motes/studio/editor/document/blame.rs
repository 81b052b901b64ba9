//! Finds the part and the key that a fault is in, since the inspector shows no lines.

use std::ops::Range;

use motes::InputError;
use toml_edit::{Item, TableLike};

/// Where a fault is.
pub struct Culprit {
    /// The key at the top of the file that holds it.
    pub table: String,
    /// Among the tables of that key.
    pub index: usize,
    /// None if the fault is the whole table's.
    pub key: Option<String>,
    /// The table's, as the inspector lists it.
    name: Option<String>,
}

/// The faults by their parts, for an edit that no file's lines show yet.
pub fn describe(text: &str, error: &InputError) -> String {
    let of_fault = |fault: InputError| {
        let line = fault.line().and_then(|line| text.split_inclusive('\n').nth(line - 1));
        let part = culprit(text, &fault).and_then(|culprit| culprit.name);
        let part = part.map(|name| name + ": ").unwrap_or_default();
        let excerpt = line.map(|line| format!("\n  {:.120}", line.trim())).unwrap_or_default();
        format!("{part}{}{excerpt}\nhelp: {}", fault.problem(), fault.cure())
    };
    error.faults().map(of_fault).collect::<Vec<_>>().join("\n")
}

/// The last table or key that begins by the fault's place.
pub fn culprit(text: &str, fault: &InputError) -> Option<Culprit> {
    let line: usize = text.split_inclusive('\n').take(fault.line()? - 1).map(str::len).sum();
    let column: usize = text[line..].chars().take(fault.column()? - 1).map(char::len_utf8).sum();
    let document = toml_edit::Document::parse(text).ok()?;
    let mut starts: Vec<(Option<Range<usize>>, Culprit)> = Vec::new();
    for (heading, item) in document.iter() {
        let at = |index, key: Option<&str>, name: Option<&String>| Culprit {
            table: heading.into(),
            index,
            key: key.map(Into::into),
            name: name.cloned(),
        };
        starts.push((document.key(heading)?.span(), at(0, None, None)));
        for (index, (span, table)) in tables_in(item).into_iter().enumerate() {
            let name = match ["name", "kind"].iter().find_map(|key| table.get(key)?.as_str()) {
                _ if item.is_table_like() => heading.into(),
                Some(own) => format!("{heading} \"{own}\""),
                None => format!("{heading} {index}"),
            };
            starts.push((span, at(index, None, Some(&name))));
            for (key, _) in table.iter() {
                let spans = spans_of(table, key).into_iter();
                starts.extend(spans.map(|span| (span, at(index, Some(key), Some(&name)))));
            }
        }
    }
    let starts = starts.into_iter().filter_map(|(span, culprit)| Some((span?.start, culprit)));
    let last = starts.filter(|&(start, _)| start <= line + column).max_by_key(|&(start, _)| start);
    last.map(|(_, culprit)| culprit)
}

/// The table or the list of tables that `item` is, under headings or in braces.
fn tables_in(item: &Item) -> Vec<(Option<Range<usize>>, &dyn TableLike)> {
    let items = (0..).map_while(|index| item.get(index)).chain([item]);
    items.filter_map(|item| Some((item.span(), item.as_table_like()?))).collect()
}

/// Those of `key` and of every key within it, since dotted keys may lie apart.
fn spans_of(table: &dyn TableLike, key: &str) -> Vec<Option<Range<usize>>> {
    let Some((key, item)) = table.get_key_value(key) else { return Vec::new() };
    let within = tables_in(item).into_iter().flat_map(|(span, table)| {
        table.iter().flat_map(move |(key, _)| spans_of(table, key)).chain([span])
    });
    within.chain([key.span()]).collect()
}
