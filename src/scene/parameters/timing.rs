//! When a change of a parameter takes effect on a key that it drives.

use crate::scene::keys::Section;
use crate::scene::{Births, Driver, Scene};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Timing {
    /// An instance has its own value of it, for its births from then on or for the living.
    Running,
    /// The same, for when its births come and how long they live.
    Schedule,
    /// All instances share it, as they do lights and the camera.
    Shared,
    /// It sizes or fills something once, for this reason.
    Fixed(&'static str),
}

impl Timing {
    pub fn is_per_instance(self) -> bool {
        matches!(self, Self::Running | Self::Schedule)
    }
}

impl Scene {
    pub(crate) fn timing(&self, Section(heading, index): Section, driver: &Driver) -> Timing {
        let path = driver.path();
        let emitter = match (heading, index) {
            ("emitter", Some(index)) => &self.emitters[index],
            ("field" | "collider", _) => return Timing::Running,
            _ if path == ["world", "gravity"] => return Timing::Running,
            _ if path[0] == "domain" => return Timing::Fixed("sizes the grid for good"),
            _ => return Timing::Shared,
        };
        let is_parent = || {
            self.emitters
                .iter()
                .any(|own| own.parent.as_ref().is_some_and(|parent| parent.name == emitter.name))
        };
        let sizes = Timing::Fixed("sizes a pool for good");
        match path[..] {
            ["path", ..]
            | ["color", "gradient", ..]
            | ["rate" | "color" | "size" | "speed", _, "value", ..] => {
                Timing::Fixed("is a curve that the living were born of")
            }
            ["trail", "length"] => sizes,
            ["roundness" | "translucency"] => Timing::Fixed("all instances are drawn with"),
            ["life", ..] if is_parent() => sizes,
            ["rate" | "count" | "every" | "start" | "stop" | "life", ..] => match emitter.births {
                _ if emitter.parent.is_some() => sizes,
                Births::Points(_) => sizes,
                _ => Timing::Schedule,
            },
            _ => Timing::Running,
        }
    }

    /// The first key that the parameter `name` drives and that no instance can change, with its table and the reason.
    pub(crate) fn fixed_key(&self, name: &str) -> Option<(Section, &str, &'static str)> {
        let live =
            self.all_drivers().filter_map(|(section, own)| match self.timing(section, own) {
                Timing::Fixed(reason) => Some((section, own, reason)),
                _ => None,
            });
        let spent = self.emitters.iter().enumerate().flat_map(|(index, emitter)| {
            let section = Section("emitter", Some(index));
            emitter.spent_drivers.iter().map(move |own| (section, own, "is filled once"))
        });
        let (section, driver, reason) =
            live.chain(spent).find(|(_, own, _)| own.parameter == name)?;
        Some((section, &driver.key, reason))
    }

    /// Whether some of the `drivers` of a part differ between instances.
    pub(crate) fn is_steerable(&self, section: Section, drivers: &[Driver]) -> bool {
        drivers.iter().any(|own| self.timing(section, own).is_per_instance())
    }

    /// The keys of the emitter at `index` that parameters drive its schedule by.
    pub(crate) fn driven_schedule(&self, index: usize) -> impl Iterator<Item = &str> {
        let is_timed = move |own: &&Driver| {
            self.timing(Section("emitter", Some(index)), own) == Timing::Schedule
        };
        self.emitters[index].drivers.iter().filter(is_timed).map(|own| own.key.as_str())
    }
}
