//! The JSON Schema, against the reader.

use std::process::Command;

use motes::Scene;
use motes::scene::Preset;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::random_scenes::valid_source;
use crate::reference_tables::assert_published;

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
    assert_published("scene.schema.json", &String::from_utf8(printed).unwrap());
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
