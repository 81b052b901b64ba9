//! The draws of mesh particles and of props.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::Mat4;

use super::Target;
use super::call::{Call, Draw, Shapes};
use super::finish;
use super::frame::Frame;
use super::plan::Unit;
use crate::error::Result;
use crate::gpu::bindings::Resource;
use crate::gpu::flags::DrawFlags;
use crate::gpu::meshes::{MeshBuffers, Part, Usage};
use crate::gpu::shader::Code;
use crate::gpu::{Context, Pipeline};
use crate::layout;
use crate::scene::Prop;

/// A draw that lacks its pipeline, since a solid may be drawn into two targets.
pub struct MeshDraw {
    groups: [wgpu::BindGroup; 2],
    buffers: [wgpu::Buffer; 2],
    shapes: Shapes,
}

impl MeshDraw {
    fn new(group: wgpu::BindGroup, (mesh, part): (&MeshBuffers, &Part), shapes: Shapes) -> Self {
        Self {
            groups: [group, part.texture.clone()],
            buffers: [mesh.vertices.clone(), mesh.indices.clone()],
            shapes,
        }
    }

    pub fn with(&self, pipeline: &Pipeline) -> Draw {
        Call {
            mesh: Some(self.buffers.clone()),
            ..Call::new(pipeline.clone(), self.groups.clone(), self.shapes.clone())
        }
    }
}

/// A view uploads them, since a host that draws its own scenery would not want them.
pub fn prop_buffers(
    context: &Context,
    queue: &wgpu::Queue,
    prop: &Prop,
) -> Result<Arc<MeshBuffers>> {
    let usage = Usage { is_instanced: false, reads_normals: prop.lit, reads_uvs: false };
    context.meshes.get((&context.device, queue), &prop.mesh, prop.texture.as_ref(), usage)
}

pub fn prop_shading(prop: &Prop) -> (DrawFlags, Code) {
    (
        DrawFlags { is_prop: true, has_lit: prop.lit, ..DrawFlags::default() },
        finish::code_of(&[], &[]),
    )
}

impl Frame<'_> {
    /// One for each slice of its list and each part of its mesh.
    pub fn mesh_draws(
        &mut self,
        unit: &Unit<'_, '_>,
        (mesh, lists): (&MeshBuffers, layout::Lists),
        look: &Resource,
    ) -> Vec<MeshDraw> {
        let first = unit.recipes.group.first();
        let (lighting, mut draws) = (self.lighting(first.scene(), first.time()), Vec::new());
        let is_culled = unit.recipes.group.is_solid() && !first.emitter().erodes();
        for (slice, part) in
            (0..lists.slices).flat_map(|slice| mesh.parts.iter().map(move |part| (slice, part)))
        {
            let arguments = layout::Draw {
                first_index: mesh.first_index(part, self.is_mirrored && is_culled),
                first_record: unit.first_record,
                indices_each: part.indices,
                per_instance: mesh.copies,
                ..Zeroable::zeroed()
            };
            let most = lists.slice_length.min(unit.items - slice * lists.slice_length);
            let (arguments, shapes) = self.next_draw(arguments, most * part.indices.div_ceil(6));
            draws.push(MeshDraw::new(
                self.bind_spatial(look, arguments, &lighting),
                (mesh, part),
                shapes,
            ));
        }
        draws
    }

    pub fn prop_draws(
        &mut self,
        (prop, mesh): (&Prop, &MeshBuffers),
        target: Target,
        lighting: &Resource,
    ) -> Vec<MeshDraw> {
        let to_world = Mat4::from(prop.transform());
        let own = self.uniform(layout::Prop {
            to_world,
            normals_to_world: to_world.as_dmat4().inverse_or_zero().transpose().as_mat4(),
            color: target.decode(prop.color),
            finish: if prop.lit { finish::LIT } else { 0 },
        });
        // It has no look, and any uniform fills that place.
        let group = self.bind_spatial(lighting, own, lighting);
        let draw = |part: &Part| {
            let first = mesh.first_index(part, false);
            MeshDraw::new(group.clone(), (mesh, part), Shapes::Indices(first..first + part.indices))
        };
        mesh.parts.iter().map(draw).collect()
    }
}
