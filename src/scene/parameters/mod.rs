//! Named values that drive a scene's keys.

mod file;
mod timing;

use std::borrow::Cow;

pub(super) use self::file::{read, write_drivers};
pub(crate) use self::timing::Timing;
use super::keys::{Amount, Driven, Keys, Rules, Section, find_parameter, list_parameters};
use super::{Driver, Scene, validate};
use crate::bounds::Bounds;
use crate::error::{InputError, Result};

const MOST_PARAMETERS: usize = 256;

impl Scene {
    /// Declares a parameter with its default, in place of any that has its name.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<String>, default: impl Into<Amount>) -> Self {
        let name = name.into();
        self.parameters.retain(|(own, _)| *own != name);
        self.parameters.push((name, default.into()));
        self
    }

    /// Changes a parameter's default, and with it every key that it drives. A scene that this would
    /// make invalid stays as it is.
    pub fn set_parameter(&mut self, name: &str, value: impl Into<Amount>) -> Result<()> {
        self.set_parameters([(name, value.into())])
    }

    /// Changes several at once, which need to be valid only together, as the ends of a range do.
    pub fn set_parameters<'a>(
        &mut self,
        values: impl IntoIterator<Item = (&'a str, Amount)>,
    ) -> Result<()> {
        let values = Vec::from_iter(values);
        if !values.is_empty() {
            *self = self.with_values(&values)?;
        }
        Ok(())
    }

    pub(crate) fn value_of(&self, name: &str) -> Result<Amount, InputError> {
        Ok(self.parameters[find_parameter(&self.parameters, name)?].1)
    }

    pub(crate) fn with_values(&self, values: &[(&str, Amount)]) -> Result<Self, InputError> {
        let mut scene = self.clone();
        for &(name, value) in values {
            let own = &mut scene.parameters[find_parameter(&self.parameters, name)?].1;
            *own = match (*own, value) {
                (Amount::Color(_), Amount::Vector(rgb)) => rgb.extend(1.0).into(),
                (old, new) if old.kind() == new.kind() => new,
                (old, new) => {
                    let problem = format!(
                        "the parameter \"{name}\" is {}, and {new} is {}",
                        old.kind(),
                        new.kind()
                    );
                    return Err(InputError::new(problem, list_parameters(&self.parameters)));
                }
            };
        }
        let mut rules = Rules::new(Vec::new());
        scene.drive_all(&mut rules);
        validate::values(&scene, &mut rules);
        rules.finish().map_err(|error| {
            let all =
                Vec::from_iter(values.iter().map(|(name, value)| format!("`{name}` at {value}")));
            InputError::new(
                format!("with {}, {}", all.join(" and "), error.problem()),
                error.cure(),
            )
        })?;
        Ok(scene)
    }

    /// Each with the table that its key lies in.
    pub(crate) fn all_drivers(&self) -> impl Iterator<Item = (Section, &Driver)> {
        fn of<'a>(
            heading: &'static str,
            parts: impl Iterator<Item = &'a Vec<Driver>>,
        ) -> impl Iterator<Item = (Section, &'a Driver)> {
            parts.enumerate().flat_map(move |(index, all)| {
                all.iter().map(move |own| (Section(heading, Some(index)), own))
            })
        }
        (self.drivers.iter().map(|own| (Section::ROOT, own)))
            .chain(of("emitter", self.emitters.iter().map(|own| &own.drivers)))
            .chain(of("field", self.fields.iter().map(|own| &own.drivers)))
            .chain(of("collider", self.colliders.iter().map(|own| &own.drivers)))
            .chain(of("light", self.lights.iter().map(|own| &own.drivers)))
            .chain(of("prop", self.props.iter().map(|own| &own.drivers)))
    }

    fn drivers_mut(&mut self, Section(heading, index): Section) -> Option<&mut Vec<Driver>> {
        Some(match (heading, index) {
            ("emitter", Some(index)) => &mut self.emitters.get_mut(index)?.drivers,
            ("field", Some(index)) => &mut self.fields.get_mut(index)?.drivers,
            ("collider", Some(index)) => &mut self.colliders.get_mut(index)?.drivers,
            ("light", Some(index)) => &mut self.lights.get_mut(index)?.drivers,
            ("prop", Some(index)) => &mut self.props.get_mut(index)?.drivers,
            _ => &mut self.drivers,
        })
    }

    fn drive(
        &mut self,
        Section(heading, index): Section,
        path: &[&str],
        value: Driven,
    ) -> Option<()> {
        match (heading, index, path) {
            ("emitter", Some(index), _) => self.emitters[index].drive(path, value),
            ("field", Some(index), _) => self.fields[index].drive(path, value),
            ("collider", Some(index), _) => self.colliders[index].drive(path, value),
            ("light", Some(index), _) => {
                let light = &mut self.lights[index];
                light.drive_key(path, value).or_else(|| light.kind.drive_key(path, value))
            }
            ("prop", Some(index), _) => self.props[index].drive_key(path, value),
            (.., ["world", key @ ..]) if key != ["loop"] => self.drive_key(key, value),
            (.., ["camera", key @ ..]) => self.camera_keys.drive(&mut self.camera, key, value),
            (.., ["bounds" | "domain", ..]) => self.drive_key(path, value),
            (.., ["hdr", key @ ..]) => self.hdr.as_mut()?.drive_key(key, value),
            _ => None,
        }
    }

    /// Gives every driven key its value.
    pub(super) fn drive_all(&mut self, rules: &mut Rules) {
        rules.enter(Section::ROOT, Self::ROOT);
        let cure = format!("keep to {MOST_PARAMETERS}");
        rules.require(
            self.parameters.len() <= MOST_PARAMETERS,
            &["parameters"],
            "there are too many parameters",
            &cure,
        );
        for (name, value) in &self.parameters {
            let key = format!("parameters.{name}");
            value
                .channels()
                .to_array()
                .into_iter()
                .for_each(|own| rules.within(&key, own, Bounds::ANY));
        }
        let drivers: Vec<_> =
            self.all_drivers().map(|(section, own)| (section, own.clone())).collect();
        for (section, driver) in drivers {
            rules.enter(section, &[][..]);
            let driven = match self.value_of(&driver.parameter) {
                Ok(value) => driver.driven(value),
                Err(error) => {
                    rules.require(false, &[&driver.key], error.problem(), error.cure());
                    continue;
                }
            };
            // A parameter of 0 must not hide a range from a key that takes none.
            let wide = driver
                .is_range()
                .then(|| driver.driven(driven.ends[0].like(driven.ends[0], glam::DVec4::ONE)));
            if wide
                .into_iter()
                .chain([driven])
                .any(|own| self.drive(section, &driver.path(), own).is_none())
            {
                let problem =
                    format!("cannot take its value from the parameter \"{}\"", driver.parameter);
                let cure = "a parameter drives numbers, vectors and colours of its own kind, and no time of a key \
                            nor any whole number but `count`; write the value itself";
                rules.refuse(&driver.key, &problem, cure);
            }
        }
    }

    /// With every driven key at its parameter's default, as a scene from a file is.
    pub(crate) fn driven(&self) -> Cow<'_, Self> {
        if self.all_drivers().next().is_none() {
            return Cow::Borrowed(self);
        }
        let mut scene = self.clone();
        scene.drive_all(&mut Rules::new(Vec::new()));
        Cow::Owned(scene)
    }

    /// The same as it is simulated, with its shapes filled.
    pub(crate) fn resolved(&self) -> Cow<'_, Self> {
        let mut scene = self.driven();
        if scene.emitters.iter().any(|own| own.matter.is_some()) {
            scene.to_mut().settle_matter();
        }
        scene
    }

    /// A scene that may be invalid, in which the parameters have values that no key takes for a
    /// default or for "off", and all differ. Each `variant` gives others. Only the drivers that
    /// `is_probed` are applied.
    pub(crate) fn probe(&self, variant: f64, is_probed: impl Fn(Timing) -> bool) -> Self {
        let mut scene = self.clone();
        for (index, (_, value)) in scene.parameters.iter_mut().enumerate() {
            let part = |channel: f64| {
                variant
                    * (1.137
                        + (0.618 * variant * (4.0 * index as f64 + channel + 1.0)).fract().abs())
            };
            *value = value.like(*value, [0.0, 1.0, 2.0, 3.0].map(part).into());
        }
        for (section, driver) in
            self.all_drivers().filter(|&(section, own)| is_probed(self.timing(section, own)))
        {
            if let Ok(value) = scene.value_of(&driver.parameter) {
                scene.drive(section, &driver.path(), driver.driven(value));
            }
        }
        scene
    }
}
