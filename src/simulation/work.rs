//! What is planned on a pool, until a round records it.

use glam::Vec4;

use super::chunk::Chunk;
use super::upload::Upload;
use crate::layout::{DispatchRange, Interval};

/// What is planned on one pool. The first of each tuple is an arena.
#[derive(Default)]
pub struct Work {
    pub uploads: Vec<Upload>,
    /// Each with its tint.
    pub spawn_data: Vec<Job<[Vec4; 2]>>,
    pub births: Vec<Job<[u32; 8]>>,
    pub steps: Vec<Job<Interval>>,
    /// Chunks that their instances are done with.
    pub retired: Vec<Chunk>,
}

/// An arena, a range in it, and what the stage keeps of that range.
pub type Job<T> = (usize, DispatchRange, T);
