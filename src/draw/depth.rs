//! The host's finished depth, and a view's own copy of it.

use std::collections::HashMap;

use crate::error::{InputError, Result};
use crate::gpu::layout::DepthCopy;
use crate::gpu::shaders::{Features, Shader, Stage};
use crate::gpu::{self, Belt, bindings};
use crate::scene::Bounds;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;
/// The side of a workgroup.
const TILE: u32 = 8;

/// A depth texture that holds all of the host's geometry by the time that
/// [`View::prepare`](crate::View::prepare) is recorded.
///
/// ```no_run
/// # fn host(view: &mut motes::View, depth: &motes::wgpu::Texture) {
/// view.set_host_depth(Some(motes::HostDepth::new(depth).softness(0.2)));
/// # }
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct HostDepth {
    texture: wgpu::Texture,
    pub(super) origin: [u32; 2],
    pub(super) softness: f32,
}

impl HostDepth {
    /// `texture` needs the usage `TEXTURE_BINDING`, and may be multisampled. It may also be the
    /// depth attachment of the pass that draws the particles.
    pub fn new(texture: &wgpu::Texture) -> Self {
        Self { texture: texture.clone(), origin: [0; 2], softness: 0.0 }
    }

    /// Particles fade out over this `distance` in front of the geometry, in the units of view space.
    #[must_use]
    pub fn softness(self, distance: f32) -> Self {
        Self { softness: distance, ..self }
    }

    /// The viewport's top left corner in the texture, if it is not (0, 0).
    #[must_use]
    pub fn origin(self, origin: [u32; 2]) -> Self {
        Self { origin, ..self }
    }

    fn check(&self, [width, height]: [u32; 2]) -> Result<(), InputError> {
        let (texture, [left, top]) = (&self.texture, self.origin);
        Bounds::NOT_NEGATIVE.check("softness", self.softness)?;
        if !texture.format().has_depth_aspect()
            || !texture.usage().contains(wgpu::TextureUsages::TEXTURE_BINDING)
        {
            let cure = "create it with a depth format and TextureUsages::TEXTURE_BINDING";
            return Err(InputError::new("the host's depth texture cannot be read", cure));
        }
        if left.saturating_add(width) > texture.width()
            || top.saturating_add(height) > texture.height()
        {
            return Err(InputError::new(
                format!(
                    "a viewport of {width}x{height} at ({left}, {top}) lies outside the {}x{} depth texture",
                    texture.width(),
                    texture.height()
                ),
                "after a resize, give the view the new texture with `set_host_depth`",
            ));
        }
        Ok(())
    }
}

/// The camera's bind group, with the copy that both renderers read.
pub struct CameraGroup {
    pub uniform: wgpu::Buffer,
    pub group: wgpu::BindGroup,
    copy: wgpu::TextureView,
    settings: wgpu::Buffer,
    /// By whether the host's texture is multisampled.
    copiers: HashMap<bool, wgpu::ComputePipeline>,
    /// The texture that was copied last, and its bind group.
    source: Option<(wgpu::Texture, wgpu::BindGroup)>,
}

impl CameraGroup {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = gpu::uniform::<gpu::layout::Camera>(device, "motes camera");
        let (copy, group) = allocate(device, &uniform, [1, 1]);
        let settings = gpu::uniform::<DepthCopy>(device, "motes depth");
        Self { uniform, group, copy, settings, copiers: HashMap::new(), source: None }
    }

    /// Records the copy of a viewport of `size` out of `depth`.
    pub fn copy_depth(
        &mut self,
        device: &wgpu::Device,
        (belt, encoder): (&mut Belt, &mut wgpu::CommandEncoder),
        depth: &HostDepth,
        size: [u32; 2],
        depth_sign: f32,
    ) -> Result<()> {
        depth.check(size)?;
        let samples = depth.texture.sample_count();
        let pipeline = gpu::cached(device, &mut self.copiers, samples > 1, |&multisampled| {
            Shader::new(device, Stage::Depth, &Features::default().with("TILE", TILE))
                .entry_point(if multisampled { "copy_multisampled" } else { "copy_single" })
                .compute(device, &[&layout(device, multisampled)])
        })?;
        if [self.copy.texture().width(), self.copy.texture().height()] != size {
            (self.copy, self.group) =
                gpu::guarded(device, || allocate(device, &self.uniform, size))?;
            self.source = None;
        }
        let source = match self.source.take().filter(|(texture, _)| *texture == depth.texture) {
            Some(source) => source,
            None => (depth.texture.clone(), gpu::guarded(device, || self.bind(device, depth))?),
        };
        let (_, group) = self.source.insert(source);

        let settings = DepthCopy { origin: depth.origin, depth_sign, samples: samples as i32 };
        belt.upload(encoder, &self.settings, 0, bytemuck::bytes_of(&settings))?;
        let mut pass = gpu::compute_pass(encoder, "motes depth");
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &*group, &[]);
        pass.dispatch_workgroups(size[0].div_ceil(TILE), size[1].div_ceil(TILE), 1);
        Ok(())
    }

    fn bind(&self, device: &wgpu::Device, depth: &HostDepth) -> wgpu::BindGroup {
        let multisampled = depth.texture.sample_count() > 1;
        let view = depth.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            aspect: wgpu::TextureAspect::DepthOnly,
            ..Default::default()
        });
        let resources = [
            (0, self.settings.as_entire_binding()),
            (1, wgpu::BindingResource::TextureView(&self.copy)),
            (2 + u32::from(multisampled), wgpu::BindingResource::TextureView(&view)),
        ];
        bindings::group(device, &layout(device, multisampled), resources)
    }
}

fn layout(device: &wgpu::Device, multisampled: bool) -> wgpu::BindGroupLayout {
    let copy = wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format: FORMAT,
        view_dimension: wgpu::TextureViewDimension::D2,
    };
    let source = (2 + u32::from(multisampled), bindings::depth(multisampled));
    let types = [(0, bindings::UNIFORM), (1, copy), source];
    bindings::layout(device, &types.map(|(binding, ty)| (binding, wgpu::ShaderStages::COMPUTE, ty)))
}

fn allocate(
    device: &wgpu::Device,
    uniform: &wgpu::Buffer,
    size: [u32; 2],
) -> (wgpu::TextureView, wgpu::BindGroup) {
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING;
    let copy = gpu::texture(device, "motes depth", size, FORMAT, usage);
    let resources =
        [(0, uniform.as_entire_binding()), (1, wgpu::BindingResource::TextureView(&copy))];
    let group = bindings::group(device, &bindings::camera(device), resources);
    (copy, group)
}
