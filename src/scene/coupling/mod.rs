//! Particles that act on each other: matter in a domain, and neighbours.

mod domain;
mod fill;
mod matter;
mod neighbours;
mod rules;
mod substeps;

pub use domain::Domain;
pub use matter::{Matter, Substance};
pub use neighbours::{Contact, Flock};
pub(super) use rules::{check_emitter, check_whole};

use super::{Emitter, Scene};

/// The emitters with one of these go through time together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coupling {
    Matter,
    Neighbours,
}

impl Emitter {
    pub(crate) fn coupling(&self) -> Option<Coupling> {
        match self {
            Self { matter: Some(_), .. } => Some(Coupling::Matter),
            Self { flock: None, contact: None, .. } => None,
            _ => Some(Coupling::Neighbours),
        }
    }

    /// What it is drawn as, in place of its sprites.
    pub(crate) fn substance_drawn(&self) -> Option<Substance> {
        self.matter.filter(|own| !own.sprites && self.mesh.is_none()).map(|own| own.kind)
    }
}

impl Scene {
    /// The emitters that are simulated with `coupling`.
    pub(crate) fn coupled(&self, coupling: Coupling) -> impl Iterator<Item = usize> + Clone {
        (0..self.emitters.len()).filter(move |&own| {
            self.emitters[own].coupling() == Some(coupling) && self.is_simulated(own)
        })
    }

    /// That of the first ancestor of the emitter at `index`.
    pub(crate) fn coupling_of(&self, index: usize) -> Option<Coupling> {
        self.emitters[self.lineage(index)[0]].coupling().filter(|_| self.is_simulated(index))
    }

    /// Whether some of its particles act on each other, so that seeking has to replay them.
    #[doc(hidden)]
    pub fn is_coupled(&self) -> bool {
        [Coupling::Matter, Coupling::Neighbours]
            .into_iter()
            .any(|own| self.coupled(own).next().is_some())
    }

    /// The densities of its lightest and its heaviest matter.
    pub(crate) fn densities(&self) -> [f32; 2] {
        let all = self.coupled(Coupling::Matter).filter_map(|own| self.emitters[own].matter);
        let all = all.map(|own| own.kind.density());
        [f32::min, f32::max].map(|pick| all.clone().reduce(pick).unwrap_or(1.0))
    }

    /// How far the centres of the emitter at `index` stay from colliders.
    pub(crate) fn collision_radius(&self, index: usize) -> f32 {
        let emitter = &self.emitters[index];
        let of_matter = self.domain.filter(|_| emitter.matter.is_some()).map(Domain::margin);
        of_matter
            .or(emitter.contact.map(|own| own.radius))
            .unwrap_or(0.0)
            .max(emitter.collision_radius)
    }
}
