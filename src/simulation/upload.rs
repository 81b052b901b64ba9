//! Explicit births on their way into spawn data.

use std::ops::Range;

use bytemuck::Zeroable;

use super::arena::Arena;
use super::chunk::Chunk;
use crate::error::Result;
use crate::gpu::Belt;
use crate::layout::SpawnData;
use crate::scene::Emitter;
use crate::schedule::{List, Span};

/// So many are drawn at a time. They fill a staging buffer that is too large for the belt to keep.
const MOST_AT_ONCE: u64 = (1 << 26) / size_of::<SpawnData>() as u64;

/// Births of a span whose entries lie in a row.
pub struct Upload {
    pub arena: usize,
    first_element: u32,
    span: Span,
    list: List,
    spawn_indices: Range<u64>,
    force_from_velocity: f32,
}

impl Upload {
    /// Those for `spawn_indices`, whose entries may wrap around the ring of `chunk`.
    pub fn all(
        (span, list): (&Span, &List),
        chunk: &Chunk,
        mut spawn_indices: Range<u64>,
        emitter: &Emitter,
    ) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let (start, entry) = (spawn_indices.clone().next()?, chunk.entry(spawn_indices.start));
            spawn_indices.start =
                spawn_indices.end.min(start + MOST_AT_ONCE.min((chunk.entries - entry).into()));
            Some(Self {
                arena: chunk.arena,
                first_element: chunk.base + entry,
                span: span.clone(),
                list: list.clone(),
                spawn_indices: start..spawn_indices.start,
                force_from_velocity: emitter.force_from_velocity,
            })
        })
    }

    pub fn record(
        &self,
        belt: &mut Belt,
        encoder: &mut wgpu::CommandEncoder,
        arena: &Arena,
    ) -> Result<()> {
        let elements = 1 + usize::from(arena.kind.keeps_turn);
        let mut all = Vec::with_capacity(elements * self.spawn_indices.clone().count());
        let steered = self.span.edition.as_ref().and_then(|own| own.distributions.as_ref());
        for spawn_index in self.spawn_indices.clone() {
            let (birth, leg) =
                (self.list.birth_by(steered, self.span.to_own(spawn_index)), &self.span.leg);
            all.push(SpawnData::from(&leg.carry(&birth, self.force_from_velocity)));
            if arena.kind.keeps_turn {
                all.push(SpawnData {
                    color: leg.rotation_at(birth.instant).into(),
                    ..Zeroable::zeroed()
                });
            }
        }
        let offset = u64::from(self.first_element) * (elements * size_of::<SpawnData>()) as u64;
        belt.upload(encoder, &arena.buffers.spawn_data, offset, bytemuck::cast_slice(&all))
    }
}
