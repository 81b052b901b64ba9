//! How a step reaches each of its fields and colliders.
//!
//! A few are called one by one, with their numbers in registers. Hundreds of calls would take a driver
//! minutes to compile, so more are met in a loop for each sort, over a list of their numbers.

use std::collections::BTreeSet;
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

pub struct Level {
    pub fields: Vec<(FieldSort, Whom)>,
    pub colliders: Vec<(ColliderSort, Whom)>,
}

#[derive(Default)]
pub struct Roster {
    /// The numbers of the fields and of the colliders that are kept in registers.
    pub few: [Vec<usize>; 2],
    pub numbers: Vec<u8>,
    pub levels: Vec<Level>,
}

impl Roster {
    /// For the emitter at `index` and its ancestors.
    pub fn new(scene: &Scene, index: usize) -> Self {
        let lineage = scene.lineage(index);
        let few = |numbers: BTreeSet<usize>, most| {
            Vec::from_iter(numbers.iter().copied().filter(|_| numbers.len() <= most))
        };
        let fields = lineage.iter().flat_map(|&own| scene.fields_of(own)).map(|(number, _)| number);
        let colliders =
            lineage.iter().flat_map(|&own| scene.colliders_of(own)).map(|(number, _)| number);
        let mut roster = Self {
            few: [few(fields.collect(), FEW_FIELDS), few(colliders.collect(), FEW_COLLIDERS)],
            ..Self::default()
        };
        for own in lineage {
            let fields =
                scene.fields_of(own).map(|(number, field)| (number, field_sort(number, field)));
            let colliders =
                scene.colliders_of(own).map(|(number, collider)| (number, collider_sort(collider)));
            // A search among triangles is too much code to repeat.
            let is_large = |sort: &ColliderSort| !matches!(sort, ColliderSort::Solid(..));
            let level = Level {
                fields: roster.calls(0, fields.collect(), |_| false),
                colliders: roster.calls(1, colliders.collect(), is_large),
            };
            roster.levels.push(level);
        }
        roster
    }

    fn calls<T: Clone + PartialEq>(
        &mut self,
        list: usize,
        parts: Vec<(usize, T)>,
        is_large: impl Fn(&T) -> bool,
    ) -> Vec<(T, Whom)> {
        let mut calls: Vec<(T, Whom)> = Vec::new();
        for (number, sort) in &parts {
            let alike =
                parts.iter().filter(|(_, other)| other == sort).map(|&(number, _)| number as u8);
            let place = self.few[list].iter().position(|own| own == number);
            if let Some(place) = place.filter(|_| !is_large(sort) || alike.clone().count() == 1) {
                calls.push((sort.clone(), Whom::One(place)));
            } else if calls.iter().all(|(known, _)| known != sort) {
                let first = self.numbers.len();
                self.numbers.extend(alike);
                calls.push((sort.clone(), Whom::Many(first..self.numbers.len())));
            }
        }
        calls
    }

    /// Whether a tick may take thousands of turns of some loop.
    pub fn has_long_loops(&self) -> bool {
        let mut colliders = self.levels.iter().flat_map(|level| &level.colliders);
        !self.numbers.is_empty()
            || colliders.any(|(sort, _)| !matches!(sort, ColliderSort::Solid(..)))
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
