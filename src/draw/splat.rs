//! The splat renderer: a compute pass sums small sprites into layers, and one draw for each layer
//! blends it into the host's pass. That skips the rasteriser, whose cost is mostly per triangle.

use std::collections::HashMap;

use glam::Vec3;

use super::Target;
use super::choice::LayerKind;
use super::large::LargeLists;
use crate::error::{Error, Result};
use crate::gpu::run_table::RunTable;
use crate::gpu::shaders::{self, Features, Shader, Stage};
use crate::gpu::{self, Belt, bindings, largest_binding, layout};
use crate::mode::Mode;
use crate::scene::Blend;
use crate::simulation::{BoundBatch, Readers};

/// Half of what a low word holds: a higher saturation could not be told from that word alone.
const HIGHEST_SKIPPABLE: f32 = 128.0;
/// An optical depth that leaves less than 1e-5 of the light.
const OPAQUE: f32 = 12.0;
/// From this many particles a pixel on, enough are saturated that it pays to look first.
const DENSE: f64 = 2.0;

pub struct Splat {
    target: Target,
    size: [u32; 2],
    /// The first `used` belong to this frame.
    layers: Vec<Layer>,
    used: usize,
    jobs: Vec<(usize, wgpu::ComputePipeline, BoundBatch)>,
    splatters: Readers,
    resolvers: HashMap<(Blend, u32), wgpu::RenderPipeline>,
}

struct Layer {
    kind: LayerKind,
    size: [u32; 2],
    /// The lists that the bands' writers are bound to.
    lists: wgpu::Buffer,
    resolver: wgpu::RenderPipeline,
    bands: Vec<Band>,
}

struct Band {
    rows: std::ops::Range<u32>,
    uniform: wgpu::Buffer,
    sums: wgpu::Buffer,
    writer: wgpu::BindGroup,
    reader: wgpu::BindGroup,
}

impl LayerKind {
    fn channels(self) -> u32 {
        match (self.tint, self.blend) {
            (Some(_), _) => 1,
            (None, Blend::Add) => 3,
            (None, _) => 4,
        }
    }

    fn features(self, features: Features) -> Features {
        features.with("CHANNELS", self.channels()).with("COVERS", self.blend != Blend::Add)
    }

    /// The sum beyond which a pixel of `target` changes no more.
    fn saturation(self, target: Target) -> f32 {
        let dimmest = |tint: Vec3| {
            tint.to_array().into_iter().filter(|&channel| channel > 0.0).fold(1.0, f32::min)
        };
        match (self.blend, self.tint) {
            (Blend::Add, tint) if target.is_8_bit() => 1.0 / tint.map_or(1.0, dimmest).max(1e-12),
            (Blend::Alpha, Some(_)) => OPAQUE,
            _ => f32::MAX,
        }
    }
}

impl Splat {
    pub fn new(target: Target) -> Self {
        let (layers, jobs, splatters, resolvers) = Default::default();
        Self { target, size: [0; 2], layers, used: 0, jobs, splatters, resolvers }
    }

    pub fn start(&mut self, size: [u32; 2]) {
        self.size = size;
        self.used = 0;
        self.jobs.clear();
        self.splatters.trim();
    }

    /// Frees the layers beyond the `most` that a frame can need.
    pub fn shed(&mut self, most: usize) {
        self.layers.truncate(most);
    }

    /// Starts the next layer, and returns its index.
    pub fn open_layer(
        &mut self,
        device: &wgpu::Device,
        kind: LayerKind,
        lists: &LargeLists,
    ) -> Result<usize> {
        let resolver = self.resolver(device, kind)?;
        let fits = |layer: &Layer| {
            (layer.kind.channels(), layer.size, &layer.lists)
                == (kind.channels(), self.size, &lists.buffer)
        };
        match self.layers.get_mut(self.used).filter(|layer| fits(layer)) {
            Some(layer) => (layer.kind, layer.resolver) = (kind, resolver),
            None => {
                self.layers.truncate(self.used);
                let bands = bands(device, self.size, kind.channels(), &lists.buffer)?;
                self.layers.push(Layer {
                    kind,
                    size: self.size,
                    lists: lists.buffer.clone(),
                    resolver,
                    bands,
                });
            }
        }
        self.used += 1;
        Ok(self.used - 1)
    }

    fn resolver(&mut self, device: &wgpu::Device, kind: LayerKind) -> Result<wgpu::RenderPipeline> {
        gpu::cached(device, &mut self.resolvers, (kind.blend, kind.channels()), |_| {
            let attachments = self.target.attachments(kind.blend, false);
            Shader::new(device, Stage::Resolve, &kind.features(Features::default())).render(
                device,
                &[&reader_layout(device)],
                attachments,
            )
        })
    }

    /// The pipeline for so many `particles` with these `features`. The others that a layer of
    /// `kind` can need are compiled along with it, so that no later frame has to.
    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        (mode, features): (Mode, Features),
        kind: LayerKind,
        particles: u64,
    ) -> Result<wgpu::ComputePipeline> {
        self.resolver(device, kind)?;
        // By the kind and not by its tint, so that another colour compiles nothing.
        let saturation = kind.saturation(self.target);
        let [plain, skipping] = [false, saturation < f32::MAX].map(|skips| {
            let features = kind.features(features.clone()).with("SKIP_SATURATED", skips);
            self.splatters.get(device, (mode, features), |(_, features)| {
                let groups = [
                    &bindings::arena_reader(device),
                    &bindings::batch(device),
                    &bindings::camera(device),
                    &writer_layout(device),
                ];
                Shader::new(device, Stage::Splat(mode), features).compute(device, &groups)
            })
        });
        let pixels: f64 = self.size.map(f64::from).into_iter().product();
        let skips = saturation <= HIGHEST_SKIPPABLE && particles as f64 >= DENSE * pixels;
        if skips { skipping } else { plain }
    }

    /// Plans the splatting of `batch` into the layer that was opened last.
    pub fn add(&mut self, pipeline: wgpu::ComputePipeline, batch: BoundBatch) {
        self.jobs.push((self.used - 1, pipeline, batch));
    }

    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        belt: &mut Belt,
        table: &RunTable,
        camera: &wgpu::BindGroup,
    ) -> Result<()> {
        if self.jobs.is_empty() {
            return Ok(());
        }
        for layer in &self.layers[..self.used] {
            for band in &layer.bands {
                let uniform = layout::Band {
                    tint: layer.kind.tint.unwrap_or(Vec3::ONE),
                    saturation: layer.kind.saturation(self.target),
                    size: self.size,
                    top: band.rows.start,
                    bottom: band.rows.end,
                };
                belt.upload(encoder, &band.uniform, 0, bytemuck::bytes_of(&uniform))?;
                encoder.clear_buffer(&band.sums, 0, None);
            }
        }
        let mut pass = gpu::compute_pass(encoder, "motes splat");
        pass.set_bind_group(2, camera, &[]);
        for (layer, pipeline, batch) in &self.jobs {
            pass.set_pipeline(pipeline);
            batch.bind(&mut pass, table);
            for band in &self.layers[*layer].bands {
                pass.set_bind_group(3, &band.writer, &[]);
                shaders::dispatch(&mut pass, batch.listed.walkers());
            }
        }
        Ok(())
    }

    pub fn resolve(&self, pass: &mut wgpu::RenderPass<'_>, layer: usize) {
        pass.set_pipeline(&self.layers[layer].resolver);
        for band in &self.layers[layer].bands {
            pass.set_bind_group(0, &band.reader, &[]);
            pass.draw(0..6, 0..1);
        }
    }
}

fn bands(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    channels: u32,
    lists: &wgpu::Buffer,
) -> Result<Vec<Band>> {
    let row_bytes = 8 * u64::from(channels) * u64::from(width);
    let most_rows = (largest_binding(&device.limits()) / row_bytes).min(height.into()) as u32;
    if most_rows == 0 {
        return Err(Error::Unsupported(format!(
            "a row of {width} pixels does not fit a storage buffer"
        )));
    }
    let band = |top: u32| {
        let rows = top..height.min(top + most_rows);
        let uniform = gpu::uniform::<layout::Band>(device, "motes band");
        let sums = gpu::storage(device, "motes sums", row_bytes * rows.len() as u64);
        let writer = bindings::group(
            device,
            &writer_layout(device),
            bindings::buffers([&uniform, &sums, lists]),
        );
        let reader =
            bindings::group(device, &reader_layout(device), bindings::buffers([&uniform, &sums]));
        Band { rows, uniform, sums, writer, reader }
    };
    gpu::guarded(device, || (0..height).step_by(most_rows as usize).map(band).collect())
}

fn writer_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    bindings::compute(device, &[bindings::UNIFORM, bindings::WRITE, bindings::WRITE])
}

fn reader_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::ShaderStages as Stages;
    bindings::layout(
        device,
        &[(0, Stages::VERTEX_FRAGMENT, bindings::UNIFORM), (1, Stages::FRAGMENT, bindings::READ)],
    )
}
