//! Writing the outcome of a drag into a scene's values.

use serde_json::{Map, Value as Json, json};

use super::inspector::parameter_in;

/// With no noise after so many `decimals`, and whole where it can be.
pub fn rounded(number: f64, decimals: i32) -> Json {
    let steps = 10f64.powi(decimals);
    match (number * steps).round() / steps {
        whole if whole.fract() == 0.0 && whole.abs() < 9e18 => json!(whole as i64),
        number => json!(number),
    }
}

/// Writes `key` only if `change` makes it differ from what it was `before`, which may be its default.
pub fn change(
    table: &mut Map<String, Json>,
    key: &str,
    before: Json,
    change: impl FnOnce(&mut Json),
) -> Result<(), String> {
    if let Some(name) = parameter_in(&before) {
        return Err(format!("Its {key} comes from the parameter \"{name}\", so change that"));
    }
    let mut after = before.clone();
    change(&mut after);
    if after != before {
        table.insert(key.into(), after);
    }
    Ok(())
}
