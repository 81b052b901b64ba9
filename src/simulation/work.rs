//! What is planned on a pool, until a round records it.

use std::sync::Arc;

use super::chunk::Chunk;
use super::upload::Upload;
use crate::layout::{DispatchRange, Interval, Making, ParentChunk, StageWords, Wide};
use crate::scene::Coupling;
use crate::schedule::Edition;

#[derive(Default)]
pub struct Work {
    /// Each with the slots of its chunk.
    pub take_backs: Vec<Job<StageWords>>,
    pub uploads: Vec<Upload>,
    pub spawn_data: Vec<Job<Making>>,
    pub births: Vec<Job<Making>>,
    pub child_births: Vec<Job<ParentChunk>>,
    /// Those of the families that this emitter leads.
    pub locksteps: Vec<Lockstep>,
    pub steps: Vec<Job<Interval>>,
    /// Chunks that their instances are done with.
    pub retired: Vec<Chunk>,
}

/// What one instance's particles do to each other, before each takes its own step.
pub struct Lockstep {
    pub coupling: Coupling,
    /// Each with its emitter.
    pub jobs: Vec<(usize, Job<Interval>)>,
    /// The most that are alive. Unlike the slots in use, this does not depend on the frame rate.
    pub alive: u64,
    /// The farthest that one neighbour feels another.
    pub reach: f32,
}

/// A range in an arena, and what the stage keeps of that range.
#[derive(Clone)]
pub struct Job<T> {
    pub arena: usize,
    pub range: DispatchRange,
    pub words: T,
    /// Jobs share a dispatch only if they agree on this: the substeps of a step, or the arena of a child's parent.
    pub sort: u32,
    /// That of its instance or its births, unless the parameters have their defaults.
    pub edition: Option<Arc<Edition>>,
    /// Those of its births, newest first, if their rate follows keys.
    pub ages: Vec<Wide>,
}

impl<T> Job<T> {
    pub fn new(
        chunk: &Chunk,
        range: DispatchRange,
        words: T,
        edition: Option<&Arc<Edition>>,
    ) -> Self {
        Self {
            arena: chunk.arena,
            range,
            words,
            sort: 0,
            edition: edition.cloned(),
            ages: Vec::new(),
        }
    }
}
