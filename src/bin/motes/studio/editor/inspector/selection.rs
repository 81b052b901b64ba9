//! The part of the scene that the inspector shows.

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
    Part(List, usize),
}

impl Selection {
    /// The selection that shows a fault, and its row there.
    pub fn showing(culprit: &Culprit) -> (Self, Option<&str>) {
        let list = List::ALL.into_iter().find(|list| list.key() == culprit.table);
        match (list, culprit.table.as_str()) {
            (Some(list), _) => (Self::Part(list, culprit.index), culprit.key.as_deref()),
            (_, "camera") => (Self::Camera, culprit.key.as_deref()),
            (_, "world") => (Self::Scene, culprit.key.as_deref()),
            (_, table) => (Self::Scene, Some(table)),
        }
    }
}
