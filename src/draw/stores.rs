//! What a view keeps on the GPU from frame to frame.

use std::ops::Range;
use std::sync::Arc;

use super::depth::DepthCopy;
use super::full_screen;
use super::plan::MOST_HALVINGS;
use super::workspace::{Workspace, grow};
use crate::error::{Error, Result};
use crate::gpu::bindings::BindGroups;
use crate::gpu::meshes::MeshBuffers;
use crate::gpu::uniforms::Uniforms;
use crate::gpu::{self, Context, largest_binding};

/// What a view keeps from frame to frame.
pub(super) struct Stores {
    pub workspace: Workspace,
    pub scratch: Scratch,
    pub sums: Vec<Sums>,
    pub pyramids: Vec<Pyramid>,
    pub depth: DepthCopy,
    /// The colour and the depth of the layer of solids.
    pub solids: Option<[wgpu::TextureView; 2]>,
    /// Two for the surface of liquids, its depth, and their body.
    pub liquid: Option<[wgpu::TextureView; 4]>,
    /// Those that the last frame drew.
    pub props: Vec<Arc<MeshBuffers>>,
    pub uniforms: Uniforms,
    pub groups: BindGroups,
    pub bilinear: wgpu::Sampler,
}

impl Stores {
    pub fn new(context: &Context) -> Self {
        let device = &context.device;
        Self {
            workspace: Workspace::new(context),
            scratch: Scratch::new(device),
            sums: Vec::new(),
            pyramids: Vec::new(),
            depth: DepthCopy::new(device),
            solids: None,
            liquid: None,
            props: Vec::new(),
            uniforms: Uniforms::default(),
            groups: BindGroups::default(),
            bilinear: full_screen::bilinear(device),
        }
    }
}

pub const DIGITS: u32 = 256;
/// One workgroup scans a digit's counts, so beyond this many the tiles grow instead.
pub const MOST_TILES: u32 = 4096;

/// What a sort needs beside the list. All groups use it in turn.
pub struct Scratch {
    pub keys: [wgpu::Buffer; 2],
    pub order: wgpu::Buffer,
    pub counts: wgpu::Buffer,
}

impl Scratch {
    pub fn new(device: &wgpu::Device) -> Self {
        let [first, second, order, counts] =
            [(); 4].map(|()| gpu::storage(device, "motes sort", 4));
        Self { keys: [first, second], order, counts }
    }

    pub fn fit(&mut self, context: &Context, keys: u32, tiles: u32) -> Result<()> {
        for buffer in self.keys.iter_mut().chain([&mut self.order]) {
            grow(context, buffer, "motes sort", 4 * u64::from(keys))?;
        }
        grow(context, &mut self.counts, "motes sort", 4 * u64::from(DIGITS * (tiles + 1)))
    }
}

/// A layer's memory; see `shaders/draw/band.wesl`.
#[derive(Clone)]
pub struct Sums {
    /// The picture's size, and the bytes of a pixel.
    pub shape: ([u32; 2], u32),
    pub bands: Vec<(Range<u32>, wgpu::Buffer)>,
}

impl Sums {
    pub fn new(
        context: &Context,
        shape @ ([width, height], bytes): ([u32; 2], u32),
    ) -> Result<Self> {
        let (device, row_bytes) = (&context.device, u64::from(bytes) * u64::from(width));
        let most_rows = (largest_binding(&context.limits) / row_bytes).min(height.into()) as u32;
        if most_rows == 0 {
            let problem = format!("a row of {width} pixels does not fit a storage buffer");
            return Err(Error::Unsupported(problem));
        }
        let band = |top: u32| {
            let rows = top..height.min(top + most_rows);
            (rows.clone(), gpu::storage(device, "motes sums", row_bytes * rows.len() as u64))
        };
        let bands = || (0..height).step_by(most_rows as usize).map(band).collect();
        Ok(Self { shape, bands: gpu::guarded(device, bands)? })
    }
}

/// A layer's textures, finest first.
pub type Pyramid = [wgpu::TextureView; MOST_HALVINGS as usize];
