//! The tables of keys in the docs, which are made from the declarations. Each follows a line
//! `<!-- keys: NAME -->`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use motes::scene::format::{self, Entry, Kind, Presence, Tagged};

use crate::support::every_key;

fn doc(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name)
}

/// With `MOTES_WRITE_DOCS=1`, it writes the file first.
pub fn assert_published(name: &str, text: &str) {
    if std::env::var_os("MOTES_WRITE_DOCS").is_some() {
        std::fs::write(doc(name), text).unwrap();
    }
    let published = std::fs::read_to_string(doc(name)).unwrap();
    assert!(
        published == text,
        "docs/{name} is out of date; run `MOTES_WRITE_DOCS=1 cargo test published`"
    );
}

fn cells(entry: &Entry) -> String {
    let kind = entry.kind.first();
    let range = if matches!(kind, Kind::Varied { .. }) { " ±" } else { "" };
    let default = match entry.presence {
        Presence::Required => "required".into(),
        Presence::Default => format!("`{}`", entry.value()),
        Presence::Optional => String::new(),
    };
    let names = match kind {
        Kind::Choice(names) | Kind::Choices(names) | Kind::File { built_in: names, .. } => names,
        _ => &[],
    };
    let names: Vec<String> = names.iter().map(|name| format!("`\"{name}\"`")).collect();
    let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
    format!(
        "`{}`{range} | {default} | {} | {}{names}",
        entry.name,
        entry.unit,
        entry.tip.replace('|', "\\|")
    )
}

fn plain(entries: &[Entry]) -> String {
    let rows: String = entries.iter().map(|entry| format!("| {} |\n", cells(entry))).collect();
    format!("| key | default | unit | meaning |\n|---|---|---|---|\n{rows}")
}

fn variants(tagged: &Tagged) -> String {
    let tag = tagged.common[0].name;
    let mut text = format!("| `{tag}` | key | default | unit | meaning |\n|---|---|---|---|---|\n");
    for variant in tagged.variants {
        text += &format!(
            "| **`\"{}\"`** | | | | {} |\n",
            variant.name,
            variant.tip.replace('|', "\\|")
        );
        text.extend(variant.own.iter().map(|entry| format!("| | {} |\n", cells(entry))));
    }
    text
}

fn tables() -> BTreeMap<String, String> {
    let mut tables = BTreeMap::new();
    for (name, entries) in [
        ("top", format::ROOT),
        ("range", format::RANGE),
        ("curve", format::KEY),
        ("driver", format::DRIVER),
    ] {
        tables.insert(name.into(), plain(entries));
    }
    tables.extend(
        format::emitter_groups().map(|(heading, entries)| (heading.into(), plain(entries))),
    );
    for (path, entry) in every_key().into_iter().filter(|(path, _)| path != "emitter") {
        match entry.kind {
            Kind::Table(entries)
            | Kind::Either(_, &Kind::Table(entries))
            | Kind::List { of: &Kind::Table(entries), .. } => {
                tables.insert(path, plain(entries));
            }
            Kind::Either(_, Kind::Tagged(tagged)) | Kind::List { of: Kind::Tagged(tagged), .. } => {
                tables.insert(format!("{path} kinds"), variants(tagged));
                tables.insert(path, plain(tagged.common));
            }
            Kind::Tagged(tagged) => drop(tables.insert(path, plain(tagged.common))),
            _ => {}
        }
    }
    tables
}

#[test]
fn the_published_tables_are_those_of_the_declarations() {
    let mut tables = tables();
    for page in ["scene-file.md", "effects.md", "solids.md", "control.md", "matter.md"] {
        let (published, mut text) = (std::fs::read_to_string(doc(page)).unwrap(), String::new());
        let mut lines = published.split_inclusive('\n').peekable();
        while let Some(line) = lines.next() {
            text += line;
            if let Some(name) =
                line.strip_prefix("<!-- keys: ").and_then(|rest| rest.strip_suffix(" -->\n"))
            {
                while lines.next_if(|line| line.starts_with('|')).is_some() {}
                text += &tables.remove(name).expect(name);
            }
        }
        assert_published(page, &text);
    }
    assert!(tables.is_empty(), "no page has a line `<!-- keys: NAME -->` for {:?}", tables.keys());
}
