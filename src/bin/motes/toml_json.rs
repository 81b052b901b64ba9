//! TOML's values without their layout, for code that only cares what they are.

use serde_json::{Value as Json, json};
use toml_edit::{Item, Value};

pub fn to_json(item: &Item) -> Json {
    match item {
        Item::None => Json::Null,
        Item::Value(value) => of_value(value),
        Item::Table(table) => table.iter().map(|(key, item)| (key, to_json(item))).collect(),
        Item::ArrayOfTables(_) => {
            (0..).map_while(|index: usize| item.get(index)).map(to_json).collect()
        }
    }
}

/// The value that `text` spells, or else null.
pub fn parse(text: &str) -> Json {
    text.parse().map_or(Json::Null, |value| of_value(&value))
}

fn of_value(value: &Value) -> Json {
    match value {
        Value::String(text) => json!(text.value()),
        Value::Integer(number) => json!(number.value()),
        Value::Float(number) => json!(number.value()),
        Value::Boolean(flag) => json!(flag.value()),
        Value::Datetime(_) => Json::Null,
        Value::Array(values) => values.iter().map(of_value).collect(),
        Value::InlineTable(pairs) => {
            pairs.iter().map(|(key, value)| (key, of_value(value))).collect()
        }
    }
}
