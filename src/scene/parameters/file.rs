//! Parameters, and the values that name them, in a scene file.
//!
//! Those values are found before anything else is read. Each key then reads what the default gives it,
//! as if that were written there.

use std::collections::HashMap;

use toml_edit::{DocumentMut, Item, TableLike, Value as Toml};

use super::MOST_PARAMETERS;
use crate::error::InputError;
use crate::scene::keys::{
    Amount, Driven, Kind, Reading, Section, Substitute, find_parameter, list_parameters,
};
use crate::scene::{Driver, Per, Scene, Varied};

const AMOUNTS: &str = "write it like 1.5, [0, 1, 0] or \"#ff8800\"";

/// What a file says of parameters.
pub struct Declared {
    parameters: Vec<(String, Amount)>,
    drivers: Vec<(Section, Driver)>,
}

impl Declared {
    pub fn give_to(mut self, scene: &mut Scene) {
        // The order of a file's keys means nothing.
        self.drivers.sort_by(|(_, one), (_, other)| one.key.cmp(&other.key));
        scene.parameters = self.parameters;
        for (section, driver) in self.drivers {
            scene.drivers_mut(section).into_iter().for_each(|all| all.push(driver.clone()));
        }
    }
}

struct Finder<'a> {
    reading: &'a Reading<'a>,
    declared: Declared,
    /// Names whose defaults are at fault, so that a use of one would only repeat that.
    spoilt: Vec<String>,
    substitutes: HashMap<*const Item, Option<Substitute>>,
}

fn offset_in(table: &dyn TableLike, key: &str) -> usize {
    table.key(key).and_then(|key| key.span()).map_or(0, |span| span.start)
}

/// The tables of `[[key]]`, or of a list of them.
fn members(item: &Item) -> impl Iterator<Item = (usize, &dyn TableLike)> {
    let all = (0..).map_while(|index: usize| Some((index, item.get(index)?)));
    all.filter_map(|(index, own)| Some((index, own.as_table_like()?)))
}

pub fn read<'a>(reading: &'a Reading<'a>, root: &dyn TableLike) -> Declared {
    let declared = Declared { parameters: Vec::new(), drivers: Vec::new() };
    let mut finder = Finder { reading, declared, spoilt: Vec::new(), substitutes: HashMap::new() };
    finder.declare(root);
    for entry in Scene::ROOT {
        match (root.get(entry.name), entry.kind) {
            (None, _) | (_, Kind::Parameters) => {}
            (Some(list), Kind::List { .. }) => members(list).for_each(|(index, part)| {
                part.iter().for_each(|(key, _)| {
                    finder.search(Section(entry.name, Some(index)), part, key, key)
                });
            }),
            _ => finder.search(Section::ROOT, root, entry.name, entry.name),
        }
    }
    reading.parameters.get_or_init(|| finder.declared.parameters.clone());
    reading.substitutes.get_or_init(|| finder.substitutes);
    finder.declared
}

impl Finder<'_> {
    fn declare(&mut self, root: &dyn TableLike) {
        let Some(item) = root.get("parameters") else { return };
        let Some(table) = item.as_table_like() else {
            let error =
                InputError::new("`parameters` needs a table here", "write it like `[parameters]`");
            return self.reading.add(offset_in(root, "parameters"), error);
        };
        for (name, item) in table.iter().take(MOST_PARAMETERS + 1) {
            match item.as_value().and_then(Amount::from_toml) {
                Some(default) => self.declared.parameters.push((name.into(), default)),
                None => {
                    let problem =
                        format!("the parameter \"{name}\" needs a number, a vector or a colour");
                    self.reading.add(offset_in(table, name), InputError::new(problem, AMOUNTS));
                    self.spoilt.push(name.into());
                }
            }
        }
    }

    /// Looks at `key` of `table`, which lies at `path` in `section`.
    fn search(&mut self, section: Section, table: &dyn TableLike, key: &str, path: &str) {
        let Some(item) = table.get(key) else { return };
        let inner: Vec<(String, &dyn TableLike)> = match item.as_table_like() {
            Some(own) if own.contains_key("parameter") => {
                let substitute = self.driver(section, own, path);
                return drop(self.substitutes.insert(item, substitute));
            }
            Some(own) => vec![(path.into(), own)],
            None => members(item).map(|(index, own)| (format!("{path}.{index}"), own)).collect(),
        };
        for (path, own) in inner {
            own.iter()
                .for_each(|(key, _)| self.search(section, own, key, &format!("{path}.{key}")));
        }
    }

    fn driver(
        &mut self,
        section: Section,
        table: &dyn TableLike,
        path: &str,
    ) -> Option<Substitute> {
        let fault = |key: &str, error: InputError| self.reading.add(offset_in(table, key), error);
        for (key, _) in table.iter().filter(|(key, _)| !["parameter", "times"].contains(key)) {
            fault(
                key,
                InputError::new(
                    format!("unknown key `{key}`"),
                    "beside `parameter`, use only `times`",
                ),
            );
        }
        let parameters = &self.declared.parameters;
        let Some(name) = table.get("parameter")?.as_str() else {
            fault(
                "parameter",
                InputError::new("`parameter` needs a name in quotes", list_parameters(parameters)),
            );
            return None;
        };
        let is_new = |_: &InputError| self.spoilt.iter().all(|own| own != name);
        let found = find_parameter(parameters, name)
            .map_err(|error| Some(error).filter(is_new).map(|own| fault("parameter", own)));
        let (default, mut driver) = (parameters[found.ok()?].1, Driver::new(path, name));
        if let Some(item) = table.get("times") {
            let Some(times) = factor(item) else {
                let cure = format!("{AMOUNTS}, or as a range with its `min` and `max`");
                fault(
                    "times",
                    InputError::new("`times` needs a number, a vector, a colour or a range", cure),
                );
                return None;
            };
            driver.times = times;
        }
        let driven = driver.driven(default);
        let kind = if driver.is_range() { "a range" } else { driven.ends[0].kind() };
        let substitute = Substitute {
            item: range_text(driven, driver.is_range()).parse().ok()?,
            rounded: match driven.constant() {
                Some(Amount::Number(number)) => toml_edit::value(number.round()),
                _ => Item::None,
            },
            gives: format!("the parameter \"{name}\" gives {kind} here"),
            cure: format!(
                "{}; `times` can make a vector or a colour of a number",
                list_parameters(parameters)
            ),
        };
        self.declared.drivers.push((section, driver));
        Some(substitute)
    }
}

fn factor(item: &Item) -> Option<Varied<Amount>> {
    let amount = |item: &Item| item.as_value().and_then(Amount::from_toml);
    let is_finite = |own: &Amount| own.channels().is_finite();
    let Some(range) = item.as_table_like() else {
        return amount(item).filter(is_finite).map(Varied::from);
    };
    let mut times = Varied::between(
        amount(range.get("min")?).filter(is_finite)?,
        amount(range.get("max")?).filter(is_finite)?,
    );
    for (key, item) in range.iter() {
        match key {
            "min" | "max" => {}
            "per" => {
                times.per = Per::CHOICES
                    .iter()
                    .find(|(name, _)| {
                        item.as_str().is_some_and(|own| own.eq_ignore_ascii_case(name))
                    })?
                    .1
            }
            "clamp" => times.clamp = item.as_bool()?,
            _ => return None,
        }
    }
    Some(times)
}

fn range_text(Driven { ends: [min, max], is_per_burst, clamp }: Driven, is_range: bool) -> String {
    let per = if is_per_burst { ", per = \"burst\"" } else { "" };
    let clamp = if clamp { ", clamp = true" } else { "" };
    let text = match is_range || is_per_burst || !clamp.is_empty() {
        true => format!("{{ min = {min}, max = {max}{per}{clamp} }}"),
        false => min.to_string(),
    };
    text.replace("NaN", "nan")
}

/// `text` has every driven key of `scene` as a plain value. This names the parameters in their place.
pub fn write_drivers(scene: &Scene, text: String) -> String {
    if scene.parameters.is_empty() {
        return text;
    }
    let mut document: DocumentMut = text.parse().expect("the writer's own text is TOML");
    let item = |text: String| text.parse::<Item>().expect("a value is written as TOML");
    let defaults = scene.parameters.iter().map(|(name, value)| (name, item(value.to_string())));
    document.insert("parameters", Item::Table(defaults.collect()));
    for (Section(heading, index), driver) in scene.all_drivers() {
        let mut place =
            index.into_iter().fold(document.as_item_mut(), |root, index| &mut root[heading][index]);
        for key in driver.path() {
            place = match key.parse::<usize>() {
                Ok(index) => &mut place[index],
                // A range whose ends are equal is written as one value.
                Err(_) if !place.is_table_like() && !place.is_none() => {
                    let value = place.to_string();
                    *place = item(format!("{{ min = {value}, max = {value} }}"));
                    &mut place[key]
                }
                Err(_) => &mut place[key],
            };
        }
        let Varied { min, max, per, clamp } = driver.times;
        let times = range_text(
            Driven { ends: [min, max], is_per_burst: per == Per::Burst, clamp },
            driver.is_range(),
        );
        let times = if times == "1" { String::new() } else { format!(", times = {times}") };
        *place = item(format!("{{ parameter = {}{times} }}", Toml::from(&driver.parameter)));
    }
    document.to_string()
}
