//! An effect of either format as a flat list of keys and values, and what is wrong with it.

use super::keys;
use crate::error::{Faults, InputError};

pub const LARGEST_FILE: u64 = 16 << 20;

/// Bounds on a file's structure. A real effect has about 50 values, and no nesting.
pub const MOST_VALUES: usize = 10_000;
pub const DEEPEST: usize = 16;

const LARGEST_NUMBER: f64 = 1e7;
const MOST_NAMED_KEYS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Plist,
    Pex,
}

#[derive(PartialEq)]
pub enum Value {
    Text(String),
    Bytes(Vec<u8>),
    Collection,
}

pub struct Entry {
    pub key: String,
    pub value: Value,
    /// Where the value is in the text, if the file is text.
    pub offset: Option<usize>,
}

pub struct Entries {
    pub format: Format,
    pub warnings: Vec<String>,
    text: String,
    list: Vec<Entry>,
    /// With their offsets, so that they can be told in the file's order.
    faults: Vec<(Option<usize>, InputError)>,
}

impl Entries {
    pub fn new(format: Format, text: String, list: Vec<Entry>) -> Self {
        Self { format, warnings: Vec::new(), text, list, faults: Vec::new() }
    }

    /// Refuses a file that is no effect, and warns of the keys that are passed over.
    pub fn check_keys(&mut self) -> Result<(), InputError> {
        let (known, unknown): (Vec<_>, Vec<_>) =
            self.list.iter().partition(|entry| keys::is_known(&entry.key));
        if known.is_empty() {
            return Err(not_an_effect("it has none of an effect's keys, such as `maxParticles`"));
        }
        let mut warnings = Vec::new();
        for Entry { key, .. } in unknown.iter().take(MOST_NAMED_KEYS) {
            let hint = keys::nearest(key).map(|near| format!("; did you mean `{near}`?"));
            let hint = hint.unwrap_or_default();
            warnings.push(format!("the key {} is unknown, and left out{hint}", quoted(key)));
        }
        if unknown.len() > MOST_NAMED_KEYS {
            let more = unknown.len() - MOST_NAMED_KEYS;
            warnings.push(format!("{more} more unknown keys are left out"));
        }
        let is_overruled = |entry: &&Entry| self.value(&entry.key) != Some(&entry.value);
        for Entry { key, .. } in known.into_iter().filter(is_overruled).take(MOST_NAMED_KEYS) {
            warnings.push(format!("{} has several values, and the last counts", quoted(key)));
        }
        self.warnings.extend(warnings);
        Ok(())
    }

    /// The faults of all values that have been asked for.
    pub fn check_values(&mut self) -> Result<(), InputError> {
        self.faults.sort_by_key(|&(offset, _)| offset);
        let mut faults = Faults::default();
        self.faults.drain(..).for_each(|(_, fault)| faults.add(fault));
        faults.finish()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.list.iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key))
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The number of `key`. It is 0 if the key is missing or empty, and after a fault.
    pub fn number(&mut self, key: &str) -> f64 {
        let number = match self.value(key) {
            None => return 0.0,
            Some(Value::Text(text)) => parse(text.trim()),
            Some(_) => Err(("is not a number".into(), "write one number, such as 1.5")),
        };
        number.unwrap_or_else(|(problem, cure)| {
            self.refuse(key, &problem, cure);
            0.0
        })
    }

    /// Notes a fault in the value of `key`.
    pub fn refuse(&mut self, key: &str, problem: &str, cure: &str) {
        let offset = self.entry(key).and_then(|entry| entry.offset);
        self.faults.push((offset, self.fault(key, problem, cure)));
    }

    /// An error at the value of `key`.
    pub fn fault(&self, key: &str, problem: &str, cure: &str) -> InputError {
        let fault = InputError::new(format!("`{key}` {problem}"), cure);
        match self.entry(key).and_then(|entry| entry.offset) {
            Some(offset) => fault.at(&self.text, offset),
            None => fault,
        }
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }
}

/// A number, or its problem and the cure.
fn parse(text: &str) -> Result<f64, (String, &'static str)> {
    let refuse = |problem, cure| Err((format!("is {}, which {problem}", quoted(text)), cure));
    if text.is_empty() || text.eq_ignore_ascii_case("false") {
        return Ok(0.0);
    }
    if text.eq_ignore_ascii_case("true") {
        return Ok(1.0);
    }
    // The players hold f32, and its shortest decimal is what the artist typed.
    let number: f64 = match text.replacen(',', ".", 1).parse::<f32>() {
        Ok(number) if !number.is_nan() => number.to_string().parse().unwrap_or(f64::INFINITY),
        _ => return refuse("is not a number", "write a plain number, such as 1.5"),
    };
    let may_be_thousands = text.split_once(',').is_some_and(|(_, rest)| rest.len() == 3)
        && (1.0..1e3).contains(&number.abs());
    if may_be_thousands {
        return refuse("may be thousands or decimals", "drop the comma, or make it a point");
    }
    if number.abs() > LARGEST_NUMBER {
        return refuse("is out of range", "use a number from -1e7 to 1e7");
    }
    Ok(number)
}

pub fn not_an_effect(reason: &str) -> InputError {
    InputError::new(
        format!("this is not a Particle Designer effect: {reason}"),
        "export the effect again, as a .plist or a .pex",
    )
}

/// A file's text as messages and comments show it: short, and on one line.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let shown = text[..text.floor_char_boundary(LONGEST)].replace(char::is_control, " ");
    format!("`{shown}{}`", if text.len() > LONGEST { "…" } else { "" })
}
