//! One dispatch or draw, ready to be recorded.

use std::ops::Range;

use crate::error::Result;
use crate::gpu::range_table::RangeTable;
use crate::gpu::tuning::QUADS_PER_INSTANCE;
use crate::gpu::{self, Pipeline};
use crate::particles::BoundBatch;

const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];

pub struct Call<T> {
    pub pipeline: Pipeline,
    /// The first two bind groups, if it reads particles.
    pub particles: Option<BoundBatch>,
    pub groups: Vec<wgpu::BindGroup>,
    /// The vertices and the indices of a mesh that it draws.
    pub mesh: Option<[wgpu::Buffer; 2]>,
    pub amount: T,
}

/// Its amount is in workgroups.
pub type Dispatch = Call<[u32; 2]>;
pub type Draw = Call<Shapes>;

#[derive(Clone)]
pub enum Shapes {
    Quads(u32),
    /// So many billboards, each cut out of one triangle.
    Triangles(u32),
    /// As many quads as a buffer says at an offset, up to `most`.
    Listed {
        arguments: (wgpu::Buffer, u64),
        most: u32,
    },
    /// Two triangles over a layer's box.
    Box,
    /// One over the whole viewport.
    Viewport,
    /// Some of a mesh's.
    Indices(Range<u32>),
}

impl Shapes {
    fn most_quads(&self) -> u32 {
        match *self {
            Self::Quads(most) | Self::Triangles(most) | Self::Listed { most, .. } => most,
            Self::Indices(ref indices) => indices.len() as u32 / 6,
            Self::Box | Self::Viewport => 0,
        }
    }
}

/// The indices of an instance of quads, and then of one of triangles.
pub fn indices(device: &wgpu::Device) -> Result<wgpu::Buffer> {
    let instance = |corners: &'static [u32]| {
        (0..QUADS_PER_INSTANCE)
            .flat_map(move |quad| corners.iter().map(move |corner| (4 * quad + corner) as u16))
    };
    let indices: Vec<u16> = instance(&CORNERS).chain(instance(&CORNERS[..3])).collect();
    gpu::filled(device, "motes quads", bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX)
}

impl<T> Call<T> {
    /// Of a stage that does not read particles.
    pub fn new(pipeline: Pipeline, groups: impl Into<Vec<wgpu::BindGroup>>, amount: T) -> Self {
        Self { pipeline, particles: None, groups: groups.into(), mesh: None, amount }
    }

    /// Each bind group with its index and its dynamic offsets.
    fn bindings<'a>(
        &'a self,
        table: &'a RangeTable,
    ) -> impl Iterator<Item = (u32, (&'a wgpu::BindGroup, &'a [u32]))> {
        let particles = self.particles.iter().flat_map(|batch| {
            [(&batch.arena, &[][..]), (table.group(), std::slice::from_ref(&batch.listed.offset))]
        });
        (0..).zip(particles.chain(self.groups.iter().map(|group| (group, &[][..]))))
    }
}

impl Dispatch {
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, table: &RangeTable) -> Result<()> {
        pass.set_pipeline(self.pipeline.compute()?);
        for (index, (group, offsets)) in self.bindings(table) {
            pass.set_bind_group(index, group, offsets);
        }
        pass.dispatch_workgroups(self.amount[0], self.amount[1], 1);
        Ok(())
    }
}

impl Draw {
    /// A pipeline that has failed draws nothing. Whoever planned it has reported that.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        table: &RangeTable,
        indices: &wgpu::Buffer,
    ) {
        let Ok(pipeline) = self.pipeline.render() else { return };
        pass.set_pipeline(pipeline);
        for (index, (group, offsets)) in self.bindings(table) {
            pass.set_bind_group(index, group, offsets);
        }
        match &self.mesh {
            Some([vertices, indices]) => {
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            None => pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16),
        }
        let (first, corners, count) = match self.amount {
            Shapes::Quads(count) => (0, 6, count),
            Shapes::Triangles(count) => (6 * QUADS_PER_INSTANCE, 3, count),
            Shapes::Listed { arguments: (ref buffer, offset), .. } => {
                return pass.draw_indexed_indirect(buffer, offset);
            }
            Shapes::Box => return pass.draw(0..6, 0..1),
            Shapes::Viewport => return pass.draw(0..3, 0..1),
            Shapes::Indices(ref indices) => return pass.draw_indexed(indices.clone(), 0, 0..1),
        };
        let indices = first..first + corners * count.min(QUADS_PER_INSTANCE);
        pass.draw_indexed(indices, 0, 0..count.div_ceil(QUADS_PER_INSTANCE));
    }
}

/// Cuts `draws` into runs of at most `most_quads`, each for a pass of its own. There is always one.
pub fn parts(draws: &[Draw], most_quads: u32) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut quads) = (Vec::new(), 0, 0);
    for (index, draw) in draws.iter().enumerate() {
        let own = draw.amount.most_quads();
        if quads + own > most_quads && quads > 0 {
            parts.push(start..index);
            (start, quads) = (index, 0);
        }
        quads += own;
    }
    parts.push(start..draws.len());
    parts
}
