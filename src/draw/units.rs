//! Turns a frame's units into dispatches and draws.
//!
//! ```text
//! project ─▶ records ─┬▶ splat ─▶ sums ──────────────────────────┬▶ the host's pass
//!            marks ───┴▶ lists ─▶ sort ─▶ nest ─┬▶ quads ────────┤
//!                                               └▶ reduced layers ┘
//! ```

use bytemuck::Zeroable;

use super::call::{Call, Draw, Shapes};
use super::choice::LARGEST_TRIANGLE;
use super::frame::Frame;
use super::group::Subject;
use super::plan::{MOST_HALVINGS, Unit};
use super::recipes::{self, LISTS, PROJECT, QUADS};
use super::stores::Stores;
use super::{look, reduced};
use crate::error::Result;
use crate::gpu::bindings::Resource;
use crate::gpu::shader::Stage;
use crate::gpu::uniforms::UNIFORM_STRIDE;
use crate::layout;
use crate::particles::{BoundBatch, Particles};

/// The route of a quad at full size; see `shaders/draw/billboard.wesl`.
const QUAD: u32 = 2;

impl Frame<'_> {
    /// `units` are all of the frame's, in paint order.
    pub fn add_all(&mut self, units: &[Unit<'_, '_>]) -> Result<()> {
        let mut before: Option<&Unit<'_, '_>> = None;
        for unit in units {
            let group = unit.recipes.group;
            let may_share = before
                .replace(unit)
                .map(|own| own.recipes.group)
                .is_some_and(|other| std::ptr::eq(other, group) || other.adds() && group.adds());
            self.is_open = self.is_open.map(|is_open| is_open && may_share);
            self.add(unit)?;
        }
        self.finish_splat_layers();
        Ok(())
    }

    fn add(&mut self, unit: &Unit<'_, '_>) -> Result<()> {
        let group = unit.recipes.group;
        let splatted = unit.recipes.options.layer.filter(|_| unit.routes.largest_splat.is_some());
        let splat_box = splatted.map_or(0, |kind| self.splat_box(unit, kind));
        let reduced_box = if unit.routes.reduces { self.open_reduced_layer(unit)? } else { 0 };
        let look_of = |frame: &mut Self, member: Particles<'_>| {
            frame.uniform(look::look(unit, member, [splat_box, reduced_box]))
        };
        for (member, batch) in unit.batches.iter().filter(|_| !group.is_fused) {
            let look = look_of(self, *member);
            self.project(unit, *member, batch, look);
        }
        let look = look_of(self, group.first());
        match unit.lists {
            Some(lists) => self.listed_quads(unit, lists, &look)?,
            None if unit.routes.has_quads => self.all_quads(unit, &look),
            None => {}
        }
        // A sorted group's splats lie in front of its quads, and any other's commute with them.
        splatted.map_or(Ok(()), |kind| self.splat(unit, kind, &look))
    }

    fn project(
        &mut self,
        unit: &Unit<'_, '_>,
        member: Particles<'_>,
        batch: &BoundBatch,
        look: Resource,
    ) {
        let group = unit.recipes.group;
        let threads = match group.subject {
            Subject::Billboards => batch.listed.walkers,
            Subject::Trails => batch.listed.items * group.items_per_particle() as u32,
        };
        let Stores { depth, workspace, .. } = &*self.stores;
        let [depth, records] = [&depth.nearest, &workspace.records].map(Resource::from);
        let resources = [self.camera.clone(), depth, look, records, (&workspace.marks).into()];
        let dispatch = Call {
            pipeline: self.context.pipeline(unit.recipes.project(member, batch.has_spawn_data)),
            particles: Some(batch.clone()),
            groups: vec![self.bind(PROJECT, resources)],
            amount: self.workgroups(threads),
        };
        self.commands.projects.push(dispatch);
    }

    /// A fused unit with no list.
    fn all_quads(&mut self, unit: &Unit<'_, '_>, look: &Resource) {
        let most = self.context.tuning.most_quads_in_a_pass;
        for first in (0..unit.items).step_by(most as usize) {
            let count = most.min(unit.items - first);
            let mut arguments = layout::Draw { first, count, ..self.arguments(unit, 0) };
            let mut shapes = Shapes::Quads(count);
            if unit.routes.has_triangles {
                (arguments.largest_triangle, shapes) = (f32::MAX, Shapes::Triangles(count));
            }
            let arguments = self.uniform(arguments);
            let draw = self.quads(unit, look, (arguments, shapes), 0);
            self.commands.draws.push(draw);
        }
    }

    fn listed_quads(
        &mut self,
        unit: &Unit<'_, '_>,
        lists: layout::Lists,
        look: &Resource,
    ) -> Result<()> {
        let settings = self.uniform(lists);
        let workspace = &self.stores.workspace;
        let [marks, list, draws] =
            [&workspace.marks, &workspace.list, &workspace.draws].map(Resource::from);
        let group = self.bind(LISTS, [settings, marks, list, draws, (&workspace.records).into()]);
        let context = self.context;
        let dispatch = |stage, workgroups| {
            Call::new(context.pipeline(recipes::lists(stage)), [group.clone()], workgroups)
        };
        let tiles = [lists.tiles, unit.list_count()];
        self.commands.counts.extend((lists.tiles > 1).then(|| dispatch(Stage::CountMarks, tiles)));
        self.commands.lists.push(dispatch(Stage::ListMarks, tiles));
        if unit.recipes.group.is_sorted() {
            self.sort(unit, lists)?;
        }
        if !unit.is_nested() {
            (0..unit.list_count()).for_each(|halvings| self.next_list(unit, lists, look, halvings));
            return Ok(());
        }
        self.commands.sorts.push(dispatch(Stage::Nest, [1, 1]));
        (0..=MOST_HALVINGS).for_each(|halvings| self.next_list(unit, lists, look, halvings));
        for halvings in (0..MOST_HALVINGS).rev() {
            self.upsample(unit, halvings);
            self.next_list(unit, lists, look, halvings);
        }
        Ok(())
    }

    /// Adds the workspace's next draws, at a resolution.
    fn next_list(
        &mut self,
        unit: &Unit<'_, '_>,
        lists: layout::Lists,
        look: &Resource,
        halvings: u32,
    ) {
        for slice in 0..lists.slices {
            let (buffer, offset) =
                (self.stores.workspace.draws.clone(), self.commands.arguments.len());
            let arguments = self.arguments(unit, halvings);
            self.commands.arguments.extend_from_slice(bytemuck::bytes_of(&arguments));
            self.commands.arguments.resize(offset + UNIFORM_STRIDE, 0);
            let (offset, size) = (offset as u64, size_of::<layout::Draw>() as u64);
            let most = lists.slice_length.min(unit.items - slice * lists.slice_length);
            let shapes = Shapes::Listed { arguments: (buffer.clone(), offset), most };
            let draw =
                self.quads(unit, look, (Resource::Part(buffer, offset, size), shapes), halvings);
            self.draws_at(halvings).push(draw);
        }
    }

    fn arguments(&self, unit: &Unit<'_, '_>, halvings: u32) -> layout::Draw {
        let side = (LARGEST_TRIANGLE + 1.0) * f32::from(unit.recipes.setting.target.samples == 1);
        layout::Draw {
            to_clip: reduced::to_clip(self.size, halvings),
            first_record: unit.first_record,
            first_route: if unit.is_nested() { QUAD + halvings.min(1) } else { QUAD + halvings },
            last_route: QUAD + if unit.is_nested() { MOST_HALVINGS } else { halvings },
            largest_triangle: if halvings == 0 { side * side } else { 0.0 },
            ..Zeroable::zeroed()
        }
    }

    fn quads(
        &mut self,
        unit: &Unit<'_, '_>,
        look: &Resource,
        (arguments, shapes): (Resource, Shapes),
        halvings: u32,
    ) -> Draw {
        let particles = unit.fused_batch();
        let has_spawn_data = particles.as_ref().is_some_and(|batch| batch.has_spawn_data);
        let own = [(&self.stores.workspace.list).into(), arguments];
        let group = self.bind(QUADS, [&self.shading(look)[..], &own].concat());
        let pipeline = self.context.pipeline(unit.recipes.quads(has_spawn_data, halvings > 0));
        Call { pipeline, particles, groups: vec![group, self.sprites(unit)], amount: shapes }
    }
}
