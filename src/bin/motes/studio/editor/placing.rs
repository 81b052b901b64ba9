//! Moving, turning and sizing a part, as changes of its values.
//!
//! It goes by the names of the keys, so a new kind with a `radius` or an `axis` needs no code here.

use motes::glam::{DMat3, DQuat, DVec3, EulerRot, Quat, Vec3};
use motes::scene::format::{Entry, Kind, Presence};
use motes::scene::outline::exact_turn;
use serde_json::{Map, Value as Json};

use super::inspector::{Grip, List, Selection};
use super::values::{self, rounded};
use crate::toml_json;

/// The keys that say which way a shape's own y lies.
const AXES: [&str; 2] = ["axis", "normal"];

#[derive(Clone, Copy, Debug)]
pub enum Placing {
    Move(DVec3),
    Turn(DQuat),
    /// Factors along the part's own axes.
    Size(DVec3),
}

/// A table's values, and the keys that it takes.
struct Table<'a> {
    values: &'a mut Map<String, Json>,
    entries: Vec<&'static Entry>,
}

/// Whether a table took a change, or else why it cannot.
type Taken = Result<bool, String>;

pub fn apply(
    scene: &mut Json,
    (selection, grip): (Selection, Grip),
    placing: Placing,
) -> Result<(), String> {
    let Some(mut part) =
        scene.pointer_mut(&selection.pointer()).and_then(|own| Table::new(own, selection.kind()))
    else {
        return Ok(());
    };
    let is_emitter = matches!(selection, Selection::Part(List::Emitter, _));
    let is_taken = match (grip, placing) {
        (Grip::Key(index), Placing::Move(way)) => {
            part.change(if is_emitter { "path" } else { "center" }, |keys| {
                keys.pointer_mut(&format!("/{index}/value"))
                    .into_iter()
                    .for_each(|own| shift(own, way))
            })
        }
        (Grip::Key(_), _) => Ok(false),
        (Grip::Whole, _) if is_emitter => part.place_emitter(placing),
        (Grip::Whole, _) => part.place(placing),
        (Grip::Target, _) => part.inner("target").map_or(Ok(false), |mut own| own.place(placing)),
        (Grip::Wrap, _) => part.inner("wrap").map_or(Ok(false), |mut own| own.place(placing)),
    };
    let is_whole_emitter = is_emitter && grip == Grip::Whole;
    let lack = match placing {
        _ if is_taken? => return Ok(()),
        Placing::Move(_) => "It has no place to move",
        _ if is_whole_emitter && part.values.contains_key("points") => {
            "Its points have places of their own: use their file as a \"points\" shape of its position"
        }
        Placing::Turn(_) if is_whole_emitter => {
            "It has no velocity to turn: give it one, or make its position a shape such as a box with ±"
        }
        Placing::Turn(_) => "It has no turn of its own",
        Placing::Size(_) if is_whole_emitter => {
            "A point has no size: make its position a shape with ±"
        }
        Placing::Size(_) => "It has no size, or one of 0: type one in the inspector first",
    };
    Err(lack.into())
}

/// Why no drag like `placing` can be done, if none can.
pub fn refusal(scene: &Json, held: (Selection, Grip), placing: Placing) -> Option<String> {
    apply(&mut scene.clone(), held, placing).err()
}

/// How the axes that [`Placing::Size`] goes along are turned within the part.
pub fn own_turn(scene: &Json, (selection, grip): (Selection, Grip)) -> Quat {
    let mut part = scene.pointer(&selection.pointer()).cloned().unwrap_or_default();
    let axis =
        Table::new(&mut part, selection.kind()).and_then(|mut part| match (selection, grip) {
            (_, Grip::Target) => part.inner("target")?.axis(),
            (Selection::Part(List::Emitter, _), Grip::Whole) => part.inner("position")?.axis(),
            (_, Grip::Whole) => part.axis(),
            _ => None,
        });
    Quat::from_rotation_arc(
        Vec3::Y,
        axis.map_or(Vec3::Y, |own| own.as_vec3().normalize_or(Vec3::Y)),
    )
}

impl<'a> Table<'a> {
    fn new(value: &'a mut Json, kind: Kind) -> Option<Self> {
        let entries = match kind {
            Kind::Table(entries) => entries.iter().collect(),
            Kind::Tagged(tagged) => {
                let tag = value[tagged.common[0].name].as_str()?;
                let variant =
                    tagged.variants.iter().find(|own| own.name.eq_ignore_ascii_case(tag))?;
                tagged.common.iter().chain(variant.own).collect()
            }
            Kind::Either(_, table) => return Self::new(value, *table),
            _ => return None,
        };
        Some(Self { values: value.as_object_mut()?, entries })
    }

    fn entry(&self, key: &str) -> Option<&'static Entry> {
        self.entries.iter().copied().find(|entry| entry.name == key)
    }

    fn inner(&mut self, key: &str) -> Option<Table<'_>> {
        let kind = self.entry(key)?.kind;
        Table::new(self.values.get_mut(key)?, kind)
    }

    /// As it is written, or else its default. An optional turn's is none.
    fn value(&self, key: &str) -> Option<Json> {
        let entry = self.entry(key)?;
        let default = || {
            if entry.presence == Presence::Optional { "[0, 0, 0]".into() } else { entry.value() }
        };
        Some(self.values.get(key).cloned().unwrap_or_else(|| toml_json::parse(&default())))
    }

    fn axis(&self) -> Option<DVec3> {
        AXES.into_iter().find_map(|key| vector(&self.value(key)?))
    }

    fn change(&mut self, key: &str, change: impl FnOnce(&mut Json)) -> Taken {
        let Some(before) = self.value(key) else { return Ok(false) };
        values::change(self.values, key, before, change).map(|()| true)
    }

    fn place(&mut self, placing: Placing) -> Taken {
        match placing {
            Placing::Move(way) => self.change("center", |center| shift(center, way)),
            Placing::Turn(turn) => self.turn(turn),
            Placing::Size(factors) => self.size(factors),
        }
    }

    fn place_emitter(&mut self, placing: Placing) -> Taken {
        let by_shape = self.inner("position").map(|mut shape| shape.place(placing)).transpose()?;
        let is_still = self.value("velocity").as_ref().and_then(vector) == Some(DVec3::ZERO);
        let is_range = self.values.get("position").is_some_and(Json::is_object);
        match (placing, by_shape) {
            (Placing::Turn(turn), _) if !is_still => {
                self.change("velocity", |own| turn_vectors(own, turn))
            }
            (_, Some(is_taken)) => Ok(is_taken),
            (Placing::Move(way), None) => {
                // A points file's own places stand in for the position.
                let key = if self.values.contains_key("points") { "offset" } else { "position" };
                self.change(key, |own| shift(own, way))
            }
            (Placing::Size(factors), None) if is_range => self.change("position", |range| {
                reshape(range, 6, |middle, half| (middle, half * factors))
            }),
            _ => Ok(false),
        }
    }

    /// By its direction if it has one and no `rotation`, which keeps the file as its author wrote it.
    fn turn(&mut self, turn: DQuat) -> Taken {
        let mut is_taken = false;
        if !self.values.contains_key("rotation") {
            for key in AXES.into_iter().chain(["direction", "velocity", "from", "to"]) {
                is_taken |= self.change(key, |own| turn_vectors(own, turn))?;
            }
        }
        Ok(is_taken
            || self
                .change("rotation", |own| each_vector(own, 2, &|degrees| turned(degrees, turn)))?)
    }

    fn size(&mut self, factors: DVec3) -> Taken {
        let pulled =
            |factors: &[f64]| factors.iter().copied().find(|&own| own != 1.0).unwrap_or(1.0);
        let (any, across) = (pulled(&factors.to_array()), pulled(&[factors.x, factors.z]));
        let is_long = self.entry("half_length").or(self.entry("height")).is_some();
        let mut is_taken = false;
        for entry in self.entries.clone() {
            let factors = match (entry.name, entry.kind) {
                ("half_size" | "from" | "to", _) | ("scale", Kind::Scale | Kind::Vector) => factors,
                ("radius", _) if is_long => DVec3::splat(across),
                ("half_length" | "height", _) => DVec3::splat(factors.y),
                ("radius" | "scale" | "width" | "size" | "softening", _) => DVec3::splat(any),
                _ => continue,
            };
            let is_nothing = self.value(entry.name).and_then(|own| own.as_f64()) == Some(0.0);
            is_taken |= !is_nothing && self.change(entry.name, |own| scale(own, factors))?;
        }
        Ok(is_taken)
    }
}

fn vector(value: &Json) -> Option<DVec3> {
    serde_json::from_value::<[f64; 3]>(value.clone()).ok().map(DVec3::from)
}

/// Changes a vector, both ends of a range, or every key's value.
fn each_vector(value: &mut Json, decimals: i32, change: &impl Fn(DVec3) -> DVec3) {
    match (vector(value), value) {
        (Some(old), value) => {
            let new = change(old);
            for axis in (0..3).filter(|&axis| new[axis] != old[axis]) {
                value[axis] = rounded(new[axis], decimals);
            }
        }
        (None, Json::Array(keys)) => {
            keys.iter_mut().for_each(|key| each_vector(key, decimals, change))
        }
        (None, Json::Object(table)) => {
            table.values_mut().for_each(|own| each_vector(own, decimals, change))
        }
        _ => {}
    }
}

fn shift(value: &mut Json, way: DVec3) {
    each_vector(value, 6, &|place| place + way);
}

/// Changes the middle and the half sides of a range.
fn reshape(range: &mut Json, decimals: i32, change: impl FnOnce(DVec3, DVec3) -> (DVec3, DVec3)) {
    let Some((min, max)) = vector(&range["min"]).zip(vector(&range["max"])) else { return };
    let (middle, half) = change(min.midpoint(max), (max - min) / 2.0);
    each_vector(&mut range["min"], decimals, &|_| middle - half);
    each_vector(&mut range["max"], decimals, &|_| middle + half);
}

/// A range stays along the axes. Its sides change places at about a quarter turn, so that turning back restores them.
fn turn_vectors(value: &mut Json, turn: DQuat) {
    if !value.is_object() {
        return each_vector(value, 4, &|own| turn * own);
    }
    let rows = DMat3::from_quat(turn).transpose();
    let source =
        |axis: usize| (0..3).find(|&from| rows.col(axis)[from].abs() > 0.75).unwrap_or(axis);
    reshape(value, 4, |middle, half| {
        (turn * middle, DVec3::from([0, 1, 2].map(|axis| half[source(axis)])))
    });
}

/// Of all the angles that say so, those nearest to `degrees`, so that keys keep their whole turns.
fn turned(degrees: DVec3, turn: DQuat) -> DVec3 {
    let (z, y, x) = (turn * exact_turn(degrees.as_vec3())).to_euler(EulerRot::ZYX);
    let first = DVec3::new(x, y, z).map(f64::to_degrees);
    let both = [first, first * DVec3::new(1.0, -1.0, 1.0) + 180.0];
    let [first, second] = both.map(|own| own + 360.0 * ((degrees - own) / 360.0).round());
    if first.distance(degrees) <= second.distance(degrees) { first } else { second }
}

fn scale(value: &mut Json, factors: DVec3) {
    let is_even = factors == DVec3::splat(factors.x);
    match value.as_f64() {
        Some(_) if factors == DVec3::ONE => {}
        Some(length) if is_even => *value = rounded(length * factors.x, 6),
        length => {
            if length.is_some() {
                *value = Json::Array(vec![value.clone(); 3]);
            }
            each_vector(value, 6, &|own| own * factors);
        }
    }
}
