//! Names a fault by the part that has it, for an edit that no file's lines show yet.

use motes::InputError;
use toml_edit::{Item, Table};

pub fn describe(text: &str, error: &InputError) -> String {
    let of_fault = |fault: InputError| {
        let line = fault.line().and_then(|line| text.split_inclusive('\n').nth(line - 1));
        let end: usize =
            text.split_inclusive('\n').take(fault.line().unwrap_or(0)).map(str::len).sum();
        let part = part_before(text, end).map(|part| part + ": ").unwrap_or_default();
        let excerpt = line.map(|line| format!("\n  {:.120}", line.trim())).unwrap_or_default();
        format!("{part}{}{excerpt}\nhelp: {}", fault.problem(), fault.cure())
    };
    error.faults().map(of_fault).collect::<Vec<_>>().join("\n")
}

/// The part whose heading is the last before the byte `end`, as the inspector lists it.
fn part_before(text: &str, end: usize) -> Option<String> {
    let document = toml_edit::Document::parse(text).ok()?;
    let mut parts: Vec<(&Table, String)> = Vec::new();
    for (key, item) in document.iter() {
        parts.extend(item.as_table().map(|table| (table, key.to_owned())));
        for (index, table) in item.as_array_of_tables().into_iter().flatten().enumerate() {
            let name =
                ["name", "kind"].iter().find_map(|key| table.get(key).and_then(Item::as_str));
            let name = name.map_or(index.to_string(), |name| format!("\"{name}\""));
            parts.push((table, format!("{key} {name}")));
        }
    }
    let start = |table: &Table| table.span().map(|span| span.start).filter(|&start| start < end);
    let started = parts.into_iter().filter_map(|(table, name)| Some((start(table)?, name)));
    started.max().map(|(_, name)| name)
}
