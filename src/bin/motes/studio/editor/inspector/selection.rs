//! The part of the scene that the inspector shows.

use motes::scene::format::{self, Kind};
use serde_json::{Map, Value as Json, json};

use crate::studio::editor::document::Culprit;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum List {
    Emitter,
    Field,
    Collider,
    Light,
    Prop,
}

impl List {
    pub const ALL: [Self; 5] =
        [Self::Emitter, Self::Field, Self::Collider, Self::Light, Self::Prop];

    pub fn key(self) -> &'static str {
        match self {
            Self::Emitter => "emitter",
            Self::Field => "field",
            Self::Collider => "collider",
            Self::Light => "light",
            Self::Prop => "prop",
        }
    }

    pub fn name(self, index: usize, part: &Map<String, Json>) -> String {
        let text = |key: &str| part.get(key).and_then(Json::as_str).filter(|text| !text.is_empty());
        text("name")
            .or(text("kind"))
            .map_or_else(|| format!("{} {index}", self.key()), str::to_owned)
    }

    pub fn of(self, root: &Map<String, Json>) -> &[Json] {
        root.get(self.key()).and_then(Json::as_array).map_or(&[], Vec::as_slice)
    }

    /// A lone table under its key, as `[emitter]` makes, becomes the list's first.
    pub fn of_mut(self, root: &mut Map<String, Json>) -> &mut Vec<Json> {
        let parts = root.entry(self.key()).or_insert(json!([]));
        if !parts.is_array() {
            *parts = json!([parts.take()]);
        }
        parts.as_array_mut().expect("it has been made a list")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Selection {
    Scene,
    Camera,
    Domain,
    Part(List, usize),
}

/// What a gizmo holds of the selection.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Grip {
    Whole,
    /// Of its path or its centre.
    Key(usize),
    Target,
    Wrap,
}

impl Selection {
    /// Where its table is among the scene's values.
    pub fn pointer(self) -> String {
        match self {
            Self::Scene => String::new(),
            Self::Camera => "/camera".into(),
            Self::Domain => "/domain".into(),
            Self::Part(list, index) => format!("/{}/{index}", list.key()),
        }
    }

    /// How that table is written.
    pub fn kind(self) -> Kind {
        match self {
            Self::Scene => Kind::Table(format::ROOT),
            Self::Camera => Kind::Table(format::CAMERA),
            Self::Domain => Kind::Table(format::DOMAIN),
            Self::Part(List::Emitter, _) => Kind::Table(format::EMITTER),
            Self::Part(List::Field, _) => Kind::Tagged(&format::FIELD),
            Self::Part(List::Collider, _) => Kind::Tagged(&format::COLLIDER),
            Self::Part(List::Light, _) => Kind::Tagged(&format::LIGHT),
            Self::Part(List::Prop, _) => Kind::Table(format::PROP),
        }
    }

    /// What the lists call it, by the scene's `values`.
    pub fn name(self, values: &Json) -> String {
        let Self::Part(list, index) = self else { return format!("{self:?}") };
        list.name(index, values[list.key()][index].as_object().unwrap_or(&Map::new()))
    }

    /// The selection that shows a fault, and its row there.
    pub fn showing(culprit: &Culprit) -> (Self, Option<&str>) {
        let list = List::ALL.into_iter().find(|list| list.key() == culprit.table);
        match (list, culprit.table.as_str()) {
            (Some(list), _) => (Self::Part(list, culprit.index), culprit.key.as_deref()),
            (_, "camera") => (Self::Camera, culprit.key.as_deref()),
            (_, "domain") => (Self::Domain, culprit.key.as_deref()),
            (_, "world") => (Self::Scene, culprit.key.as_deref()),
            (_, table) => (Self::Scene, Some(table)),
        }
    }
}
