//! Gathers the rules that a scene breaks, each at the key that breaks it.

use std::fmt::Debug;

use glam::{Vec3, Vec4};

use crate::error::{Faults, InputError};
use crate::scene::format::{self, Bounds, Entry, Kind};
use crate::scene::{Key, Per, Varied};

/// A table of the scene file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Root,
    Camera,
    World,
    Hdr,
    Emitter(usize),
    Field(usize),
    Collider(usize),
}

impl Section {
    pub fn kind(self) -> Kind {
        match self {
            Self::Root => Kind::Table(format::ROOT),
            Self::Camera => Kind::Table(format::CAMERA),
            Self::World => Kind::Table(format::WORLD),
            Self::Hdr => Kind::Table(format::HDR),
            Self::Emitter(_) => Kind::Table(format::EMITTER),
            Self::Field(_) => Kind::Tagged(&format::FIELD),
            Self::Collider(_) => Kind::Tagged(&format::COLLIDER),
        }
    }
}

pub struct Fault {
    pub section: Section,
    /// With dots, if it lies deeper: `trail.length`.
    pub key: &'static str,
    pub error: InputError,
}

pub struct Rules {
    /// The section that the next rules are about.
    pub section: Section,
    pub faults: Vec<Fault>,
    /// Keys whose values mean nothing, so that a rule about them would only repeat their fault.
    spoilt: Vec<(Section, &'static str)>,
}

impl Rules {
    pub fn new(spoilt: Vec<(Section, &'static str)>) -> Self {
        Self { section: Section::Root, faults: Vec::new(), spoilt }
    }

    pub fn is_clean(&self) -> bool {
        self.spoilt.is_empty()
    }

    pub fn is_spoilt(&self, section: Section, key: &str) -> bool {
        let holds = |outer: &str| {
            key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.spoilt.iter().any(|&(place, outer)| place == section && holds(outer))
    }

    /// Reports `error` at the first of `keys`, which are all that the rule looks at.
    fn add(&mut self, keys: &[&'static str], error: InputError) {
        let section = self.section;
        let has_room = self.faults.len() < Faults::GATHERED;
        if has_room && !keys.iter().any(|key| self.is_spoilt(section, key)) {
            self.spoilt.push((section, keys[0]));
            self.faults.push(Fault { section, key: keys[0], error });
        }
    }

    pub fn require(&mut self, holds: bool, keys: &[&'static str], problem: &str, cure: &str) {
        if !holds {
            self.add(keys, InputError::new(problem, cure));
        }
    }

    pub fn entry(&self, key: &str) -> &'static Entry {
        let mut names = key.split('.');
        let first = names.next().and_then(|name| self.section.kind().entry(name));
        let entry = names.fold(first, |entry, name| entry?.kind.entry(name));
        entry.expect("validation names only keys of the format")
    }

    /// Holds `value` to the bounds that the format gives `key`.
    pub fn value(&mut self, key: &'static str, value: impl Numbers) {
        self.within(key, value, self.entry(key).bounds);
    }

    pub fn within(&mut self, key: &'static str, value: impl Numbers, bounds: Bounds) {
        if let Err(error) = value.numbers().try_for_each(|number| bounds.check(key, number)) {
            self.add(&[key], error);
        }
    }

    pub fn direction(&mut self, key: &'static str, direction: Vec3) {
        self.value(key, direction);
        let problem = format!("`{key}` is a direction, and cannot be zero");
        self.require(
            direction.try_normalize().is_some(),
            &[key],
            &problem,
            "use one such as [0, 1, 0]",
        );
    }

    pub fn varied<T: Numbers>(&mut self, key: &'static str, value: Varied<T>) {
        let entry = self.entry(key);
        let (per_burst, clamp) = match entry.kind {
            Kind::Either(&kind, _) | Kind::Keys { of: &kind, .. } | kind => match kind {
                Kind::Varied { per_burst, clamp, .. } => (per_burst, clamp),
                _ => (false, false),
            },
        };
        if value.clamp && !clamp {
            let cure = "remove it; it is for `life`, `size_over_life` and `color_over_life`";
            self.require(false, &[key], &format!("`{key}` takes no `clamp`"), cure);
        }
        for end in [value.min, value.max] {
            self.within(key, end, if value.clamp { Bounds::ANY } else { entry.bounds });
        }
        if value.min.numbers().zip(value.max.numbers()).any(|(min, max)| min.into() > max.into()) {
            self.require(
                false,
                &[key],
                &format!("`{key}` has a `min` above its `max`"),
                "swap them",
            );
        }
        if value.per == Per::Burst && !per_burst {
            self.require(
                false,
                &[key],
                &format!("`{key}` is drawn for each particle"),
                "remove `per`",
            );
        }
    }

    /// Checks the times of a curve, and gives its values.
    pub fn keys<'a, T: Copy>(
        &mut self,
        key: &'static str,
        keys: &'a [Key<T>],
    ) -> impl Iterator<Item = T> + use<'a, T> {
        if let Kind::Either(_, &Kind::Keys { times, most, .. }) | Kind::Keys { times, most, .. } =
            self.entry(key).kind
        {
            if keys.len() > most {
                let cure = format!("use at most {most}; `ease` bends the curve between two");
                self.require(false, &[key], &format!("`{key}` has {} keys", keys.len()), &cure);
            }
            keys.iter().for_each(|point| self.within(key, point.time, times));
        }
        if !keys.is_sorted_by(|earlier, later| earlier.time < later.time) {
            let cure = "put the keys in order, each at its own time";
            self.require(false, &[key], &format!("the times of `{key}` do not rise"), cure);
        }
        keys.iter().map(|point| point.value)
    }

    pub fn curve<T: Numbers>(&mut self, key: &'static str, keys: &[Key<T>]) {
        self.keys(key, keys).for_each(|value| self.value(key, value));
    }

    pub fn varied_curve<T: Numbers>(&mut self, key: &'static str, keys: &[Key<Varied<T>>]) {
        self.keys(key, keys).for_each(|value| self.varied(key, value));
    }

    /// The faults of a scene that has no file to point into.
    pub fn finish(self) -> Result<(), InputError> {
        let mut faults = Faults::default();
        for Fault { section, error, .. } in self.faults {
            let place = match section {
                Section::Emitter(index) => format!("emitter {index}: "),
                Section::Field(index) => format!("field {index}: "),
                Section::Collider(index) => format!("collider {index}: "),
                _ => String::new(),
            };
            faults.add(InputError::new(place + error.problem(), error.cure()));
        }
        faults.finish()
    }
}

/// A value whose numbers have bounds.
pub trait Numbers: Copy {
    type Number: Into<f64> + Copy + Debug;

    fn numbers(self) -> impl Iterator<Item = Self::Number>;
}

macro_rules! numbers {
    ($($type:ty => $number:ty, $list:expr;)+) => {$(
        impl Numbers for $type {
            type Number = $number;

            fn numbers(self) -> impl Iterator<Item = $number> {
                $list(self).into_iter()
            }
        }
    )+};
}

numbers! {
    f32 => f32, Some;
    f64 => f64, Some;
    u32 => u32, Some;
    Vec3 => f32, <[f32; 3]>::from;
    Vec4 => f32, <[f32; 4]>::from;
}

impl<T: Numbers> Numbers for Option<T> {
    type Number = T::Number;

    fn numbers(self) -> impl Iterator<Item = T::Number> {
        self.into_iter().flat_map(T::numbers)
    }
}
