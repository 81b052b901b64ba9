//! The keys of an emitter that fill other fields than their own, and the rules between its keys.

use glam::DVec3;

use super::Space;
use super::declaration::{Emitter, Gradient, SHAPE, ShapePlace};
use crate::assets::Column;
use crate::scene::keys::{Driven, Keys, Kind, Pairs, Rules, Table, Value, Written};
use crate::scene::{Births, Parent, Per, Shape, Varied};

impl Emitter {
    pub(in crate::scene) fn read(table: &Table<'_>) -> Self {
        let mut emitter = Self::from_keys(table);
        if let Some(own) = table.written("position").and_then(Written::second_table) {
            (emitter.position, emitter.shape) =
                (ShapePlace::from_keys(&own).center, Shape::read(&own));
        }
        if let Some(own) = table.written("color").and_then(Written::second_table) {
            let Gradient { gradient, per, tint } = Gradient::from_keys(&own);
            let per = if own.has("per") { per } else { tint.per };
            (emitter.gradient, emitter.color) = (gradient, Varied { per, ..tint });
        }
        (emitter.color_keys, emitter.size_keys, emitter.speed_keys) =
            (table.keys("color"), table.keys("size"), table.keys("speed"));
        let is_plain = table.written("offset").is_some_and(|own| own.length() == 3);
        if let Some(short) = emitter.far_offset().filter(|_| is_plain) {
            let exact = table.get::<[f64; 3]>("offset").map(DVec3::from);
            emitter.written_offset = exact.filter(|&exact| exact != short);
        }
        emitter.births = Births::read(table, emitter.shape.is_some(), emitter.pixels_in_turn())
            .unwrap_or(Births::Host);
        emitter.parent = Parent::read(table, &emitter.births);
        if matches!(&emitter.births, Births::Points(points) if !points.has(Column::Life)) {
            table.required("life");
        }
        emitter
    }

    pub(in crate::scene) fn write(&self, pairs: &mut Pairs<'_>) {
        self.write_keys(pairs);
        self.births.write(pairs, self.pixels_in_turn());
        pairs.set_keys("color", &self.color_keys);
        pairs.set_keys("size", &self.size_keys);
        pairs.set_keys("speed", &self.speed_keys);
        if let Some(Parent { name, on }) = &self.parent {
            pairs.set("parent", name).set("on", on);
        }
        if let Some(exact) = self.far_offset().filter(|_| self.offset == self.offset.min.into()) {
            pairs.set("offset", &exact.to_array());
        }
        if let Some(shape) = &self.shape {
            let mut own = Pairs::of_variant(&SHAPE, shape.variant(), pairs.files);
            ShapePlace { center: self.position }.write_keys(&mut own);
            shape.behaviour().write_keys(&mut own);
            pairs.set_text("position", own.inline());
        }
        if !self.gradient.is_empty() {
            let (gradient, per) = (self.gradient.clone(), self.color.per);
            let mut own = Pairs::new(Gradient::KEYS, pairs.files);
            Gradient { gradient, per, tint: Varied { per: Per::Particle, ..self.color } }
                .write_keys(&mut own);
            pairs.set_text("color", own.inline());
        }
    }

    pub(in crate::scene) fn drive(&mut self, path: &[&str], value: Driven) -> Option<()> {
        match path {
            ["rate" | "count" | "every", ..] => self.births.drive(path, value),
            ["color", key @ ..] if !self.color_keys.is_empty() => {
                self.color_keys.drive(key, value, Kind::Color)
            }
            ["size", key @ ..] if !self.size_keys.is_empty() => {
                self.size_keys.drive(key, value, Kind::Number)
            }
            ["speed", key @ ..] if !self.speed_keys.is_empty() => {
                self.speed_keys.drive(key, value, Kind::Number)
            }
            ["color", "gradient", key @ ..] => self.gradient.drive(key, value, Kind::Color),
            ["color", "tint", end @ ..] if !self.gradient.is_empty() => {
                let per = self.color.per;
                self.color.drive(end, value, Kind::Color).map(|()| self.color.per = per)
            }
            ["color", ..] if !self.gradient.is_empty() => None,
            ["position", key @ ..] if self.shape.is_some() => match key {
                ["center", end @ ..] => self.position.drive(end, value, Kind::Vector),
                _ => self.shape.as_mut()?.drive_key(key, value),
            },
            _ => self.drive_key(path, value),
        }
    }

    pub(in crate::scene) fn check(&self, rules: &mut Rules) {
        rules.has_bursts =
            matches!(self.births, Births::Bursts { .. } | Births::Host) || self.parent.is_some();
        self.check_keys(rules);
        self.check_look(rules);
        rules.check_field("color", &self.color_keys);
        rules.check_field("size", &self.size_keys);
        rules.check_field("speed", &self.speed_keys);
        let is_picked = !self.color_keys.is_empty() && !self.gradient.is_empty();
        rules.require(
            !is_picked,
            &["color"],
            "`color` cannot have both keys and a gradient",
            "remove one",
        );
        // With `clamp`, only the low end may overshoot.
        rules.check_field("life", &self.life.max);
        if let Some(shape) = &self.shape {
            let known = SHAPE.known(shape.variant());
            rules.inside("position", known, |rules| shape.check(rules));
        }
        rules
            .inside("color", Gradient::KEYS, |rules| rules.check_field("gradient", &self.gradient));
        rules.require(
            rules.has_bursts || !self.replay,
            &["replay", "count", "parent"],
            "`replay` needs bursts",
            "use `count` and `every`, or remove `replay`",
        );
        rules.require(
            self.inherit_velocity == 0.0 || self.space == Space::World || self.parent.is_some(),
            &["inherit_velocity", "parent"],
            "particles in local space move with their instance already",
            "remove `inherit_velocity`, or use `space = \"world\"`",
        );
        rules.require(
            self.shape.is_none() || !matches!(self.births, Births::Points(_)),
            &["position"],
            "`points` have their own places, and take no shape",
            "remove one",
        );
    }

    /// How many pixels or points its shape or else its target has, if births take them in turn. A fill has a count of its own.
    fn pixels_in_turn(&self) -> Option<u64> {
        let mut shapes = self.shape.iter().chain(self.target.as_ref().map(|own| &own.shape));
        let shape = shapes.find(|own| {
            matches!(own, Shape::Image { each: true, .. } | Shape::Points { each: true, .. })
        });
        shape.filter(|_| !self.fill).map(|own| own.behaviour().figure().count.into())
    }
}
