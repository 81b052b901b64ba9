//! The JSON Schema, against the reader and against the docs.

use std::collections::BTreeSet;
use std::process::Command;

use motes::Scene;
use motes::scene::Preset;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::random_scenes::valid_source;

const SCHEMA: &str = include_str!("../../docs/scene.schema.json");

fn to_json(item: &toml_edit::Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table.iter().map(|(key, item)| (key, to_json(item))).collect();
    }
    if item.is_array() || item.is_array_of_tables() {
        return (0..).map_while(|index: usize| item.get(index)).map(to_json).collect();
    }
    let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
    let text = item.as_str().map(Value::from);
    number.map(Value::from).or(text).unwrap_or_else(|| json!(item.as_bool()))
}

/// Checks TOML with a validator that is not ours.
fn validator() -> impl Fn(&str) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:scene", serde_json::from_str(SCHEMA).unwrap()).unwrap();
    let index = compiler.compile("urn:scene", &mut schemas).unwrap();
    move |source| {
        let document = to_json(source.parse::<toml_edit::DocumentMut>().unwrap().as_item());
        schemas.validate(&document, index).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn the_published_schema_is_the_one_that_the_code_gives() {
    let printed = Command::new(env!("CARGO_BIN_EXE_motes")).arg("schema").output().unwrap().stdout;
    assert!(printed == SCHEMA.as_bytes(), "run `motes schema > docs/scene.schema.json`");
}

#[test]
fn the_schema_takes_what_the_reader_takes() {
    let validate = validator();
    Preset::ALL.iter().for_each(|preset| validate(preset.source()).unwrap());
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let check = |source: String| validate(&source).map_err(TestCaseError::fail);
    TestRunner::new(config).run(&valid_source(0.2, 3), check).unwrap();
}

#[test]
fn the_schema_refuses_what_the_reader_refuses() {
    let validate = validator();
    for keys in [
        "rate = 1",
        "life = 1\nvelocty = [0, 1, 0]",
        "life = 1\nsize = -1",
        "life = 1\ncount = 1.5",
        "life = 1\ncolor = '#ff00f'",
        "life = 1\nblend = 'ad'",
        "life = { min = 1 }",
        "life = 1\nspin = { min = 0, max = 1, per = 'burst' }",
        "life = 1\nposition = { shape = 'box', radius = 1 }",
        "life = 1\nsize_over_life = [{ time = 2, value = 1 }]",
        "life = 1\n[[field]]\nkind = 'wind'",
    ] {
        let source = format!("[[emitter]]\n{keys}");
        assert!(validate(&source).is_err() && Scene::parse(&source).is_err(), "{keys}");
    }
}

/// A key's name, and its default as JSON.
type Keys = BTreeSet<(String, Option<String>)>;

fn keys_of_schema(schema: &Value, keys: &mut Keys) {
    let properties = schema.get("properties").and_then(Value::as_object);
    for (name, property) in properties.into_iter().flatten() {
        let default = property.get("default").map(|value| value.to_string().replace(".0", ""));
        keys.insert((name.clone(), default));
    }
    match schema {
        Value::Object(members) => members.values().for_each(|member| keys_of_schema(member, keys)),
        Value::Array(members) => members.iter().for_each(|member| keys_of_schema(member, keys)),
        _ => {}
    }
}

fn quoted(cell: &str) -> Vec<&str> {
    cell.split('`').skip(1).step_by(2).collect()
}

fn default(text: &str) -> Option<String> {
    let value = toml_edit::Item::Value(text.trim().parse().ok()?);
    Some(to_json(&value).to_string().replace(".0", ""))
}

/// From tables with the columns "key" and "default", and from columns "keys", which read
/// "`name` (default), `name`".
fn keys_of_docs(page: &str) -> Keys {
    let (mut keys, mut header) = (Keys::new(), Vec::new());
    for line in page.lines() {
        let cells: Vec<&str> = line.split('|').skip(1).map(str::trim).collect();
        match (&header[..], &cells[..]) {
            ([], _) | (_, []) => header = cells,
            (["key" | "emitter key", "default", ..], [names, defaults, ..]) => {
                let names = quoted(names);
                let written = if defaults.starts_with('`') {
                    quoted(defaults)
                } else {
                    defaults.split(", ").collect()
                };
                for (index, name) in names.into_iter().enumerate() {
                    keys.insert((name.into(), default(written[index.min(written.len() - 1)])));
                }
            }
            ([_, "keys", ..], [_, listed, ..]) => {
                let mut rest = *listed;
                while let Some((name, after)) =
                    rest.split_once('`').and_then(|(_, tail)| tail.split_once('`'))
                {
                    let within = after.strip_prefix(" (").and_then(|tail| tail.split_once(')'));
                    keys.insert((
                        name.into(),
                        within.and_then(|(text, _)| default(text.trim_matches('`'))),
                    ));
                    rest = within.map_or(after, |(_, tail)| tail);
                }
            }
            _ => {}
        }
    }
    keys
}

#[test]
fn the_docs_give_every_key_of_the_schema_with_its_default() {
    let mut in_schema = Keys::new();
    keys_of_schema(&serde_json::from_str(SCHEMA).unwrap(), &mut in_schema);
    let in_docs = keys_of_docs(concat!(
        include_str!("../../docs/scene-file.md"),
        include_str!("../../docs/effects.md")
    ));
    let [undocumented, unknown]: [Vec<_>; 2] =
        [in_schema.difference(&in_docs).collect(), in_docs.difference(&in_schema).collect()];
    assert!(
        undocumented.is_empty() && unknown.is_empty(),
        "only in the schema: {undocumented:?}\nonly in the docs: {unknown:?}"
    );
}
