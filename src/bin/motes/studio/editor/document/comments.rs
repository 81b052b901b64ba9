//! Keeps the comments of what an edit removes or moves.

use toml_edit::{Array, Decor, Item, RawString, TableLike, Value};

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// The lines of comment in space between values.
fn lines(space: &str) -> String {
    let comments = space.lines().map(str::trim).filter(|line| !line.is_empty());
    comments.map(|comment| format!("{comment}\n")).collect()
}

fn around(decor: &Decor) -> String {
    lines(text(decor.prefix())) + &lines(text(decor.suffix()))
}

/// The lines of comment that would go with `item`, apart from those around a value.
pub fn within(item: &Item) -> String {
    let of_value = |value: &Value| around(value.decor()) + &within(&value.into());
    let of_keys = |table: &dyn TableLike| -> String {
        let of_key = |(key, item): (&str, &Item)| {
            let above = table.key(key).map(|key| around(key.leaf_decor())).unwrap_or_default();
            above + &item.as_value().map_or_else(|| within(item), of_value)
        };
        table.iter().map(of_key).collect()
    };
    match item {
        Item::Value(Value::Array(values)) => {
            values.iter().map(of_value).collect::<String>() + &lines(text(Some(values.trailing())))
        }
        Item::Value(Value::InlineTable(table)) => {
            of_keys(table) + &lines(text(Some(table.trailing())))
        }
        Item::Table(table) => around(table.decor()) + &of_keys(table),
        Item::ArrayOfTables(tables) => {
            tables.iter().map(|table| around(table.decor()) + &of_keys(table)).collect()
        }
        _ => String::new(),
    }
}

fn bare(value: &Value) -> String {
    value.clone().decorated("", "").to_string().replace('\n', "\n# ")
}

/// Removes a key. If it has comments, it stays with them as one more comment, beside a neighbour.
/// With no neighbour, those lines are returned.
pub fn remove(table: &mut dyn TableLike, key: &str, plain: impl Fn(&Item) -> Value) -> String {
    let is_line = |item: &Item| item.is_value();
    let next =
        table.iter().skip_while(|(own, _)| *own != key).skip(1).find(|(_, item)| is_line(item));
    let next = next.map(|(next, _)| next.to_owned());
    let above = table.key(key).map_or("", |key| text(key.leaf_decor().prefix())).to_owned();
    let Some(item) = table.remove(key) else { return String::new() };
    let (inner, beside) =
        (within(&item), item.as_value().map_or("", |item| text(item.decor().suffix())));
    if inner.is_empty() && !above.contains('#') && !beside.contains('#') {
        return String::new();
    }
    let kept = match item.as_value() {
        Some(value) => format!("{above}# {key} = {}{beside}", bare(value)),
        None => format!("{above}{inner}# {key} = {}", bare(&plain(&item))),
    };
    if let Some(mut next) = next.and_then(|next| table.key_mut(&next)) {
        let whole = format!("{kept}\n{}", text(next.leaf_decor().prefix()));
        next.leaf_decor_mut().set_prefix(whole);
    } else if let Some(last) = table.iter_mut().filter_map(|(_, item)| item.as_value_mut()).last() {
        append(last.decor_mut(), &format!("\n{kept}"));
    } else {
        return format!("\n{kept}");
    }
    String::new()
}

pub fn append(decor: &mut Decor, lines: &str) {
    if !lines.is_empty() {
        decor.set_suffix(format!("{}{lines}", text(decor.suffix())));
    }
}

/// Fills a list of several lines anew. Each value may name the old one whose comments it takes,
/// and an old one that has comments and is not named becomes a comment.
pub fn refill(list: &mut Array, new: Vec<(Option<usize>, Value)>) {
    // TOML gives the rest of a value's line to the value after it.
    let mut spaces: Vec<String> =
        list.iter().map(|item| text(item.decor().prefix()).into()).collect();
    let last_suffix = list.iter().last().map_or("", |last| text(last.decor().suffix()));
    spaces.push(format!("{last_suffix}{}", text(Some(list.trailing()))));
    let (beside, above): (Vec<&str>, Vec<&str>) =
        spaces.iter().map(|space| space.split_at(space.find('\n').unwrap_or(space.len()))).unzip();
    let indent =
        above[..list.len()].iter().find_map(|above| above.rfind('\n').map(|at| &above[at..]));
    let indent = indent.unwrap_or("\n    ");

    let is_gone = |old: &usize| new.iter().all(|(source, _)| *source != Some(*old));
    let commented_out = |old: usize| {
        let value = list.get(old)?;
        let has_comment = above[old].contains('#') || beside[old + 1].contains('#');
        let above = if above[old].is_empty() { indent } else { above[old] };
        has_comment.then(|| format!("{above}# {},{}", bare(value), beside[old + 1]))
    };
    let gone_before = |old: usize| -> String {
        let first = (0..old).rfind(|earlier| !is_gone(earlier)).map_or(0, |kept| kept + 1);
        (first..old).filter_map(commented_out).collect()
    };
    let (mut filled, mut rest_of_line) = (Array::new(), beside[0]);
    for (source, value) in &new {
        let own = source.map(|old| above[old]).filter(|own| !own.is_empty()).unwrap_or(indent);
        let gone = source.map(gone_before).unwrap_or_default();
        let prefix = format!("{}{gone}{own}", rest_of_line.trim_end());
        filled.push_formatted(value.clone().decorated(prefix, ""));
        rest_of_line = source.map_or("", |old| beside[old + 1]);
    }
    let end = Some(above[list.len()]).filter(|end| !end.is_empty()).unwrap_or("\n");
    filled.set_trailing(format!("{}{}{end}", rest_of_line.trim_end(), gone_before(list.len())));
    filled.set_trailing_comma(true);
    *filled.decor_mut() = list.decor().clone();
    *list = filled;
}
