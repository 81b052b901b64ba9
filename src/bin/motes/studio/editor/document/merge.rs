//! Carries a change of values into TOML, and leaves its comments, order and layout alone.

use std::mem::discriminant;

use serde_json::{Map, Value as Json};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::comments;
use crate::toml_json::to_json;

/// The place in the file of a heading that is new.
const LAST: Option<isize> = Some(isize::MAX);

pub fn apply(document: &mut DocumentMut, new: &Map<String, Json>) {
    let preamble = first_table(document.as_table_mut()).map(take_preamble).unwrap_or_default();
    let had_values = !document.get_values().is_empty();
    let homeless = merge_table(document.as_table_mut(), new, Form::Root);
    if !homeless.is_empty() {
        let trailing = document.trailing().as_str().unwrap_or_default();
        document.set_trailing(format!("{homeless}\n{trailing}"));
    }
    // The comments that open a file stay at its top, whatever comes to stand there.
    let first_key = document.iter_mut().find(|(_, item)| item.is_value()).map(|(key, _)| key);
    if let Some(mut key) = first_key.filter(|_| !had_values) {
        key.leaf_decor_mut().set_prefix(preamble);
        let table = first_table(document.as_table_mut());
        table.into_iter().for_each(|table| prepend(table, "\n"));
    } else if let Some(table) = first_table(document.as_table_mut()) {
        prepend(table, &preamble);
    } else {
        document.set_trailing(preamble + document.trailing().as_str().unwrap_or_default());
    }
}

fn sections(root: &mut Table) -> Vec<&mut Table> {
    let tables = root.iter_mut().flat_map(|(_, item)| match item {
        Item::Table(table) if !table.is_dotted() => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    });
    tables.collect()
}

fn first_table(root: &mut Table) -> Option<&mut Table> {
    sections(root).into_iter().min_by_key(|table| table.position().unwrap_or(isize::MAX))
}

fn prefix(table: &Table) -> &str {
    table.decor().prefix().map_or("\n", |prefix| prefix.as_str().unwrap_or_default())
}

fn prepend(table: &mut Table, text: &str) {
    let whole = format!("{text}{}", prefix(table).trim_start_matches('\n'));
    table.decor_mut().set_prefix(whole);
}

/// What stands above a heading and apart from it.
fn take_preamble(table: &mut Table) -> String {
    let whole = prefix(table).to_owned();
    let blank = whole.len() - whole.trim_start_matches('\n').len();
    let (preamble, own) = whole.split_at(whole.rfind("\n\n").map_or(blank, |end| end + 2));
    table.decor_mut().set_prefix(format!("\n{own}"));
    preamble.into()
}

/// How a table is written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Root,
    /// Under a heading.
    Lines,
    /// In braces, or with dotted keys.
    Inline,
}

/// Returns the comments of removed keys that found no place in the table.
fn merge_table(table: &mut dyn TableLike, new: &Map<String, Json>, form: Form) -> String {
    // A value of another form has no place for the comments within the old one.
    let outgrows = |item: &Item, new: &Json| {
        discriminant(&to_json(item)) != discriminant(new) && !comments::within(item).is_empty()
    };
    let is_gone = |(key, item): &(&str, &Item)| new.get(*key).is_none_or(|new| outgrows(item, new));
    let gone: Vec<String> = table.iter().filter(is_gone).map(|(key, _)| key.into()).collect();
    let mut homeless = String::new();
    for key in gone {
        // The comments of an emitter, a field or a collider go with it.
        let is_parts = form == Form::Root && table.get(&key).is_some_and(Item::is_array_of_tables);
        if form == Form::Inline || is_parts {
            table.remove(&key);
        } else {
            homeless += &comments::remove(table, &key, |item| to_toml(&to_json(item)));
        }
    }
    for (key, value) in new {
        match table.get_mut(key) {
            Some(item) => merge(item, value),
            None if form == Form::Root => drop(table.insert(key, section(value))),
            None => drop(table.insert(key, Item::Value(to_toml(value)))),
        }
    }
    homeless
}

fn merge_lines(table: &mut Table, new: &Map<String, Json>) {
    let form = if table.is_dotted() { Form::Inline } else { Form::Lines };
    let homeless = merge_table(table, new, form);
    comments::append(table.decor_mut(), &homeless);
}

fn merge(item: &mut Item, new: &Json) {
    match (&mut *item, new) {
        (item, _) if to_json(item) == *new => {}
        (Item::Table(table), Json::Object(new)) => {
            merge_lines(table, new);
            table.set_implicit(false);
        }
        (Item::ArrayOfTables(tables), Json::Array(new)) if new.iter().all(Json::is_object) => {
            merge_sections(tables, new);
        }
        (Item::Value(value), _) => merge_value(value, new),
        _ => *item = Item::Value(to_toml(new)),
    }
}

fn merge_value(value: &mut Value, new: &Json) {
    match (&mut *value, new) {
        (value, _) if to_json(&Item::Value(value.clone())) == *new => {}
        (Value::InlineTable(table), Json::Object(new)) => {
            let keys = |table: &InlineTable| table.iter().map(|(key, _)| key.to_owned()).collect();
            let before: Vec<String> = keys(table);
            merge_table(table, new, Form::Inline);
            if before != keys(table) && !table.to_string().contains('\n') {
                table.fmt();
            }
        }
        (Value::Array(values), Json::Array(new)) if values.len() == new.len() => {
            values.iter_mut().zip(new).for_each(|(value, new)| merge_value(value, new));
        }
        (Value::Array(values), Json::Array(new)) if values.to_string().contains('\n') => {
            let old: Vec<Value> = values.iter().cloned().collect();
            let olds: Vec<Json> = old.iter().map(|value| to_json(&value.into())).collect();
            let merged = |(source, new): (Option<usize>, &Json)| {
                let mut value = source.map_or_else(|| to_toml(new), |at| old[at].clone());
                merge_value(&mut value, new);
                (source, value)
            };
            comments::refill(
                values,
                sources(&olds, new).into_iter().zip(new).map(merged).collect(),
            );
        }
        _ => {
            let decor = value.decor().clone();
            *value = to_toml(new);
            *value.decor_mut() = decor;
        }
    }
}

/// For each of `new`, the one of `old` that it has come from: an equal one, or else a changed one.
fn sources(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let mut found: Vec<Option<usize>> =
        (0..new.len()).map(|at| Some(at).filter(|_| old.get(at) == Some(&new[at]))).collect();
    for must_be_equal in [true, false] {
        for at in 0..new.len() {
            let fits = |&source: &usize| {
                !found.contains(&Some(source)) && (!must_be_equal || old[source] == new[at])
            };
            let likeness = |&source: &usize| {
                let pairs = old[source].as_object().into_iter().flatten();
                pairs.filter(|&(key, value)| new[at].get(key) == Some(value)).count()
            };
            found[at] =
                found[at].or_else(|| (0..old.len()).rev().filter(fits).max_by_key(likeness));
        }
    }
    found
}

/// Each table keeps its comments as it moves, and takes the place in the file of the one that stood there.
fn merge_sections(tables: &mut ArrayOfTables, new: &[Json]) {
    let old: Vec<Table> = tables.iter().cloned().collect();
    let olds: Vec<Json> = old.iter().map(|table| to_json(&Item::Table(table.clone()))).collect();
    let sources = sources(&olds, new);
    let mut kept: Vec<usize> = sources.iter().flatten().copied().collect();
    kept.sort_unstable();
    let mut places = kept.into_iter();
    tables.clear();
    for (source, new) in sources.into_iter().zip(new.iter().filter_map(Json::as_object)) {
        let mut table = source.map_or_else(Table::new, |at| old[at].clone());
        if let Some(place) =
            source.and_then(|_| places.next()).filter(|&place| Some(place) != source)
        {
            follow_parent(&mut table);
            table.set_position(old[place].position());
        }
        merge_lines(&mut table, new);
        tables.push(table);
    }
}

fn follow_parent(table: &mut Table) {
    for inner in sections(table) {
        inner.set_position(None);
        follow_parent(inner);
    }
}

/// A value of the top level, where tables have headings.
fn section(value: &Json) -> Item {
    let mut item = match value {
        Json::Object(_) => Item::Table(Table::new()),
        Json::Array(_) => Item::ArrayOfTables(ArrayOfTables::new()),
        _ => return Item::Value(to_toml(value)),
    };
    merge(&mut item, value);
    let tables = item.as_array_of_tables_mut().into_iter().flat_map(ArrayOfTables::iter_mut);
    tables.for_each(|table| table.set_position(LAST));
    item.as_table_mut().into_iter().for_each(|table| table.set_position(LAST));
    item
}

fn to_toml(value: &Json) -> Value {
    match value {
        Json::Null => f64::NAN.into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Value::from)
        }
        // Code reads best without escapes, where a literal string can hold it.
        Json::String(text) if text.contains('\n') => {
            let literal = format!("'''\n{text}'''").parse::<Value>().ok();
            literal.filter(|literal| literal.as_str() == Some(text)).unwrap_or_else(|| text.into())
        }
        Json::String(text) => text.into(),
        Json::Array(values) => {
            let mut list: Array = values.iter().map(to_toml).collect();
            if list.len() > 2 && values.iter().any(Json::is_object) {
                list.iter_mut().for_each(|value| value.decor_mut().set_prefix("\n    "));
                list.set_trailing_comma(true);
                list.set_trailing("\n");
            }
            list.into()
        }
        Json::Object(pairs) => pairs.iter().map(|(key, value)| (key, to_toml(value))).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const FILE: &str = "\
# Two jets

# The left one
[[emitter]]
name   = 'a'   # aligned
life   = 1.0
force  = [ 0,  -1_0, 0 ]  # down
[emitter.trail]
length = 1

[world]
gravity = [0, -1, 0]

# The right one
[[emitter]]
life = { min = 1, max = 2 }
path = [
  { time = 0, value = [0, 0, 0] }, # start
  { time = 1, value = [1, 0, 0] },
]
";

    fn edited(edit: impl FnOnce(&mut Json)) -> String {
        let mut document: DocumentMut = FILE.parse().unwrap();
        let mut values = to_json(document.as_item());
        edit(&mut values);
        apply(&mut document, values.as_object().unwrap());
        let text = document.to_string();
        assert_eq!(to_json(text.parse::<DocumentMut>().unwrap().as_item()), values, "{text}");
        text
    }

    #[test]
    fn only_the_changed_value_changes() {
        assert_eq!(edited(|_| ()), FILE);
        let force = edited(|values| values["emitter"][0]["force"][0] = json!(2.5));
        assert_eq!(force, FILE.replace("[ 0,  -1_0", "[ 2.5,  -1_0"));
        let name = edited(|values| values["emitter"][0]["name"] = json!("b"));
        assert_eq!(name, FILE.replace("'a'", "\"b\""));
        let per = edited(|values| values["emitter"][1]["life"]["per"] = json!("burst"));
        assert_eq!(per, FILE.replace("max = 2 }", "max = 2, per = \"burst\" }"));
        let seed = edited(|values| values["seed"] = json!(3));
        assert_eq!(seed, FILE.replace("jets\n\n", "jets\n\nseed = 3\n\n"));
    }

    #[test]
    fn a_removed_key_with_a_comment_becomes_a_comment() {
        let without = |keys: &[&str]| {
            let is_kept = |key: &String, _: &mut Json| !keys.contains(&key.as_str());
            edited(|values| values["emitter"][0].as_object_mut().unwrap().retain(is_kept))
        };
        assert_eq!(without(&["life"]), FILE.replace("life   = 1.0\n", ""));
        assert_eq!(without(&["name"]), FILE.replace("name   =", "# name ="));
        assert_eq!(without(&["force"]), FILE.replace("force  =", "# force ="));
    }

    #[test]
    fn a_list_of_keys_keeps_its_comments_where_they_belong() {
        let first = "  { time = 0, value = [0, 0, 0] }, # start\n";
        let path = |edit: fn(&mut Vec<Json>)| {
            edited(|values| edit(values["emitter"][1]["path"].as_array_mut().unwrap()))
        };
        let added = path(|keys| keys.insert(1, json!({ "time": 0.5 })));
        assert_eq!(added, FILE.replace(first, &format!("{first}  {{ time = 0.5 }},\n")));
        let removed = path(|keys| drop(keys.remove(0)));
        assert_eq!(removed, FILE.replace("  { time = 0,", "  # { time = 0,"));
        let shortened = path(|keys| drop(keys.pop()));
        assert_eq!(shortened, FILE.replace("  { time = 1, value = [1, 0, 0] },\n", ""));
    }

    #[test]
    fn no_comment_is_lost_with_a_table_or_a_list() {
        const TABLES: &str = "[hdr] # 1\n[world]\ngravity = 1 # 2\n[[emitter]]\nlife = 1
size.min = 1 # 3\ncolor = [ # 4\n  1, # 5\n  2, 3 # 6\n]\npath = [\n  1, # 7\n]
# 8\n[emitter.trail] # 9\n# a\nlength = 1 # b\n[[emitter.fade]]\ntime = 0 # c\n";
        for color in [json!([3]), json!("red"), json!([]), json!([0, 1, 2, 3])] {
            let mut document: DocumentMut = TABLES.parse().unwrap();
            let values = json!({ "world": {}, "emitter": [{ "life": 1, "color": color }] });
            apply(&mut document, values.as_object().unwrap());
            let text = document.to_string();
            assert_eq!(to_json(text.parse::<DocumentMut>().unwrap().as_item()), values, "{text}");
            for mark in "123456789abc".chars() {
                assert_eq!(text.matches(&format!("# {mark}\n")).count(), 1, "{mark} in {text}");
            }
        }
    }

    #[test]
    fn code_is_written_without_escapes_if_it_can_be() {
        let code = |code: &str| edited(|values| values["world"]["code"] = json!(code));
        assert!(code("a {\n\tb\n}").contains("code = '''\na {\n\tb\n}'''"));
        assert!(code("'''\n").contains("code = \"\"\""));
    }

    #[test]
    fn comments_go_with_their_emitter_and_the_files_own_stay() {
        let removed = edited(|values| drop(values["emitter"].as_array_mut().unwrap().remove(0)));
        assert_eq!(removed, format!("# Two jets\n\n{}", &FILE[FILE.find("[world]").unwrap()..]));
        let swapped = edited(|values| values["emitter"].as_array_mut().unwrap().swap(0, 1));
        assert!(
            swapped.starts_with("# Two jets\n\n# The right one\n[[emitter]]\nlife = {"),
            "{swapped}"
        );
        assert!(
            swapped.contains("0]\n\n# The left one\n[[emitter]]\nname   = 'a'   # aligned"),
            "{swapped}"
        );
        let added = edited(|values| {
            values["emitter"].as_array_mut().unwrap().push(json!({ "life": 3 }));
            values["field"] = json!([{ "kind": "noise" }]);
        });
        assert!(
            added.starts_with(FILE) && added.contains("\n\n[[field]]\nkind = \"noise\"\n"),
            "{added}"
        );
    }
}
