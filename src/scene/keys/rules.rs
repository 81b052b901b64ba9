//! Gathers the rules that a scene breaks, each at the key that breaks it.

use std::fmt::{self, Debug};

use super::entry::{Entry, Known, Section};
use crate::bounds::Bounds;
use crate::error::{Faults, InputError};

pub struct Fault {
    pub section: Section,
    /// With a dot, if it lies deeper: `trail.length`.
    pub key: String,
    pub error: InputError,
}

pub struct Rules {
    /// The table that the next rules are about, and the key of the section that it lies in.
    section: Section,
    known: Known,
    outer: Option<&'static str>,
    /// Whether a value may be drawn once a burst.
    pub has_bursts: bool,
    pub faults: Vec<Fault>,
    /// Keys whose values mean nothing, so that a rule about them would only repeat their fault.
    spoilt: Vec<(Section, String)>,
}

impl Rules {
    pub fn new(spoilt: Vec<(Section, String)>) -> Self {
        let (section, known) = (Section::ROOT, Known::from(&[][..]));
        Self { section, known, outer: None, has_bursts: true, faults: Vec::new(), spoilt }
    }

    /// Makes the next rules about `section`, which takes the `known` keys.
    pub fn enter(&mut self, section: Section, known: impl Into<Known>) {
        (self.section, self.known) = (section, known.into());
    }

    /// Makes the rules of `check` about the table that is the value of `key`.
    pub fn inside(
        &mut self,
        key: &'static str,
        known: impl Into<Known>,
        check: impl FnOnce(&mut Self),
    ) {
        let around = std::mem::replace(&mut self.known, known.into());
        self.outer = Some(key);
        check(self);
        (self.known, self.outer) = (around, None);
    }

    pub fn entry(&self, key: &str) -> Option<&'static Entry> {
        self.known.entry(key)
    }

    /// `key` as a message names it.
    pub fn path<'a>(&self, key: &'a str) -> impl fmt::Display + use<'a> {
        let outer = self.outer;
        fmt::from_fn(move |f| match outer {
            Some(outer) => write!(f, "{outer}.{key}"),
            None => f.write_str(key),
        })
    }

    pub fn is_clean(&self) -> bool {
        self.spoilt.is_empty()
    }

    pub fn is_spoilt(&self, key: &str) -> bool {
        self.is_spoilt_in(self.section, &self.path(key).to_string())
    }

    pub fn is_spoilt_in(&self, section: Section, path: &str) -> bool {
        let holds = |outer: &str| {
            path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.spoilt.iter().any(|(place, outer)| *place == section && holds(outer))
    }

    /// Reports `error` at the first of `keys`, which are all that the rule looks at.
    fn add(&mut self, keys: &[&str], error: InputError) {
        if self.faults.len() < Faults::GATHERED && !keys.iter().any(|key| self.is_spoilt(key)) {
            let (section, key) = (self.section, self.path(keys[0]).to_string());
            self.spoilt.push((section, key.clone()));
            self.faults.push(Fault { section, key, error });
        }
    }

    pub fn require(&mut self, holds: bool, keys: &[&str], problem: &str, cure: &str) {
        if !holds {
            self.add(keys, InputError::new(problem, cure));
        }
    }

    /// Reports a fault of `key` alone, whose `problem` follows its name.
    pub fn refuse(&mut self, key: &str, problem: &str, cure: &str) {
        self.require(false, &[key], &format!("`{}` {problem}", self.path(key)), cure);
    }

    pub fn within(&mut self, key: &str, number: impl Into<f64> + Copy + Debug, bounds: Bounds) {
        if let Err(error) = bounds.check(self.path(key), number) {
            self.add(&[key], error);
        }
    }

    /// The faults of a scene that has no file to point into.
    pub fn finish(self) -> Result<(), InputError> {
        let mut faults = Faults::default();
        for Fault { section: Section(heading, index), error, .. } in self.faults {
            let place = index.map_or_else(String::new, |index| format!("{heading} {index}: "));
            faults.add(InputError::new(place + error.problem(), error.cure()));
        }
        faults.finish()
    }
}
