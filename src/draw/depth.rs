//! The host's finished depth, and a view's own copy of it.

use crate::bounds::Bounds;
use crate::error::{InputError, Result};
use crate::gpu::bindings::{Layout, MULTISAMPLED, UNFILTERED, UNIFORM};
use crate::gpu::flags::Flags;
use crate::gpu::shader::{Recipe, Stage};
use crate::gpu::{self, GRID_SIDE};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Float;
/// The side of a workgroup.
pub const TILE: u32 = crate::layout::TILE as u32;
const COPY: wgpu::BindingType = wgpu::BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::WriteOnly,
    format: FORMAT,
    view_dimension: wgpu::TextureViewDimension::D2,
};
const FROM_SINGLE: Layout = Layout::compute(&[UNIFORM, COPY, UNFILTERED]);
const FROM_MULTISAMPLED: Layout = Layout::compute(&[UNIFORM, COPY, MULTISAMPLED]);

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
    pub(super) texture: wgpu::Texture,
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

    pub(super) fn check(&self, [width, height]: [u32; 2]) -> Result<(), InputError> {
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

/// A view's copy of the host's depth, and the nearest in each cell of it.
pub struct DepthCopy {
    pub copy: wgpu::TextureView,
    pub nearest: wgpu::TextureView,
    /// The texture that was copied last, and a view of its depth.
    pub source: Option<wgpu::TextureView>,
}

impl DepthCopy {
    pub fn new(device: &wgpu::Device) -> Self {
        Self::of_size(device, [1, 1])
    }

    pub fn of_size(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING;
        let [copy, nearest] = [size, [GRID_SIDE; 2]]
            .map(|size| gpu::texture(device, "motes depth", size, FORMAT, usage));
        Self { copy, nearest, source: None }
    }
}

pub fn copy_recipe(depth: &HostDepth) -> Recipe {
    match depth.texture.sample_count() {
        1 => Recipe::compute(Stage::CopyDepth, Flags::default(), &[FROM_SINGLE]),
        _ => Recipe::compute(Stage::CopyMultisampledDepth, Flags::default(), &[FROM_MULTISAMPLED]),
    }
}

pub fn nearest_recipe() -> Recipe {
    Recipe::compute(Stage::NearestDepth, Flags::default(), &[FROM_SINGLE])
}
