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
use super::group::{Member, Subject};
use super::plan::{MOST_HALVINGS, Unit};
use super::recipes::{self, LISTS, PROJECT, QUADS, SHADOW_STAGES, SHADOWS};
use super::stores::Stores;
use super::{lighting, look, reduced};
use crate::error::Result;
use crate::gpu::bindings::Resource;
use crate::gpu::shader::Stage;
use crate::gpu::tuning::QUADS_PER_INSTANCE;
use crate::gpu::uniforms::UNIFORM_STRIDE;
use crate::layout;
use crate::particles::BoundBatch;

/// The route of a quad at full size.
const QUAD: u32 = crate::layout::QUAD as u32;

impl Frame<'_> {
    /// `units` are all of the frame's but the solid ones, in paint order.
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
        let look = self.project_all(unit, [splat_box, reduced_box]);
        if group.has_shadows() {
            self.cast_shadows(unit, &look);
        }
        match unit.lists {
            Some(lists) => self.listed_quads(unit, lists, &look)?,
            None if unit.routes.has_quads => self.all_quads(unit, &look),
            None => {}
        }
        // A sorted group's splats lie in front of its quads, and any other's commute with them.
        splatted.map_or(Ok(()), |kind| self.splat(unit, kind, &look))
    }

    /// Returns the look that the group's draws take. `boxes` are those of its layers.
    pub fn project_all(&mut self, unit: &Unit<'_, '_>, boxes: [u32; 2]) -> Resource {
        let group = unit.recipes.group;
        for (member, batch) in unit.batches.iter().filter(|_| !group.is_fused) {
            let look = self.uniform(look::look(unit, *member, boxes));
            self.project(unit, *member, batch, look);
        }
        self.uniform(look::look(unit, group.first(), boxes))
    }

    /// With no sun, the grids stay empty.
    fn cast_shadows(&mut self, unit: &Unit<'_, '_>, look: &Resource) {
        let first = unit.recipes.group.first();
        let lighting = lighting::uniform(self.lighting, first.scene(), first.time());
        if lighting.toward_sun == glam::Vec3::ZERO {
            return;
        }
        let lighting = self.uniform(lighting);
        let own = [(&self.stores.workspace.marks).into(), lighting.clone(), lighting];
        let group = self.bind(SHADOWS, [&self.shading(look)[..], &own].concat());
        let threads = [unit.items, unit.items, unit.shadows.grids * unit.shadows.side.pow(2)];
        for (stage, threads) in SHADOW_STAGES.into_iter().zip(threads) {
            let dispatch = Call::new(
                self.context.pipeline(recipes::shadows(stage)),
                [group.clone()],
                self.workgroups(threads),
            );
            self.commands.dispatches.sorts.push(dispatch);
        }
    }

    fn project(
        &mut self,
        unit: &Unit<'_, '_>,
        member: Member<'_>,
        batch: &BoundBatch,
        look: Resource,
    ) {
        let threads = match member.subject {
            Subject::Billboards => batch.listed.walkers,
            _ => batch.listed.items * member.items_per_particle() as u32,
        };
        let Stores { depth, workspace, .. } = &*self.stores;
        let [depth, records] = [&depth.nearest, &workspace.records].map(Resource::from);
        let resources = [self.camera.clone(), depth, look, records, (&workspace.marks).into()];
        let dispatch = Call {
            pipeline: self.context.pipeline(unit.recipes.project(member, batch.has_spawn_data)),
            particles: Some(batch.clone()),
            groups: vec![self.bind(PROJECT, resources)],
            mesh: None,
            amount: self.workgroups(threads),
        };
        self.commands.dispatches.projects.push(dispatch);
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

    /// Plans its lists, and their sort. Returns the bindings of the stages that make them.
    pub fn make_lists(
        &mut self,
        unit: &Unit<'_, '_>,
        lists: layout::Lists,
    ) -> Result<wgpu::BindGroup> {
        // Its draws are the next to be taken.
        let first_draw = (self.commands.arguments.len() / UNIFORM_STRIDE) as u32;
        let settings = self.uniform(layout::Lists { first_draw, ..lists });
        let workspace = &self.stores.workspace;
        let [marks, list, draws] =
            [&workspace.marks, &workspace.list, &workspace.draws].map(Resource::from);
        let group = self.bind(LISTS, [settings, marks, list, draws, (&workspace.records).into()]);
        let context = self.context;
        let dispatch = |stage, workgroups| {
            Call::new(context.pipeline(recipes::lists(stage)), [group.clone()], workgroups)
        };
        let tiles = [lists.tiles, unit.list_count()];
        self.commands
            .dispatches
            .counts
            .extend((lists.tiles > 1).then(|| dispatch(Stage::CountMarks, tiles)));
        self.commands.dispatches.lists.push(dispatch(Stage::ListMarks, tiles));
        if unit.recipes.group.is_sorted() {
            self.sort(unit, lists)?;
        }
        Ok(group)
    }

    fn listed_quads(
        &mut self,
        unit: &Unit<'_, '_>,
        lists: layout::Lists,
        look: &Resource,
    ) -> Result<()> {
        let group = self.make_lists(unit, lists)?;
        if let Some(mesh) = unit.recipes.group.mesh() {
            let pipeline = self.context.pipeline(unit.recipes.quads(false, false));
            let draws = self.mesh_draws(unit, (mesh, lists), look);
            self.commands.draws.extend(draws.iter().map(|draw| draw.with(&pipeline)));
            return Ok(());
        }
        if !unit.is_nested() {
            (0..unit.list_count()).for_each(|halvings| self.next_list(unit, lists, look, halvings));
            return Ok(());
        }
        self.commands.dispatches.sorts.push(Call::new(
            self.context.pipeline(recipes::lists(Stage::Nest)),
            [group],
            [1, 1],
        ));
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
            let most = lists.slice_length.min(unit.items - slice * lists.slice_length);
            let listed = self.next_draw(self.arguments(unit, halvings), most);
            let draw = self.quads(unit, look, listed, halvings);
            self.draws_at(halvings).push(draw);
        }
    }

    /// Takes the workspace's next draw, which starts as `arguments` and has up to `most` quads.
    pub fn next_draw(&mut self, arguments: layout::Draw, most: u32) -> (Resource, Shapes) {
        let (buffer, offset) = (self.stores.workspace.draws.clone(), self.commands.arguments.len());
        self.commands.arguments.extend_from_slice(bytemuck::bytes_of(&arguments));
        self.commands.arguments.resize(offset + UNIFORM_STRIDE, 0);
        let (offset, size) = (offset as u64, size_of::<layout::Draw>() as u64);
        (
            Resource::Part(buffer.clone(), offset, size),
            Shapes::Listed { arguments: (buffer, offset), most },
        )
    }

    fn arguments(&self, unit: &Unit<'_, '_>, halvings: u32) -> layout::Draw {
        let side = (LARGEST_TRIANGLE + 1.0) * f32::from(unit.recipes.setting.target.samples == 1);
        layout::Draw {
            to_clip: reduced::to_clip(self.size, halvings),
            first_record: unit.first_record,
            first_route: if unit.is_nested() { QUAD + halvings.min(1) } else { QUAD + halvings },
            last_route: QUAD + if unit.is_nested() { MOST_HALVINGS } else { halvings },
            largest_triangle: if halvings == 0 { side * side } else { 0.0 },
            indices_each: 6,
            per_instance: QUADS_PER_INSTANCE,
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
        let group = if unit.recipes.group.is_spatial {
            let first = unit.recipes.group.first();
            let lighting = self.lighting(first.scene(), first.time());
            self.bind_spatial(look, arguments, &lighting)
        } else {
            let own = [(&self.stores.workspace.list).into(), arguments];
            self.bind(QUADS, [&self.shading(look)[..], &own].concat())
        };
        let pipeline = self.context.pipeline(unit.recipes.quads(has_spawn_data, halvings > 0));
        Call {
            pipeline,
            particles,
            groups: vec![group, self.sprites(unit)],
            mesh: None,
            amount: shapes,
        }
    }
}
