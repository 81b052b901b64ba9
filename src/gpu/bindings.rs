//! Bind groups and their layouts. Each stage names its own; those here are the particles'.
//!
//! wgpu merges equal layouts, so each user makes its own.

use std::collections::HashMap;

use wgpu::{BindingType, BufferBindingType, ShaderStages};

use crate::layout;

pub const READ: BindingType = buffer(BufferBindingType::Storage { read_only: true });
pub const WRITE: BindingType = buffer(BufferBindingType::Storage { read_only: false });
pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
pub const FILTERED: BindingType = floats(true, false);
/// Depth is bound like this too, which every backend can load.
pub const UNFILTERED: BindingType = floats(false, false);
pub const MULTISAMPLED: BindingType = floats(false, true);
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
const WORDS: BindingType = words(wgpu::TextureViewDimension::D2);
const PARTICLE_STAGES: ShaderStages = ShaderStages::COMPUTE.union(ShaderStages::VERTEX);

/// An arena as the simulation sees it, with the world, its triangles, events and reports; see `shaders/common/streams.wesl`.
pub const ARENA_WRITER: Layout = Layout::compute(&[
    UNIFORM, WRITE, WRITE, WRITE, WRITE, WRITE, WORDS, UNIFORM, WORDS, WRITE, WRITE,
]);
/// An arena's events, as its children see them.
pub const PARENT_EVENTS: Layout = Layout::compute(&[READ]);
/// One pass over matter's grid, its sums and its nodes: as particles see them, and as they are resolved.
pub const GRID_READER: Layout = Layout::compute(&[ONE_PASS, WRITE, UNFILTERED]);
pub const GRID_WRITER: Layout = Layout::compute(&[ONE_PASS, WRITE, NODES]);
const ONE_PASS: BindingType = BindingType::Buffer {
    ty: BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};
const NODES: BindingType = BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::WriteOnly,
    format: wgpu::TextureFormat::Rgba32Float,
    view_dimension: wgpu::TextureViewDimension::D2,
};
/// The list of neighbours; and that with the sorted one and the buckets.
pub const LISTED: Layout = Layout::compute(&[WRITE]);
pub const CROWD: Layout = Layout::compute(&[WRITE, WRITE, WRITE]);
/// An arena as everything else sees it.
pub const ARENA_READER: Layout =
    Layout(PARTICLE_STAGES, &[UNIFORM, READ, READ, READ, READ, READ, WORDS]);
/// A batch at a dynamic offset, and the table of ranges.
pub const BATCH: Layout = Layout(PARTICLE_STAGES, &[ONE_BATCH, WORDS]);
const ONE_BATCH: BindingType = BindingType::Buffer {
    ty: BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: wgpu::BufferSize::new(size_of::<layout::Bound>() as u64),
};

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

const fn floats(filterable: bool, multisampled: bool) -> BindingType {
    BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled,
    }
}

/// A texture of integers, which holds data that is too large for a storage buffer or spares one.
pub const fn words(view_dimension: wgpu::TextureViewDimension) -> BindingType {
    BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Uint,
        view_dimension,
        multisampled: false,
    }
}

/// The stages that see a group, and its bindings from 0 on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout(pub ShaderStages, pub &'static [BindingType]);

/// What a binding holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Resource {
    Buffer(wgpu::Buffer),
    /// A buffer, an offset and a size.
    Part(wgpu::Buffer, u64, u64),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl From<&wgpu::Buffer> for Resource {
    fn from(buffer: &wgpu::Buffer) -> Self {
        Self::Buffer(buffer.clone())
    }
}

impl From<&wgpu::TextureView> for Resource {
    fn from(texture: &wgpu::TextureView) -> Self {
        Self::Texture(texture.clone())
    }
}

impl From<&wgpu::Sampler> for Resource {
    fn from(sampler: &wgpu::Sampler) -> Self {
        Self::Sampler(sampler.clone())
    }
}

impl Resource {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Part(buffer, offset, size) => {
                let (offset, size) = (*offset, wgpu::BufferSize::new(*size));
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size })
            }
            Self::Texture(texture) => wgpu::BindingResource::TextureView(texture),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

impl Layout {
    pub const fn compute(types: &'static [BindingType]) -> Self {
        Self(ShaderStages::COMPUTE, types)
    }

    pub fn create(self, device: &wgpu::Device) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: self.0,
            ty,
            count: None,
        };
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("motes"),
            entries: &(0..).zip(self.1).map(entry).collect::<Vec<_>>(),
        })
    }

    pub fn bind(self, device: &wgpu::Device, resources: &[Resource]) -> wgpu::BindGroup {
        let entries = (0..)
            .zip(resources)
            .map(|(binding, own)| wgpu::BindGroupEntry { binding, resource: own.binding() });
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("motes"),
            layout: &self.create(device),
            entries: &entries.collect::<Vec<_>>(),
        })
    }
}

/// Bind groups by what they hold, so that a frame like the last one makes none.
#[derive(Default)]
pub struct BindGroups {
    /// Each with whether it was asked for since the last sweep.
    kept: HashMap<(Layout, Vec<Resource>), (wgpu::BindGroup, bool)>,
}

impl BindGroups {
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        layout: Layout,
        resources: impl Into<Vec<Resource>>,
    ) -> wgpu::BindGroup {
        let entry = self.kept.entry((layout, resources.into()));
        let (group, is_used) = entry.or_insert_with_key(|key| (layout.bind(device, &key.1), true));
        *is_used = true;
        group.clone()
    }

    /// Drops those that were not asked for, and with them the resources that only they hold.
    pub fn sweep(&mut self) {
        self.kept.retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}
