//! Values that name a parameter.

use motes::scene::format::Kind;
use serde_json::{Map, Value as Json, json};

use super::leaves;

/// The kind that the `value` of a parameter, or of its `times`, is written in.
pub fn kind_of(value: &Json) -> &'static Kind {
    match value.get("max").unwrap_or(value) {
        Json::Array(all) if all.len() == 3 => &Kind::Vector,
        Json::Array(_) | Json::String(_) => &Kind::Color,
        _ => &Kind::Number,
    }
}

pub fn is_driven(value: &Json) -> bool {
    value.get("parameter").is_some()
}

/// A value that names one of `parameters`, and is `plain` if that can be.
pub fn driver(parameters: &Map<String, Json>, plain: &Json) -> Option<Json> {
    let is_alike =
        |own: &Json| std::mem::discriminant(kind_of(own)) == std::mem::discriminant(kind_of(plain));
    let factor = |own: &Json| own.as_f64().filter(|&number| number > 0.0);
    let scaled = parameters.iter().find_map(|(name, own)| {
        let (factor, channels) = (factor(own)?, leaves::channels(plain));
        let channels = Vec::from_iter(channels.into_iter().map(|own| own / factor));
        Some(json!({ "parameter": name, "times": leaves::like(plain, &channels) }))
    });
    let alike = parameters
        .iter()
        .find(|(_, own)| is_alike(own))
        .map(|(name, _)| json!({ "parameter": name }));
    if plain.is_number() { scaled.or(alike) } else { alike.or(scaled) }
}

/// The first parameter that `value` or a part of it names.
pub fn parameter_in(value: &Json) -> Option<&str> {
    match value {
        Json::Object(table) => {
            value["parameter"].as_str().or_else(|| table.values().find_map(parameter_in))
        }
        Json::Array(all) => all.iter().find_map(parameter_in),
        _ => None,
    }
}
