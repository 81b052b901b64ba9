//! How a step reaches each of its fields and colliders.
//!
//! A few are called one by one, with their numbers in registers. Hundreds of calls would take a driver
//! minutes to compile, so more are met in a loop for each sort, over a list of their numbers.

use std::ops::Range;

use crate::layout::{FEW_COLLIDERS, FEW_FIELDS};
use crate::scene::colliders::{Bend, Geometry};
use crate::scene::fields::Shader;
use crate::scene::{Collider, Field, Scene};

/// All that the code for a field depends on.
#[derive(Clone, PartialEq)]
pub struct FieldSort {
    /// The number of its shader or, for a user's, its own.
    pub shader: Result<u32, usize>,
    pub is_drag: bool,
    pub is_keyed: bool,
    pub varies: bool,
    /// Its place and its turn follow keys, and it is taken in axes of its own.
    pub moves: bool,
    pub turns: bool,
    pub is_turned: bool,
}

#[derive(Clone, PartialEq)]
pub enum ColliderSort {
    /// The number of its shader, and those of its surfaces with whether each is a round room.
    Solid(u32, Vec<(u32, bool)>),
    Mesh,
    Heightfield,
}

pub enum Whom {
    /// A place among the few.
    One(usize),
    /// Places in the roster.
    Many(Range<usize>),
}

#[derive(Default)]
pub struct Roster {
    /// The numbers of the fields and of the colliders that are kept in registers. Those that parameters
    /// drive, and colliders with keys, always are.
    pub few: [Vec<usize>; 2],
    pub numbers: Vec<u8>,
    pub fields: Vec<(FieldSort, Whom)>,
    pub colliders: Vec<(ColliderSort, Whom)>,
}

impl Roster {
    /// For the emitter at `index`.
    pub fn new(scene: &Scene, index: usize) -> Self {
        let few = |all: Vec<(usize, bool)>, most| {
            Vec::from_iter(
                all.iter()
                    .filter(|(_, changes)| *changes || all.len() <= most)
                    .map(|&(number, _)| number),
            )
        };
        let changes = |own: &Collider| own.is_keyed() || !own.drivers.is_empty();
        let fields = scene.fields_of(index).map(|(number, own)| (number, !own.drivers.is_empty()));
        let colliders = scene.colliders_of(index).map(|(number, own)| (number, changes(own)));
        let mut roster = Self {
            few: [few(fields.collect(), FEW_FIELDS), few(colliders.collect(), FEW_COLLIDERS)],
            ..Self::default()
        };
        let fields =
            scene.fields_of(index).map(|(number, field)| (number, field_sort(number, field)));
        roster.fields = roster.calls(0, fields.collect(), |_| false);
        let colliders: Vec<_> =
            scene.colliders_of(index).map(|(number, own)| (number, collider_sort(own))).collect();
        // A search among triangles is too much code to repeat.
        let is_repeated = |(number, sort): &(usize, ColliderSort)| {
            !matches!(sort, ColliderSort::Solid(..))
                && !changes(&scene.colliders[*number])
                && colliders.iter().filter(|(_, other)| other == sort).count() > 1
        };
        roster.colliders = roster.calls(1, colliders.clone(), is_repeated);
        roster
    }

    fn calls<T: Clone + PartialEq>(
        &mut self,
        list: usize,
        parts: Vec<(usize, T)>,
        is_repeated: impl Fn(&(usize, T)) -> bool,
    ) -> Vec<(T, Whom)> {
        let place = |part: &(usize, T)| {
            self.few[list].iter().position(|&own| own == part.0).filter(|_| !is_repeated(part))
        };
        let mut calls: Vec<(T, Whom)> = Vec::new();
        for part @ (_, sort) in &parts {
            if let Some(place) = place(part) {
                calls.push((sort.clone(), Whom::One(place)));
            } else if calls
                .iter()
                .all(|(known, whom)| known != sort || matches!(whom, Whom::One(_)))
            {
                let first = self.numbers.len();
                let alike = parts.iter().filter(|other| other.1 == *sort && place(other).is_none());
                self.numbers.extend(alike.map(|&(number, _)| number as u8));
                calls.push((sort.clone(), Whom::Many(first..self.numbers.len())));
            }
        }
        calls
    }

    /// Whether a tick may take thousands of turns of some loop.
    pub fn has_long_loops(&self) -> bool {
        !self.numbers.is_empty()
            || self.colliders.iter().any(|(sort, _)| !matches!(sort, ColliderSort::Solid(..)))
    }
}

fn field_sort(number: usize, field: &Field) -> FieldSort {
    let force = field.kind.behaviour();
    let shader = match force.shader() {
        Shader::Own(kind) => Ok(kind),
        Shader::Users(_) => Err(number),
    };
    FieldSort {
        shader,
        is_drag: force.is_drag(),
        is_keyed: field.strength.len() > 1,
        varies: field.variation != 0.0,
        moves: !field.center_keys.is_empty(),
        turns: !field.rotation_keys.is_empty(),
        is_turned: field.is_turned(),
    }
}

fn collider_sort(collider: &Collider) -> ColliderSort {
    match collider.geometry() {
        Some(Geometry::Mesh(_)) => ColliderSort::Mesh,
        Some(Geometry::Heights(_)) => ColliderSort::Heightfield,
        None => {
            let surfaces = collider
                .surfaces()
                .into_iter()
                .map(|own| (own.number, matches!(own.bend, Bend::Inward(_))));
            ColliderSort::Solid(
                collider.kind.behaviour().numbers(glam::Quat::IDENTITY).shader,
                surfaces.collect(),
            )
        }
    }
}
