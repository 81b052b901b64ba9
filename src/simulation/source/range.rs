//! What a dispatch is told of a range of spawn indices.

use std::ops::Range;

use bytemuck::Zeroable;

use super::{Source, World};
use crate::layout::{DispatchRange, wide};
use crate::schedule::Span;
use crate::simulation::chunk::Chunk;
use crate::simulation::pool::Pool;

impl Source {
    /// Describes `spawn_indices`, which lie in `chunk`, to a shader that walks them in order.
    pub fn range(
        &self,
        world: World<'_>,
        pool: &Pool,
        chunk: &Chunk,
        spawn_indices: Range<u64>,
    ) -> DispatchRange {
        let (newest, count) =
            (spawn_indices.end - 1, (spawn_indices.end - spawn_indices.start) as u32);
        let conditions = world.timeline.at(self.stepped);
        let mut range = DispatchRange {
            gravity: conditions.gravity,
            count,
            items: count,
            newest_entry: chunk.entry(newest),
            base: chunk.base,
            counter: chunk.counter,
            entries: chunk.entries,
            first_index: pool.arenas[chunk.arena].kind.first_index(chunk),
            key: self.key,
            anchor: self.anchor,
            now: wide(self.now as u64),
            scene_now: wide(
                world.loop_period.map_or(self.now, |period| self.now.rem_euclid(period)) as u64,
            ),
            children_per_root: self.feed.ancestry.children_per_root as u32,
            newest_child_index: (newest % self.feed.ancestry.children_per_root) as u32,
            unstepped: (self.now - self.stepped) as u32,
            tint: world.tint,
            place: world.place.position,
            orientation: world.place.rotation.into(),
            scale: conditions.scale,
            reporter: if self.now >= world.reports_from { world.reporter } else { 0 },
            reported_age: (self.now - world.reports_from).clamp(0, u32::MAX.into()) as u32,
            ..DispatchRange::zeroed()
        };
        if !chunk.is_explicit {
            describe(self.feed.log.span(newest), newest, self.now, &mut range);
        }
        if pool.parent.is_some() {
            range.birth_scale = if pool.is_local { 1.0 } else { conditions.scale };
        }
        range
    }
}

/// Fills in what a shader derives births from: the `newest` of them, which lies in `span`.
pub(super) fn describe(span: &Span, newest: u64, now: i64, range: &mut DispatchRange) {
    let Some(pattern) = span.schedule.pattern() else { return };
    let own = span.to_own(newest);
    let id = pattern.id(own);
    let burst = id / pattern.count;
    let instant = pattern.burst_instant(burst);
    let (period, period_fraction) = pattern.fixed_period();
    let (position, rotation) = span.leg.at(instant);
    *range = DispatchRange {
        newest_id: wide(id.wrapping_add(span.id_shift)),
        newest_burst: wide(burst.wrapping_add(span.burst_shift)),
        newest_age: wide((now - instant) as u64),
        newest_rounding: pattern.rounding(burst),
        newest_in_burst: (id % pattern.count) as u32,
        newest_in_kept: (own % pattern.drops.kept) as u32,
        cycle: pattern.cycle as u32,
        newest_in_cycle: burst
            .wrapping_add(span.burst_shift)
            .checked_rem(pattern.cycle)
            .unwrap_or(0) as u32,
        period: wide(period),
        period_fraction,
        burst_count: pattern.count as u32,
        kept: pattern.drops.kept as u32,
        skipped: (pattern.drops.window - pattern.drops.kept) as u32,
        position,
        rotation,
        travel: span.leg.travel,
        turn: span.leg.turn,
        inherited_velocity: span.leg.inherited,
        birth_scale: span.leg.scale,
        ..*range
    };
}
