//! A scene as an instance's own parameters make it.

use std::fmt;
use std::sync::Arc;

use super::{Distributions, Extent};
use crate::layout;
use crate::scene::Scene;

#[derive(Debug)]
pub(crate) struct Steering {
    /// Its driven keys have the instance's values.
    pub scene: Scene,
    /// One for each emitter that the parameters bear on.
    pub editions: Vec<Option<Arc<Edition>>>,
}

/// One emitter under those parameters; see `shaders/emitter/driven.wesl`.
pub(crate) struct Edition {
    /// Its keys from the last to the first, if any is driven, and its driven rows from `first_row` on.
    pub texels: Vec<[u32; 4]>,
    pub first_row: u32,
    /// The driven ones that it meets, by their numbers and where the scene has them.
    pub fields: Vec<(usize, layout::Field)>,
    pub colliders: Vec<(usize, layout::Collider)>,
    pub extent: Extent,
    /// For the rows of a points file, which the CPU draws.
    pub distributions: Option<Distributions>,
}

impl fmt::Debug for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Edition({} texels)", self.texels.len())
    }
}
