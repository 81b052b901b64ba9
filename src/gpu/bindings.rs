//! The bind group layouts. Group 0 is an arena, group 1 a batch, and later ones belong to a stage.
//!
//! wgpu merges equal layouts, so each user makes its own.

use wgpu::{BindingType, BufferBindingType, ShaderStages};

use super::layout;

pub const READ: BindingType = buffer(BufferBindingType::Storage { read_only: true });
pub const WRITE: BindingType = buffer(BufferBindingType::Storage { read_only: false });
pub const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
pub const SPRITE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
const PARTICLE_STAGES: ShaderStages = ShaderStages::COMPUTE.union(ShaderStages::VERTEX);
const PIXEL_STAGES: ShaderStages = ShaderStages::COMPUTE.union(ShaderStages::FRAGMENT);

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub fn layout(
    device: &wgpu::Device,
    entries: &[(u32, ShaderStages, BindingType)],
) -> wgpu::BindGroupLayout {
    let entry = |&(binding, visibility, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let entries: Vec<_> = entries.iter().map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("motes"),
        entries: &entries,
    })
}

pub fn group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = resources
        .into_iter()
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("motes"),
        layout,
        entries: &entries,
    })
}

/// Binds whole buffers to the bindings from 0 on.
pub fn buffers<'a>(
    buffers: impl IntoIterator<Item = &'a wgpu::Buffer>,
) -> impl Iterator<Item = (u32, wgpu::BindingResource<'a>)> {
    (0..).zip(buffers.into_iter().map(wgpu::Buffer::as_entire_binding))
}

/// A layout of buffers for compute shaders, bound from 0 on.
pub fn compute(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entries: Vec<_> =
        (0..).zip(types).map(|(binding, &ty)| (binding, ShaderStages::COMPUTE, ty)).collect();
    layout(device, &entries)
}

/// An arena as the simulation sees it: emitter, records, positions, velocities, order, free lists
/// and their tops.
pub fn arena_writer(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let buffers = (0..).zip([UNIFORM, WRITE, WRITE, WRITE, WRITE, WRITE, WRITE]);
    let types = buffers.chain([(8, words(wgpu::TextureViewDimension::D2))]);
    layout(
        device,
        &types.map(|(binding, ty)| (binding, ShaderStages::COMPUTE, ty)).collect::<Vec<_>>(),
    )
}

/// An arena as everything else sees it: read-only, with the sprite and without the free lists.
pub fn arena_reader(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    layout(
        device,
        &[
            (0, PARTICLE_STAGES, UNIFORM),
            (1, PARTICLE_STAGES, READ),
            (2, PARTICLE_STAGES, READ),
            (3, PARTICLE_STAGES, READ),
            (4, PARTICLE_STAGES, READ),
            (8, PARTICLE_STAGES, words(wgpu::TextureViewDimension::D2)),
            (9, PIXEL_STAGES, SPRITE),
            (10, PIXEL_STAGES, SAMPLER),
        ],
    )
}

/// A texture of integers, which holds data where a stage has no storage buffer to spare.
pub fn words(view_dimension: wgpu::TextureViewDimension) -> BindingType {
    BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Uint,
        view_dimension,
        multisampled: false,
    }
}

/// A batch at a dynamic offset, and the table's words and runs.
pub fn batch(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let bound = BindingType::Buffer {
        ty: BufferBindingType::Uniform,
        has_dynamic_offset: true,
        min_binding_size: wgpu::BufferSize::new(size_of::<layout::Bound>() as u64),
    };
    let types = [(0, bound), (1, READ), (2, READ)];
    layout(device, &types.map(|(binding, ty)| (binding, PARTICLE_STAGES, ty)))
}

/// The camera, and the copy of the host's depth.
pub fn camera(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    layout(device, &[(0, PARTICLE_STAGES | PIXEL_STAGES, UNIFORM), (1, PIXEL_STAGES, depth(false))])
}

/// Depth, bound as plain floats, which every backend can load.
pub fn depth(multisampled: bool) -> BindingType {
    BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: false },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled,
    }
}
