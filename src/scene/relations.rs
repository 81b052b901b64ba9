//! What follows from an emitter's place among the scene's fields, colliders and other emitters.

use super::{Collider, Emitter, Facing, Field, FieldKind, ForceCode, Inputs, Order, Scene, Sprite};

impl Scene {
    /// The users' forces on it.
    pub(crate) fn user_forces(&self, index: usize) -> impl Iterator<Item = &ForceCode> {
        self.fields_of(index).filter_map(|(_, own)| {
            if let FieldKind::Wgsl(code) = &own.kind { Some(code) } else { None }
        })
    }

    /// The parameters that those read.
    pub(crate) fn force_inputs(&self, index: usize) -> Inputs {
        let read: Vec<_> =
            self.user_forces(index).flat_map(|code| code.inputs(&self.parameters).0).collect();
        Inputs(
            self.parameters
                .iter()
                .filter(|own| read.iter().any(|(name, _)| *name == own.0))
                .cloned()
                .collect(),
        )
    }

    pub(crate) fn fields_of(&self, index: usize) -> impl Iterator<Item = (usize, &Field)> {
        let acts = move |field: &Field| !field.mute && acts_on(&field.only, &self.emitters[index]);
        self.fields.iter().enumerate().filter(move |(_, field)| acts(field))
    }

    pub(crate) fn colliders_of(&self, index: usize) -> impl Iterator<Item = (usize, &Collider)> {
        let acts = move |own: &Collider| !own.mute && acts_on(&own.only, &self.emitters[index]);
        self.colliders.iter().enumerate().filter(move |(_, collider)| acts(collider))
    }

    /// The emitters that may have particles.
    pub(crate) fn unmuted(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.emitters.len()).filter(|&index| !self.emitters[index].mute)
    }

    /// Each different sprite or normal map of the emitters in depth order, with the first that has it.
    pub(crate) fn sorted_sprites(&self) -> Vec<(usize, &Sprite)> {
        let mut all: Vec<(usize, &Sprite)> = Vec::new();
        for (index, emitter) in
            self.emitters.iter().enumerate().filter(|(_, own)| own.order == Order::Depth)
        {
            for sprite in std::iter::once(&emitter.sprite).chain(&emitter.normal_map) {
                if all.iter().all(|&(_, known)| known != sprite) {
                    all.push((index, sprite));
                }
            }
        }
        all
    }

    /// Whether its slots remember the contact of their birth, the way out of their heap, or how long they have tumbled.
    pub(crate) fn stores_pose(&self, index: usize) -> bool {
        let emitter = &self.emitters[index];
        emitter.substance_drawn() == Some(super::Substance::Sand)
            || emitter.tumbles() && self.colliders_of(index).next().is_some()
            || emitter.parent.is_some()
                && (emitter.facing == Facing::Surface
                    || emitter.inherit_normal && emitter.is_posed())
    }

    /// Why the emitter at `index` has no closed form, if it has none, as in "a field acts on it".
    /// A muted one lacks nothing.
    pub fn lack_of_closed_form(&self, index: usize) -> Option<&'static str> {
        let emitter = self.emitters.get(index).filter(|emitter| !emitter.mute)?;
        let reasons = [
            (emitter.coupling().is_some(), "its particles act on each other"),
            (self.fields_of(index).next().is_some(), "a field acts on it"),
            (self.colliders_of(index).next().is_some(), "it meets a collider"),
            (emitter.parent.is_some(), "it is born from other particles"),
            (emitter.wrap.is_some(), "it wraps around a box"),
            (emitter.trail.is_some(), "its trails are drawn from stored places"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    /// Whether every emitter has a closed form.
    pub fn has_closed_form(&self) -> bool {
        (0..self.emitters.len()).all(|index| self.lack_of_closed_form(index).is_none())
    }

    /// An emitter as messages name it.
    #[doc(hidden)]
    pub fn label(&self, index: usize) -> String {
        match self.emitters[index].name.as_str() {
            "" => format!("emitter {index}"),
            name => format!("emitter \"{name}\""),
        }
    }
}

fn acts_on(only: &Option<Vec<String>>, emitter: &Emitter) -> bool {
    only.as_ref().is_none_or(|names| names.contains(&emitter.name))
}
