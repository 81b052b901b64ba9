//! `motes schema`: the scene file as a JSON Schema, made from the reader's own list of keys.

use motes::scene::format::{self, Bounds, Entry, Kind, Presence, Tagged};
use serde_json::{Map, Value, json};

use crate::failure::Outcome;
use crate::{terminal, toml_json};

pub fn run() -> Outcome {
    // Draft 7 is the one that TOML editors read.
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Motes scene",
        "definitions": { "driver": driver() },
    });
    merge(&mut schema, table(format::ROOT.iter().map(property)));
    terminal::print(&format!("{schema:#}"))
}

fn merge(schema: &mut Value, more: Value) {
    if let (Value::Object(schema), Value::Object(more)) = (schema, more) {
        schema.extend(more);
    }
}

type Property = (&'static Entry, Value);

fn property(entry: &'static Entry) -> Property {
    described(entry, of_value(entry.kind, entry.bounds, entry.can_be_driven()))
}

/// What a parameter can be.
fn amount() -> Value {
    json!({ "anyOf": [of_kind(Kind::Number, Bounds::ANY), of_kind(Kind::Color, Bounds::ANY)] })
}

/// A value that names a parameter.
fn driver() -> Value {
    let range = generic(format::RANGE, |name| ["min", "max"].contains(&name).then(amount));
    let times = json!({ "anyOf": [amount(), range] });
    generic(format::DRIVER, |name| (name == "times").then(|| times.clone()))
}

fn of_kind(kind: Kind, bounds: Bounds) -> Value {
    of_value(kind, bounds, false)
}

fn of_value(kind: Kind, bounds: Bounds, can_be_driven: bool) -> Value {
    let plain = of_plain(kind, bounds, can_be_driven);
    match kind {
        Kind::Whole | Kind::Number | Kind::Vector | Kind::Scale | Kind::Color if can_be_driven => {
            json!({ "anyOf": [plain, { "$ref": "#/definitions/driver" }] })
        }
        _ => plain,
    }
}

fn described(entry: &'static Entry, rules: Value) -> Property {
    let unit = if entry.unit.is_empty() { String::new() } else { format!(" ({})", entry.unit) };
    let mut schema = json!({ "description": format!("{}{unit}", entry.tip) });
    if entry.presence == Presence::Default {
        schema["default"] = toml_json::parse(&entry.value());
    }
    merge(&mut schema, rules);
    (entry, schema)
}

fn table(properties: impl IntoIterator<Item = Property>) -> Value {
    let (mut required, mut known, mut unless) = (Vec::new(), Map::new(), None);
    for (entry, schema) in properties {
        required.extend((entry.presence == Presence::Required).then_some(entry.name));
        unless = unless.or(entry.unless);
        known.insert(entry.name.into(), schema);
    }
    let mut schema =
        json!({ "type": "object", "properties": known, "additionalProperties": false });
    if let Some(other) = unless {
        schema["if"] = json!({ "required": [other] });
        schema["else"] = json!({ "required": required });
    } else if !required.is_empty() {
        schema["required"] = json!(required);
    }
    schema
}

/// A table of `entries`, whose numbers are what `own` says.
fn generic(entries: &'static [Entry], own: impl Fn(&str) -> Option<Value>) -> Value {
    let rules =
        |entry: &Entry| own(entry.name).unwrap_or_else(|| of_kind(entry.kind, entry.bounds));
    table(entries.iter().map(|entry| described(entry, rules(entry))))
}

fn number(kind: &str, Bounds(least, most, _): Bounds) -> Value {
    json!({ "type": kind, "minimum": least, "maximum": most })
}

/// The names, for completion, and a pattern that takes them in any letter case.
fn choice(names: &[&str]) -> Value {
    let any_case = |name: &&str| -> String {
        name.chars().map(|letter| format!("[{letter}{}]", letter.to_ascii_uppercase())).collect()
    };
    let pattern = names.iter().map(any_case).collect::<Vec<_>>().join("|").replace("[--]", "-");
    json!({ "type": "string", "anyOf": [{ "enum": names }, { "pattern": format!("^({pattern})$") }] })
}

fn of_plain(kind: Kind, bounds: Bounds, can_be_driven: bool) -> Value {
    let part = |kind: &Kind, bounds: Bounds| of_value(*kind, bounds, can_be_driven);
    let list = |items: Value, least: usize, most: usize| json!({ "type": "array", "items": items, "minItems": least, "maxItems": most });
    let text = json!({ "type": "string" });
    match kind {
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Whole if bounds == Bounds::WHOLE => json!({ "anyOf": [
            { "type": "integer", "minimum": 0 },
            { "type": "string", "pattern": "^[0-9]{19,20}$" },
        ] }),
        Kind::Whole => number("integer", bounds),
        Kind::Number => number("number", bounds),
        Kind::Vector => list(number("number", bounds), 3, 3),
        Kind::Scale => {
            json!({ "anyOf": [number("number", bounds), of_kind(Kind::Vector, bounds)] })
        }
        Kind::Color => json!({ "anyOf": [
            list(number("number", bounds), 3, 4),
            { "type": "string", "pattern": "^#([0-9a-fA-F]{3,4}|([0-9a-fA-F]{2}){3,4})$" },
        ] }),
        Kind::Text | Kind::Wgsl | Kind::EmitterName | Kind::File { built_in: [], .. } => text,
        Kind::File { built_in, .. } => json!({ "anyOf": [{ "enum": built_in }, text] }),
        Kind::EmitterNames => json!({ "anyOf": [{ "type": "array", "items": text }, text] }),
        Kind::Choice(names) => choice(names),
        Kind::Choices(names) => {
            json!({ "anyOf": [{ "type": "array", "items": choice(names) }, choice(names)] })
        }
        Kind::Parameters => json!({ "type": "object", "additionalProperties": amount() }),
        Kind::Varied { of, per_burst, clamp } => {
            let range = generic(format::RANGE, |name| match name {
                "min" | "max" => Some(part(of, if clamp { Bounds::ANY } else { bounds })),
                "per" if !per_burst => Some(choice(&["particle"])),
                "clamp" if !clamp => Some(json!({ "const": false })),
                _ => None,
            });
            json!({ "anyOf": [part(of, bounds), range] })
        }
        Kind::Keys { of, times, most } => {
            let key = generic(format::KEY, |name| match name {
                "time" => Some(number("number", times)),
                "value" => Some(part(of, bounds)),
                _ => None,
            });
            list(key, 0, most)
        }
        Kind::Table(entries) => table(entries.iter().map(property)),
        Kind::Tagged(tagged) => variants(tagged),
        Kind::Either(first, second) => {
            json!({ "anyOf": [part(first, bounds), part(second, bounds)] })
        }
        Kind::List { of, most } => list(of_kind(*of, bounds), 0, most),
    }
}

fn variants(tagged: &'static Tagged) -> Value {
    let Some((tag, common)) = tagged.common.split_first() else { return Value::Null };
    let variant = |variant: &'static format::Variant| {
        let own = common.iter().chain(variant.own).map(property);
        let mut schema = json!({ "description": variant.tip });
        merge(&mut schema, table([described(tag, choice(&[variant.name]))].into_iter().chain(own)));
        schema
    };
    json!({ "anyOf": tagged.variants.iter().map(variant).collect::<Vec<_>>() })
}
