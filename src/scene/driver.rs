//! A key whose value comes from a parameter.

use super::keys::{Amount, Driven, Entry, Kind, Presence};
use super::{Per, Varied};

/// The keys of a value that names a parameter. The kind of `times` is any parameter's, or a range of it.
pub const DRIVER: &[Entry] = &[
    Entry::new("parameter", Kind::Text, "\"power\"").required().tip("The name of one of `[parameters]`."),
    Entry::new("times", Kind::Number, "1").presence(Presence::Default).tip(
        "Multiplies it: a number, a vector, a colour, or a range of one. A number or a vector leaves a colour's alpha as it is.",
    ),
];

/// Gives a key the value of a parameter, as `size = { parameter = "power", times = 2 }` does in a
/// file. Whatever the key's own field holds gives way to it.
///
/// ```
/// use motes::scene::{Driver, Emitter, Scene};
///
/// let sparks = Emitter::stream("sparks", 0.0).drivers([Driver::new("rate", "power").times(200)]);
/// let scene = Scene::new([sparks]).parameter("power", 1.5);
/// assert_eq!(scene.peak().alive, 300);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Driver {
    /// The key as a file has it, with dots if it lies deeper: `position.radius`, `size.max`, or
    /// `color_over_life.0.value`. Those of the scene start with `world`, `camera` or `hdr`.
    pub key: String,
    /// The parameter's name.
    pub parameter: String,
    /// What multiplies the parameter.
    pub times: Varied<Amount>,
}

impl Driver {
    /// Gives `key` the value of `parameter` as it is.
    pub fn new(key: impl Into<String>, parameter: impl Into<String>) -> Self {
        Self { key: key.into(), parameter: parameter.into(), times: Amount::Number(1.0).into() }
    }

    /// Multiplies the parameter by `factor`.
    #[must_use]
    pub fn times(self, factor: impl Into<Amount>) -> Self {
        Self { times: factor.into().into(), ..self }
    }

    pub(crate) fn path(&self) -> Vec<&str> {
        self.key.split('.').collect()
    }

    /// What it gives when its parameter has `value`. Below 0, that swaps the ends of a range.
    pub(super) fn driven(&self, value: Amount) -> Driven {
        let [one, other] = [self.times.min, self.times.max].map(|end| value.times(end));
        let ends = match one == other {
            true => [one; 2],
            false => [one.channels().min(other.channels()), one.channels().max(other.channels())]
                .map(|end| one.like(other, end)),
        };
        Driven { ends, is_per_burst: self.times.per == Per::Burst, clamp: self.times.clamp }
    }

    /// Whether its value is a range, whatever its parameter's is.
    pub(super) fn is_range(&self) -> bool {
        self.times.min != self.times.max
    }
}
