//! A stable radix sort of a group's list, a byte in each pass; see `shaders/draw/sort.wesl`.
//!
//! A narrow workgroup walks each tile of keys, and ranks them with a bit for each lane and digit. A
//! thread for each tile would need no barriers and is a third faster on lavapipe, but it leaves a
//! GPU with a few hundred threads whose loads do not coalesce.
//!
//! Children lie in order of id, which follows their parents and not their own instants. Sorts by
//! the low word of the age, and by the instance and the rest of the age, put them in paint order.

use super::call::Call;
use super::frame::Frame;
use super::plan::Unit;
use super::recipes::{self, SORT, SORT_STAGES};
use super::stores::{DIGITS, MOST_TILES};
use crate::error::Result;
use crate::gpu::Context;
use crate::gpu::bindings::Resource;
use crate::layout::{Lists, SortPass};

/// The words of a record's keys.
const DEPTH: u32 = 0;
const LOW_AGE: u32 = 1;
const LABEL_AND_HIGH_AGE: u32 = 2;

/// The keys that `unit` is sorted by in turn, each with the even number of its bytes that can differ.
fn keys(unit: &Unit<'_, '_>) -> impl Iterator<Item = (u32, u32)> {
    let group = unit.recipes.group;
    let is_brief = group.members.iter().all(|member| member.emitter().longest_life() <= 1 << 32);
    let high_bytes = match unit.labels {
        ..=1 if is_brief => 0,
        ..=256 => 2,
        _ => 4,
    };
    let by_birth = [(LOW_AGE, 4), (LABEL_AND_HIGH_AGE, high_bytes)];
    let by_birth = by_birth.into_iter().filter(|&(_, bytes)| group.by_birth && bytes > 0);
    by_birth.chain(group.by_depth.then_some((DEPTH, 4)))
}

impl Frame<'_> {
    pub fn sort(&mut self, unit: &Unit<'_, '_>, lists: Lists) -> Result<()> {
        let Context { limits, tuning, .. } = self.context;
        let most_workgroups = limits.max_compute_workgroups_per_dimension;
        let tiles = unit.items.div_ceil(tuning.sort_tile).min(MOST_TILES).min(most_workgroups);
        self.stores.scratch.fit(self.context, unit.items, tiles)?;
        let (scratch, workspace) = (&self.stores.scratch, &self.stores.workspace);
        let [here, there] = scratch.keys.each_ref().map(Resource::from);
        let [list, order] = [&workspace.list, &scratch.order].map(Resource::from);
        let rest: [Resource; 3] =
            [(&scratch.counts).into(), (&workspace.marks).into(), (&workspace.records).into()];
        let [gather, count, scan, scatter] =
            SORT_STAGES.map(|own| self.context.pipeline(recipes::sort(own)));

        let outward = SortPass {
            first: lists.first_entry,
            next_first: 0,
            length_word: lists.first_word,
            shift: 0,
            tiles,
            first_record: lists.first_record,
            key: 0,
            padding: 0,
        };
        let back = SortPass { first: 0, next_first: lists.first_entry, ..outward };
        let passes =
            [(outward, [&here, &list, &there, &order]), (back, [&there, &order, &here, &list])];
        let bind = |frame: &mut Self, settings: SortPass, arrays: [&Resource; 4]| {
            let all = [&[frame.uniform(settings)], &arrays.map(Resource::clone)[..], &rest];
            frame.bind(SORT, all.concat())
        };
        for (key, bytes) in keys(unit) {
            let group = bind(self, SortPass { key, ..outward }, [&there, &list, &here, &order]);
            self.commands.dispatches.sorts.push(Call::new(gather.clone(), [group], [tiles, 1]));
            for (byte, (settings, arrays)) in (0..bytes).zip(passes.into_iter().cycle()) {
                let group = bind(self, SortPass { shift: 8 * byte, ..settings }, arrays);
                let stages =
                    [(&count, tiles), (&scan, DIGITS.min(most_workgroups)), (&scatter, tiles)];
                self.commands.dispatches.sorts.extend(stages.map(|(pipeline, workgroups)| {
                    Call::new(pipeline.clone(), [group.clone()], [workgroups, 1])
                }));
            }
        }
        Ok(())
    }
}
