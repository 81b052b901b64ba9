//! A second shape, which particles fly to.

use glam::Vec3;

use super::keys::{
    Driven, Entry, Keys, Kind, Pairs, Rules, SavedFiles, Tagged, Value, Written, keys,
};
use super::varied::OWN_NUMBERS;
use super::{Ease, Shape, Varied};

const SHAPE: Entry = Entry::new("shape", Shape::CHOICE, "\"sphere\"")
    .required()
    .tip("Each particle has a point of its own in it. The shapes are those of `position`.");
const TARGET: Tagged = Tagged { common: Target::KEYS, variants: Shape::VARIANTS };

keys! {
    /// Where particles fly to. Each is drawn from the place where it would otherwise be to its point
    /// of the shape, arrives exactly, and stays. Forces, fields and colliders act on that other place.
    #[derive(Debug, Clone, PartialEq)]
    #[non_exhaustive]
    public struct Target in KEYS {
        + SHAPE
        /// Where the shape is in the instance, with which it moves.
        center: Vec3 = Vec3::ZERO;
        /// The age at which a particle sets out.
        depart: Varied<f32> = 0.0.into(), kind(OWN_NUMBERS), not_negative(5.0), unit("s");
        /// The age at which it is there. If `depart` is later, it jumps there at this age.
        @no_setter arrive: Varied<f32> = 1.0.into(), kind(OWN_NUMBERS), not_negative(5.0), unit("s");
        /// The share of the way over the time between, as on a curve.
        ease: Ease = Ease::InOut;
    } besides {
        /// Its shape. The colours of an image or of points take the place of the particles' own.
        @no_setter pub shape: Shape = Shape::sphere(1.0);
    }
}

impl Target {
    /// `shape` at the origin, which particles reach at the age `arrive`.
    pub fn new(shape: Shape, arrive: impl Into<Varied<f32>>) -> Self {
        Self { shape, arrive: arrive.into(), ..Self::defaults() }
    }
}

impl Value for Target {
    const KIND: Kind = Kind::Tagged(&TARGET);

    fn read(written: Written<'_>) -> Option<Self> {
        let table = written.tagged(&TARGET)?;
        let target = Self::from_keys(&table);
        Some(Self { shape: Shape::read(&table)?, ..target })
    }

    fn write(&self, files: &SavedFiles) -> String {
        let mut pairs = Pairs::of_variant(&TARGET, self.shape.variant(), files);
        self.write_keys(&mut pairs);
        self.shape.behaviour().write_keys(&mut pairs);
        pairs.inline()
    }

    fn check(&self, rules: &mut Rules, entry: &Entry) {
        rules.inside(entry.name, TARGET.known(self.shape.variant()), |rules| {
            self.check_keys(rules);
            self.shape.check(rules);
        });
    }

    fn drive(&mut self, path: &[&str], value: Driven, _: Kind) -> Option<()> {
        self.drive_key(path, value).or_else(|| self.shape.drive_key(path, value))
    }
}
